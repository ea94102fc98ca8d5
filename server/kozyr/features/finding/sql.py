"""The rows that let nodes find tables for callers without speaking to each other."""

from collections.abc import Mapping

from msgspec import Struct

from kozyr.storage.interface import Sql, Statement
from kozyr.table.log import Receipt

BATCH = 250

LeaseKey = tuple[str, int]
"""A table's id, and a player's id there."""


class Search(Struct, frozen=True):
    """A FindTable request that has been answered."""

    table_id: str
    content: bytes


class PoolRows:
    """A pool is named by its search term. Each seat given out in it raises its version."""

    def __init__(self, store: Sql) -> None:
        self._store = store

    async def read(self, pool: str, receipt: Receipt | None = None) -> tuple[int, Search | None]:
        """The pool's version, and what an earlier copy of this request was given."""
        query = """SELECT coalesce((SELECT version FROM pools WHERE term = $1), 0),
            table_id, content FROM (SELECT 1) AS one LEFT JOIN searches ON key = $2"""
        key = receipt.request.hex() if receipt else ""
        [(version, table_id, content)] = await self._store.fetch(query, pool, key)
        return version, Search(table_id, content) if table_id else None

    async def to_regroup(self, now: int) -> list[str]:
        query = "SELECT term FROM pools WHERE regroup_at <= $1 ORDER BY regroup_at LIMIT $2"
        return [term for (term,) in await self._store.fetch(query, now, BATCH)]

    async def forget(self, before: int) -> None:
        for name, key in ("searches", "key"), ("pools", "term"):
            forget = f"""DELETE FROM {name} WHERE at < $1
                AND {key} IN (SELECT {key} FROM {name} WHERE at < $1 ORDER BY at LIMIT $2)"""
            while await self._store.transact_if((forget, before, BATCH)):
                pass


def next_version(pool: str, version: int, now: int, regroup_at: int | None) -> Statement:
    """It changes no row if another node has given out a seat since `version` was read."""
    advance = """INSERT INTO pools VALUES ($1, 1, $3, $4) ON CONFLICT (term)
        DO UPDATE SET version = pools.version + 1, at = $3, regroup_at = $4
        WHERE pools.version = $2"""
    return advance, pool, version, now, regroup_at


def note_search(receipt: Receipt, table_id: str, now: int) -> Statement:
    note = "INSERT INTO searches VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING"
    return note, receipt.request.hex(), table_id, receipt.content, now


def set_leases(leases: Mapping[LeaseKey, int]) -> list[Statement]:
    # In one order on every node, so that two cannot deadlock.
    rows, statements = [(*key, until) for key, until in sorted(leases.items())], list[Statement]()
    for start in range(0, len(rows), BATCH):
        values: list[object] = [value for row in rows[start : start + BATCH] for value in row]
        marks = ", ".join(f"(${n}, ${n + 1}, ${n + 2})" for n in range(1, len(values), 3))
        upsert = f"""INSERT INTO seat_leases VALUES {marks}
            ON CONFLICT (table_id, player_id) DO UPDATE SET until = excluded.until"""
        statements.append((upsert, *values))
    return statements


class SeatLeases:
    """Until when each person at a waiting table counts as there."""

    def __init__(self, store: Sql) -> None:
        self._store = store

    async def get(self, key: LeaseKey) -> int | None:
        query = "SELECT until FROM seat_leases WHERE table_id = $1 AND player_id = $2"
        return next((until for (until,) in await self._store.fetch(query, *key)), None)

    async def set(self, leases: Mapping[LeaseKey, int]) -> None:
        for statement in set_leases(leases):
            await self._store.transact(statement)

    async def expired(self, now: int) -> list[LeaseKey]:
        query = """SELECT table_id, player_id FROM seat_leases WHERE until < $1
            ORDER BY until LIMIT $2"""
        return [(row[0], row[1]) for row in await self._store.fetch(query, now, BATCH)]

    async def drop(self, keys: list[LeaseKey], now: int) -> None:
        """Those that have been renewed meanwhile stay."""
        drop = "DELETE FROM seat_leases WHERE table_id = $1 AND player_id = $2 AND until < $3"
        if keys:
            await self._store.transact(*((drop, *key, now) for key in sorted(keys)))
