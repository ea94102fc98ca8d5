// Plays any Kozyr game against the server's bots, knowing none of its rules.
package main

//go:generate buf generate

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	pb "kozyr/gen/kozyr/v1"
)

func main() {
	address := flag.String("server", "127.0.0.1:50051", "the server's gRPC `address`")
	variant := flag.String("variant", "durak", "the `id` of the game to play")
	flag.Parse()
	log.SetFlags(0)

	conn, err := Dial(*address)
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	result, err := play(context.Background(), pb.NewGameServiceClient(conn), *variant, os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("places by seat:", result.GetPlaces())
}

func play(ctx context.Context, kozyr pb.GameServiceClient, variant string, out io.Writer) (*pb.Result, error) {
	me, err := sitWithBots(ctx, kozyr, variant)
	if err != nil {
		return nil, err
	}
	ctx, hangUp := context.WithCancel(WithToken(ctx, me.SeatToken))
	defer hangUp()
	stream, err := kozyr.WatchTable(ctx, &pb.WatchTableRequest{TableId: me.TableId, AfterSeq: new(uint32)})
	if err != nil {
		return nil, err
	}

	var moved uint32 // the entry of our last move: any state before it is out of date
	for {
		update, err := stream.Recv()
		if err != nil {
			return nil, fmt.Errorf("watching the table: %w", err)
		}
		for _, event := range update.Events {
			fmt.Fprintln(out, event)
		}
		state := update.State
		if state.Result != nil {
			return state.Result, nil
		}
		if state.Seq < moved || !slices.Contains(state.WaitingFor, me.Seat) {
			continue
		}
		answer, err := kozyr.MakeMove(ctx, &pb.MakeMoveRequest{
			TableId:   me.TableId,
			Move:      state.LegalMoves[0].Text, // a frontend asks its player here
			SeenSeq:   &state.Seq,
			RequestId: rand.Text(),
		})
		if err == nil {
			moved = answer.State.Seq
		} else if Refusal(err).GetReason() != "STALE_MOVE" { // a newer state is on its way
			return nil, fmt.Errorf("moving: %w", err)
		}
	}
}

func sitWithBots(ctx context.Context, kozyr pb.GameServiceClient, variant string) (*pb.JoinTableResponse, error) {
	table, err := kozyr.CreateTable(ctx, &pb.CreateTableRequest{Variant: variant, RequestId: rand.Text()})
	if err != nil {
		return nil, fmt.Errorf("making a table: %w", err)
	}
	me, err := kozyr.JoinTable(ctx, &pb.JoinTableRequest{
		InviteCode: table.InviteCode, Name: "Gopher", Entropy: rand.Text(), RequestId: rand.Text(),
	})
	if err != nil {
		return nil, fmt.Errorf("taking a seat: %w", err)
	}
	host := WithToken(ctx, table.HostToken)
	for range me.State.Seats - 1 {
		if _, err := kozyr.AddBot(host, &pb.AddBotRequest{TableId: table.TableId, RequestId: rand.Text()}); err != nil {
			return nil, fmt.Errorf("adding a bot: %w", err)
		}
	}
	return me, nil
}
