"""The tables that FindTable has made and that still wait: who is at them, and who has gone."""

from collections.abc import Sequence

from kozyr.applications import pairing
from kozyr.applications.ratings import Ratings
from kozyr.storage.finding import BATCH, LeaseKey, SeatLeases
from kozyr.storage.interface import Status
from kozyr.tables import listing
from kozyr.tables.actions import ABANDONED, REGROUPED, Abort, Join, Remove
from kozyr.tables.clock import now
from kozyr.tables.header import Header
from kozyr.tables.jobs import BackgroundJobs, isolated
from kozyr.tables.live_table import LiveTable
from kozyr.tables.lobby import MAX_LOBBY_ENTRIES
from kozyr.tables.log import Entry
from kozyr.tables.table import Table
from kozyr.tables.turns import OUTAGE
from kozyr.tables.writer import TableWriter
from kozyr.tasks import TaskSet

FIRST_WATCH_WITHIN = 30_000  # for an anonymous player, since nothing else shows that he is there
BACK_WITHIN = 10_000  # for anyone whose last watch has closed

_MOST_TABLES = 200  # of one pool. Only a rated one has several, as far apart as its first window
_WHOLE_TABLE = 0  # in place of a player's id: when this lease runs out, regrouping is considered
_REGROUP_EVERY = 2000


class Pools:
    def __init__(self, writer: TableWriter, ratings: Ratings, tasks: TaskSet) -> None:
        self._writer = writer
        self._registry = writer.registry
        self._ratings = ratings
        self._tasks = tasks
        self._leases = SeatLeases(writer.store)
        self._renewed_at = 0
        writer.after_commit.append(self._after_commit)

    def start(self, jobs: BackgroundJobs) -> None:
        jobs.every(3, self._renew_leases)
        jobs.every(1, self._end_leases)

    async def waiting(self, like: Header) -> list[Table]:
        """The tables of its pool at which someone waits and a seat can be taken."""
        rows = await self._writer.store.search(
            [listing.term(like.application, "pool", like.pool)],
            statuses=[Status.WAITING],
            oldest_first=True,
            limit=_MOST_TABLES,
        )
        tables = []
        for row in rows:
            with isolated(row.table_id):
                live = await self._writer.as_listed(row)
                table = live.table
                if _is_deserted(table):
                    await self._writer.act(live, _abort_if_deserted)
                elif table.free_seats and not table.suspension and table.seq < MAX_LOBBY_ENTRIES:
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

    async def expect_watch(self, table: Table, join: Join) -> None:
        """Call this before the join, so that no crash can leave a seat that is never freed."""
        if table.header.pool and join.id and not join.user_id and len(table.free_seats) > 1:
            await self._leases.set({(table.header.id, join.id): now() + FIRST_WATCH_WITHIN})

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
        if at - uptime.confirmed > OUTAGE or at - uptime.since < BACK_WITHIN:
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
        row = await self._writer.store.describe(table_id)
        if not row or row.status is not Status.WAITING:
            return
        live = await self._registry.get(table_id)
        if player_id == _WHOLE_TABLE:
            await self._regroup(live)
            return
        await self._registry.read_presence(live)
        await self._writer.refresh(live)

        def free(table: Table) -> Remove | None:
            player = table.player_with(player_id)
            # His node may not have had the time to renew the lease.
            if not player or player_id in live.watchers.connected:
                return None
            return Remove(player.seat) if table.status is Status.WAITING else None

        update = await self._writer.act(live, free)
        if update.table.player_with(player_id):
            await self._leases.set({key: now() + BACK_WITHIN})

    async def _regroup(self, live: LiveTable) -> None:
        tables = await self.rated(await self.waiting(live.table.header))
        own = next((table for table in tables if table.table_id == live.id), None)
        if own is None or own is tables[0]:  # the oldest has nowhere to go, and never will
            return
        if pairing.should_regroup(own, tables, now()):
            await self._writer.act(
                live, lambda table: Abort(REGROUPED) if table.status is Status.WAITING else None
            )
        else:
            await self._leases.set({(live.id, _WHOLE_TABLE): now() + _REGROUP_EVERY})

    async def _ratings_at(self, header: Header, user_ids: list[str]) -> dict[str, float]:
        if not (header.application and header.settings.rated):
            return dict.fromkeys(user_ids, 0.0)
        found = await self._ratings.of(header.application, header.variant, user_ids)
        return {user_id: rating.rating for user_id, rating in found.items()}

    def _after_commit(self, live: LiveTable, _: Sequence[Entry]) -> None:
        if live.table.header.pool and _is_deserted(live.table):
            self._tasks.spawn(self._writer.act(live, _abort_if_deserted))


def _is_deserted(table: Table) -> bool:
    return table.status is Status.WAITING and not any(player.id for player in table.players)


def _abort_if_deserted(table: Table) -> Abort | None:
    return Abort(ABANDONED) if _is_deserted(table) else None
