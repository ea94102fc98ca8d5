"""The rows that let nodes find tables for callers without speaking to each other."""

from collections.abc import Mapping

from msgspec import Struct

from kozyr.storage.interface import Sql

BATCH = 250

LeaseKey = tuple[str, int]
"""A table's id, and a player's id there."""


class Assignment(Struct, frozen=True):
    table_id: str
    content: bytes


class Assignments:
    """Names a table for each key. Of several who would change it at once, one does."""

    def __init__(self, store: Sql) -> None:
        self._store = store

    async def get(self, key: str) -> Assignment | None:
        query = "SELECT table_id, content FROM assignments WHERE key = $1"
        rows = await self._store.fetch(query, key)
        return Assignment(*rows[0]) if rows else None

    async def was_made(self, table_id: str) -> bool:
        """It may have been deleted since."""
        return bool(await self._store.fetch("SELECT 1 FROM tables WHERE id = $1", table_id))

    async def replace(self, key: str, old: str, new: str, now: int, content: bytes = b"") -> bool:
        """False if the key no longer names `old`, which is empty for a key that is new."""
        swap = """INSERT INTO assignments VALUES ($1, $2, $3, $4)
            ON CONFLICT (key) DO UPDATE SET table_id = $2, at = $4
            WHERE assignments.table_id = $5"""
        return await self._store.transact_if((swap, key, new, content, now, old))

    async def forget(self, before: int) -> None:
        forget = """DELETE FROM assignments WHERE at < $1
            AND key IN (SELECT key FROM assignments WHERE at < $1 ORDER BY at LIMIT $2)"""
        while await self._store.transact_if((forget, before, BATCH)):
            pass


class SeatLeases:
    """Until when each waiting seat is kept."""

    def __init__(self, store: Sql) -> None:
        self._store = store

    async def set(self, leases: Mapping[LeaseKey, int]) -> None:
        # In one order on every node, so that two cannot deadlock.
        rows = [(*key, until) for key, until in sorted(leases.items())]
        for start in range(0, len(rows), BATCH):
            values = [value for row in rows[start : start + BATCH] for value in row]
            marks = ", ".join(f"(${n}, ${n + 1}, ${n + 2})" for n in range(1, len(values), 3))
            upsert = f"""INSERT INTO seat_leases VALUES {marks}
                ON CONFLICT (table_id, player_id) DO UPDATE SET until = excluded.until"""
            await self._store.transact((upsert, *values))

    async def expired(self, now: int) -> list[LeaseKey]:
        query = """SELECT table_id, player_id FROM seat_leases WHERE until < $1
            ORDER BY until LIMIT $2"""
        return [(row[0], row[1]) for row in await self._store.fetch(query, now, BATCH)]

    async def drop(self, keys: list[LeaseKey], now: int) -> None:
        """Those that have been renewed meanwhile stay."""
        drop = "DELETE FROM seat_leases WHERE table_id = $1 AND player_id = $2 AND until < $3"
        if keys:
            await self._store.transact(*((drop, *key, now) for key in sorted(keys)))
