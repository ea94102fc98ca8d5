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
// An update with no events is a heartbeat, or a change in who is connected.
func (c *Client) WatchTable(ctx context.Context, request *pb.WatchTableRequest) iter.Seq2[*pb.WatchTableResponse, error] {
	open := func(ctx context.Context, request *pb.WatchTableRequest) (stream[pb.WatchTableResponse], error) {
		return c.GameServiceClient.WatchTable(ctx, request)
	}
	return resuming(ctx, c.conn, request, open, c.conn.advanceTable)
}

// WatchChanges gives the application's changes after the cursor, each once, while they are read.
func (c *Client) WatchChanges(ctx context.Context, request *pb.WatchChangesRequest) iter.Seq2[*pb.Change, error] {
	open := func(ctx context.Context, request *pb.WatchChangesRequest) (stream[pb.WatchChangesResponse], error) {
		feed, err := c.GameServiceClient.WatchChanges(ctx, request)
		return endless{feed}, err
	}
	return resuming(ctx, c.conn, request, open, advanceFeed)
}

func (c connection) advanceTable(request *pb.WatchTableRequest, update *pb.WatchTableResponse) []*pb.WatchTableResponse {
	request.AfterSeq = new(update.GetState().GetSeq())
	c.seen.remember(c.Token, request.UserId, update.GetState())
	return []*pb.WatchTableResponse{update}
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
			if err = read(); err == io.EOF {
				return
			}
			err = run.wait(ctx, c, readError(err))
		}
		yield(nil, err)
	}
}
