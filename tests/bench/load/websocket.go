package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/coder/websocket"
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

type webSocket struct{ conn *websocket.Conn }

// dialWebSocket also gives the language to ask for. The web table's is compressed, and in Russian.
func dialWebSocket(likeWebTable bool) (transport, string) {
	options := &websocket.DialOptions{HTTPClient: countingClient, Subprotocols: []string{"proto"}}
	language := ""
	if likeWebTable {
		options.CompressionMode, language = websocket.CompressionContextTakeover, "ru"
	}
	address := fmt.Sprintf("ws://127.0.0.1:%d/kozyr.v1.GameService/Play", *httpPort)
	conn, _, err := websocket.Dial(context.Background(), address, options)
	must(conn, err).SetReadLimit(-1)
	return &webSocket{conn}, language
}

func (s *webSocket) Send(request *pb.PlayRequest) error {
	return s.conn.Write(context.Background(), websocket.MessageBinary, must(proto.Marshal(request)))
}

func (s *webSocket) Recv() (*pb.PlayResponse, error) {
	_, data, err := s.conn.Read(context.Background())
	response := &pb.PlayResponse{}
	return response, proto.Unmarshal(must(data, err), response)
}
