"""FindTable: seats a caller among others who want the same kind of game.

Nodes do not coordinate. Two rules settle their races:

- A pool names its next table before it is made, so callers who find none make the same one.
- A request names the table that it tries, and moves on only when that table can seat nobody any
  more. So however many copies of it are running, it takes one seat.
"""

from collections.abc import Callable
from hashlib import blake2b
from weakref import WeakValueDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kozyr.applications import pairing
from kozyr.applications.pools import Pools
from kozyr.errors import KozyrError, Reason
from kozyr.storage.finding import Assignments
from kozyr.storage.interface import ConflictError
from kozyr.tables import lobby
from kozyr.tables.actions import Join
from kozyr.tables.clock import now
from kozyr.tables.creation import table_id_for
from kozyr.tables.header import Header
from kozyr.tables.jobs import BackgroundJobs
from kozyr.tables.live_table import LiveTable
from kozyr.tables.lock import FailFastLock
from kozyr.tables.log import Receipt
from kozyr.tables.log_cache import no_such_table
from kozyr.tables.streams import Update
from kozyr.tables.table import Table
from kozyr.tables.writer import TableWriter, request_id_reused

KEEP_REQUESTS = 7 * 24 * 3600 * 1000

_CLOSED = (
    *(Reason.TABLE_FULL, Reason.ALREADY_STARTED, Reason.GAME_OVER, Reason.TOO_MANY_CHANGES),
    *(Reason.TABLE_NOT_FOUND, Reason.TABLE_SUSPENDED, Reason.TABLE_DAMAGED),
)


class Seeker(Struct, frozen=True):
    name: str
    user_id: str
    entropy: str
    bots_after: int | None
    receipt: Receipt | None


def pool_id(header: Header, name: str) -> str:
    """The same for all who may meet."""
    rules = header.variant, header.version, header.seats, header.options
    rules_added = header.house_rules, header.house_rule_versions
    kind = header.application, name, rules, rules_added, header.match, header.settings
    return blake2b(msgspec.json.encode(kind, order="sorted"), digest_size=16).hexdigest()


class TableFinder:
    def __init__(self, writer: TableWriter, pools: Pools) -> None:
        self._writer = writer
        self.pools = pools
        self._assignments = Assignments(writer.store)
        # Only to spare this node's callers from racing each other for one seat.
        self._locks: WeakValueDictionary[str, FailFastLock] = WeakValueDictionary()

    async def find(
        self, wanted: Header, seeker: Seeker, draft: Callable[[str], Header]
    ) -> tuple[LiveTable, Update]:
        """A table like `wanted`, as it was once he sat down. `draft` makes one, given its id."""
        rating = await self.pools.rating_of(wanted, seeker.user_id)
        async with self._locks.setdefault(wanted.pool, FailFastLock()):
            table_id = await self._tried_by(seeker.receipt)
            while True:
                if table_id and (seated := await self._sit(table_id, seeker, draft)):
                    return seated
                choice = await self._choose(wanted, seeker.user_id, rating)
                table_id = await self._move_on(seeker.receipt, table_id, choice)

    def start(self, jobs: BackgroundJobs) -> None:
        jobs.every(60, lambda: self._assignments.forget(now() - KEEP_REQUESTS))

    async def _tried_by(self, receipt: Receipt | None) -> str:
        """The table that an earlier copy of this request tried, if there was one."""
        if not receipt or not (tried := await self._assignments.get(receipt.request.hex())):
            return ""
        if tried.content != receipt.content:
            raise request_id_reused()
        if await self._writer.store.was_deleted(tried.table_id):
            raise no_such_table()  # it may have had its seat there
        return tried.table_id

    async def _move_on(self, receipt: Receipt | None, closed: str, choice: str) -> str:
        """The table to try after `closed`: `choice`, unless a copy of the request chose first."""
        if receipt is None:
            return choice
        key = receipt.request.hex()
        if await self._assignments.replace(key, closed, choice, now(), receipt.content):
            return choice
        return await self._tried_by(receipt)

    async def _choose(self, wanted: Header, user_id: str, rating: float) -> str:
        next_id = ""
        while True:
            tables = await self.pools.waiting(wanted)
            for table in tables:
                if user_id and table.player_for(user_id):
                    return table.header.id
            if best := pairing.table_for(rating, await self.pools.rated(tables), now()):
                return best.table_id
            if next_id:
                if tables:
                    await self.pools.plan_regrouping(next_id)
                return next_id
            # Look again afterwards, since every table before this one is then sure to be found.
            next_id = await self._next_id(wanted.pool)

    async def _next_id(self, pool: str) -> str:
        key = f"pool {pool}"
        while True:
            named = await self._assignments.get(key)
            if named and not await self._was_made(named.table_id):
                return named.table_id
            fresh = table_id_for(self._writer.store, None)
            if await self._assignments.replace(key, named.table_id if named else "", fresh, now()):
                return fresh

    async def _sit(
        self, table_id: str, seeker: Seeker, draft: Callable[[str], Header]
    ) -> tuple[LiveTable, Update] | None:
        """None if the table can seat nobody any more."""
        writer = self._writer

        async def join(table: Table) -> Join | None:
            if seeker.user_id and await self._is_seated(table, seeker):
                return None
            action = lobby.join(table, None, seeker.name, seeker.user_id, seeker.entropy)
            await self.pools.expect_watch(table, action)
            if seeker.bots_after is None:
                return action
            return replace(action, bots_at=now() + seeker.bots_after)

        while not await self._was_made(table_id):
            header = draft(table_id)
            first = await join(Table.new(header))
            assert first
            try:
                update = await writer.create(header, [first], seeker.receipt)
            except ConflictError:  # another caller made it, or by chance took the invite code
                continue
            return await writer.registry.get(table_id), update
        try:
            live = await writer.registry.get(table_id)
            return live, await writer.act(live, join, seeker.receipt)
        except KozyrError as refusal:
            if refusal.reason not in _CLOSED:
                raise
            return None

    async def _is_seated(self, table: Table, seeker: Seeker) -> bool:
        """A request that finds him seated makes no entry, so it is noted here that it has acted."""
        key = seeker.receipt and f"seated {seeker.receipt.request.hex()}"
        if table.player_for(seeker.user_id):
            if key:
                await self._assignments.replace(key, "", table.header.id, now())
            return True
        only_joins = table.seq == len(table.players)
        if key and not only_joins and await self._assignments.get(key):
            raise KozyrError(Reason.TOKEN_REVOKED, "This seat's token is no longer good.")
        return False

    async def _was_made(self, table_id: str) -> bool:
        in_memory = table_id in self._writer.registry.tables
        return in_memory or await self._assignments.was_made(table_id)
