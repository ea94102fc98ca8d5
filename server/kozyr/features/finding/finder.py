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

from kozyr.errors import KozyrError, Reason, revoked
from kozyr.features.finding import pairing
from kozyr.features.finding.pools import Pools
from kozyr.features.finding.sql import Assignments
from kozyr.node.creation import table_id_for
from kozyr.node.live_table import LiveTable, request_id_reused
from kozyr.node.lock import FailFastLock
from kozyr.node.log_cache import no_such_table
from kozyr.node.node import Node
from kozyr.node.periodic import Periodic
from kozyr.node.streams import Update
from kozyr.node.uptime import now
from kozyr.storage.interface import ConflictError
from kozyr.table.header import Header
from kozyr.table.lobby import JoinTable
from kozyr.table.log import Receipt
from kozyr.table.model import Table

KEEP_REQUESTS = 7 * 24 * 3600 * 1000

_CLOSED = (
    *(Reason.TABLE_FULL, Reason.ALREADY_STARTED, Reason.GAME_OVER, Reason.TOO_MANY_CHANGES),
    *(Reason.TABLE_NOT_FOUND, Reason.TABLE_SUSPENDED, Reason.TABLE_DAMAGED),
)


class Seeker(Struct, frozen=True):
    join: JoinTable
    receipt: Receipt | None


def pool_id(header: Header, name: str) -> str:
    """The same for all who may meet."""
    rules = header.variant, header.version, header.seats, header.options
    rules_added = header.house_rules, header.house_rule_versions
    kind: tuple[object, ...] = (
        header.application,
        name,
        rules,
        rules_added,
        header.match,
        header.settings,
    )
    if header.stake:
        kind += (header.stake,)
    return blake2b(msgspec.json.encode(kind, order="sorted"), digest_size=16).hexdigest()


class TableFinder:
    def __init__(self, node: Node, pools: Pools) -> None:
        self._node = node
        self._pools = pools
        self._assignments = Assignments(node.store)
        # Only to spare this node's callers from racing each other for one seat.
        self._locks: WeakValueDictionary[str, FailFastLock] = WeakValueDictionary()

    async def find(
        self, wanted: Header, seeker: Seeker, draft: Callable[[str], Header]
    ) -> tuple[LiveTable, Update]:
        """A table like `wanted`, as the seeker's join left it. `draft` makes one, given its id."""
        rating = await self._pools.rating_of(wanted, seeker.join.user_id)
        async with self._locks.setdefault(wanted.pool, FailFastLock()):
            table_id = await self._tried_by(seeker.receipt)
            while True:
                if table_id and (seated := await self._sit(table_id, seeker, draft)):
                    return seated
                choice = await self._choose(wanted, seeker.join.user_id, rating)
                table_id = await self._move_on(seeker.receipt, table_id, choice)

    def start(self, periodic: Periodic) -> None:
        periodic.every(60, lambda: self._assignments.forget(now() - KEEP_REQUESTS))

    async def _tried_by(self, receipt: Receipt | None) -> str:
        """The table that an earlier copy of this request tried, if there was one."""
        if not receipt or not (tried := await self._assignments.get(receipt.request.hex())):
            return ""
        if tried.content != receipt.content:
            raise request_id_reused()
        if await self._node.store.was_deleted(tried.table_id):
            raise no_such_table()  # the request may have taken its seat there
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
            tables = await self._pools.waiting(wanted)
            for table in tables:
                if user_id and table.player_for(user_id):
                    return table.header.id
            if best := pairing.table_for(rating, await self._pools.rated(tables), now()):
                return best.table_id
            if next_id:
                if tables:
                    await self._pools.plan_regrouping(next_id)
                return next_id
            # Every earlier table exists once the next is named, so the search is repeated.
            next_id = await self._next_id(wanted.pool)

    async def _next_id(self, pool: str) -> str:
        key = f"pool {pool}"
        while True:
            named = await self._assignments.get(key)
            if named and not await self._was_made(named.table_id):
                return named.table_id
            fresh = table_id_for(self._node.store, None)
            if await self._assignments.replace(key, named.table_id if named else "", fresh, now()):
                return fresh

    async def _sit(
        self, table_id: str, seeker: Seeker, draft: Callable[[str], Header]
    ) -> tuple[LiveTable, Update] | None:
        """None if the table can seat nobody any more."""
        node = self._node

        async def join(table: Table) -> JoinTable | None:
            if seeker.join.user_id and await self._is_seated(table, seeker):
                return None
            return await self._pools.expect_watch(table, seeker.join)

        while not await self._was_made(table_id):
            try:
                update = await node.rounds.create(draft(table_id), join, seeker.receipt)
            except ConflictError:  # another caller made it, or by chance took the invite code
                continue
            return await node.get(table_id), update
        try:
            live = await node.get(table_id)
            return live, await node.rounds.run(live, join, seeker.receipt)
        except KozyrError as refusal:
            if refusal.reason not in _CLOSED:
                raise
            return None

    async def _is_seated(self, table: Table, seeker: Seeker) -> bool:
        """A request that finds its user seated makes no entry, so an assignment marks it done."""
        key = seeker.receipt and f"seated {seeker.receipt.request.hex()}"
        if table.player_for(seeker.join.user_id):
            if key:
                await self._assignments.replace(key, "", table.header.id, now())
            return True
        only_joins = table.seq == len(table.players)
        if key and not only_joins and await self._assignments.get(key):
            raise revoked("seat's token")
        return False

    async def _was_made(self, table_id: str) -> bool:
        in_memory = table_id in self._node.registry.tables
        return in_memory or await self._assignments.was_made(table_id)
