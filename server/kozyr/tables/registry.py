"""Every table that this node serves. All changes pass through `TableRegistry.act`."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.plugins import Catalogue
from kozyr.storage.interface import Append, ConflictError, NewTable, Store, UnavailableError
from kozyr.tables import history, log
from kozyr.tables.actions import Action, AnyMove, StoredAction
from kozyr.tables.faults import PluginGuard
from kozyr.tables.live_table import LiveTable, Uptime, no_such_table, now
from kozyr.tables.log import Entry, Receipt
from kozyr.tables.streams import Update, Watch
from kozyr.tables.table import Header, Table

T = TypeVar("T")

Decide = Callable[[Table], StoredAction | Awaitable[StoredAction]]
"""What to do at the table as it stands, or a refusal. It is asked again if the table moved on."""


class TableRegistry:
    def __init__(
        self,
        store: Store,
        catalogue: Catalogue,
        *,
        cached_tables: int,
        prerender: Callable[[Update], object],
    ) -> None:
        """`prerender` prepares an update for sending. If it raises, nothing is stored."""
        self.store = store
        self.catalogue = catalogue
        self.uptime = Uptime()
        self.after_commit: list[Callable[[LiveTable, Entry], None]] = []
        # A live stays while a watch, call or timer holds it, or it is among the last used.
        self.tables: WeakValueDictionary[str, LiveTable] = WeakValueDictionary()
        self._last_used: OrderedDict[str, LiveTable] = OrderedDict()
        self._cached_tables = cached_tables
        self._prerender = prerender
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    async def get(self, table_id: str) -> LiveTable:
        """The table as this node last knew it. `refresh` it before answering a read."""
        live = self._last_used.get(table_id) or self.tables.get(table_id)
        if live is None:
            if table_id not in self._loading:
                self._loading[table_id] = self.spawn(self._load(table_id))
            live = await asyncio.shield(self._loading[table_id])
        if live.deleted:
            raise no_such_table()
        self._last_used[table_id] = live
        self._last_used.move_to_end(table_id)
        if len(self._last_used) > self._cached_tables:
            self._last_used.popitem(last=False)
        return live

    async def refresh(self, live: LiveTable) -> Table:
        if self.store.peers or live.write_outcome_unknown:
            async with live.lock:
                await live.catch_up()
        return live.table

    async def ask_who_is_connected(self, live: LiveTable) -> None:
        """`BackgroundJobs` does so only for the tables that are watched here."""
        if self.store.peers and not live.watches:
            live.hear_of(await self.store.peers.presence([live.id], now()))

    async def create(self, header: Header, actions: Sequence[StoredAction] = ()) -> None:
        """Raises `ConflictError` if its id or invite code is taken."""
        variant = self.catalogue.find(header.variant, header.version)
        table, entries = history.restore(header, (), variant), []
        with PluginGuard(header.variant):
            for action in actions:
                table, entry = history.record(table, action, variant, header.created)
                entries.append(entry)
        start = self._append(table, entries)
        await self.store.create(
            NewTable(
                header.invite_code, header.application, header.variant, log.write(header), start
            )
        )

    async def act(self, live: LiveTable, decide: Decide, receipt: Receipt | None = None) -> Update:
        """Add an entry, durably, and publish it. A repeated receipt gets its first answer."""
        # A caller who hangs up must not stop us between the commit and its publication.
        return await asyncio.shield(self.spawn(self.act_unshielded(live, decide, receipt)))

    async def act_unshielded(
        self, live: LiveTable, decide: Decide, receipt: Receipt | None = None
    ) -> Update:
        """`act`, for a task from `spawn`, which nobody cancels."""
        async with live.lock:
            if live.write_outcome_unknown:
                await live.catch_up()
            while not live.deleted:
                if receipt and (seq := live.requests.seq_of(receipt)):
                    return await self._first_answer(live, seq, receipt)
                try:
                    decision = decide(live.table)
                    action = decision if isinstance(decision, Action) else await decision
                    return await self._commit(live, action, receipt)
                except KozyrError:
                    # Another node may have made the entry that allows it.
                    if not (self.store.peers and await live.catch_up()):
                        raise
                except ConflictError:
                    if not await live.catch_up():
                        raise UnavailableError("the log refused its next entry") from None
            raise no_such_table()

    async def watch(self, live: LiveTable, watch: Watch, after_seq: int | None, most: int) -> None:
        """Queue the table as it is, with its entries after `after_seq`, and then every change."""
        async with live.lock:
            if sum(other.limit_group == watch.limit_group for other in live.watches) >= most:
                message = f"This table already has {most} such streams open."
                raise KozyrError(Reason.TOO_MANY_STREAMS, message, limit=most)
            table = live.table
            missed = () if after_seq is None else await live.entries(after_seq, table.seq)
            if live.deleted:
                raise no_such_table()
            if watch.is_open:  # its stream may have ended while we read
                live.admit(watch)
                watch.stream.put(watch, live.update(table, missed))

    async def delete(self, live: LiveTable, *, if_idle_since: int | None = None) -> None:
        await asyncio.shield(self.spawn(self._delete(live, if_idle_since)))

    async def _delete(self, live: LiveTable, if_idle_since: int | None) -> None:
        async with live.lock:
            if if_idle_since is None or live.table.at <= if_idle_since:
                live.write_outcome_unknown = True  # in case the store fails
                await self.store.delete(live.id)
                live.close()
                self._last_used.pop(live.id, None)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """A task that `finish` waits for."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    async def finish(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            task.exception()  # its caller may have hung up, and asyncio would log it as lost

    async def _load(self, table_id: str) -> LiveTable:
        try:
            stored = await self.store.load(table_id)
        finally:
            del self._loading[table_id]
        if stored is None:
            raise no_such_table()
        header = log.read_header(stored.header)
        variant = self.catalogue.find(header.variant, header.version)
        entries = log.read_entries(stored.entries)
        live = self.tables[table_id] = LiveTable(self.store, self.uptime, header, entries, variant)
        return live

    async def _commit(
        self, live: LiveTable, action: StoredAction, receipt: Receipt | None
    ) -> Update:
        before = live.table
        if before.deadline is not None:
            before = replace(before, deadline=before.deadline_given(self.uptime.since))
        with PluginGuard(before.header.variant):
            table, entry = history.record(before, action, live.variant, now(), receipt)
            update = live.update(table, (entry,), entry.at)
            self._prerender(update)
            change = self._append(table, update.entries)
            log.read_entries(change.entries)  # what cannot be read back must never be stored
        try:
            await self.store.append(change)
        except UnavailableError:
            live.write_outcome_unknown = True
            raise
        live.advance(table, update)
        for listener in self.after_commit:
            listener(live, entry)
        return update

    def _append(self, table: Table, entries: Sequence[Entry]) -> Append:
        turn = table.next_turn(self.uptime.since)
        # A suspended table cannot tell what is due, so it stays due until its plugin can.
        due = table.at if table.suspension else turn[0] if turn else None
        users = None
        if table.header.application and not (entries and isinstance(entries[0].action, AnyMove)):
            users = [player.user_id for player in table.players if player.user_id]
        return Append(
            table.header.id,
            table.seq - len(entries),
            [log.write(entry) for entry in entries],
            table.at,
            table.status,
            due,
            users,
        )

    async def _first_answer(self, live: LiveTable, seq: int, receipt: Receipt) -> Update:
        if self.store.peers:
            await live.catch_up()  # the caller's token may have been revoked on another node
        (entry,) = await live.entries(seq - 1, seq)
        if entry.receipt != receipt:
            raise request_id_reused()
        return live.update(await live.table_at(seq), (entry,), entry.at)


def request_id_reused() -> KozyrError:
    message = "This request id was already used for a different request. Use a new one for each."
    return KozyrError(Reason.REQUEST_ID_REUSED, message)
