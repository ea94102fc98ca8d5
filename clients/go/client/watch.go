package client

import (
	"context"
	"io"
	"iter"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	pb "kozyr/gen/kozyr/v1"
)

// WatchTable gives the table now, then every change until the game ends, with no gap or repeat.
// An update with no events is a heartbeat, or a change in who is connected. With Follow it goes
// on to each next table, whose first update has the caller's Token there.
func (c *Client) WatchTable(ctx context.Context, request *pb.WatchTableRequest) iter.Seq2[*pb.WatchTableResponse, error] {
	return watchTable(ctx, c.conn, request, func(ctx context.Context, token string, request *pb.WatchTableRequest) (stream[pb.WatchTableResponse], error) {
		return c.As(token).GameServiceClient.WatchTable(ctx, request)
	})
}

// WatchChanges gives the application's changes after the cursor, each once, while they are read.
func (c *Client) WatchChanges(ctx context.Context, request *pb.WatchChangesRequest) iter.Seq2[*pb.Change, error] {
	open := func(ctx context.Context, request *pb.WatchChangesRequest) (stream[pb.WatchChangesResponse], error) {
		feed, err := c.GameServiceClient.WatchChanges(ctx, request)
		return endless{feed}, err
	}
	return resuming(ctx, c.conn, request, open, advanceFeed)
}

// watchTable asks for patches, gives whole states, and resumes at whichever table it has reached.
func watchTable(
	ctx context.Context, c connection, request *pb.WatchTableRequest,
	open func(context.Context, string, *pb.WatchTableRequest) (stream[pb.WatchTableResponse], error),
) iter.Seq2[*pb.WatchTableResponse, error] {
	return func(yield func(*pb.WatchTableResponse, error) bool) {
		token := c.Token
		last := &pb.State{} // never handed out, since a caller may change what he is given
		reopen := func(ctx context.Context, request *pb.WatchTableRequest) (stream[pb.WatchTableResponse], error) {
			request.Patches = true
			return open(ctx, token, request)
		}
		advance := func(request *pb.WatchTableRequest, update *pb.WatchTableResponse) []*pb.WatchTableResponse {
			if update.Patch != nil {
				merge(last, update.Patch)
			} else {
				last = update.State
			}
			update.State, update.Patch = proto.CloneOf(last), nil
			request.TableId, request.AfterSeq = last.GetTableId(), new(last.GetSeq())
			if update.Token != "" && request.UserId == "" { // a key goes on acting for its user
				token = update.Token
			}
			c.seen.remember(token, request.UserId, last)
			if token != c.Token { // a regrouped player may move with either
				c.seen.remember(c.Token, request.UserId, last)
			}
			return []*pb.WatchTableResponse{update}
		}
		resuming(ctx, c, request, reopen, advance)(yield)
	}
}

func advanceFeed(request *pb.WatchChangesRequest, batch *pb.WatchChangesResponse) []*pb.Change {
	request.Cursor = batch.NextCursor
	return batch.Changes
}

type stream[M any] interface{ Recv() (*M, error) }

// endless takes the end of the feed for a failure, since only a proxy would end it so.
type endless struct {
	stream[pb.WatchChangesResponse]
}

func (e endless) Recv() (*pb.WatchChangesResponse, error) {
	batch, err := e.stream.Recv()
	if err == io.EOF {
		err = refusal(codes.Unavailable, "", "The feed ended.")
	}
	return batch, err
}

// resuming gives one run of items, over as many streams as it takes. For each message, advance
// moves the request past it and gives its items.
func resuming[R proto.Message, M, Item any](
	ctx context.Context, c connection, request R,
	open func(context.Context, R) (stream[M], error), advance func(R, *M) []*Item,
) iter.Seq2[*Item, error] {
	return func(yield func(*Item, error) bool) {
		var run retries
		request, err := repeatable(c, request)
		read := func() error {
			ctx, hangUp := context.WithCancel(ctx)
			defer hangUp()
			messages, err := open(ctx, request)
			if err != nil {
				return err
			}
			for {
				message, err := messages.Recv()
				if err != nil {
					return err
				}
				run = retries{}
				for _, item := range advance(request, message) {
					if !yield(item, nil) {
						return io.EOF
					}
				}
			}
		}
		for err == nil {
			turn := c.nodes.turn.Load()
			if err = read(); err == io.EOF {
				return
			}
			err = run.wait(ctx, c, turn, readError(err))
		}
		yield(nil, err)
	}
}
