package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"runtime"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	pb "kozyr/gen/kozyr/v1"
)

// A link is one seat's way to the server. Moving does not wait for the answer.
type link interface {
	watch(tableID, token string, updates chan<- *pb.State)
	unwatch()
	move(token string, request *pb.MakeMoveRequest)
}

func dial() pb.GameServiceClient {
	plain := grpc.WithTransportCredentials(insecure.NewCredentials())
	// With no fixed window, grpc-go sizes it by sending a ping for every update.
	window := grpc.WithStaticStreamWindowSize(1 << 20)
	address := fmt.Sprintf("127.0.0.1:%d", *port)
	return pb.NewGameServiceClient(must(grpc.NewClient(address, plain, window)))
}

// linker makes links of the mode being measured.
func linker(shared *playStream) func() link {
	switch *mode {
	case "unary":
		return func() link { return &unaryLink{client: dial()} }
	case "stream":
		return func() link { return &playLink{stream: overGRPC(dial())} }
	case "websocket", "patches", "web":
		return func() link { return &playLink{stream: openPlay(dialWebSocket(*mode == "web"))} }
	case "batched":
		return batched(shared)
	}
	log.Fatalf("there is no mode %q", *mode)
	return nil
}

func batched(shared *playStream) func() link {
	return func() link { return &playLink{stream: shared} }
}

// A unaryLink uses MakeMove and WatchTable.
type unaryLink struct {
	client pb.GameServiceClient
	cancel context.CancelFunc
}

func bearing(token string) context.Context {
	return metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+token)
}

func (l *unaryLink) watch(tableID, token string, updates chan<- *pb.State) {
	ctx, cancel := context.WithCancel(bearing(token))
	l.cancel = cancel
	stream := must(l.client.WatchTable(ctx, &pb.WatchTableRequest{TableId: tableID}))
	go func() {
		defer cancel()
		for {
			message, err := stream.Recv()
			if err == io.EOF || ctx.Err() != nil {
				return
			}
			updates <- must(message, err).State
		}
	}()
}

func (l *unaryLink) unwatch() { l.cancel() }

func (l *unaryLink) move(token string, request *pb.MakeMoveRequest) {
	go func() { must(l.client.MakeMove(bearing(token), request)) }()
}

// A playLink is one watch on a Play stream, which it may share.
type playLink struct {
	stream *playStream
	id     uint32
}

func (l *playLink) watch(tableID, token string, updates chan<- *pb.State) {
	l.id = l.stream.ids.Add(1)
	l.stream.watches.Store(l.id, updates)
	action := &pb.Command_Watch{Watch: &pb.WatchTableRequest{TableId: tableID, Language: l.stream.language,
		Patches: *mode == "patches" || *mode == "web"}}
	l.stream.commands <- &pb.Command{Id: l.id, Token: token, Action: action}
}

func (l *playLink) unwatch() {
	l.stream.watches.Delete(l.id)
	l.stream.commands <- &pb.Command{Id: l.stream.ids.Add(1), Action: &pb.Command_Unwatch{Unwatch: l.id}}
}

func (l *playLink) move(token string, request *pb.MakeMoveRequest) {
	request.Language = l.stream.language
	l.stream.commands <- &pb.Command{Id: l.stream.ids.Add(1), Token: token, Action: &pb.Command_Move{Move: request}}
}

type playStream struct {
	commands chan *pb.Command
	ids      atomic.Uint32
	watches  sync.Map
	language string
}

// A transport carries one Play stream.
type transport interface {
	Send(*pb.PlayRequest) error
	Recv() (*pb.PlayResponse, error)
}

func overGRPC(client pb.GameServiceClient) *playStream {
	return openPlay(must(client.Play(context.Background())), "")
}

func openPlay(stream transport, language string) *playStream {
	s := &playStream{commands: make(chan *pb.Command, 256), language: language}
	go s.send(stream)
	go s.receive(stream)
	return s
}

// send batches the moves of every table that is ready to make one. It never waits on a timer.
func (s *playStream) send(stream transport) {
	for first := range s.commands {
		batch := []*pb.Command{first}
		for runtime.Gosched(); len(s.commands) > 0; runtime.Gosched() {
			batch = append(batch, <-s.commands)
		}
		must(0, stream.Send(&pb.PlayRequest{Commands: batch}))
	}
}

func (s *playStream) receive(stream transport) {
	seats := map[uint32]*uint32{} // by watch
	for {
		batch := must(stream.Recv())
		for _, answer := range batch.Answers {
			if answer.Error != nil {
				log.Fatal(answer.Error)
			}
		}
		for _, update := range batch.Updates {
			if update.Error != nil {
				log.Fatal(update.Error)
			}
			if patch := update.Patch; patch != nil { // only what the next move needs
				update.State = &pb.State{
					Seq: patch.Seq, Seat: seats[update.Id], WaitingFor: patch.WaitingFor, LegalMoves: patch.LegalMoves,
				}
			}
			seats[update.Id] = update.State.Seat
			if updates, ok := s.watches.Load(update.Id); ok {
				updates.(chan<- *pb.State) <- update.State
			}
		}
	}
}
