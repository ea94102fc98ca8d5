"""The tables that FindTable has made and that still wait: who is at them, and who has gone."""

from collections.abc import Sequence

from kozyr.features.finding import pairing
from kozyr.features.finding.sql import BATCH, LeaseKey, SeatLeases
from kozyr.features.ratings.updater import Ratings
from kozyr.node.live_table import LiveTable
from kozyr.node.node import Node
from kozyr.node.periodic import Periodic, isolated
from kozyr.node.uptime import now
from kozyr.storage.interface import Status
from kozyr.table import listing
from kozyr.table.actions import REGROUPED
from kozyr.table.header import Header
from kozyr.table.lobby import MAX_LOBBY_ENTRIES, AbortTable, JoinTable, RemovePlayer, is_deserted
from kozyr.table.model import Table

FIRST_WATCH_WITHIN = 30_000  # for an anonymous player, since nothing else shows that he is there
BACK_WITHIN = 10_000  # for anyone whose last watch has closed

_MOST_TABLES = 200  # of one pool. Only a rated one has several, as far apart as its first window
_WHOLE_TABLE = 0  # in place of a player's id: when this lease runs out, regrouping is considered
_REGROUP_EVERY = 2000


class Pools:
    def __init__(self, node: Node, ratings: Ratings) -> None:
        self._node = node
        self._registry = node.registry
        self._ratings = ratings
        self._leases = SeatLeases(node.store)
        self._renewed_at = 0

    def start(self, periodic: Periodic) -> None:
        periodic.every(3, self._renew_leases)
        periodic.every(1, self._end_leases)

    async def waiting(self, like: Header) -> list[Table]:
        """The tables of its pool at which someone waits and a seat can be taken."""
        rows = await self._node.store.search(
            [listing.term(like.application, "pool", like.pool)],
            statuses=[Status.WAITING],
            oldest_first=True,
            limit=_MOST_TABLES,
        )
        tables = []
        for row in rows:
            with isolated(row.table_id):
                table = (await self._node.as_listed(row)).table
                is_open = table.free_seats and not table.suspension and not is_deserted(table)
                if is_open and table.seq < MAX_LOBBY_ENTRIES:
                    tables.append(table)
        return tables

    async def rating_of(self, header: Header, user_id: str) -> float:
        if header.application and header.settings.rated:
            await self._ratings.catch_up(header.application)
        return (await self._ratings_at(header, [user_id]))[user_id]

    async def rated(self, tables: Sequence[Table]) -> list[pairing.Waiting]:
        """One pool's tables, as pairing sees them."""
        if not tables:
            return []
        users = [[player.user_id for player in table.players if player.id] for table in tables]
        ratings = await self._ratings_at(tables[0].header, [user for at in users for user in at])
        return [
            pairing.Waiting(table.header.id, table.header.created, tuple(ratings[u] for u in at))
            for table, at in zip(tables, users, strict=True)
        ]

    async def expect_watch(self, table: Table, join: JoinTable) -> JoinTable:
        """The lease comes before the join, so no crash can leave a seat that is never freed."""
        if table.header.pool and not join.user_id and len(table.free_seats) > 1:
            seat = table.header.id, table.last_player_id + 1
            await self._leases.set({seat: now() + FIRST_WATCH_WITHIN})
        return join

    async def plan_regrouping(self, table_id: str) -> None:
        await self._leases.set({(table_id, _WHOLE_TABLE): now() + pairing.REGROUP_AFTER})

    async def _renew_leases(self) -> None:
        """For those who have watched on this node since the last time."""
        at, leases = now(), {}
        for live in self._registry.tables.values():
            if live.table.header.pool and live.table.status is Status.WAITING:
                watchers = live.watchers
                seen = watchers.last_connected | dict.fromkeys(watchers.connected_here, at)
                for player_id, seen_at in seen.items():
                    if seen_at >= self._renewed_at:
                        leases[live.id, player_id] = seen_at + BACK_WITHIN
        await self._leases.set(leases)
        self._renewed_at = at

    async def _end_leases(self) -> None:
        """Free the seats of those who have gone, and regroup."""
        at, uptime = now(), self._registry.uptime
        if not uptime.in_service or at - uptime.since < BACK_WITHIN:
            return  # nobody could watch while no node was serving
        while True:
            expired = await self._leases.expired(at)
            for key in expired:
                with isolated(key[0]):
                    await self._end_lease(key)
            await self._leases.drop(expired, at)
            if len(expired) < BATCH:
                return

    async def _end_lease(self, key: LeaseKey) -> None:
        table_id, player_id = key
        row = await self._node.store.describe(table_id)
        if not row or row.status is not Status.WAITING:
            return
        live = await self._node.get(table_id)
        if player_id == _WHOLE_TABLE:
            await self._regroup(live)
            return
        await self._registry.read_presence(live)
        await self._node.refresh(live)

        def free(table: Table) -> RemovePlayer | None:
            player = table.player_with(player_id)
            # The player's node may not have had the time to renew the lease.
            if not player or player_id in live.watchers.connected:
                return None
            return RemovePlayer(player.seat) if table.status is Status.WAITING else None

        update = await self._node.rounds.run(live, free)
        if update.table.player_with(player_id):
            await self._leases.set({key: now() + BACK_WITHIN})

    async def _regroup(self, live: LiveTable) -> None:
        tables = await self.rated(await self.waiting(live.table.header))
        own = next((table for table in tables if table.table_id == live.id), None)
        if own is None or own is tables[0]:  # the oldest has nowhere to go, and never will
            return
        if pairing.should_regroup(own, tables, now()):
            await self._node.rounds.run(
                live,
                lambda table: AbortTable(REGROUPED) if table.status is Status.WAITING else None,
            )
        else:
            await self._leases.set({(live.id, _WHOLE_TABLE): now() + _REGROUP_EVERY})

    async def _ratings_at(self, header: Header, user_ids: list[str]) -> dict[str, float]:
        if not (header.application and header.settings.rated):
            return dict.fromkeys(user_ids, 0.0)
        found = await self._ratings.of(header.application, header.variant, user_ids)
        return {user_id: rating.rating for user_id, rating in found.items()}
