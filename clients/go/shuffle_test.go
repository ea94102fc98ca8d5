// Checks the server's deals by the algorithm in docs/reference/shuffle.md.

package kozyr

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	pb "kozyr/gen/kozyr/v1"
	"kozyr/kozyrtest"
)

func TestTheDocumentedVectors(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/shuffle.md")
	check(t, err)
	_, block, _ := strings.Cut(string(page), "```json")
	var vectors struct {
		Seed, Key string
		Entropy   []string
		Draws     []struct {
			Purpose, Shuffle string
			Counter          int
			Below, Lot       uint64
		}
	}
	check(t, json.NewDecoder(strings.NewReader(block)).Decode(&vectors))

	key := keyOf(vectors.Seed, vectors.Entropy)
	if fmt.Sprintf("%x", key) != vectors.Key || len(vectors.Draws) == 0 {
		t.Fatalf("the key is %x, and the page has %v", key, vectors)
	}
	for _, draw := range vectors.Draws {
		numbers := &stream{key: key, purpose: draw.Purpose, counter: draw.Counter}
		if draw.Shuffle == "" {
			if lot := numbers.below(draw.Below); lot != draw.Lot {
				t.Errorf("%v gave %d", draw, lot)
			}
		} else if cards := shuffled(strings.Fields(draw.Shuffle), numbers); strings.Join(cards, " ") != draw.Shuffle {
			t.Errorf("%v gave %v", draw, cards)
		}
	}
}

func TestAnExportedDealFollowsFromTheSeed(t *testing.T) {
	const seats, dealer, handSize = 3, 1, 6
	entropy := []string{"first", "second", "козырь"}
	options, err := structpb.NewStruct(object{"first_dealer": dealer})
	check(t, err)
	table, err := layTable(t.Context(), kozyrtest.Start(t).Client, &pb.CreateTableRequest{Variant: "durak", Seats: seats, Options: options}, entropy...)
	check(t, err)
	_, err = table.playOut()
	check(t, err)
	answer, err := table.as[0].ExportGame(t.Context(), &pb.ExportGameRequest{TableId: table.TableId})
	check(t, err)
	var export scenario
	check(t, json.Unmarshal([]byte(answer.Scenario), &export))

	if hash := fmt.Sprintf("%x", sha256.Sum256([]byte(export.Rig.Seed))); hash != table.SeedCommitment {
		t.Fatalf("the seed hashes to %s, but the commitment was %s", hash, table.SeedCommitment)
	}
	var deck []string
	for _, rank := range "6789TJQKA" {
		for _, suit := range "SCDH" {
			deck = append(deck, string(rank)+string(suit))
		}
	}
	deck = shuffled(deck, &stream{key: keyOf(export.Rig.Seed, entropy), purpose: "deal"})

	hands := make([]string, seats)
	for position, card := range deck[:seats*handSize] {
		seat := (dealer + 1 + position) % seats
		hands[seat] = strings.TrimSpace(hands[seat] + " " + card)
	}
	stock := strings.Join(deck[seats*handSize:], " ")
	if deal := export.Rig.Deals[0]; !slices.Equal(deal.Hands, hands) || deal.Stock != stock {
		t.Errorf("the seed gives %q and %q, but the server dealt %v", hands, stock, deal)
	}
}

func keyOf(seed string, entropy []string) []byte {
	hash := sha256.New()
	for _, part := range append([]string{seed}, entropy...) {
		if part != "" {
			hash.Write(binary.BigEndian.AppendUint32(nil, uint32(len(part))))
			hash.Write([]byte(part))
		}
	}
	return hash.Sum(nil)
}

type stream struct {
	key            []byte
	purpose        string
	counter, drawn int
}

func (s *stream) next() uint64 {
	block := sha256.Sum256(fmt.Appendf(slices.Clone(s.key), "%s:%d:%d", s.purpose, s.counter, s.drawn/8))
	number := binary.BigEndian.Uint32(block[s.drawn%8*4:])
	s.drawn++
	return uint64(number)
}

func (s *stream) below(bound uint64) uint64 {
	for {
		if number := s.next(); number < 1<<32-(1<<32)%bound {
			return number % bound
		}
	}
}

func shuffled(cards []string, numbers *stream) []string {
	order := func(card string) int {
		return 4*strings.IndexByte("23456789TJQKAX", card[0]) + strings.IndexByte("SCDH123", card[1])
	}
	slices.SortFunc(cards, func(a, b string) int { return order(a) - order(b) })
	for i := len(cards) - 1; i > 0; i-- {
		j := numbers.below(uint64(i + 1))
		cards[i], cards[j] = cards[j], cards[i]
	}
	return cards
}
