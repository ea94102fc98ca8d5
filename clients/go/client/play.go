package client

import (
	"cmp"
	"context"
	"io"
	"iter"
	"strings"
	"sync"

	"google.golang.org/grpc/codes"

	pb "kozyr/gen/kozyr/v1"
)

var errClosed = refusal(codes.Canceled, "", "The stream was closed.")

// Play carries watches and moves for any number of tables over one stream, which is opened when
// needed and again after a break. Goroutines may share it. An empty token means the client's.
type Play struct {
	client *Client
	ctx    context.Context
	cancel context.CancelFunc

	mutex  sync.Mutex
	stream *playStream
}

// Play gives a stream that lasts until it is closed.
func (c *Client) Play() *Play {
	ctx, cancel := context.WithCancel(context.Background())
	return &Play{client: c, ctx: ctx, cancel: cancel}
}

// Close hangs up. Watches and unanswered moves fail with the code Canceled.
func (p *Play) Close() {
	p.cancel()
}

// WatchTable is like [Client.WatchTable], without the heartbeats.
func (p *Play) WatchTable(ctx context.Context, token string, request *pb.WatchTableRequest) iter.Seq2[*pb.WatchTableResponse, error] {
	return watchTable(ctx, p.as(token), request, func(ctx context.Context, token string, request *pb.WatchTableRequest) (stream[pb.WatchTableResponse], error) {
		replies, err := p.send(ctx, token, &pb.Command{Action: &pb.Command_Watch{Watch: request}})
		return &playWatch{next: replies}, err
	})
}

// MakeMove plays a move, and gives its entry's seq. The state that follows comes by a watch.
func (p *Play) MakeMove(ctx context.Context, token string, request *pb.MakeMoveRequest) (seq uint32, err error) {
	if request, err = repeatable(p.as(token), request); err != nil {
		return 0, err
	}
	err = p.client.conn.repeat(ctx, nil, func() error {
		ctx, forget := context.WithCancel(ctx)
		defer forget()
		next, err := p.send(ctx, token, &pb.Command{Action: &pb.Command_Move{Move: request}})
		if err != nil {
			return err
		}
		answer, err := next()
		if err == nil {
			seq = answer.(*pb.Answer).Seq
		}
		return err
	})
	return seq, err
}

func (p *Play) as(token string) connection {
	conn := p.client.conn
	conn.Token = cmp.Or(token, conn.Token)
	return conn
}

// send gives a function that waits for the command's next reply, until ctx ends.
func (p *Play) send(ctx context.Context, token string, command *pb.Command) (func() (reply, error), error) {
	command.Token = strings.ToValidUTF8(strings.TrimSpace(token), "?")
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.ctx.Err() != nil {
		return nil, errClosed
	}
	if p.stream == nil || p.stream.failure() != nil {
		raw, err := p.client.GameServiceClient.Play(p.ctx)
		if err != nil {
			return nil, err
		}
		p.stream = &playStream{raw: raw, inboxes: map[uint32]chan reply{}}
		go p.stream.receive()
	}
	return p.stream.start(ctx, command), nil
}

// playWatch reads one watch's replies as WatchTable would give them.
type playWatch struct {
	next  func() (reply, error)
	ended bool
}

func (w *playWatch) Recv() (*pb.WatchTableResponse, error) {
	for !w.ended {
		next, err := w.next()
		if err != nil {
			return nil, err
		}
		if update, ok := next.(*pb.Update); ok {
			w.ended = update.Ended
			return &pb.WatchTableResponse{State: update.State, Patch: update.Patch, Events: update.Events, Token: update.Token}, nil
		}
	}
	return nil, io.EOF
}
