"""One process's tables: finding them, reading them afresh and deleting them."""

from collections.abc import Callable
from contextlib import suppress

from kozyr.bots import Bots
from kozyr.errors import KozyrError, Reason
from kozyr.node import loading, metrics
from kozyr.node.live_table import LiveTable
from kozyr.node.registry import TableRegistry
from kozyr.node.rounds import Rounds
from kozyr.node.streams import StreamQueue, Update
from kozyr.node.timers import Timers
from kozyr.plugins import Catalogue
from kozyr.storage.interface import Status, Store, TableRow, UnavailableError
from kozyr.table import listing
from kozyr.table.model import Table
from kozyr.tasks import TaskSet


class Node:
    def __init__(
        self,
        store: Store,
        catalogue: Catalogue,
        bots: Bots,
        render: Callable[[Update], object],
        cached_tables: int,
    ) -> None:
        self.store = store
        self.catalogue = catalogue
        self.tasks = tasks = TaskSet()
        self.registry = TableRegistry(store, catalogue, tasks, cached=cached_tables)
        self.rounds = Rounds(self.registry, tasks, render)
        self.timers = Timers(self.registry, self.rounds, bots, tasks)
        self.streams: set[StreamQueue] = set()
        self.draining = False
        self._bots = bots

    async def get(self, table_id: str) -> LiveTable:
        """The table as this node last knew it. `refresh` it before answering a read."""
        live = await self.registry.get(table_id)
        if live.may_replay_again:
            await self.rounds.aside(live, live.replay_again)
            with suppress(UnavailableError):
                row = await self.store.describe(table_id)
                await loading.relist(self.store, row.summary if row else None, live.table)
        return live

    async def refresh(self, live: LiveTable) -> Table:
        """The table with all that other nodes have stored."""
        if self.store.peers or live.write_outcome_unknown:
            await self.rounds.aside(live, live.catch_up)
            if live.lost_seq:
                await self.rounds.run(live, None)
        return live.table

    async def as_listed(self, row: TableRow) -> LiveTable:
        """A table that a search has found, refreshed only if it has changed or is in doubt."""
        live = await self.get(row.table_id)
        is_in_doubt = live.write_outcome_unknown or live.lost_seq
        if is_in_doubt or (live.table.seq, live.table.at) != (row.seq, row.updated):
            await self.refresh(live)
        return live

    async def delete(self, table_id: str, *, if_seq: int | None = None) -> bool:
        """Says whether it did. It reads nothing that is stored, so a damaged table can go too."""
        live, deleted = self.registry.tables.get(table_id), False

        async def delete() -> None:
            nonlocal deleted
            if live:
                live.write_outcome_unknown = True  # in case the store fails
            # What frees the stakes depends on the seq, and another node may add an entry.
            while not deleted and (row := await self.store.describe(table_id)):
                if if_seq not in (None, row.seq):
                    return
                changes = listing.on_deletion(row.summary)
                deleted = await self.store.delete(table_id, if_seq=row.seq, changes=changes)
                if deleted and row.status is Status.PLAYING:
                    metrics.counter(metrics.games_ended, row.variant, "deleted").inc()
            if deleted:
                self.registry.mark_deleted(table_id)

        await (self.rounds.aside(live, delete) if live else self.tasks.run(delete()))
        return deleted

    def open_stream(self, backlog: int, wake: Callable[[], None]) -> StreamQueue:
        if self.draining:
            raise shutting_down()
        self.streams.add(stream := StreamQueue(backlog, wake))
        return stream

    def close_stream(self, stream: StreamQueue) -> None:
        self.streams.discard(stream)
        stream.close()

    async def drain(self) -> None:
        """Finish the commits under way, and tell streams to resume elsewhere."""
        self.draining = True
        self.timers.stop()
        self._bots.close()  # a bot that is thinking plays a quick move instead
        await self.tasks.finish()
        for stream in list(self.streams):
            stream.close(shutting_down())


def shutting_down() -> KozyrError:
    return KozyrError(Reason.SHUTTING_DOWN, "The server is stopping. Try again in a moment.")
