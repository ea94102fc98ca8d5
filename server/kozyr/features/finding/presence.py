"""Noticing who has gone from a waiting table that strangers can come to."""

from collections.abc import Iterable

from kozyr.features.finding.sql import BATCH, LeaseKey, SeatLeases
from kozyr.node.node import Node
from kozyr.node.periodic import Periodic, isolated
from kozyr.node.uptime import now
from kozyr.storage.interface import Status
from kozyr.table.attendance import HOST, NoticeAbsence
from kozyr.table.header import Header
from kozyr.table.lobby import JoinTable
from kozyr.table.model import Player, Table

FIRST_WATCH_WITHIN = 25_000  # for an anonymous caller, since nothing else shows that he is there
BACK_WITHIN = 10_000  # for anyone whose last watch has closed


class Presence:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._registry = node.registry
        self.leases = SeatLeases(node.store)
        self._renewed_at = 0

    def start(self, periodic: Periodic) -> None:
        periodic.every(3, self._renew_leases)
        periodic.every(1, self._end_leases)

    async def expect_host(self, header: Header) -> None:
        await self.leases.set(opening_leases(header))

    async def expect_watch(self, table: Table, join: JoinTable) -> JoinTable:
        """The lease comes before the join, so no crash can leave a seat that is never freed."""
        await self.leases.set(first_lease(table, join))
        return join

    async def _renew_leases(self) -> None:
        """For those who have watched on this node since the last time."""
        at, leases = now(), {}
        for live in self._registry.tables.values():
            if live.table.status is Status.WAITING and live.table.header.is_for_strangers:
                watchers = live.watchers
                seen = watchers.last_connected | dict.fromkeys(watchers.connected_here, at)
                for player_id, seen_at in seen.items():
                    if seen_at >= self._renewed_at:
                        leases[live.id, player_id] = seen_at + BACK_WITHIN
        await self.leases.set(leases)
        self._renewed_at = at

    async def _end_leases(self) -> None:
        at, uptime = now(), self._registry.uptime
        if not uptime.in_service or at - uptime.since < BACK_WITHIN:
            return  # nobody could watch while no node was serving
        while True:
            expired = await self.leases.expired(at)
            for key in expired:
                with isolated(key[0]):
                    await self._end_lease(key)
            await self.leases.drop(expired, at)
            if len(expired) < BATCH:
                return

    async def _end_lease(self, key: LeaseKey) -> None:
        table_id, player_id = key
        row = await self._node.store.describe(table_id)
        if not row or row.status is not Status.WAITING:
            return
        live = await self._node.get(table_id)
        await self._registry.read_presence(live)
        await self._node.refresh(live)
        if player_id in live.watchers.connected:  # his node has not had the time to renew it
            await self.leases.set({key: now() + BACK_WITHIN})
        else:
            await self._node.rounds.run(live, NoticeAbsence(player_id))


def opening_leases(header: Header, players: Iterable[Player] = ()) -> dict[LeaseKey, int]:
    """For a new public table's host, and the anonymous among those whose seats it holds."""
    ids = [player.id for player in players if player.id and not player.user_id]
    ids += [] if header.application else [HOST]
    return {(header.id, id): now() + FIRST_WATCH_WITHIN for id in ids if header.settings.public}


def first_lease(table: Table, join: JoinTable) -> dict[LeaseKey, int]:
    """An application's user needs none: he counts as there until a watch for him has closed."""
    if join.user_id or not table.header.is_for_strangers or not table.free_seats:
        return {}
    return {(table.header.id, table.last_player_id + 1): now() + FIRST_WATCH_WITHIN}
