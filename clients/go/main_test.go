package main

import (
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "kozyr/gen/kozyr/v1"
)

func TestTheExamplePlaysAgainstBots(t *testing.T) {
	var out strings.Builder
	result, err := play(t.Context(), kozyr, "durak", &out)
	check(t, err)
	if len(result.Places) != 2 || !strings.Contains(out.String(), "table_finished") {
		t.Errorf("it ended with %v after\n%s", result, &out)
	}
}

func TestAWholeGameFromLegalMovesAlone(t *testing.T) {
	listed, err := kozyr.ListVariants(t.Context(), &pb.ListVariantsRequest{})
	check(t, err)
	for _, variant := range listed.Variants {
		t.Run(variant.Id, func(t *testing.T) {
			t.Parallel()
			request := &pb.CreateTableRequest{Variant: variant.Id, Seats: variant.MinSeats, Rig: &pb.Rig{Seed: "go"}}
			table, err := layTable(t.Context(), request)
			check(t, err)
			result, err := table.playOut()
			check(t, err)
			if len(result.Places) != int(variant.MinSeats) {
				t.Errorf("%d seats ended with %v", variant.MinSeats, result)
			}
		})
	}
}

func TestARefusalHasAReasonAndValues(t *testing.T) {
	_, err := kozyr.CreateTable(t.Context(), &pb.CreateTableRequest{Variant: "durac"})
	info := Refusal(err)
	if status.Code(err) != codes.NotFound || info.GetReason() != "UNKNOWN_VARIANT" || info.Metadata["variant"] != "durac" {
		t.Errorf("got %v with %v", err, info)
	}
}
