"""The one way to change a table: decide, record, render, commit, publish."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from inspect import isawaitable

from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.plugins.gateway import PluginCall
from kozyr.storage.interface import ConflictError, NewTable, TableRow, UnavailableError
from kozyr.tables import clock, history, listing, log
from kozyr.tables.actions import AnyMove, Rewind, StoredAction
from kozyr.tables.header import Header
from kozyr.tables.live_table import LiveTable
from kozyr.tables.log import Entry, Receipt
from kozyr.tables.log_cache import no_such_table
from kozyr.tables.registry import TableRegistry
from kozyr.tables.streams import Update
from kozyr.tables.table import Table
from kozyr.tasks import TaskSet

Decision = StoredAction | list[StoredAction] | None
"""What to do, in one commit. None if it is done already, or need not be."""

Decide = Callable[[Table], Decision | Awaitable[Decision]]
"""Gives a decision for the table as it stands, or raises. It is asked again if that moved on."""


class TableWriter:
    def __init__(
        self, registry: TableRegistry, tasks: TaskSet, prerender: Callable[[Update], object]
    ) -> None:
        """`prerender` prepares an update for sending. If it raises, nothing is stored."""
        self.registry = registry
        self.store = registry.store
        self.after_commit: list[Callable[[LiveTable, Sequence[Entry]], None]] = []
        self._tasks = tasks
        self._prerender = prerender

    async def create(
        self, header: Header, actions: Sequence[StoredAction] = (), receipt: Receipt | None = None
    ) -> Update:
        """Raises `ConflictError` if its id or invite code is taken."""
        registry = self.registry
        table = history.beginning(header, registry.catalogue)
        live = LiveTable(self.store, registry.uptime, table, (), registry.catalogue)
        return await self._tasks.run(self._write(live, actions, receipt, is_new=True))

    async def act(self, live: LiveTable, decide: Decide, receipt: Receipt | None = None) -> Update:
        """Add entries, durably, and publish them. A repeated receipt gets its first answer."""
        # A caller who hangs up must not stop us between the commit and its publication.
        return await self._tasks.run(self.act_unshielded(live, decide, receipt))

    async def act_unshielded(
        self, live: LiveTable, decide: Decide, receipt: Receipt | None = None
    ) -> Update:
        """`act`, for a task that nobody cancels."""
        async with live.lock:
            if live.write_outcome_unknown:
                await live.catch_up()
            while not live.deleted:
                try:
                    if live.lost_seq:
                        await self._skip_lost_seqs(live)
                    if receipt and live.log.requests.seq_of(receipt):
                        # Another node may have revoked the caller's token since.
                        if self.store.peers and await live.catch_up():
                            continue
                        return await _first_answer(live, receipt)
                    decision = decide(live.table)
                    if isawaitable(decision):
                        decision = await decision
                    if not decision:
                        return live.update(live.table)
                    actions = decision if isinstance(decision, list) else [decision]
                    return await self._write(live, actions, receipt)
                except KozyrError:
                    # Another node may have made the entry that allows it.
                    if not (self.store.peers and await live.catch_up()):
                        raise
                except ConflictError:
                    if not await live.catch_up():
                        raise UnavailableError("the log refused its next entry") from None
            raise no_such_table()

    async def refresh(self, live: LiveTable) -> Table:
        """The table with all that other nodes have stored."""
        if self.store.peers or live.write_outcome_unknown:
            async with live.lock:
                await live.catch_up()
            if live.lost_seq:
                await self.act(live, lambda _: None)
        return live.table

    async def as_listed(self, row: TableRow) -> LiveTable:
        """A table that a search has found, refreshed only if its row shows that it has changed."""
        live = await self.registry.get(row.table_id)
        if (live.table.seq, live.table.at) != (row.seq, row.updated):
            await self.refresh(live)
        return live

    async def delete(self, table_id: str, *, if_seq: int | None = None) -> bool:
        """Says whether it did. It reads nothing that is stored, so a damaged table can go too."""
        return await self._tasks.run(self._delete(table_id, if_seq))

    async def _write(
        self,
        live: LiveTable,
        actions: Sequence[StoredAction],
        receipt: Receipt | None,
        *,
        is_new: bool = False,
    ) -> Update:
        before, header, since = live.table, live.table.header, self.registry.uptime.since
        now = header.created if is_new else clock.now()
        if before.deadline is not None:
            before = replace(before, deadline=clock.deadline(before, since))

        with live.backoff.attempt(_kind_of(actions)):
            table, entries = history.record(before, actions, live.variant, now, receipt)
            update = live.update(table, entries, now)
            with PluginCall(header.variant, header.id):
                self._prerender(update)
                change = listing.append_for(before, table, entries, clock.next_due(table, since))
                log.read_entries(change.entries)  # what cannot be read back must never be stored

        try:
            if is_new:
                new = header.invite_code, header.application, header.variant, log.write(header)
                await self.store.create(NewTable(*new, change))
            else:
                await self.store.append(change)
        except UnavailableError:
            live.write_outcome_unknown = True
            raise

        live.advance(table, update)
        if is_new:
            live = self.registry.add(live)
        for listener in self.after_commit:
            listener(live, entries)
        return update

    async def _skip_lost_seqs(self, live: LiveTable) -> None:
        count = max(live.lost_seq - live.table.seq, 0) + 1
        await self._write(live, [Rewind()] * count, None)
        live.lost_seq = 0

    async def _delete(self, table_id: str, if_seq: int | None) -> bool:
        live = self.registry.tables.get(table_id)
        async with live.lock if live else nullcontext():
            if live:
                live.write_outcome_unknown = True  # in case the store fails
            if deleted := await self.store.delete(table_id, if_seq=if_seq):
                self.registry.mark_deleted(table_id)
        return deleted


def request_id_reused() -> KozyrError:
    message = "This request id was already used for a different request. Use a new one for each."
    return KozyrError(Reason.REQUEST_ID_REUSED, message)


async def _first_answer(live: LiveTable, receipt: Receipt) -> Update:
    seq = live.log.requests.seq_of(receipt) or 0
    (entry,) = await live.log.entries(seq - 1, seq)
    if entry.receipt != receipt:
        raise request_id_reused()
    return live.update(await live.table_at(seq), (entry,), entry.at)


def _kind_of(actions: Sequence[StoredAction]) -> str | tuple[int, str]:
    action = actions[-1] if actions else None
    return (action.seat, action.text) if isinstance(action, AnyMove) else type(action).__name__
