"""A table in memory, kept in step with its stored log."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.game import Variant
from kozyr.storage.interface import Presence, Store
from kozyr.tables import history
from kozyr.tables.lock import FailFastLock
from kozyr.tables.log import Entry, RequestIndex, read_entries
from kozyr.tables.streams import Update, Watch
from kozyr.tables.table import Header, Table

_RECENT_ENTRIES = 4
_NOBODY: frozenset[int] = frozenset()


def now() -> int:
    return time.time_ns() // 1_000_000


def no_such_table() -> KozyrError:
    return KozyrError(Reason.TABLE_NOT_FOUND, "There is no such table.")


class Uptime:
    """Since when some node has been serving without a break, and when that was last confirmed."""

    def __init__(self) -> None:
        self.since = self.confirmed = 0


class LiveTable:
    """Hold `lock` to change the table. Reading `table` needs none, as it is never mutated."""

    def __init__(
        self,
        store: Store,
        uptime: Uptime,
        header: Header,
        entries: Sequence[Entry],
        variant: Variant | None,
    ) -> None:
        self._store = store
        self._uptime = uptime
        self.id = header.id
        self.variant = variant
        self.table = history.restore(header, entries, variant)
        self.lock = FailFastLock()
        self.requests = RequestIndex()
        self.write_outcome_unknown = False  # a write failed, and may yet have been stored
        self.deleted = False
        self.timer: asyncio.TimerHandle | None = None

        self.watches: dict[Watch, None] = {}
        self.connected_here = self._connected_elsewhere = self._connected = _NOBODY
        self._told_connected = _NOBODY
        self.told_at = 0

        self._recent: deque[Entry] = deque(maxlen=_RECENT_ENTRIES)
        self._scratch: dict[Any, Any] = {}
        self._remember(entries)

    def update(self, table: Table, entries: Sequence[Entry] = (), at: int = 0) -> Update:
        """`table` as it is to be shown."""
        deadline = table.deadline_given(self._uptime.since)
        if deadline != table.deadline:
            table = replace(table, deadline=deadline)
        return Update(table, entries, self._connected, at or now(), self._scratch)

    def advance(self, table: Table, update: Update) -> None:
        """Move on to a table whose entries are durable, and tell its watchers."""
        self.table = table
        self._remember(update.entries)
        self.publish(update)

    def publish(self, update: Update) -> None:
        self._told_connected, self.told_at = update.connected, update.now
        for watch in tuple(self.watches):
            watch.stream.put(watch, update)

    async def catch_up(self) -> bool:
        """Take in what is stored past our last entry, and say whether there was any."""
        stored = await self._store.read(self.id, self.table.seq)
        self.write_outcome_unknown = False
        if stored is None:
            self.close()
            raise no_such_table()
        if entries := read_entries(stored):
            table = history.replay(self.table, entries, self.variant)
            self.advance(table, self.update(table, entries))
        return bool(entries)

    async def entries(self, after: int, through: int) -> Sequence[Entry]:
        if after >= through:
            return ()
        if self._recent[0].seq <= after + 1:
            return [entry for entry in self._recent if after < entry.seq <= through]
        stored = await self._store.read(self.id, after, through - after)
        if stored is None:
            raise no_such_table()
        return read_entries(stored)

    async def table_at(self, seq: int) -> Table:
        if seq == self.table.seq:
            return self.table
        return history.restore(self.table.header, await self.entries(0, seq), self.variant)

    def admit(self, watch: Watch) -> None:
        self.watches[watch] = None
        watch.leave = self._dismiss
        self._count_heads()
        if len(self.watches) == 1:
            self._told_connected, self.told_at = self._connected, now()

    def hear_of(self, elsewhere: Presence) -> None:
        self._connected_elsewhere = frozenset(elsewhere.get(self.id, ()))
        self._connected = self.connected_here | self._connected_elsewhere

    @property
    def presence_is_news(self) -> bool:
        return self._connected != self._told_connected

    def close(self) -> None:
        """The table was deleted."""
        self.deleted = True
        for watch in tuple(self.watches):
            watch.stream.put(watch, no_such_table())

    def _dismiss(self, watch: Watch) -> None:
        del self.watches[watch]
        self._count_heads()

    def _count_heads(self) -> None:
        self.connected_here = frozenset(w.player_id for w in self.watches if w.player_id)
        self._connected = self.connected_here | self._connected_elsewhere

    def _remember(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            self.requests.add(entry)
        self._recent.extend(entries)
