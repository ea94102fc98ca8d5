"""How many games and searches the whole database has. A node's memory holds only some of them."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from kozyr.storage.interface import Sql, Status, UnavailableError
from kozyr.table.listing import SEARCHING
from kozyr.tasks import TaskSet

_PATIENCE = 2  # seconds; a scrape must still report a database that has stopped answering


class Counts(NamedTuple):
    games_in_play: int
    people_waiting: int


class Census:
    def __init__(self, store: Sql, tasks: TaskSet) -> None:
        self._store = store
        self._tasks = tasks
        self._counting: asyncio.Task[Counts | None] | None = None

    async def take(self) -> Counts | None:
        """None if the database does not answer. Callers who come together share one query."""
        if not self._counting or self._counting.done():
            self._counting = self._tasks.spawn(self._count())
        done, _ = await asyncio.wait([self._counting], timeout=_PATIENCE)
        return done.pop().result() if done else None

    async def _count(self) -> Counts | None:
        query = """SELECT (SELECT count(*) FROM tables WHERE status = $1),
            (SELECT count(*) FROM terms WHERE term > $2 AND term < $3)"""
        with suppress(UnavailableError):
            [row] = await self._store.fetch(query, Status.PLAYING.value, SEARCHING, SEARCHING + "~")
            return Counts(*row)
        return None
