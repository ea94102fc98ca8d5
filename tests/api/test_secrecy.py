"""Every byte that leaves the server is searched for cards, wherever in a message they stand."""

import random
import re
from hashlib import sha256

import grpc
import pytest

from tests.support.party import Party, hand, new_id, refusal_of

DECK = [rank + suit for rank in "6789TJQKA" for suit in "SCDH"]
CARD = re.compile(r"(?<![\w.-])[2-9TJQKA][SCDH](?![\w-])")


def cards_in(anything):
    return set(CARD.findall(str(anything)))


def shuffled_deal(rng, seats, each):
    deck = rng.sample(DECK, len(DECK))
    return [deck[seat * each : (seat + 1) * each] for seat in range(seats)], deck[seats * each :]


def as_rig(deals):
    return {"deals": [{"hands": map(" ".join, h), "stock": " ".join(s)} for h, s in deals]}


class Onlookers:
    """Each seat, the host and a spectator, with a stream each."""

    def __init__(self, party):
        self.party = party
        self.viewers = [*range(len(party.tokens)), party.host, party.spectator]
        self.seq = 0
        self.streams = {who: party.watch(who, after_seq=0) for who in self.viewers}
        self.rng = random.Random(1)

    def received(self):
        """By viewer, every card that has reached him since the last time."""
        party, head = self.party, self.party.state().seq
        found = {}
        for who in self.viewers:
            got = [party.state(who), party.ask("ListEvents", who, after_seq=self.seq)]
            got.append(party.ask("GetScoreSheet", who))
            for message in self.streams[who]:
                got.append(message)
                if message.state.seq == head:
                    break
            found[who] = cards_in(got) | self.probe(who)
        self.seq = head
        return found

    def probe(self, who):
        """What the refusal of a move that is never legal tells, beside the cards it named."""
        card = self.rng.choice(DECK)
        verb = "defend" if self.party.state().variant == "durak" else "play"
        with pytest.raises(grpc.RpcError) as caught:
            self.party.move(who, f"{verb} {card} on {card}")
        return cards_in(refusal_of(caught.value)) - {card}


def assert_log_is_clean(server, party, request_ids):
    log = server.log()
    assert log.count('"MakeMove"') >= len(request_ids) > 10
    assert cards_in(log) == set()
    secrets = [*party.tokens, party.host, party.spectator, party.made.invite_code, *request_ids]
    assert [secret for secret in secrets if secret in log] == []


def test_durak_shows_only_ones_own_cards_the_trump_and_what_is_played(start_server):
    server = start_server("--testing", "--log-level", "debug")
    hands, stock = shuffled_deal(random.Random(7), 3, 6)
    party = Party(server, "durak", 3, rig=as_rig([(hands, stock)]))
    onlookers, public, ids = Onlookers(party), {stock[0]}, []
    own = {seat: set(cards) for seat, cards in enumerate(hands)}
    to_draw = [*stock[1:], stock[0]]

    for seat, text in party.turns():
        for who, cards in onlookers.received().items():
            assert cards <= public | own.get(who, set())
            assert who not in own or cards >= set(hand(party.state(who), who).cards)
        ids.append(new_id())
        answer = party.move(seat, text, request_id=ids[-1])
        public |= cards_in(text)
        for event in answer.events:
            if event.source.name == "stock":
                own[event.destination.seat] |= {to_draw.pop(0) for _ in range(event.count)}
        assert cards_in(answer) <= public | own[seat]

    assert to_draw == []
    for who, cards in onlookers.received().items():
        assert cards <= public | own.get(who, set())
    assert_log_is_clean(server, party, ids)


def test_poker_shows_only_ones_own_cards_the_trump_and_what_is_played(start_server):
    server, rng, sizes = (
        start_server("--testing", "--log-level", "debug"),
        random.Random(8),
        [1, 4, 9],
    )
    deals = [shuffled_deal(rng, 4, size) for size in sizes]
    options = {"first_dealer": 0, "schedule": [[{"cards": size} for size in sizes]]}
    party = Party(server, "georgian-poker", 4, options=options, rig=as_rig(deals))
    onlookers, ids, turns = Onlookers(party), [], party.turns()
    deal_before = dict.fromkeys(onlookers.viewers, frozenset())

    for number, (hands, stock) in enumerate(deals):
        dealer = number
        public = {stock[0] if stock else hands[dealer][-1]}
        own = {who: set(hands[who] if who in range(4) else ()) for who in onlookers.viewers}
        for _ in range(4 + 4 * sizes[number]):
            for who, cards in onlookers.received().items():
                # A deal's first update also tells how the one before it ended.
                assert own[who] - public <= cards <= public | own[who] | deal_before[who]
                deal_before[who] = frozenset()
            seat, text = next(turns)
            ids.append(new_id())
            party.move(seat, text, request_id=ids[-1])
            public |= cards_in(text)
        deal_before = dict.fromkeys(onlookers.viewers, frozenset(public))

    assert party.state().HasField("result")
    assert_log_is_clean(server, party, ids)


def test_the_seed_is_committed_to_at_once_and_revealed_only_at_the_end(server):
    party = Party(server)
    assert party.ask("GetTable", party.host).table.seed == ""
    party.play_out()

    seed = party.ask("GetTable", party.spectator).table.seed
    assert len(bytes.fromhex(seed)) == 32
    assert sha256(seed.encode()).hexdigest() == party.made.seed_commitment


def test_a_sealed_bid_reaches_only_its_maker(server):
    options = {"schedule": [[{"cards": 3}]]}
    party = Party(server, "raspisnoy", 3, options=options, house_rules={"sealed-bids": {}})
    streams = {who: party.watch(who, after_seq=0) for who in (0, 1, party.host, party.spectator)}
    party.move(0, "bid 2")
    for who, stream in streams.items():
        update = next(u for u in stream if any(e.kind == "bid_chosen" for e in u.events))
        events = [e for e in (*update.events, *party.events(who)) if e.kind == "bid_chosen"]
        copies = [dict(event.values).get("bid") for event in events]
        copies += [dict(s.players[0].facts).get("bid") for s in (update.state, party.state(who))]
        assert copies == ["2" if who == 0 else None] * 4
        stream.cancel()
