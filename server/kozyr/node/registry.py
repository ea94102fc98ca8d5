"""The tables that this node has in memory, loaded from the store when first asked for."""

import asyncio
from collections import OrderedDict
from contextlib import suppress
from weakref import WeakValueDictionary

from kozyr.node import loading
from kozyr.node.live_table import LiveTable
from kozyr.node.log_cache import damage_reported, no_such_table
from kozyr.node.uptime import Uptime, now
from kozyr.plugins import Catalogue
from kozyr.storage.interface import Store, UnavailableError
from kozyr.table.history import TOO_SLOW
from kozyr.tasks import TaskSet


class TableRegistry:
    def __init__(self, store: Store, catalogue: Catalogue, tasks: TaskSet, *, cached: int) -> None:
        self.store = store
        self.catalogue = catalogue
        self.uptime = Uptime()
        # A table stays while a watch, call or timer holds it, or it is among the last used.
        self.tables: WeakValueDictionary[str, LiveTable] = WeakValueDictionary()
        self._last_used: OrderedDict[str, LiveTable] = OrderedDict()
        self._cached = cached
        self._tasks = tasks
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}

    def in_memory(self, table_id: str) -> LiveTable | None:
        live = self._last_used.get(table_id) or self.tables.get(table_id)
        if live is None or live.deleted:
            return None
        self._touch(live)
        return live

    async def get(self, table_id: str) -> LiveTable:
        """The table as this node last knew it."""
        live = self.tables.get(table_id)
        if live is None:
            if table_id not in self._loading:
                self._loading[table_id] = self._tasks.spawn(self._load(table_id))
            live = await asyncio.shield(self._loading[table_id])
        if live.deleted:
            raise no_such_table()
        self._touch(live)
        return live

    def add(self, live: LiveTable) -> LiveTable:
        """Returns the one object for this table, which is another if a load came first."""
        live = self.tables.setdefault(live.id, live)
        self._touch(live)
        return live

    def mark_deleted(self, table_id: str) -> None:
        if load := self._loading.get(
            table_id
        ):  # the load may have read the table before it was deleted
            load.add_done_callback(lambda _: self.mark_deleted(table_id))
        self._last_used.pop(table_id, None)
        if live := self.tables.get(table_id):
            live.deleted = True
            live.watchers.end_all(no_such_table())

    def watched(self) -> list[LiveTable]:
        return [live for live in self.tables.values() if live.watchers]

    async def read_presence(self, live: LiveTable) -> None:
        """Ask who is connected to other nodes. For a watched table that is known already."""
        if self.store.peers and not live.watchers:
            elsewhere = await self.store.peers.presence([live.id], now())
            live.watchers.set_connected_elsewhere(elsewhere.get(live.id, ()))

    def _touch(self, live: LiveTable) -> None:
        self._last_used[live.id] = live
        self._last_used.move_to_end(live.id)
        if len(self._last_used) > self._cached:
            self._last_used.popitem(last=False)

    async def _load(self, table_id: str) -> LiveTable:
        try:
            with damage_reported(table_id):
                stored = await self.store.load(table_id)
                if stored is None:
                    raise no_such_table()
                table, entries = await loading.restore(table_id, stored, self.catalogue)
            header = table.header
            live = LiveTable(self.store, self.uptime, table, entries, self.catalogue)
            with suppress(UnavailableError):  # it can still be read, and the next load tries again
                await loading.relist(self.store, stored.summary, table)
                if header.application and table.suspension == TOO_SLOW and not stored.failures:
                    # Nothing else would replay it, and its application waits for a `turn`.
                    await self.store.postpone(table_id, table.seq, now(), 0)
        finally:
            del self._loading[table_id]
        if stored.failures:
            live.backoff.failures, live.backoff.retry_at = stored.failures, stored.due or 0
        return self.add(live)
