package client

import (
	"slices"
	"strings"
	"sync"

	pb "kozyr/gen/kozyr/v1"
)

const mostPlayers = 10_000 // deserted tables are never forgotten otherwise

// seenStates has the last state that each player was handed, so that his move can name it.
type seenStates struct {
	mutex   sync.Mutex
	offered map[string]offer
}

type offer struct {
	seq   uint32
	moves []string
}

func (s *seenStates) remember(token, userID string, state *pb.State) {
	player, latest := playerKey(token, state.GetTableId(), userID), offer{seq: state.GetSeq()}
	for _, move := range state.GetLegalMoves() {
		latest.moves = append(latest.moves, move.Text)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.offered, player)
	if len(latest.moves) == 0 {
		return
	}
	if len(s.offered) >= mostPlayers {
		for other := range s.offered {
			delete(s.offered, other)
			break
		}
	}
	s.offered[player] = latest
}

// rememberAnswer takes the state from a unary call's answer, unless it is a past one.
func (s *seenStates) rememberAnswer(token string, request, answer any) {
	holder, ok := answer.(interface{ GetState() *pb.State })
	if get, isGet := request.(*pb.GetStateRequest); !ok || isGet && get.AtSeq != nil {
		return
	}
	if seat, ok := answer.(interface{ GetSeatToken() string }); ok {
		token = seat.GetSeatToken()
	}
	userID := ""
	if user, ok := request.(interface{ GetUserId() string }); ok {
		userID = user.GetUserId()
	}
	s.remember(token, userID, holder.GetState())
}

// addSeq leaves alone a move that the state did not list, since it was not chosen from it.
func (s *seenStates) addSeq(token string, request *pb.MakeMoveRequest) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	latest := s.offered[playerKey(token, request.TableId, request.UserId)]
	if request.SeenSeq == nil && slices.Contains(latest.moves, request.Move) {
		request.SeenSeq = &latest.seq
	}
}

func playerKey(token, tableID, userID string) string {
	if userID != "" {
		return tableID + " " + userID
	}
	return strings.TrimSpace(token)
}
