package kozyr

import (
	"context"
	"errors"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"kozyr/client"
	pb "kozyr/gen/kozyr/v1"
	"kozyr/kozyrtest"
)

func TestAWholeGameFromLegalMovesAlone(t *testing.T) {
	kozyr := kozyrtest.Start(t).Client
	listed, err := kozyr.ListVariants(t.Context(), &pb.ListVariantsRequest{})
	check(t, err)
	for _, variant := range listed.Variants {
		t.Run(variant.Id, func(t *testing.T) {
			t.Parallel()
			request := &pb.CreateTableRequest{Variant: variant.Id, Seats: variant.MinSeats, Rig: &pb.Rig{Seed: "go"}}
			table, err := layTable(t.Context(), kozyr, request)
			check(t, err)
			result, err := table.playOut()
			check(t, err)
			if len(result.Places) != int(variant.MinSeats) {
				t.Errorf("%d seats ended with %v", variant.MinSeats, result)
			}
		})
	}
}

// What the behaviours that all the libraries share do not cover.
func TestTheLibrary(t *testing.T) {
	server := kozyrtest.Start(t)
	kozyr, ctx := server.Client, t.Context()
	durak := &pb.CreateTableRequest{Variant: "durak", Seats: 2}

	t.Run("the test server gives an application's key", func(t *testing.T) {
		_, err := kozyr.As(server.Key).ListChanges(ctx, &pb.ListChangesRequest{})
		check(t, err)
	})

	t.Run("errors.Is matches a reason, and status.Code the code", func(t *testing.T) {
		_, err := kozyr.CreateTable(ctx, &pb.CreateTableRequest{Variant: "durac"})
		if !errors.Is(err, client.ErrUnknownVariant) || errors.Is(err, client.ErrStaleMove) || status.Code(err) != codes.NotFound {
			t.Errorf("got %#v", err)
		}
	})

	t.Run("a request can be used again", func(t *testing.T) {
		first, err := kozyr.CreateTable(ctx, durak)
		check(t, err)
		second, err := kozyr.CreateTable(ctx, durak)
		check(t, err)
		if first.TableId == second.TableId {
			t.Error("the second call was taken for a repeat of the first")
		}
	})

	t.Run("what cannot be sent is refused at once", func(t *testing.T) {
		if _, err := kozyr.CreateTable(ctx, &pb.CreateTableRequest{Variant: "\xff"}); !errors.Is(err, client.ErrInvalidRequest) {
			t.Errorf("bad UTF-8 gave %#v", err)
		}
		if _, err := kozyr.As("ключ").CreateTable(ctx, durak); !errors.Is(err, client.ErrInvalidToken) {
			t.Errorf("a bad token gave %#v", err)
		}
	})

	t.Run("a deadline ends a watch, and so does closing Play", func(t *testing.T) {
		made, err := kozyr.CreateTable(ctx, durak)
		check(t, err)
		request, play := &pb.WatchTableRequest{TableId: made.TableId}, kozyr.Play()
		brief, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
		defer cancel()
		for _, err = range play.WatchTable(brief, made.WatchToken, request) {
		}
		if err != context.DeadlineExceeded {
			t.Errorf("the deadline gave %#v", err)
		}
		for _, err = range play.WatchTable(ctx, made.WatchToken, request) {
			play.Close()
		}
		if status.Code(err) != codes.Canceled {
			t.Errorf("closing gave %#v", err)
		}
	})

	t.Run("a watch that is not read for a whole game misses nothing", func(t *testing.T) {
		table, err := layTable(ctx, kozyr, &pb.CreateTableRequest{Variant: "durak", Seats: 4, Rig: &pb.Rig{Seed: "go"}})
		check(t, err)
		play := kozyr.Play()
		defer play.Close()
		var seq uint32
		for update, err := range play.WatchTable(ctx, table.WatchToken, &pb.WatchTableRequest{TableId: table.TableId, AfterSeq: new(uint32)}) {
			check(t, err)
			_, err = table.playOut()
			check(t, err)
			for _, event := range update.Events {
				if event.Seq != seq && event.Seq != seq+1 {
					t.Fatalf("entry %d came after %d", event.Seq, seq)
				}
				seq = event.Seq
			}
		}
		if last := table.seqs[len(table.seqs)-1]; seq != last || last < 80 {
			t.Errorf("the watch ended at %d of %d entries, which must be more than an inbox holds", seq, last)
		}
	})
}
