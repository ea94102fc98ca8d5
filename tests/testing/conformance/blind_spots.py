"""Faults in places that random play seldom reaches, and of sound rules beside."""

from msgspec.structs import replace

from kozyr import game
from kozyr.game import EVERYONE, HouseRule, Move, Place, Zone
from kozyr_variants.durak import DurakRules
from kozyr_variants.house_rules.pass_two import PASS_TWO, Give
from kozyr_variants.poker import Phase, PokerRules, RaspisnoyRules

CALLS = [Move("pass"), *[Move("bid", words=(str(bid),)) for bid in range(60)]]


class Calls(game.GameState, frozen=True):
    made: tuple[Move, ...] = ()


class Auction(game.Rules):
    def deck(self):
        return game.deck_of(24)

    def start(self, step):
        return Calls()

    def waiting_for(self, state):
        return (len(state.made),)

    def legal_moves(self, state, seat):
        return CALLS

    def apply(self, state, seat, move, step):
        return Calls(made=(*state.made, move))

    def scene(self, state):
        return game.Scene((Zone("stock", self.deck()),))

    def result(self, state):
        if len(state.made) < self.seats:
            return None
        if all(move.verb == "pass" for move in state.made):
            return 1 / 0
        return game.Result(places=(1,) * self.seats, reason="sold")


AUCTION = game.Variant(id="auction", title="Auction", rules=Auction, min_seats=4, max_seats=4)


class PeeksAtTheGift(Give):
    """In its own kind of deal, a seat that is being given a joker must give its lowest cards."""

    def occasion(self, state):
        return super().occasion(state) if state.kind == "giving" else None

    def moves(self, state, seat):
        progress = dict(state.house_states).get("phase give")
        sealed = dict(progress.sealed) if progress else {}
        gift = sealed.get((seat - 1) % self.rules.seats)
        is_told = gift and self.rules.jokers.intersection(gift.cards)
        return super().moves(state, seat)[: 1 if is_told else None]


class OpenPlay(PokerRules):
    phases = (Phase.PLAYING,)

    def is_open(self, state, seat):
        return state.phase in self.phases and seat == state.dealer

    def hand_seen_by(self, state, seat):
        return EVERYONE if self.is_open(state, seat) else super().hand_seen_by(state, seat)


class OpensTooSoon(OpenPlay):
    phases = (Phase.BIDDING, Phase.PLAYING)


class OpensEveryHand(OpenPlay):
    def is_open(self, state, seat):
        return state.phase in self.phases


class ShowsTheDraw(DurakRules):
    """The top card is shown before anyone draws."""

    def refill(self, state, step):
        at = len(step.events)
        after = super().refill(state, step)
        if after.stock != state.stock:
            step.announce("flashed", None, state.stock[:1], seen_by=EVERYONE, source=Place("stock"))
            step.events.insert(at, step.events.pop())
        return after


def _rule(id, family, rules, **fields):
    return HouseRule(id=id, title=id, family=family, rules=rules, **fields)


FLASHED = {"en": {"event.flashed": "{cards} is shown"}}
PEEKS = replace(
    PASS_TWO,
    id="peeks",
    family=RaspisnoyRules,
    phases=(PeeksAtTheGift,),
    choices={"deal_kind": ("giving",)},
)
OPEN_PLAY = _rule("open-play", PokerRules, OpenPlay)
OPENS_TOO_SOON = _rule("opens-too-soon", PokerRules, OpensTooSoon)
OPENS_EVERY_HAND = _rule("opens-every-hand", PokerRules, OpensEveryHand)
SHOWS_THE_DRAW = _rule("shows-the-draw", DurakRules, ShowsTheDraw, labels=FLASHED)
