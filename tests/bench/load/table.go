package main

import (
	"context"
	crypto "crypto/rand"
	"log"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/structpb"

	pb "kozyr/gen/kozyr/v1"
)

// A table is four players, who start a new game whenever they finish one.
type table struct {
	lobby   pb.GameServiceClient
	id      string
	tokens  [seats]string
	links   [seats]link
	updates chan *pb.State
	views   [seats]*pb.State
}

func newTable(lobby pb.GameServiceClient, newLink func() link) *table {
	t := &table{lobby: lobby}
	for seat := range t.links {
		t.links[seat] = newLink()
	}
	t.sitDown()
	return t
}

func asCreator() context.Context {
	if *key == "" {
		return context.Background()
	}
	return metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+*key)
}

func readFeed(client pb.GameServiceClient) {
	feed := must(client.WatchChanges(asCreator(), &pb.WatchChangesRequest{Cursor: "now"}))
	for {
		must(feed.Recv())
	}
}

func (t *table) sitDown() {
	request := &pb.CreateTableRequest{Variant: "georgian-poker", Seats: seats, RequestId: crypto.Text()}
	if *nines {
		set := slices.Repeat([]any{map[string]any{"cards": 9}}, 6)
		request.Options = must(structpb.NewStruct(map[string]any{"schedule": []any{set, set, set, set}}))
	}
	made := must(t.lobby.CreateTable(asCreator(), request))
	t.id = made.TableId
	for seat := range t.tokens {
		join := &pb.JoinTableRequest{InviteCode: made.InviteCode, RequestId: crypto.Text()}
		if *key != "" {
			join.UserId = crypto.Text()[:10]
		}
		t.tokens[seat] = must(t.lobby.JoinTable(asCreator(), join)).SeatToken
	}
	t.watch(seats)
}

func (t *table) unwatch() {
	for _, link := range t.links {
		link.unwatch()
	}
}

func (t *table) changeLinks(newLink func() link) {
	for seat := range t.links {
		t.links[seat] = newLink()
	}
	t.watch(t.views[0].Seq)
}

func (t *table) watch(seq uint32) {
	t.updates = make(chan *pb.State, 64)
	t.views = [seats]*pb.State{}
	for seat, link := range t.links {
		link.watch(t.id, t.tokens[seat], t.updates)
	}
	t.await(seq)
}

// await returns when every seat has this entry. A change of presence may repeat the one before.
func (t *table) await(seq uint32) {
	for missing := seats; missing > 0; {
		state := <-t.updates
		if state.Seq > seq {
			log.Fatalf("entry %d came before %d", state.Seq, seq)
		}
		if state.Seq == seq && t.views[state.GetSeat()].GetSeq() != seq {
			t.views[state.GetSeat()] = state
			missing--
		}
	}
}

func (t *table) play(moves int, counted *tally) {
	for range moves {
		seat := t.views[0].WaitingFor[0]
		view := t.views[seat]
		sent := time.Now()
		t.links[seat].move(t.tokens[seat], &pb.MakeMoveRequest{
			TableId:   t.id,
			Move:      view.LegalMoves[rand.IntN(len(view.LegalMoves))].Text,
			RequestId: crypto.Text(),
			SeenSeq:   &view.Seq,
		})
		t.await(view.Seq + 1)
		if counted != nil {
			counted.add(time.Since(sent))
		}
	}
}

func (t *table) playForever(counted *tally) {
	for {
		if t.views[0].Result != nil {
			t.sitDown()
		}
		t.play(1, counted)
	}
}
