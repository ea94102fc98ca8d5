"""A table in memory, kept in step with its stored log."""

from collections.abc import Callable, Sequence
from typing import Any

import structlog

from kozyr.errors import KozyrError, Reason
from kozyr.node import loading
from kozyr.node.backoff import Backoff, pause_after
from kozyr.node.log_cache import LogCache, no_such_table
from kozyr.node.streams import Update, Watch
from kozyr.node.uptime import Uptime, now
from kozyr.node.watchers import Watchers
from kozyr.plugins import Catalogue
from kozyr.storage.interface import HistoryLostError, Store
from kozyr.table import clock, history
from kozyr.table.actions import Erase, Rewind
from kozyr.table.log import Entry, Receipt
from kozyr.table.model import Table

log = structlog.get_logger()

_CHECKPOINT_EVERY = 32  # entries


class LiveTable:
    """Only the first of its `jobs` may change it. Anyone may read `table`, which is frozen."""

    table: Table
    log: LogCache

    def __init__(
        self,
        store: Store,
        uptime: Uptime,
        table: Table,
        entries: Sequence[Entry],
        catalogue: Catalogue,
    ) -> None:
        """`entries` are the whole log of `table`."""
        header = table.header
        self._store = store
        self._uptime = uptime
        self.id = header.id
        self.variant = table.variant
        self._beginning = history.beginning(header, catalogue)
        self.jobs: list[Any] = []  # the queue that `Rounds` keeps for this table
        self.watchers = Watchers()
        self.backoff = Backoff(header.variant)
        self.write_outcome_unknown = False  # a write failed, and may yet have been stored
        self.lost_seq = 0  # the last seq that was served and then lost, until the log is past it
        self.deleted = False
        self._render_cache: dict[object, Any] = {}
        self._slow_replays = self._replay_again_at = 0
        self._hold(table, entries)

    @property
    def current(self) -> Table:
        """`table`, with any time that its player lost in an outage given back."""
        return clock.resumed(self.table, self._uptime.since)

    def update(self, table: Table, entries: Sequence[Entry] = (), at: int = 0) -> Update:
        """`table` as it is to be shown."""
        table = clock.resumed(table, self._uptime.since)
        return Update(table, entries, self.watchers.connected, at or now(), self._render_cache)

    def advance(self, table: Table, update: Update) -> None:
        """Move on to a table whose entries are durable, and tell its watchers."""
        if table.game is not self.table.game:
            self.backoff.reset()
        self.table = table
        self.log.extend(update.entries)
        if any(isinstance(entry.action, Erase) for entry in update.entries):
            self._checkpoints = [self._beginning]
            self._render_cache.clear()
        self.watchers.publish(update)

    async def watch(self, watch: Watch, after_seq: int | None, most: int) -> None:
        """Queue the table as it is, with its entries after `after_seq`, and then every change."""
        cache, missed = self.log, list[Entry]()
        seen = self.table.seq if after_seq is None else after_seq
        while seen < self.table.seq:  # more entries may land during a read
            entries = await cache.entries(seen, self.table.seq)
            if not entries or cache is not self.log:
                raise _history_lost()
            missed += entries
            seen = entries[-1].seq
        if self.deleted:
            raise no_such_table()
        if sum(other.limit_group == watch.limit_group for other in self.watchers.watches) >= most:
            message = f"This table already has {most} such streams open."
            raise KozyrError(Reason.TOO_MANY_STREAMS, message, limit=most)
        if watch.is_open:  # its stream may have ended during a read
            watch.source = self
            self.watchers.add(watch)
            watch.stream.put(watch, self.update(self.table, missed))

    async def catch_up(self) -> bool:
        """Take in what others have stored, and say whether the table changed."""
        try:
            try:
                entries = await self.log.read_on()
            except HistoryLostError:
                await self._start_again()
                return True
        except KozyrError as error:
            self.deleted = error.reason is Reason.TABLE_NOT_FOUND
            self.watchers.end_all(error)
            raise
        self.write_outcome_unknown = False
        if entries:
            table = history.replay(self.table, entries)
            self.advance(table, self.update(table, entries))
        return bool(entries)

    @property
    def may_replay_again(self) -> bool:
        """A replay that ran out of time is tried again, after a pause that grows."""
        return self.table.suspension == history.TOO_SLOW and now() >= self._replay_again_at

    async def replay_again(self) -> None:
        if self.may_replay_again:
            served = self.table.seq
            entries = await self._reload()
            self.watchers.publish(self.update(self.table, entries[served:]))

    async def first_answer(self, receipt: Receipt, charge: Callable[[int], None]) -> Update | None:
        """What a repeated request was told. None if the table has changed meanwhile."""
        # Another node may have revoked the caller's token since.
        if self._store.peers and await self.catch_up():
            return None
        seq = self.log.requests.seq_of(receipt) or 0
        (entry,) = await self.log.entries(seq - 1, seq)
        if entry.receipt != receipt:
            raise request_id_reused()
        if seq < self.table.seq - 1:
            charge(seq)
        return self.update(await self.table_at(seq), (entry,), entry.at)

    def entries_to_replay(self, seq: int) -> int:
        """What `table_at` would cost."""
        return seq - self._checkpoint_before(seq).seq

    async def table_at(self, seq: int) -> Table:
        """The table as it was. Each stretch of the log is replayed once, and others run between."""
        if seq == self.table.seq:
            return self.table
        checkpoints, table = self._checkpoints, self._checkpoint_before(seq)
        while table.seq < seq:
            entries = await self.log.entries(table.seq, min(table.seq + _CHECKPOINT_EVERY, seq))
            if not entries:
                raise _history_lost()
            table = history.replay(table, entries)
            if table.seq == len(checkpoints) * _CHECKPOINT_EVERY and self._may_keep(table):
                checkpoints.append(table)
        return table

    def _may_keep(self, then: Table) -> bool:
        """Old entries are rewritten only after an `Erase`, so `then` may still name its user."""
        seated, erased = [p for _, players in then.rosters for p in players], self.log.erased
        names_him = any(p.id in erased and p.user_id != erased[p.id] for p in seated if p.id)
        return not (then.suspension or names_him)

    def _checkpoint_before(self, seq: int) -> Table:
        return self._checkpoints[min(seq // _CHECKPOINT_EVERY, len(self._checkpoints) - 1)]

    async def _reload(self) -> Sequence[Entry]:
        entries = await self.log.read(0)
        self._hold(await loading.replay_log(self._beginning, entries), entries)
        return entries

    def _hold(self, table: Table, entries: Sequence[Entry]) -> None:
        self.table = table
        self.log = LogCache(self._store, self.id, entries)
        self._checkpoints = [self._beginning]
        if self.table.suspension == history.TOO_SLOW:
            self._slow_replays += 1
            self._replay_again_at = now() + pause_after(self._slow_replays)

    async def _start_again(self) -> None:
        """The database has lost entries that this node served."""
        served, stored = self.table.seq, await self._reload()
        log.error("database lost entries", table=self.id, served=served, stored=len(stored))
        self.write_outcome_unknown = False
        if not any(isinstance(entry.action, Rewind) for entry in stored[served:]):
            self.lost_seq = max(self.lost_seq, served)
        self.watchers.end_all(_history_lost())


def _history_lost() -> KozyrError:
    return KozyrError(Reason.HISTORY_LOST, "The table's last moves were lost. Look again.")


def request_id_reused() -> KozyrError:
    message = "This request id was already used for a different request. Use a new one for each."
    return KozyrError(Reason.REQUEST_ID_REUSED, message)
