package client

import (
	"cmp"
	"context"
	"sync"

	"google.golang.org/grpc/codes"

	pb "kozyr/gen/kozyr/v1"
)

// reply is an Answer or an Update.
type reply interface {
	GetId() uint32
	GetError() *pb.Error
}

// playStream is one Play call. It hands each command its replies, until it fails for good.
type playStream struct {
	raw     pb.GameService_PlayClient
	sending sync.Mutex

	mutex   sync.Mutex
	lastID  uint32
	inboxes map[uint32]chan reply
	err     error
}

func (s *playStream) start(ctx context.Context, command *pb.Command) func() (reply, error) {
	inbox := make(chan reply, 64)
	s.mutex.Lock()
	s.lastID++
	id := s.lastID
	if s.inboxes[id] = inbox; s.err != nil {
		s.closeInbox(id)
	}
	s.mutex.Unlock()

	command.Id = id
	s.send(command)
	context.AfterFunc(ctx, func() {
		s.mutex.Lock()
		s.closeInbox(id)
		s.mutex.Unlock()
		if command.GetWatch() != nil {
			s.send(&pb.Command{Action: &pb.Command_Unwatch{Unwatch: id}})
		}
	})
	return func() (reply, error) {
		next, open := <-inbox
		switch {
		case !open:
			return nil, cmp.Or(s.failure(), error(refusal(codes.Unavailable, ErrSlowReader, "The watch fell behind.")))
		case next.GetError() != nil:
			return nil, readPlayError(next.GetError())
		}
		return next, nil
	}
}

func (s *playStream) send(command *pb.Command) {
	s.sending.Lock()
	defer s.sending.Unlock()
	// If this fails, so does Recv, which has the cause.
	_ = s.raw.Send(&pb.PlayRequest{Commands: []*pb.Command{command}, SmallHeartbeats: true})
}

func (s *playStream) receive() {
	for {
		response, err := s.raw.Recv()
		if err != nil {
			s.fail(readError(err))
			return
		}
		for _, answer := range response.Answers {
			s.deliver(answer)
		}
		for _, update := range response.Updates {
			s.deliver(update)
		}
	}
}

func (s *playStream) deliver(next reply) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	select {
	case s.inboxes[next.GetId()] <- next:
	default: // a watch that is not being read holds up no other, and resumes when it is
		s.closeInbox(next.GetId())
	}
}

func (s *playStream) fail(err *Error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.err = err
	for id := range s.inboxes {
		s.closeInbox(id)
	}
}

func (s *playStream) failure() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}

func (s *playStream) closeInbox(id uint32) {
	if inbox, open := s.inboxes[id]; open {
		close(inbox)
		delete(s.inboxes, id)
	}
}
