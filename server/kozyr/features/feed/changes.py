"""Reading the change feed.

A change's position is at least its time in microseconds. So positions go on rising even after a
backup is restored, and a reader that is ahead of the backup misses nothing that follows.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Collection
from weakref import WeakValueDictionary

from msgspec import Struct

from kozyr.storage.interface import ChangeKind, Sql, Store

POLL_SECONDS = 0.1
TRIM_BATCH = 2000

# Given `application = $1`, PostgreSQL may choose to walk back through everyone's changes.
_HEAD = """SELECT coalesce(
    (SELECT position FROM changes WHERE application BETWEEN $1 AND $1
        ORDER BY application DESC, position DESC LIMIT 1),
    (SELECT trimmed FROM feeds WHERE application = $1), 0)"""


class CursorExpiredError(Exception):
    """Changes that came after this position have been dropped for their age."""


class Change(Struct, frozen=True):
    position: int
    table_id: str
    kind: ChangeKind
    user_id: str  # who joined or left
    at: int
    summary: str | None  # None if Kozyr 1.0 stored the table, and it was deleted unread


class Page(Struct, frozen=True):
    changes: list[Change]
    position: int  # where to read on from, which may be past changes of other kinds


class ChangeFeed:
    """One application's changes, each table's in order."""

    def __init__(self, store: Sql, application: str) -> None:
        self._store = store
        self.application = application
        self.followers = 0
        self._polling = asyncio.Lock()
        self._polled_head = 0
        self._polled_at = 0.0

    async def head(self) -> int:
        """The position that every change committed so far is at or before."""
        await self._store.number_changes()
        [(head,)] = await self._store.fetch(_HEAD, self.application)
        return int(head)

    async def read(
        self, after: int | None, kinds: Collection[ChangeKind] = (), limit: int = 500
    ) -> Page:
        """No `after` means the oldest kept, and no `kinds` all. Raises `CursorExpiredError`."""
        return await self._read(after, await self.head(), kinds, limit)

    async def follow(
        self, after: int | None, kinds: Collection[ChangeKind] = (), limit: int = 500
    ) -> AsyncGenerator[Page]:
        """Page after page, for ever. While nothing happens, an empty one each `POLL_SECONDS`."""
        self.followers += 1
        try:
            head = await self.head()
            while True:
                page = await self._read(after, head, kinds, limit)
                yield page
                if (after := page.position) >= head:
                    await asyncio.sleep(POLL_SECONDS)
                    head = await self._poll()
        finally:
            self.followers -= 1

    async def _poll(self) -> int:
        """A recent head. One follower asks for all."""
        async with self._polling:
            if time.monotonic() - self._polled_at > POLL_SECONDS / 2:
                self._polled_head, self._polled_at = await self.head(), time.monotonic()
        return self._polled_head

    async def _read(
        self, after: int | None, head: int, kinds: Collection[ChangeKind], limit: int
    ) -> Page:
        if after is not None and after >= head:
            return Page([], after)
        query = f"""SELECT position, table_id, kind, user_id, at, summary FROM changes
            WHERE application = $1 AND position > $2 AND position <= $3
                AND kind IN ({", ".join(f"'{kind}'" for kind in kinds or ChangeKind)})
            ORDER BY position LIMIT $4"""
        rows = await self._store.fetch(query, self.application, after or 0, head, limit)
        # Checked after the read, since changes may be trimmed during it.
        gap = "SELECT 1 FROM feeds WHERE application = $1 AND trimmed > $2"
        if after is not None and await self._store.fetch(gap, self.application, after):
            raise CursorExpiredError
        changes = [Change(row[0], row[1], ChangeKind(row[2]), *row[3:]) for row in rows]
        return Page(changes, changes[-1].position if len(changes) == limit else head)


class Feeds:
    def __init__(self, store: Store, keep: int) -> None:
        self._store = store
        self._keep = keep
        self._feeds: WeakValueDictionary[str, ChangeFeed] = WeakValueDictionary()

    def of(self, application: str) -> ChangeFeed:
        """The same one for all who read at once, so that they share its polling."""
        return self._feeds.setdefault(application, ChangeFeed(self._store, application))

    async def trim(self) -> None:
        """An outage does not age changes, since nobody could read them."""
        await self._store.number_changes()
        await trim(self._store, await self._store.served_since(self._keep))


async def trim(store: Sql, before: int) -> None:
    """Drop the changes made before this time."""
    oldest = """SELECT max(position) FROM (
        SELECT position FROM changes WHERE position < $1 ORDER BY position LIMIT $2) AS oldest"""
    mark = """INSERT INTO feeds SELECT application, max(position) FROM (
            SELECT application, position FROM changes WHERE position <= $1 LIMIT $2) AS oldest
        WHERE true GROUP BY application ORDER BY application
        ON CONFLICT (application) DO UPDATE SET trimmed = excluded.trimmed
        WHERE feeds.trimmed < excluded.trimmed"""
    forget = """DELETE FROM visits WHERE table_id IN (
        SELECT table_id FROM changes WHERE position <= $1 AND kind = 'deleted')"""
    drop = "DELETE FROM changes WHERE position <= $1"
    while last := (await store.fetch(oldest, before * 1000, TRIM_BATCH))[0][0]:
        await store.transact((mark, last, TRIM_BATCH), (forget, last), (drop, last))
