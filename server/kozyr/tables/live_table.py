"""A table in memory, kept in step with its stored log."""

from collections.abc import Sequence

import structlog
from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.plugins import Catalogue
from kozyr.storage.interface import HistoryLostError, Store
from kozyr.tables import clock, history
from kozyr.tables.actions import Erase, Rewind
from kozyr.tables.backoff import Backoff, pause_after
from kozyr.tables.lock import FailFastLock
from kozyr.tables.log import Entry
from kozyr.tables.log_cache import LogCache, no_such_table
from kozyr.tables.streams import Update, Watch
from kozyr.tables.table import Table
from kozyr.tables.watchers import Watchers

log = structlog.get_logger()

_CHECKPOINT_EVERY = 32  # entries


class LiveTable:
    """Hold `lock` to change the table. Reading `table` needs none, as it is never mutated."""

    table: Table
    log: LogCache

    def __init__(
        self,
        store: Store,
        uptime: clock.Uptime,
        table: Table,
        entries: Sequence[Entry],
        catalogue: Catalogue,
    ) -> None:
        """`entries` are the whole log of `table`."""
        header = table.header
        self._store = store
        self._uptime = uptime
        self.id = header.id
        self.variant = catalogue.find(*header.rules)
        self._beginning = history.beginning(header, catalogue)
        self.lock = FailFastLock()
        self.watchers = Watchers()
        self.backoff = Backoff(header.variant)
        self.write_outcome_unknown = False  # a write failed, and may yet have been stored
        self.lost_seq = 0  # the last seq that was served and then lost, until the log is past it
        self.deleted = False
        self._slow_replays = self._replay_again_at = 0
        self._hold(table, entries)

    def update(self, table: Table, entries: Sequence[Entry] = (), at: int = 0) -> Update:
        """`table` as it is to be shown."""
        deadline = clock.deadline(table, self._uptime.since)
        if deadline != table.deadline:
            table = replace(table, deadline=deadline)
        return Update(table, entries, self.watchers.connected, at or clock.now())

    def advance(self, table: Table, update: Update) -> None:
        """Move on to a table whose entries are durable, and tell its watchers."""
        if table.game is not self.table.game:
            self.backoff.reset()
        self.table = table
        self.log.extend(update.entries)
        if any(isinstance(entry.action, Erase) for entry in update.entries):
            self._checkpoints = [self._beginning]
        self.watchers.publish(update)

    async def watch(self, watch: Watch, after_seq: int | None, most: int) -> None:
        """Queue the table as it is, with its entries after `after_seq`, and then every change."""
        async with self.lock:
            if (
                sum(other.limit_group == watch.limit_group for other in self.watchers.watches)
                >= most
            ):
                message = f"This table already has {most} such streams open."
                raise KozyrError(Reason.TOO_MANY_STREAMS, message, limit=most)
            table = self.table
            missed = () if after_seq is None else await self.log.entries(after_seq, table.seq)
            if self.deleted:
                raise no_such_table()
            if watch.is_open:  # its stream may have ended while we read
                watch.source = self
                self.watchers.add(watch)
                watch.stream.put(watch, self.update(table, missed))

    async def catch_up(self) -> bool:
        """Take in what others have stored, and say whether the table changed. Needs the lock."""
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
            table = history.replay(self.table, entries, self.variant)
            self.advance(table, self.update(table, entries))
        return bool(entries)

    async def retry_slow_replay(self) -> bool:
        """Try a replay that ran out of time again, after a pause that grows. Says if it did."""
        async with self.lock:
            if self.table.suspension != history.TOO_SLOW or clock.now() < self._replay_again_at:
                return False
            served = self.table.seq
            entries = await self._reload()
            self.watchers.publish(self.update(self.table, entries[served:]))
            return True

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
            table = history.replay(table, entries, self.variant)
            if table.seq == len(checkpoints) * _CHECKPOINT_EVERY and self._may_keep(table):
                checkpoints.append(table)
        return table

    def _may_keep(self, then: Table) -> bool:
        """An erased user's entries are rewritten only after his `Erase`, so it may yet name him."""
        named = {player.id for _, players in then.rosters for player in players if player.user_id}
        return not then.suspension and named.isdisjoint(self.log.erased_ids)

    def _checkpoint_before(self, seq: int) -> Table:
        return self._checkpoints[min(seq // _CHECKPOINT_EVERY, len(self._checkpoints) - 1)]

    async def _reload(self) -> Sequence[Entry]:
        entries = await self.log.read(0)
        self._hold(await history.restore(self._beginning, entries, self.variant), entries)
        return entries

    def _hold(self, table: Table, entries: Sequence[Entry]) -> None:
        self.table = table
        self.log = LogCache(self._store, self.id, entries)
        self._checkpoints = [self._beginning]
        if self.table.suspension == history.TOO_SLOW:
            self._slow_replays += 1
            self._replay_again_at = clock.now() + pause_after(self._slow_replays)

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
