"""Who wins how much of a stake."""

from collections.abc import Sequence
from fractions import Fraction

from kozyr.table.header import Stake
from kozyr.table.model import Outcome


def payouts(stake: Stake, outcomes: Sequence[Outcome]) -> list[int]:
    """Each one's net amount. They sum to zero, so if all have forfeited the stakes go back."""
    stayed, places = [not each.forfeited for each in outcomes], [each.place for each in outcomes]
    if not any(stayed):
        return [0] * len(outcomes)
    if not stake.per_point:
        pot = split(stake.amount * len(outcomes), _parts(stake, outcomes), places)
        return [won - stake.amount for won in pot]

    due = [-stake.amount if o.forfeited else o.settlement * stake.per_point for o in outcomes]
    paid, claims = (
        [min(max(-each, 0), stake.amount) for each in due],
        [max(each, 0) for each in due],
    )
    # Capped losses can fall short of the claims, and forfeits can exceed them.
    met = min(sum(paid), sum(claims))
    won, surplus = split(met, claims, places), split(sum(paid) - met, stayed, places)
    return [a + b - c for a, b, c in zip(won, surplus, paid, strict=True)]


def split(total: int, parts: Sequence[int | Fraction], places: Sequence[int]) -> list[int]:
    """Rounded down. The units left over go one each to the best places, and then by seat."""
    if not total:
        return [0] * len(parts)
    amounts = [total * part // sum(parts) for part in parts]
    sharing = sorted((n for n, part in enumerate(parts) if part), key=places.__getitem__)
    for n in sharing[: total - sum(amounts)]:
        amounts[n] += 1
    return amounts


def _parts(stake: Stake, outcomes: Sequence[Outcome]) -> list[Fraction]:
    """Tied places pool their shares. A place that only a forfeiter could fill has none."""
    shares, ranked = stake.shares or (1,), sorted(o.place for o in outcomes if not o.forfeited)

    def part(outcome: Outcome) -> Fraction:
        if outcome.forfeited:
            return Fraction()
        first, tied = ranked.index(outcome.place), ranked.count(outcome.place)
        return Fraction(sum(shares[first : first + tied]), tied)

    return list(map(part, outcomes))
