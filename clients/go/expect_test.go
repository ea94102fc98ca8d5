package kozyr

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "kozyr/gen/kozyr/v1"
)

type (
	object = map[string]any
	list   = []any
)

var anyOrder = map[string]bool{
	"waiting_for": true, "may_act": true, "legal_moves": true, "hands": true, "cards": true, "losers": true,
}

// observer reads a table as JSON, to compare with a file. It keeps the first error.
type observer struct {
	*table
	views map[int]object
	err   error
}

// observe gives what the server shows for one key of `expect`, in the shape that the file uses.
func (o *observer) observe(key string, want any) any {
	switch key {
	case "legal_moves":
		return bySeat(want, func(seat int) any { return pluck(o.state(seat)["legal_moves"], "text") })
	case "hands":
		return bySeat(want, func(seat int) any {
			return o.zones(object{"name": "hand", "seat": float64(seat), "viewer": float64(seat)})["cards"]
		})
	case "players":
		return bySeat(want, func(seat int) any { return pluck(o.state(spectator)["players"], "facts")[seat] })
	case "zones":
		return each(want, func(filter object) any { return o.zones(filter) })
	case "events":
		request := &pb.ListEventsRequest{TableId: o.TableId, AfterSeq: o.seqs[len(o.seqs)-2]}
		return inOrder(items(want), o.plain(o.as[spectator].ListEvents(o.ctx, request))["events"])
	case "sheet":
		sheet := o.plain(o.as[spectator].GetScoreSheet(o.ctx, &pb.GetScoreSheetRequest{TableId: o.TableId}))
		return each(sheet["rows"], func(row object) any {
			cells, values := row["cells"], object{}
			for _, name := range pluck(sheet["columns"], "name") {
				values[name.(string)] = pluck(pluck(cells, "values"), name.(string))
			}
			return object{
				"facts": row["facts"], "bids": pluck(cells, "bid"), "tricks": pluck(cells, "tricks"),
				"points": pluck(cells, "points"), "totals": pluck(cells, "total"), "values": values,
			}
		})
	default:
		return o.state(spectator)[key]
	}
}

func (o *observer) state(viewer int) object {
	if o.views[viewer] == nil {
		o.views[viewer] = o.plain(o.view(viewer))
	}
	return o.views[viewer]
}

func (o *observer) plain(message proto.Message, err error) (plain object) {
	text, unwritable := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(message)
	o.err = cmp.Or(o.err, err, unwritable, json.Unmarshal(text, &plain))
	return plain
}

// zones takes together those that have the filter's name, seat and index.
func (o *observer) zones(filter object) object {
	viewer, seated := filter["viewer"].(float64)
	if !seated {
		viewer = spectator
	}
	count, cards, facts := 0.0, list{}, object{}
	for _, item := range items(o.state(int(viewer))["zones"]) {
		zone := item.(object)
		fits := func(key string) bool { return filter[key] == nil || filter[key] == zone[key] }
		if fits("name") && fits("seat") && fits("index") {
			count += zone["count"].(float64)
			cards = append(cards, items(zone["cards"])...)
			maps.Copy(facts, zone["facts"].(object))
		}
	}
	found := maps.Clone(filter)
	maps.Copy(found, object{"count": count, "cards": cards, "facts": facts})
	return found
}

// inOrder gives the events that match those wanted, as far as they come in that order.
func inOrder(want list, events any) (found list) {
	for _, event := range items(events) {
		if len(found) < len(want) && holds(want[len(found)], event, false) {
			found = append(found, event)
		}
	}
	return found
}

// holds tells whether got has all that want names. Null means absent.
func holds(want, got any, unordered bool) bool {
	if want == nil || got == nil {
		return want == nil && got == nil
	}
	if parts, ok := want.(object); ok {
		for key, part := range parts {
			if !holds(part, got.(object)[key], unordered || anyOrder[key]) {
				return false
			}
		}
		return true
	}
	if unordered {
		return slices.Equal(sorted(want), sorted(got))
	}
	if parts, ok := want.(list); ok {
		return slices.EqualFunc(parts, items(got), func(want, got any) bool { return holds(want, got, false) })
	}
	return fmt.Sprint(want) == fmt.Sprint(got)
}

func sorted(value any) (texts []string) {
	if parts, ok := value.(list); ok {
		for _, part := range parts {
			texts = append(texts, fmt.Sprint(part))
		}
	} else {
		texts = strings.Fields(fmt.Sprint(value))
	}
	slices.Sort(texts)
	return texts
}

func bySeat(want any, look func(seat int) any) object {
	found := object{}
	for key := range want.(object) {
		if seat, err := strconv.Atoi(key); err == nil {
			found[key] = look(seat)
		}
	}
	return found
}

func each(objects any, change func(object) any) (changed list) {
	for _, item := range items(objects) {
		changed = append(changed, change(item.(object)))
	}
	return changed
}

func pluck(objects any, key string) list {
	return each(objects, func(item object) any { return item[key] })
}

func items(value any) list {
	parts, _ := value.(list)
	return parts
}
