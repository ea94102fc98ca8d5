"""Georgian poker: four sets, its own points, and a premium for a faultless set."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta
from typing_extensions import TypeVar

from kozyr.game import Fact, Facts, OptionError, Variant, hookimpl
from kozyr_variants.poker.bot import basic_bot
from kozyr_variants.poker.options import MAX_DEALS, DealPlan, Kind, PokerOptions, Schedule
from kozyr_variants.poker.playout import playout
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.state import Entry, StateT
from kozyr_variants.poker.text_values import text_values
from kozyr_variants.poker.variant_labels import GEORGIAN_POKER_WORDS

Khisht = Annotated[
    tuple[Annotated[int, Meta(ge=0, le=10_000)], ...],
    Meta(
        min_length=1,
        max_length=MAX_DEALS,
        description="What a bid that takes no trick costs, set by set. The last number repeats.",
    ),
]
Premium = Annotated[
    Literal["add", "erase", "off"],
    Meta(description="A faultless set scores its best deal again; erase also costs the others."),
]


class GeorgianOptions(PokerOptions, frozen=True):
    khisht: Khisht = (0,)
    premium: Premium = "add"
    teams: Annotated[
        bool, Meta(description="Opposite seats add their totals for the places. Four seats only.")
    ] = False


OptionsT = TypeVar("OptionsT", bound=GeorgianOptions, default=GeorgianOptions)


class GeorgianRules(PokerRules[StateT, OptionsT]):
    def check_options(self) -> None:
        seats = self.seats
        if seats not in (4, 6):
            message = f"Georgian games need 4 or 6 seats, not {seats}."
            raise OptionError(message, "seats", problem="georgian_seats", seats=seats)
        if self.options.teams and seats != 4:
            message = f"teams needs 4 seats, not {seats}."
            raise OptionError(message, "teams", "seats", problem="teams_seats", seats=seats)
        for _, plan in self.deals:
            if plan.kind is not Kind.NORMAL:
                message = f"The schedule has a {plan.kind} deal, but Georgian deals are all normal."
                raise OptionError(message, "schedule", problem="georgian_kind", kind=plan.kind)
        super().check_options()

    def schedule(self) -> Schedule:
        most = self.largest_hand()
        top = most - 1 if self.seats == 4 else min(6, most)
        rising = tuple(DealPlan(cards) for cards in range(1, top + 1))
        full = (DealPlan(most),) * self.seats
        return rising, full, rising[::-1], full

    def points(self, state: StateT, seat: int) -> int:
        bid, taken = state.bids[seat], state.tricks[seat]
        if taken == bid:
            return 100 * taken if taken == state.hand_size else 50 + 50 * taken
        return 10 * taken if taken else -self.khisht(state)

    def khisht(self, state: StateT) -> int:
        """What it costs in this set to bid and take nothing."""
        by_set = self.options.khisht
        return by_set[min(state.set, len(by_set)) - 1]

    def earns_premium(self, deals: Sequence[Entry], seat: int) -> bool:
        """Whether a seat made every bid of the set."""
        return all(deal.bids[seat] == deal.tricks[seat] for deal in deals)

    def premiums(self, deals: Sequence[Entry]) -> tuple[int, ...]:
        earners = {seat for seat in range(self.seats) if self.earns_premium(deals, seat)}
        if not earners or self.options.premium == "off":
            return ()

        def premium(seat: int) -> int:
            best = max(deal.points[seat] for deal in deals)
            if seat in earners:
                return best
            erased = self.options.premium == "erase" and self.partner(seat) not in earners
            return -best if erased and best > 0 else 0

        return tuple(map(premium, range(self.seats)))

    def seats_by_team(self) -> Sequence[tuple[int, ...]]:
        return [(0, 2), (1, 3)] if self.options.teams else []

    def partner(self, seat: int) -> int | None:
        """The seat opposite, when the game is played in teams."""
        return (seat + 2) % self.seats if self.options.teams else None

    def places(self, totals: tuple[int, ...]) -> tuple[int, ...]:
        if not self.options.teams:
            return super().places(totals)
        return super().places(_team_totals(totals)) * 2

    def player_facts(self, state: StateT, seat: int) -> dict[str, Fact]:
        facts = super().player_facts(state, seat)
        return {**facts, "team": seat % 2} if self.options.teams else facts

    def result_facts(self, state: StateT) -> Facts:
        totals = _team_totals(state.totals) if self.options.teams else ()
        return {f"team_{team}_total": total for team, total in enumerate(totals)}


def _team_totals(totals: tuple[int, ...]) -> tuple[int, ...]:
    return sum(totals[0::2]), sum(totals[1::2])


GEORGIAN_POKER = Variant(
    id="georgian-poker",
    rules=GeorgianRules,
    options=GeorgianOptions,
    min_seats=4,
    max_seats=6,
    bots={"basic": basic_bot},
    playout=playout,
    text_values=text_values,
    seat_facts=("dealer", "first"),
    **GEORGIAN_POKER_WORDS,
)


@hookimpl
def register_variants() -> list[Variant]:
    return [GEORGIAN_POKER]
