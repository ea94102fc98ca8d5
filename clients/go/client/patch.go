package client

import (
	"maps"
	"slices"

	pb "kozyr/gen/kozyr/v1"
)

// merge brings a state up to date, in place.
func merge(state *pb.State, patch *pb.Patch) {
	state.Seq, state.Clock = patch.Seq, patch.Clock
	state.WaitingFor, state.MayAct = patch.WaitingFor, patch.MayAct
	state.LegalMoves, state.BarredMoves = patch.LegalMoves, patch.BarredMoves
	if patch.Prompt != nil {
		state.Prompt = *patch.Prompt
	}
	if patch.Notice != nil {
		state.Notice = *patch.Notice
	}
	if len(patch.Scores) > 0 {
		state.Scores = patch.Scores
	}
	for _, changed := range patch.Players {
		state.Players[slices.IndexFunc(state.Players, func(p *pb.Player) bool { return p.Seat == changed.Seat })] = changed
	}
	if state.Facts == nil {
		state.Facts = map[string]string{}
	}
	for _, name := range patch.DroppedFacts {
		delete(state.Facts, name)
	}
	maps.Copy(state.Facts, patch.Facts)
	for _, position := range patch.DroppedZones {
		state.Zones = slices.Delete(state.Zones, int(position), int(position)+1)
	}
	for i, zone := range patch.Zones {
		state.Zones = slices.Insert(state.Zones, int(patch.ZonePositions[i]), zone)
	}
}
