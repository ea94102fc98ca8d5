// Lets tests/clients/test_behaviours.py work the library. tests/clients/drivers.py has the protocol.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"kozyr/client"
	pb "kozyr/gen/kozyr/v1"
)

type order struct {
	ID                                int
	Do, Address, URL, Token, Language string
	Request                           json.RawMessage
}

var printing sync.Mutex

func main() {
	clients, plays := map[string]*client.Client{}, map[string]*client.Play{}
	for orders := json.NewDecoder(os.Stdin); orders.More(); {
		var o order
		check(orders.Decode(&o))
		key := o.Address + o.Language
		if clients[key] == nil {
			kozyr, err := client.Dial(o.Address, client.Options{TLS: o.tls(), Timeout: 5 * time.Second, Patience: 2 * time.Minute})
			check(err)
			clients[key] = kozyr.WithLanguage(o.Language)
			plays[key] = clients[key].Play()
		}
		go o.report(clients[key].As(o.Token), plays[key])
	}
}

func (o order) tls() *tls.Config {
	if !strings.HasPrefix(o.URL, "https") {
		return nil
	}
	authority, err := os.ReadFile(os.Getenv("AUTHORITY"))
	check(err)
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM(authority)
	return config
}

func (o order) report(kozyr *client.Client, play *client.Play) {
	err := o.carryOut(context.Background(), kozyr, play)
	if err == nil {
		o.say("end", true)
		return
	}
	e, _ := errors.AsType[*client.Error](err)
	o.say("error", map[string]any{
		"code": e.Code, "reason": e.Reason, "values": e.Values, "message": e.Message, "localizedMessage": e.LocalizedMessage,
	})
}

func (o order) carryOut(ctx context.Context, kozyr *client.Client, play *client.Play) error {
	switch o.Do {
	case "WatchChanges":
		return giveAll(o, kozyr.WatchChanges(ctx, read(o, &pb.WatchChangesRequest{})))
	case "WatchTable":
		return giveAll(o, kozyr.WatchTable(ctx, read(o, &pb.WatchTableRequest{})))
	case "Play.watch":
		return giveAll(o, play.WatchTable(ctx, o.Token, read(o, &pb.WatchTableRequest{})))
	case "Play.move":
		seq, err := play.MakeMove(ctx, o.Token, read(o, &pb.MakeMoveRequest{}))
		return o.give(&pb.Answer{Seq: seq}, err)
	}
	method := reflect.ValueOf(kozyr).MethodByName(o.Do)
	request := read(o, reflect.New(method.Type().In(1).Elem()).Interface().(proto.Message))
	results := method.Call([]reflect.Value{reflect.ValueOf(ctx), reflect.ValueOf(request)})
	err, _ := results[1].Interface().(error)
	return o.give(results[0].Interface().(proto.Message), err)
}

func read[M proto.Message](o order, request M) M {
	check(protojson.Unmarshal(o.Request, request))
	return request
}

func giveAll[M proto.Message](o order, items iter.Seq2[M, error]) error {
	for item, err := range items {
		if o.give(item, err) != nil {
			return err
		}
		if update, ok := any(item).(*pb.WatchTableResponse); ok {
			for _, zone := range update.State.Zones {
				zone.Cards = nil
			}
		}
	}
	return nil
}

func (o order) give(message proto.Message, err error) error {
	if err == nil {
		o.say("value", json.RawMessage(protojson.Format(message)))
	}
	return err
}

func (o order) say(key string, value any) {
	printing.Lock()
	defer printing.Unlock()
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{"id": o.ID, key: value}))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
