"""Raspisnoy poker: up the hand sizes, through the full deals, and down again."""

from typing import Annotated, Literal

from msgspec import Meta
from typing_extensions import TypeVar

from kozyr.game import OptionError, Variant, hookimpl
from kozyr_variants.poker.bot import basic_bot
from kozyr_variants.poker.english import ENGLISH, HOW_TO_PLAY
from kozyr_variants.poker.options import DealPlan, Kind, PokerOptions, Schedule
from kozyr_variants.poker.playout import playout
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.russian import RUSSIAN
from kozyr_variants.poker.state import StateT


class RaspisnoyOptions(PokerOptions, frozen=True):
    specials: Annotated[
        tuple[Literal["dark", "no_trump", "golden", "misere", "called"], ...],
        Meta(max_length=15, description="Kinds of full deal to add, one round of the table each."),
    ] = ()
    undertrick: Annotated[
        Literal["soft", "hard"],
        Meta(description="Falling short costs 10 for each trick missed (soft) or bid (hard)."),
    ] = "soft"
    golden_points: Annotated[
        int, Meta(ge=0, le=1000, description="The points for a trick in a golden deal.")
    ] = 10
    misere_points: Annotated[
        int, Meta(ge=-1000, le=0, description="The points for a trick in a misere deal.")
    ] = -10
    dark_multiplier: Annotated[
        int, Meta(ge=1, le=100, description="Multiplies the points of a dark deal.")
    ] = 1
    no_trump_multiplier: Annotated[
        int, Meta(ge=1, le=100, description="Multiplies the points of a no-trump deal.")
    ] = 1


OptionsT = TypeVar("OptionsT", bound=RaspisnoyOptions, default=RaspisnoyOptions)


class RaspisnoyRules(PokerRules[StateT, OptionsT]):
    def check_options(self) -> None:
        if self.options.specials and self.options.schedule is not None:
            message = "specials cannot be added to your own schedule: give its deals a kind."
            raise OptionError(message, "schedule", "specials")
        super().check_options()

    def schedule(self) -> Schedule:
        most = self.largest_hand()
        rising = tuple(DealPlan(cards) for cards in range(1, most))
        kinds = [Kind.NORMAL, *map(Kind, self.options.specials)]
        full = tuple(DealPlan(most, kind) for kind in kinds for _ in range(self.seats))
        return rising, full, rising[::-1]

    def points(self, state: StateT, seat: int) -> int:
        bid, taken = state.bids[seat], state.tricks[seat]
        if bid is None:
            return taken * self.trick_value(state)
        return self.bid_points(bid, taken) * self.multiplier(state)

    def bid_points(self, bid: int, taken: int) -> int:
        """The points for a bid, before any multiplier."""
        if taken == bid:
            return 10 * taken if bid else 5
        if taken > bid:
            return taken
        return -10 * (bid if self.options.undertrick == "hard" else bid - taken)

    def trick_value(self, state: StateT) -> int:
        """The points for each trick of a deal that has no bids."""
        misere = state.kind is Kind.MISERE
        return self.options.misere_points if misere else self.options.golden_points

    def multiplier(self, state: StateT) -> int:
        """What this deal's `bid_points` are multiplied by."""
        if state.kind is Kind.DARK:
            return self.options.dark_multiplier
        return self.options.no_trump_multiplier if state.kind is Kind.NO_TRUMP else 1


_SCORING = """\
Hands grow from one card to a full deal, stay there for a round of the table, and shrink again. \
An exact bid scores 10 a trick, and a pass that takes nothing scores 5. Too many tricks score 1 \
each; too few cost 10 for each one missing. The highest total wins.

A table may add special full deals. In a dark deal you bid before you see a card. A no-trump deal \
has no trump, and in a called deal the player left of the dealer names it. Golden and misere deals \
have no bids: each trick gains 10, or costs 10."""

RASPISNOY = Variant(
    id="raspisnoy",
    title="Raspisnoy poker",
    rules=RaspisnoyRules,
    options=RaspisnoyOptions,
    min_seats=2,
    max_seats=8,
    rules_text=f"{HOW_TO_PLAY}\n\n{_SCORING}",
    labels={
        "en": {**ENGLISH, "title": "Raspisnoy poker"},
        "ru": {**RUSSIAN, "title": "Расписной покер"},
    },
    bots={"basic": basic_bot},
    playout=playout,
)


@hookimpl
def register_variants() -> list[Variant]:
    return [RASPISNOY]
