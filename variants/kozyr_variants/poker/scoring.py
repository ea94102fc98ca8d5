"""Points, premiums, the score sheet and the result."""

from abc import abstractmethod
from collections.abc import Sequence
from operator import add

from msgspec.structs import replace

from kozyr.game import Cell, Facts, Result, Row, Step, places_by
from kozyr_variants.poker.options import OptionsT
from kozyr_variants.poker.setting import SettingRules
from kozyr_variants.poker.state import Entry, Phase, StateT


class ScoringRules(SettingRules[StateT, OptionsT]):
    @abstractmethod
    def points(self, state: StateT, seat: int) -> int:
        """What a seat scores for the deal whose last trick has just been taken."""

    def premiums(self, deals: Sequence[Entry]) -> tuple[int, ...]:
        """What each seat gains or loses for a finished set. Empty if nobody earned anything."""
        return ()

    def places(self, totals: tuple[int, ...]) -> tuple[int, ...]:
        """The highest total wins, unless `low_scores_win`. Equal totals share a place."""
        return places_by([-total for total in totals] if self.low_scores_win else totals)

    def settlement(self, totals: tuple[int, ...]) -> tuple[int, ...]:
        """Every pair of seats settles the difference between its totals."""
        sign = -1 if self.low_scores_win else 1
        return tuple(sign * (self.seats * total - sum(totals)) for total in totals)

    def settlement_so_far(self, state: StateT) -> tuple[int, ...]:
        return self.settlement(state.totals)

    def result_facts(self, state: StateT) -> Facts:
        """Anything else that the result should say."""
        return {}

    def result(self, state: StateT) -> Result | None:
        if state.phase is not Phase.OVER:
            return None
        return Result(
            places=self.places(state.totals),
            reason="all_deals_played",
            scores=state.totals,
            settlement=self.settlement(state.totals),
            facts=self.result_facts(state),
        )

    def score_deal(self, state: StateT, step: Step) -> StateT:
        """Write the deal on the sheet, with the premiums if it ends a set."""
        points = tuple([self.points(state, seat) for seat in range(self.seats)])
        totals = tuple(map(add, state.totals, points))
        for seat, (bid, tricks) in enumerate(zip(state.bids, state.tricks, strict=True)):
            step.announce(
                "scored", seat, bid=bid, tricks=tricks, points=points[seat], total=totals[seat]
            )
        state = replace(state, totals=totals, sheet=(*state.sheet, _entry(state, points)))
        set_goes_on = state.deal < len(self.deals) and self.deals[state.deal][0] == state.set
        return state if set_goes_on else self._score_set(state, step)

    def _score_set(self, state: StateT, step: Step) -> StateT:
        premiums = self.premiums([entry for entry in state.sheet if entry.set == state.set])
        if not premiums:
            return state
        totals = tuple(map(add, state.totals, premiums))
        for seat, points in enumerate(premiums):
            if points:
                kind = "premium_earned" if points > 0 else "deal_erased"
                step.announce(kind, seat, set=state.set, points=points, total=totals[seat])
        *earlier, last = state.sheet
        return replace(state, totals=totals, sheet=(*earlier, replace(last, premiums=premiums)))

    def score_sheet(self, state: StateT) -> Sequence[Row]:
        rows = []
        totals = (0,) * self.seats
        for entry in state.sheet:
            totals = tuple(map(add, totals, entry.points))
            columns = zip(entry.bids, entry.tricks, entry.points, totals, strict=True)
            cells = [Cell(bid=b, tricks=t, points=p, total=total) for b, t, p, total in columns]
            rows.append(Row(tuple(cells), _heading(entry)))
            if entry.premiums:
                totals = tuple(map(add, totals, entry.premiums))
                cells = [
                    Cell(points=p, total=t) for p, t in zip(entry.premiums, totals, strict=True)
                ]
                rows.append(Row(tuple(cells), {"kind": "premium", "set": entry.set}))
        if state.phase is not Phase.OVER and _under_way(state):
            blanks = tuple(Cell(bid=bid) for bid in state.bids)
            rows.append(Row(blanks, _heading(_entry(state, ()))))
        return rows


def _under_way(state: StateT) -> bool:
    return bool(state.trick or state.last_trick) or any(bid is not None for bid in state.bids)


def _entry(state: StateT, points: tuple[int, ...]) -> Entry:
    return Entry(
        deal=state.deal,
        set=state.set,
        hand_size=state.hand_size,
        kind=state.kind,
        dealer=state.dealer,
        trump=state.opening_trump,
        bids=state.bids,
        tricks=state.tricks,
        points=points,
    )


def _heading(entry: Entry) -> Facts:
    return {
        "kind": entry.kind,
        "deal": entry.deal,
        "set": entry.set,
        "cards": entry.hand_size,
        "trump": entry.trump,
        "dealer": entry.dealer,
    }
