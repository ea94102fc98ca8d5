"""Ending the tables that everyone has left, and deleting old ones. Downtime does not count."""

import structlog

from kozyr.errors import KozyrError, Reason
from kozyr.node.live_table import LiveTable
from kozyr.node.node import Node
from kozyr.node.periodic import Periodic, isolated
from kozyr.node.uptime import now
from kozyr.storage.interface import Status
from kozyr.table import clock
from kozyr.table.actions import ABANDONED, LAPSED, REGROUPED
from kozyr.table.lobby import AbortTable
from kozyr.table.model import Table

log = structlog.get_logger()

_BATCH = 200
_OPEN = Status.WAITING, Status.PLAYING


class Expiry:
    def __init__(self, node: Node, abandoned: int | None, finished: int | None) -> None:
        """The periods of `--expire-abandoned` and `--expire-finished`. None is never."""
        self._node = node
        self._registry = node.registry
        self._store = node.store
        self._abandoned = abandoned
        self._finished = finished

    def start(self, periodic: Periodic) -> None:
        if self._abandoned:
            periodic.every(min(self._abandoned / 4000, 60), self._keep_attended)
        if self._abandoned or self._finished:
            periodic.every(1, self._expire)

    async def _keep_attended(self) -> None:
        """So that a table's idle time starts when its last player leaves."""
        watched = self._registry.watched()
        if ids := [t.id for t in watched if t.watchers.connected_here and not t.table.ending]:
            await self._store.keep(ids, now())

    async def _expire(self) -> None:
        if self._abandoned:
            await self._expire_idle(_OPEN, self._abandoned)
        if self._finished:
            await self._expire_idle((Status.FINISHED, Status.ABORTED), self._finished)
        elif self._abandoned:
            await self._expire_idle((Status.ABORTED,), self._abandoned)

    async def _expire_idle(self, statuses: tuple[Status, ...], period: int) -> None:
        since = await self._store.served_since(period)
        spared = set(await self._store.idle(statuses, since, _BATCH))
        for table_id in sorted(spared):
            with isolated(table_id):
                if await self._expire_table(table_id, since, is_open=statuses == _OPEN):
                    spared.remove(table_id)
        if spared:
            await self._store.keep(spared, now())  # they would otherwise fill every batch

    async def _expire_table(self, table_id: str, since: int, *, is_open: bool) -> bool:
        try:
            live = await self._node.get(table_id)
            table = await self._node.refresh(live)
        except KozyrError as error:
            # Nobody can tell whether a damaged game was abandoned, so it is left to the operator.
            if error.reason is Reason.TABLE_DAMAGED and self._finished and not is_open:
                return await self._delete(table_id, None)
            raise
        if table.at > since:
            return True  # it has changed since it was listed
        if not table.ending:
            return await self._abort_if_abandoned(live, since)
        may_go = self._finished or table.abort_reason in (ABANDONED, LAPSED, REGROUPED)
        return (
            bool(may_go)
            and clock.next_due(table) is None
            and await self._delete(table_id, table.seq)
        )

    async def _abort_if_abandoned(self, live: LiveTable, since: int) -> bool:
        def decide(table: Table) -> AbortTable | None:
            # A suspended table is due too: it waits for its operator, not for its players.
            goes_on = clock.next_due(table) is not None
            in_use = goes_on or live.watchers.connected or table.at > since
            return None if in_use or table.ending else AbortTable(ABANDONED)

        await self._registry.read_presence(live)
        if aborted := bool((await self._node.rounds.run(live, decide)).entries):
            log.info("table abandoned", table=live.id)
        return aborted

    async def _delete(self, table_id: str, if_seq: int | None) -> bool:
        if deleted := await self._node.delete(table_id, if_seq=if_seq):
            log.info("table expired", table=table_id)
        return deleted
