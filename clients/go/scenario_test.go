// Runs scenario files over gRPC. The format is in docs/reference/scenarios.md.

package kozyr

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"kozyr/client"
	pb "kozyr/gen/kozyr/v1"
	"kozyr/kozyrtest"
)

var tests = os.DirFS("../../tests")

type outcome struct{ Refused, Says string }

type step struct {
	outcome
	Seat, Missed int
	Note         string
	Move         *string
	Expect       object
}

type scenario struct {
	outcome
	Variant    string
	Seats      uint32
	Options    *structpb.Struct
	HouseRules *structpb.Struct `json:"house_rules"`
	Rig        *pb.Rig
	Proof      struct{ Entropy []string }
	Steps      []step
}

func TestScenarios(t *testing.T) {
	kozyr, files := kozyrtest.Start(t).Client, 0
	check(t, fs.WalkDir(tests, "scenarios", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".json") {
			files++
			t.Run(path, func(t *testing.T) {
				t.Parallel()
				check(t, read(t, path).run(t.Context(), kozyr))
			})
		}
		return err
	}))
	if files == 0 {
		t.Error("there are no scenarios")
	}
}

func TestEveryKindOfMistakeIsNoticed(t *testing.T) {
	kozyr, s := kozyrtest.Start(t).Client, read(t, "testing/mistakes.json")
	steps := s.Steps
	s.Steps = nil
	for _, step := range steps {
		s.Steps = append(s.Steps, step)
		if step.Note != "" {
			err := s.run(t.Context(), kozyr)
			if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("step %d:", len(s.Steps))) {
				t.Errorf("the mistake in %q gave %v", step.Note, err)
			}
			s.Steps = s.Steps[:len(s.Steps)-1]
		}
	}
	check(t, s.run(t.Context(), kozyr))
}

func read(t *testing.T, path string) (s scenario) {
	text, err := fs.ReadFile(tests, path)
	check(t, err)
	check(t, json.Unmarshal(text, &s))
	return s
}

func (s scenario) run(ctx context.Context, kozyr *client.Client) error {
	rig := cmp.Or(s.Rig, &pb.Rig{})
	rig.Seed = cmp.Or(rig.Seed, "scenario")
	request := &pb.CreateTableRequest{Variant: s.Variant, Seats: s.Seats, Options: s.Options, HouseRules: s.HouseRules, Rig: rig}
	table, err := layTable(ctx, kozyr, request, s.Proof.Entropy...)
	if err := s.judge(err); err != nil {
		return fmt.Errorf("the table: %w", err)
	}
	for index, step := range s.Steps {
		if err := step.take(table); err != nil {
			return fmt.Errorf("step %d: %w", index+1, err)
		}
	}
	return nil
}

func (s step) take(table *table) error {
	if s.Move != nil {
		_, err := table.move(s.Seat, *s.Move, s.Missed)
		if err := s.judge(err); err != nil {
			return err
		}
	}
	observer := observer{table: table, views: map[int]object{}}
	for key, want := range s.Expect {
		got := observer.observe(key, want)
		if observer.err != nil {
			return observer.err
		}
		if !holds(want, got, anyOrder[key]) {
			return fmt.Errorf("%s: expected %v, got %v", key, want, got)
		}
	}
	return nil
}

// judge holds what a call gave to `refused` and `says`.
func (o outcome) judge(err error) error {
	if o.Refused == "" {
		return err
	}
	e, refused := errors.AsType[*client.Error](err)
	named := refused && (o.Refused == string(e.Reason) || o.Refused == e.Values["rule"])
	if !named || !strings.Contains(e.Message, o.Says) {
		return fmt.Errorf("expected the refusal %v, got %#v", o, err)
	}
	return nil
}
