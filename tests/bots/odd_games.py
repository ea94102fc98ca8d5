"""A plugin of small games that are unlike the built-in ones, and of bots that misbehave."""

import os
import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from kozyr import game
from kozyr.game import EVERYONE, Card, Move, Zone, only
from kozyr_variants.durak import DURAK, DurakRules
from kozyr_variants.poker import RASPISNOY, RaspisnoyRules


class State(Struct, frozen=True):
    hands: tuple[frozenset[Card], ...]
    buried: tuple[Card, ...] = ()
    shown: tuple[Card, ...] = ()


class Bury(game.Rules):
    """Each buries one of three cards, then must show the higher of the rest. The highest wins."""

    def deck(self):
        return game.deck_of(12)[: 3 * self.seats]

    def start(self, step):
        deal = step.chance.deal(self.deck(), seats=self.seats, dealer=0, each=3)
        for seat, hand in enumerate(deal.hands):
            step.announce("dealt", seat, hand, seen_by=only(seat))
        return State(tuple(map(frozenset, deal.hands)))

    def waiting_for(self, state):
        return ((len(state.buried) + len(state.shown)) % self.seats,)

    def legal_moves(self, state, seat):
        if len(state.buried) < self.seats:
            return [Move("bury", (card,)) for card in sorted(state.hands[seat])]
        return [Move("show", (max(state.hands[seat]),))]

    def apply(self, state, seat, move, step):
        hands = tuple(hand.difference(move.cards) for hand in state.hands)
        if move.verb == "bury":
            step.announce("buried", seat, move.cards, seen_by=only(seat))
            return replace(state, hands=hands, buried=state.buried + move.cards)
        step.announce("shown", seat, move.cards, seen_by=EVERYONE)
        return replace(state, hands=hands, shown=state.shown + move.cards)

    def scene(self, state):
        hands = [
            Zone("hand", tuple(sorted(hand)), seat, seen_by=only(seat))
            for seat, hand in enumerate(state.hands)
        ]
        shown = Zone("shown", state.shown, seen_by=EVERYONE)
        return game.Scene((*hands, Zone("buried", state.buried), shown))

    def result(self, state):
        if len(state.shown) == self.seats:
            return game.Result(places=game.places_by(state.shown), reason="highest")
        return None


class Perverse(RaspisnoyRules):
    """A bid costs a point a trick and nothing else counts, which the playout policy cannot know."""

    def points(self, state, seat):
        return -state.bids[seat]


class Doubled(DurakRules):
    def deck(self):
        return game.deck_of(12) * 2


class LowBeatsHigh(DurakRules):
    def beats(self, card, attack, trump):
        return card.rank < attack.rank if card.suit is attack.suit else card.suit is trump


class Target(Struct, frozen=True):
    bid: int = 0


class Aimed(RaspisnoyRules):
    """Only a bid of the host's number plus the player's own scores."""

    def points(self, state, seat):
        return 10 * (
            state.bids[seat] == AIMED.options_of(self).bid + AIMED.carry_of(self, seat).bid
        )


AIMED = game.HouseRule(
    id="aimed", title="Aimed", family=RaspisnoyRules, rules=Aimed, options=Target, carry=Target
)


def hanging(*arguments):
    while True:
        with suppress(Exception):
            time.sleep(1)


def raising(*arguments):
    raise LookupError("the secret is AS")


def gated(rules, state, seat, moves):
    """Signs in with its process id, and thinks for as long as the gate is shut."""
    gate = Path(os.environ["BOT_GATE"])
    (gate / f"{os.getpid()}.pid").touch()
    give_up = time.monotonic() + 200
    while (gate / "shut").exists() and time.monotonic() < give_up:
        time.sleep(0.01)
    return moves[0]


def last(sight):
    return sight.legal_moves[-1]


@game.hookimpl
def register_house_rules():
    return [AIMED]


@game.hookimpl
def register_variants():
    # Here `basic` makes the highest bid and `strong` the lowest, so a move shows who made it.
    perverse = RASPISNOY.derive(
        id="perverse", title="Perverse", rules=Perverse, bots={"basic": last}
    )
    odd_bots = {"raising": raising, "illegal": lambda sight: Move("cheat"), "strong": last}
    odd_bots["hanging"] = hanging
    return [
        game.Variant(id="bury", title="Bury", rules=Bury, min_seats=2, max_seats=4),
        DURAK.derive(id="doubled", title="Doubled", rules=Doubled),
        DURAK.derive(id="low-beats-high", title="Low beats high", rules=LowBeatsHigh),
        perverse,
        perverse.derive(id="hanging-playout", title="A playout that hangs", playout=hanging),
        perverse.derive(id="gated", title="Gated", playout=gated),
        perverse.derive(id="raising-playout", title="A playout that raises", playout=raising),
        DURAK.derive(id="odd-bots", title="Odd bots", bots=odd_bots),
    ]
