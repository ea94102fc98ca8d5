"""One application's ratings, and how far into its change feed they go."""

from collections.abc import Collection, Iterable
from typing import cast

from msgspec import Struct
from msgspec.structs import astuple

from kozyr.storage.interface import Row, Sql, Statement

_BATCH = 500
_SELECT = """SELECT user_id, variant, rating, uncertainty, games, wins, losses FROM ratings
    WHERE application = $1 AND variant = $2"""
_SAVE = """INSERT INTO ratings VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
    ON CONFLICT (application, user_id, variant) DO UPDATE
    SET rating = $4, uncertainty = $5, games = $6, wins = $7, losses = $8"""
_MEETINGS = """SELECT variant, user_id, rival_id, since, games FROM meetings
    WHERE application = $1 AND variant = $2"""
_SAVE_MEETINGS = """INSERT INTO meetings VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT (application, variant, user_id, rival_id) DO UPDATE SET since = $5, games = $6"""
_FORGET_MEETINGS = "DELETE FROM meetings WHERE application = $1 AND since < $2"
_MEETINGS_KEPT = 2 * 86_400_000  # a day more than they count, since nodes' clocks may differ
_ADVANCE = """INSERT INTO rating_cursors VALUES ($1, $2, 1) ON CONFLICT (application)
    DO UPDATE SET version = rating_cursors.version + 1"""


class Rating(Struct, frozen=True):
    user_id: str
    variant: str
    rating: float
    uncertainty: float
    games: int = 0
    wins: int = 0
    losses: int = 0


class Meetings(Struct, frozen=True):
    """Two users' games against each other in the day that began with the first of them."""

    variant: str
    user_id: str  # the lesser of the two ids
    rival_id: str
    since: int
    games: int


class Cursor(Struct, frozen=True):
    position: int = 0
    version: int = 0  # every write and erasure makes the next


class RatingRows:
    def __init__(self, store: Sql, application: str) -> None:
        self._store = store
        self._application = application

    async def cursor(self) -> Cursor:
        query = "SELECT position, version FROM rating_cursors WHERE application = $1"
        rows = await self._store.fetch(query, self._application)
        return Cursor(*rows[0]) if rows else Cursor()

    async def save(
        self,
        ratings: Iterable[Rating],
        meetings: Collection[Meetings],
        read_at: Cursor,
        position: int,
    ) -> bool:
        """Store these with the new position, unless anything has been written since `read_at`."""
        guard = f"{_ADVANCE}, position = $2 WHERE rating_cursors.version = $3"
        saves = [cast(Statement, (_SAVE, self._application, *astuple(each))) for each in ratings]
        saves += [
            cast(Statement, (_SAVE_MEETINGS, self._application, *astuple(each)))
            for each in meetings
        ]
        if meetings:
            latest = max(each.since for each in meetings)
            saves.append((_FORGET_MEETINGS, self._application, latest - _MEETINGS_KEPT))
        return await self._store.transact_if(
            (guard, self._application, position, read_at.version), *saves
        )

    async def erase(self, user_id: str) -> None:
        """Another node may be about to save this user's rating. The new version fails that save."""
        erase = "DELETE FROM ratings WHERE application = $1 AND user_id = $2"
        unpair = "DELETE FROM meetings WHERE application = $1 AND $2 IN (user_id, rival_id)"
        await self._store.transact(
            (_ADVANCE, self._application, 0),
            (erase, self._application, user_id),
            (unpair, self._application, user_id),
        )

    async def of(self, variant: str, user_ids: Collection[str]) -> list[Rating]:
        """Those of these users who have one."""
        return [Rating(*row) for row in await self._by_user(_SELECT, variant, user_ids)]

    async def meetings(self, variant: str, user_ids: Collection[str]) -> list[Meetings]:
        """All those among these users, and some with others."""
        return [Meetings(*row) for row in await self._by_user(_MEETINGS, variant, user_ids)]

    async def best(self, variant: str, below: tuple[float, str] | None, limit: int) -> list[Rating]:
        """By `(rating, user_id)`, descending."""
        where = "AND (rating, user_id) < ($4, $5)" if below else ""
        order = "ORDER BY rating DESC, user_id DESC LIMIT $3"
        return await self._select(f"{where} {order}", variant, limit, *(below or ()))

    async def rank(self, rating: Rating) -> int:
        query = """SELECT count(*) + 1 FROM ratings
            WHERE application = $1 AND variant = $2 AND (rating, user_id) > ($3, $4)
                AND user_id <> $4"""
        values = self._application, rating.variant, rating.rating, rating.user_id
        [(rank,)] = await self._store.fetch(query, *values)
        return int(rank)

    async def _by_user(self, query: str, variant: str, user_ids: Collection[str]) -> list[Row]:
        users = list(user_ids)
        found: list[Row] = []
        for start in range(0, len(users), _BATCH):
            some = users[start : start + _BATCH]
            marks = ", ".join(f"${n}" for n in range(3, len(some) + 3))
            narrowed = f"{query} AND user_id IN ({marks})"
            found += await self._store.fetch(narrowed, self._application, variant, *some)
        return found

    async def _select(self, rest: str, variant: str, *values: object) -> list[Rating]:
        rows = await self._store.fetch(f"{_SELECT} {rest}", self._application, variant, *values)
        return [Rating(*row) for row in rows]
