package client

import (
	"cmp"
	"context"
	crypto "crypto/rand"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "kozyr/gen/kozyr/v1"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// What a failure with no reason comes as, when a connection breaks or a proxy loses its node.
var noAnswer = []codes.Code{codes.DeadlineExceeded, codes.Canceled, codes.Unknown, codes.Internal}

// A repeat of these calls is refused because the first attempt has acted.
var doneIf = map[string][]Reason{
	pb.GameService_LeaveTable_FullMethodName:  {ErrTokenRevoked, ErrUserNotSeated},
	pb.GameService_DeleteTable_FullMethodName: {ErrTableNotFound},
}

// repeatable gives a copy of the request with a request id, seen_seq and entropy where it takes
// them. A move with the caller's own id gains no seen_seq, since a repeat must be the same.
func repeatable[M proto.Message](c connection, request M) (M, error) {
	// gRPC would report text that is not UTF-8 as it does a broken connection.
	if _, err := proto.Marshal(request); err != nil {
		return request, refusal(codes.InvalidArgument, ErrInvalidRequest, err.Error())
	}
	message := request.ProtoReflect().New()
	proto.Merge(message.Interface(), request)
	id := message.Descriptor().Fields().ByName("request_id")
	needsID := id != nil && !message.Has(id)
	if needsID {
		message.Set(id, protoreflect.ValueOfString(crypto.Text()))
	}
	switch request := message.Interface().(type) {
	case *pb.MakeMoveRequest:
		if needsID {
			c.seen.addSeq(c.Token, request)
		}
	case *pb.JoinTableRequest:
		request.DefaultEntropy = cmp.Or(request.DefaultEntropy, crypto.Text())
	case *pb.FindTableRequest:
		request.DefaultEntropy = cmp.Or(request.DefaultEntropy, crypto.Text())
	case *pb.RematchRequest:
		request.Entropy = cmp.Or(request.Entropy, crypto.Text())
	}
	return message.Interface().(M), nil
}

// repeat makes attempts until the outcome is known. A repeat's refusal in done means success.
func (c connection) repeat(ctx context.Context, done []Reason, attempt func() error) error {
	var run retries
	for {
		turn := c.nodes.turn.Load()
		err := attempt()
		if err == nil || run.mayHaveActed && slices.Contains(done, readError(err).Reason) {
			return nil
		}
		if err := run.wait(ctx, c, turn, readError(err)); err != nil {
			return err
		}
	}
}

// retries is one run of failures.
type retries struct {
	giveUpAt     time.Time
	pause        time.Duration
	mayHaveActed bool
}

// wait pauses before the next attempt, or gives the error to return if there should be none.
func (r *retries) wait(ctx context.Context, c connection, turn uint64, failure *Error) error {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= 0 {
		<-ctx.Done() // gRPC can notice a deadline before the context does
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if r.giveUpAt.IsZero() {
		r.giveUpAt, r.pause = time.Now().Add(c.Patience), firstPause
	}
	asked, _ := strconv.Atoi(failure.Values["retry_after_ms"])
	pause := time.Duration(asked)*time.Millisecond + r.pause/2 + rand.N(r.pause/2)
	r.pause = min(2*r.pause, longestPause)

	unknown := failure.Code == codes.Unavailable || failure.Reason == "" && slices.Contains(noAnswer, failure.Code)
	closed := failure == errClosed || c.nodes.inUse().GetState() == connectivity.Shutdown
	if unknown && !closed {
		c.nodes.moveOn(turn)
	}
	if closed || !unknown && failure.Reason != ErrRateLimited || pause > time.Until(r.giveUpAt) {
		return failure
	}
	r.mayHaveActed = r.mayHaveActed || unknown
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
