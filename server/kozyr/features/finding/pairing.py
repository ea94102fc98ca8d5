"""Who is seated with whom, as pure functions. In an unrated pool, all ratings are equal."""

from collections.abc import Sequence

from msgspec import Struct

FIRST_WINDOW = 6.0  # a little more than parts two newcomers after their first game
WIDENING = 0.5 / 1000  # for each millisecond that a table has waited
REGROUP_AFTER = 10_000


class Seeker(Struct, frozen=True):
    rating: float
    person: str = ""  # a digest that is the same in all his searches, if he can be known
    avoids: Sequence[str] = ()

    def may_meet(self, other: "Seeker") -> bool:
        is_himself = bool(self.person) and self.person == other.person
        return not (is_himself or self.person in other.avoids or other.person in self.avoids)


class Waiting(Struct, frozen=True):
    """A table with a free seat, and the people who have theirs."""

    table_id: str
    since: int
    people: Sequence[Seeker]

    def gap(self, seeker: Seeker) -> float:
        return max(abs(seeker.rating - other.rating) for other in self.people)

    def takes(self, seeker: Seeker, now: int) -> bool:
        is_near = self.gap(seeker) <= FIRST_WINDOW + WIDENING * max(now - self.since, 0)
        return is_near and all(map(seeker.may_meet, self.people))


def table_for(seeker: Seeker, tables: Sequence[Waiting], now: int) -> Waiting | None:
    """The nearest table that takes him, and of equals the oldest."""
    willing = [table for table in tables if table.takes(seeker, now)]
    return min(willing, key=lambda table: (table.gap(seeker), _age(table)), default=None)


def regrouping(tables: Sequence[Waiting], now: int) -> tuple[Waiting, Waiting] | None:
    """A table, and an older one that has come to take all of its people.

    Without this, two people who began too far apart would wait side by side for ever.
    """
    by_age = sorted(tables, key=_age)
    for number, table in enumerate(by_age):
        for older in by_age[:number] if now - table.since >= REGROUP_AFTER else ():
            if all(older.takes(seeker, now) for seeker in table.people):
                return table, older
    return None


def _age(table: Waiting) -> tuple[int, str]:
    return table.since, table.table_id
