package kozyr

import (
	"context"
	"testing"

	"kozyr/client"
	pb "kozyr/gen/kozyr/v1"
)

const spectator = -1

// table has every seat taken by the test.
type table struct {
	*pb.CreateTableResponse
	ctx  context.Context
	as   map[int]*client.Client // by seat, and for the spectator
	seqs []uint32               // before the start, after it, and after each move
}

func layTable(ctx context.Context, kozyr *client.Client, request *pb.CreateTableRequest, entropy ...string) (*table, error) {
	made, err := kozyr.CreateTable(ctx, request)
	if err != nil {
		return nil, err
	}
	t := &table{made, ctx, map[int]*client.Client{spectator: kozyr.As(made.WatchToken)}, nil}
	for seat := range int(request.Seats) {
		join := &pb.JoinTableRequest{InviteCode: made.InviteCode}
		if seat < len(entropy) {
			join.Entropy = entropy[seat]
		}
		joined, err := kozyr.JoinTable(ctx, join)
		if err != nil {
			return nil, err
		}
		t.as[seat] = kozyr.As(joined.SeatToken)
		t.seqs = []uint32{0, joined.State.Seq}
	}
	return t, nil
}

func (t *table) view(viewer int) (*pb.State, error) {
	answer, err := t.as[viewer].GetState(t.ctx, &pb.GetStateRequest{TableId: t.TableId})
	return answer.GetState(), err
}

// move plays a move that was chosen before the last `missed` moves.
func (t *table) move(seat int, text string, missed int) (*pb.State, error) {
	request := &pb.MakeMoveRequest{TableId: t.TableId, Move: text, SeenSeq: &t.seqs[len(t.seqs)-1-missed]}
	answer, err := t.as[seat].MakeMove(t.ctx, request)
	if err == nil {
		t.seqs = append(t.seqs, answer.State.Seq)
	}
	return answer.GetState(), err
}

// playOut plays to the end. The choice of move varies, and is the same on every run.
func (t *table) playOut() (*pb.Result, error) {
	state, err := t.view(0)
	for err == nil && state.Result == nil {
		if seat := state.WaitingFor[0]; seat != state.GetSeat() {
			state, err = t.view(int(seat))
		} else {
			state, err = t.move(int(seat), state.LegalMoves[int(state.Seq)%len(state.LegalMoves)].Text, 0)
		}
	}
	return state.GetResult(), err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
