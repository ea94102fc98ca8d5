"""Who is seated with whom, as pure functions. In an unrated pool, all ratings are equal."""

from collections.abc import Sequence

from msgspec import Struct

FIRST_WINDOW = 6.0  # a little more than parts two newcomers after their first game
WIDENING = 0.5 / 1000  # for each millisecond that a table has waited
REGROUP_AFTER = 10_000


class Waiting(Struct, frozen=True):
    """A table with a free seat, and the ratings of those who have theirs."""

    table_id: str
    since: int
    ratings: tuple[float, ...]

    def gap(self, rating: float) -> float:
        return max(abs(rating - other) for other in self.ratings)

    def takes(self, rating: float, now: int) -> bool:
        return self.gap(rating) <= FIRST_WINDOW + WIDENING * max(now - self.since, 0)


def table_for(rating: float, tables: Sequence[Waiting], now: int) -> Waiting | None:
    """The nearest table that takes this rating, and of equals the oldest."""
    willing = [table for table in tables if table.takes(rating, now)]
    return min(willing, key=lambda table: (table.gap(rating), _age(table)), default=None)


def should_regroup(table: Waiting, tables: Sequence[Waiting], now: int) -> bool:
    """Whether an older table has come to take all of this one's players.

    Without this, two people who began too far apart would wait side by side for ever.
    """
    return now - table.since >= REGROUP_AFTER and any(
        _age(other) < _age(table) and all(other.takes(rating, now) for rating in table.ratings)
        for other in tables
    )


def _age(table: Waiting) -> tuple[int, str]:
    return table.since, table.table_id
