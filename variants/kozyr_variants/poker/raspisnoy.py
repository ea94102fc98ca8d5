"""Raspisnoy poker: up the hand sizes, through the full deals, and down again."""

from typing import Annotated, Literal

from msgspec import Meta
from typing_extensions import TypeVar

from kozyr.game import OptionError, Variant, hookimpl, open_choice
from kozyr_variants.poker.bot import basic_bot
from kozyr_variants.poker.options import DealPlan, Kind, PokerOptions, Schedule
from kozyr_variants.poker.playout import playout
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.state import StateT
from kozyr_variants.poker.text_values import text_values
from kozyr_variants.poker.variant_labels import RASPISNOY_WORDS

_Special = Annotated[str, open_choice("deal_kind", sorted(set(Kind) - {Kind.NORMAL}))]


class RaspisnoyOptions(PokerOptions, frozen=True):
    specials: Annotated[
        tuple[_Special, ...],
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
            raise OptionError(message, "schedule", "specials", problem="specials_with_schedule")
        super().check_options()

    def schedule(self) -> Schedule:
        most = self.largest_hand()
        rising = tuple(DealPlan(cards) for cards in range(1, most))
        kinds = [Kind.NORMAL, *self.options.specials]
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


RASPISNOY = Variant(
    id="raspisnoy",
    rules=RaspisnoyRules,
    options=RaspisnoyOptions,
    min_seats=2,
    max_seats=8,
    bots={"basic": basic_bot},
    playout=playout,
    text_values=text_values,
    seat_facts=("dealer", "first"),
    **RASPISNOY_WORDS,
)


@hookimpl
def register_variants() -> list[Variant]:
    return [RASPISNOY]
