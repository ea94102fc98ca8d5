"""What nodes on one PostgreSQL database tell each other: hints of new entries, and presence."""

import asyncio
import secrets
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress

import msgspec

from kozyr.storage import postgres_pool
from kozyr.storage.interface import Presence, UnavailableError
from kozyr.storage.postgres_pool import FAILURES, Pool

CHANNEL = "kozyr"
IDS_PER_HINT = 100  # a notification holds under 8000 bytes
PING_SECONDS = 2.0
RECONNECT_SECONDS = 0.25
SWEEP_AFTER = 60_000

SERVING_LOCK = "'deployment'::regclass::oid::bigint"
"""Every node shares this advisory lock, which is how `kozyr db copy` knows of them."""

NOTIFY = f"SELECT pg_notify('{CHANNEL}', unnest($1::text[]))"
LAST_ENTRIES = """SELECT id, seq,
        coalesce((SELECT at FROM entries WHERE table_id = id AND entries.seq = tables.seq), updated)
    FROM tables WHERE id = ANY($1) AND seq IS NOT NULL"""
RENEW = "INSERT INTO leases VALUES ($1, $2) ON CONFLICT (node) DO UPDATE SET until = $2"
# Only the rows that differ are written.
REPLACE = """WITH gone AS (
        DELETE FROM presence WHERE node = $1 AND table_id NOT IN (SELECT unnest($2::text[])))
    INSERT INTO presence SELECT id, $1, players FROM unnest($2, $3::text[]) AS here (id, players)
        EXCEPT SELECT table_id, node, players FROM presence WHERE node = $1
    ON CONFLICT (table_id, node) DO UPDATE SET players = excluded.players"""
SWEEP = """DELETE FROM leases
    WHERE node IN (SELECT node FROM leases WHERE until < $1 FOR UPDATE SKIP LOCKED)"""
ELSEWHERE = """SELECT table_id, players FROM presence JOIN leases USING (node)
    WHERE table_id = ANY($1) AND node <> $2 AND until > $3"""


class PostgresPeers:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._node = secrets.token_hex(8)
        self._hearers: list[Callable[[str], None]] = []
        self._changed: set[str] = set()
        self._wake = asyncio.Event()  # there are hints to send, or the connection has closed
        self._listener: asyncio.Task[None] | None = None

    async def join(self) -> None:
        """Start to hear the others. It returns after the first attempt, whatever came of it."""
        tried = asyncio.Event()
        self._listener = asyncio.create_task(self._keep_listening(tried))
        await tried.wait()

    def listen(self, hear: Callable[[str], None]) -> None:
        self._hearers.append(hear)

    def tell(self, table_ids: Iterable[str]) -> None:
        """Call this after the commit: a NOTIFY inside one makes every writer wait for it."""
        if self._listener is not None:
            self._changed.update(table_ids)
            self._wake.set()

    async def last_entries(self, table_ids: Collection[str]) -> Mapping[str, tuple[int, int]]:
        rows = await self._pool.fetch(LAST_ENTRIES, list(table_ids))
        return {id: (seq, at) for id, seq, at in rows}

    async def lease_presence(self, here: Presence, now: int, until: int) -> Presence:
        occupied = {id: ",".join(map(str, sorted(here[id]))) for id in here if here[id]}
        async with self._pool.borrow() as db:
            await db.execute(RENEW, self._node, until)
            await db.execute(REPLACE, self._node, list(occupied), list(occupied.values()))
            await db.execute(SWEEP, now - SWEEP_AFTER)
        return await self.presence(here, now)

    async def presence(self, table_ids: Collection[str], now: int) -> Presence:
        rows = await self._pool.fetch(ELSEWHERE, list(table_ids), self._node, now)
        elsewhere: dict[str, set[int]] = {}
        for table_id, players in rows:
            elsewhere.setdefault(table_id, set()).update(map(int, players.split(",")))
        return elsewhere

    async def leave(self) -> None:
        if self._listener is not None:
            self._listener.cancel()
            await asyncio.wait([self._listener])
            with suppress(UnavailableError, TimeoutError):  # the lease then runs out by itself
                async with asyncio.timeout(1), self._pool.borrow() as db:
                    await db.execute(NOTIFY, self._take_hints())
                    await db.execute("DELETE FROM leases WHERE node = $1", self._node)

    def _take_hints(self) -> list[str]:
        ids, self._changed = list(self._changed), set()
        return [
            msgspec.json.encode([self._node, *ids[at : at + IDS_PER_HINT]]).decode()
            for at in range(0, len(ids), IDS_PER_HINT)
        ]

    async def _keep_listening(self, tried: asyncio.Event) -> None:
        while True:
            try:
                with suppress(*FAILURES):
                    await self._listen_until_lost(tried)
            finally:
                tried.set()
            self._changed.clear()  # the others poll as well
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _listen_until_lost(self, listening: asyncio.Event) -> None:
        db = await self._pool.database.connect()
        try:
            async with asyncio.timeout(postgres_pool.CALL_SECONDS):
                db.add_termination_listener(lambda _: self._wake.set())
                await db.execute(f"SELECT pg_advisory_lock_shared({SERVING_LOCK})")
                await db.add_listener(CHANNEL, self._hear)
            listening.set()
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(PING_SECONDS):
                        await self._wake.wait()
                self._wake.clear()
                # Even with no hints, because a cut cable is silent, just like a quiet database.
                await db.execute(NOTIFY, self._take_hints(), timeout=postgres_pool.CALL_SECONDS)
        finally:
            db.terminate()

    def _hear(self, _db: object, _pid: int, _channel: str, hint: object, /) -> None:
        with suppress(msgspec.DecodeError):  # anyone who can connect may send on the channel
            words = msgspec.json.decode(str(hint), type=list[str])
            if words[:1] != [self._node]:
                for table_id in words[1:]:
                    for hear in self._hearers:
                        hear(table_id)
