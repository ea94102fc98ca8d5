package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "kozyr/gen/kozyr/v1"
)

// received counts the bytes that all WebSockets have read, with their framing.
var received atomic.Int64

type countedConn struct{ net.Conn }

func (c countedConn) Read(buffer []byte) (int, error) {
	size, err := c.Conn.Read(buffer)
	received.Add(int64(size))
	return size, err
}

var countingClient = &http.Client{Transport: &http.Transport{
	Dial: func(network, address string) (net.Conn, error) {
		return countedConn{must(net.Dial(network, address))}, nil
	},
}}

type webSocket struct {
	conn      *websocket.Conn
	frame     websocket.MessageType
	marshal   func(proto.Message) ([]byte, error)
	unmarshal func([]byte, proto.Message) error
}

// dialWebSocket also gives the language to ask for. The web table's is compressed JSON in Russian.
func dialWebSocket(likeWebTable bool) (transport, string) {
	socket := &webSocket{nil, websocket.MessageBinary, proto.Marshal, proto.Unmarshal}
	options := &websocket.DialOptions{HTTPClient: countingClient, Subprotocols: []string{"proto"}}
	language := ""
	if likeWebTable {
		if *jsonWeb {
			socket = &webSocket{nil, websocket.MessageText, protojson.Marshal, protojson.Unmarshal}
			options.Subprotocols = []string{"json"}
		}
		if *deflate {
			options.CompressionMode = websocket.CompressionContextTakeover
		}
		language = "ru"
	}
	address := fmt.Sprintf("ws://127.0.0.1:%d/kozyr.v1.GameService/Play", *httpPort)
	conn, _, err := websocket.Dial(context.Background(), address, options)
	socket.conn = must(conn, err)
	conn.SetReadLimit(-1)
	return socket, language
}

func (s *webSocket) Send(request *pb.PlayRequest) error {
	return s.conn.Write(context.Background(), s.frame, must(s.marshal(request)))
}

func (s *webSocket) Recv() (*pb.PlayResponse, error) {
	_, data, err := s.conn.Read(context.Background())
	response := &pb.PlayResponse{}
	return response, s.unmarshal(must(data, err), response)
}
