"""The tables that FindTable has made and that still wait, and bringing their people together."""

import hmac
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from weakref import WeakValueDictionary

import msgspec

from kozyr.features.finding import pairing, sql
from kozyr.features.ratings.updater import Ratings
from kozyr.node.live_table import LiveTable
from kozyr.node.lock import FailFastLock
from kozyr.node.node import Node
from kozyr.node.periodic import Periodic, isolated
from kozyr.node.rounds import Job, if_unchanged
from kozyr.node.uptime import now
from kozyr.storage.interface import ConflictError, Statement, Status
from kozyr.table.attendance import regroup
from kozyr.table.header import Header
from kozyr.table.lobby import MAX_LOBBY_ENTRIES
from kozyr.table.model import Player, Table

KEEP_SEARCHES = 7 * 24 * 3600 * 1000

_MOST_TABLES = 200  # of one pool. It has several only if ratings or `avoid_user_ids` part people
_REGROUP_EVERY = 2000

Tables = dict[str, tuple[LiveTable, Table]]
"""By id, each table with the value that was read of it."""


def pool_id(header: Header, name: str) -> str:
    """The same for all who may meet."""
    rules = header.variant, header.version, header.seats, header.options
    rules_added = header.house_rules, header.house_rule_versions
    kind = [header.application, name, rules, rules_added, header.match, header.settings]
    text = msgspec.json.encode([*kind, header.stake] if header.stake else kind, order="sorted")
    return blake2b(text, digest_size=16).hexdigest()


class Pools:
    def __init__(self, node: Node, ratings: Ratings) -> None:
        self._node = node
        self._ratings = ratings
        self._leases = sql.SeatLeases(node.store)
        self._locks: WeakValueDictionary[str, FailFastLock] = WeakValueDictionary()
        self.rows = sql.PoolRows(node.store)

    def start(self, periodic: Periodic) -> None:
        periodic.every(1, self._regroup_all)
        periodic.every(60, lambda: self.rows.forget(now() - KEEP_SEARCHES))

    def lock(self, pool: str) -> FailFastLock:
        """Only to spare this node's callers from racing each other."""
        return self._locks.setdefault(pool, FailFastLock())

    def digest(self, name: str) -> str:
        """Stands for a user id or a player's key in a log, which must hold neither."""
        return hmac.digest(self._node.store.id_secret, f"person {name}".encode(), "sha256")[
            :12
        ].hex()

    async def search(self, terms: Sequence[str], *statuses: Status) -> Tables:
        rows = await self._node.store.search(
            terms, statuses=statuses, oldest_first=True, limit=_MOST_TABLES
        )
        tables = {}
        for row in rows:
            with isolated(row.table_id):
                live = await self._node.as_listed(row)
                if not live.table.suspension and live.table.status in statuses:
                    tables[live.id] = live, live.table
        return tables

    async def waiting(self, pool: str) -> tuple[Tables, list[pairing.Waiting]]:
        """The pool's tables at which someone waits and a seat can be taken."""
        found = await self.search([pool], Status.WAITING)
        tables = [t for _, t in found.values() if t.free_seats and t.seq < MAX_LOBBY_ENTRIES]
        people = [[player for player in table.players if player.id] for table in tables]
        users = [player.user_id for at in people for player in at]
        ratings = await self._ratings_at(tables[0].header, users) if tables else {}

        def seeker(player: Player) -> pairing.Seeker:
            person = self.digest(player.user_id) if player.user_id else player.person
            return pairing.Seeker(ratings[player.user_id], person, player.avoids)

        return found, [
            pairing.Waiting(table.header.id, table.header.created, list(map(seeker, at)))
            for table, at in zip(tables, people, strict=True)
            if at
        ]

    async def rating_of(self, header: Header, user_id: str) -> float:
        if header.application and header.settings.rated:
            await self._ratings.catch_up(header.application)
        return (await self._ratings_at(header, [user_id]))[user_id]

    async def _ratings_at(self, header: Header, user_ids: list[str]) -> dict[str, float]:
        if not (header.application and header.settings.rated):
            return dict.fromkeys(user_ids, 0.0)
        found = await self._ratings.of(header.application, header.variant, user_ids)
        return {user_id: rating.rating for user_id, rating in found.items()}

    async def _regroup_all(self) -> None:
        for pool in await self.rows.to_regroup(now()):
            with isolated(pool), suppress(ConflictError):  # the pool stays due
                async with self.lock(pool):
                    while await self._move_one(pool):
                        pass

    async def _move_one(self, pool: str) -> bool:
        """Says whether anyone was moved to an older table."""
        version, _ = await self.rows.read(pool)
        tables, waiting = await self.waiting(pool)
        if not (pair := pairing.regrouping(waiting, now())):
            await self._node.store.transact(advance(pool, version, len(waiting)))
            return False
        (source, old), (target, new) = (tables[each.table_id] for each in pair)
        player = next(player for player in old.players if player.id)
        guards = [sql.next_version(pool, version, now(), now())]
        if until := await self._leases.get((source.id, player.id or 0)):
            guards += sql.set_leases({(target.id, new.last_player_id + 1): until})
        leave, join = regroup(player, new)
        jobs = Job(source, if_unchanged(old, leave)), Job(target, if_unchanged(new, join))
        await self._node.rounds.together(jobs, guards)
        return True


def advance(pool: str, version: int, waiting: int) -> Statement:
    """`waiting` is how many of its tables may still wait afterwards."""
    return sql.next_version(pool, version, now(), now() + _REGROUP_EVERY if waiting > 1 else None)
