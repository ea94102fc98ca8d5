"""The store for several nodes. PostgreSQL's row locks and unique keys settle every race."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from functools import partial
from typing import Self

from kozyr.storage import postgres_schema, schema
from kozyr.storage.group_commit import GroupCommit
from kozyr.storage.interface import Append, CannotOpenError, NewTable, UnavailableError
from kozyr.storage.postgres_peers import SERVING_LOCK, PostgresPeers
from kozyr.storage.postgres_pool import Pool
from kozyr.storage.sql import CHUNK_ROWS, OCCUPIED, Chunk, NotEmptyError, Row, SqlStore, Statement

POOL_SIZE = 6
COPY_STEP_SECONDS = 300

# Each statement begins with a `changed` that yields the table's row, unless another write came
# first. $1 id, $2 head, $3 entries, $4 at, $5 status, $6 due, $7 users.
LOG_AND_SEAT = """
    logged AS (
        INSERT INTO entries SELECT id, $2::bigint + n, entry
        FROM changed, unnest($3::bytea[]) WITH ORDINALITY AS added (entry, n)),
    unseated AS (
        DELETE FROM seated WHERE $7::text[] IS NOT NULL AND EXISTS (SELECT 1 FROM changed)
            AND table_id = $1 AND user_id <> ALL($7)),
    reseated AS (
        INSERT INTO seated SELECT id, unnest($7), created FROM changed ON CONFLICT DO NOTHING)
    SELECT EXISTS (SELECT 1 FROM changed)"""
APPEND = f"""WITH changed AS (
        UPDATE tables SET seq = seq + cardinality($3::bytea[]), status = $5, due = $6,
            updated = CASE cardinality($3) WHEN 0 THEN updated ELSE $4 END
        WHERE id = $1 AND seq = $2 RETURNING id, created),{LOG_AND_SEAT}"""
CREATE = f"""WITH changed AS (
        INSERT INTO tables
            (id, seq, created, updated, status, due, invite_code, application, variant, header)
        VALUES ($1, cardinality($3::bytea[]), $4, $4, $5, $6, $8, $9, $10, $11)
        ON CONFLICT DO NOTHING RETURNING id, created),{LOG_AND_SEAT}"""
READ_LOG = """SELECT header, ARRAY(
        SELECT entry FROM entries WHERE table_id = $1 AND seq > $2 ORDER BY seq LIMIT $3)
    FROM tables WHERE id = $1 AND seq IS NOT NULL"""
CLAIM = """WITH taken AS MATERIALIZED (
        SELECT id, due FROM tables WHERE due <= $1 ORDER BY due LIMIT $3 FOR UPDATE SKIP LOCKED),
    postponed AS (UPDATE tables SET due = $2 WHERE id = ANY(ARRAY(SELECT id FROM taken)))
    SELECT id FROM taken ORDER BY due"""


class PostgresStore(SqlStore):
    def __init__(self, url: str) -> None:
        self._pool = Pool(url, POOL_SIZE)
        self._batch_pool = Pool(url, 2)  # so that a crowd of readers cannot hold up a move
        self.name = self._pool.name
        self.peers = self._peers = PostgresPeers(url, self._pool)
        self._creates = GroupCommit(partial(self._commit, CREATE))
        self._appends = GroupCommit(partial(self._commit, APPEND))

    @classmethod
    async def open(cls, url: str, *, serving: bool) -> Self:
        store = cls(url)
        try:
            store.secret = await postgres_schema.prepare(store._pool)
        except BaseException as error:
            await store.close()
            if isinstance(error, UnavailableError):
                raise CannotOpenError(f"Cannot open {error}") from None
            if isinstance(error, ValueError | LookupError | OverflowError):
                # The driver's own words would quote the part that it could not read.
                raise CannotOpenError(f"The URL of {store.name} cannot be read.") from None
            raise
        if serving:
            await store._peers.join()
        return store

    async def create(self, table: NewTable) -> None:
        new = table.invite_code, table.application, table.variant, table.header
        await self._creates.submit((*_values(table.start), *new))

    async def append(self, change: Append) -> None:
        await self._appends.submit(_values(change))

    async def delete(self, table_id: str) -> None:
        await super().delete(table_id)
        self._peers.tell([table_id])

    async def claim_due(self, due_by: int, again_at: int, limit: int) -> list[str]:
        return [row[0] for row in await self._pool.fetch(CLAIM, due_by, again_at, limit)]

    async def is_served(self) -> bool:
        [(free,)] = await self._fetch(f"SELECT pg_try_advisory_xact_lock({SERVING_LOCK})")
        return not free

    async def dump(self) -> AsyncGenerator[Chunk]:
        async with self._pool.borrow(patient=True) as db:
            await db.transaction(isolation="repeatable_read", readonly=True).start()
            await db.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'")
            for name, columns in schema.CONTENTS.items():
                cursor = await db.cursor(f"SELECT {', '.join(columns)} FROM {name}")
                while rows := await cursor.fetch(CHUNK_ROWS, timeout=COPY_STEP_SECONDS):
                    yield name, [tuple(row) for row in rows]
            db.terminate()

    async def restore(self, chunks: AsyncIterator[Chunk]) -> None:
        async with self._pool.borrow(patient=True) as db:
            await db.execute(
                f"BEGIN; LOCK TABLE {', '.join(schema.CONTENTS)}", timeout=COPY_STEP_SECONDS
            )
            await db.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'")
            if await db.fetchval(OCCUPIED):
                raise NotEmptyError
            await db.execute("DELETE FROM deployment")
            async for name, rows in chunks:
                await db.copy_records_to_table(
                    name, records=rows, columns=schema.CONTENTS[name], timeout=COPY_STEP_SECONDS
                )
            await db.execute("ANALYZE tables, seated, entries; COMMIT", timeout=COPY_STEP_SECONDS)

    async def close(self) -> None:
        await asyncio.gather(self._creates.finish(), self._appends.finish())
        await self._peers.leave()
        self._batch_pool.close()
        self._pool.close()

    async def _commit(self, sql: str, writes: list[Row]) -> list[bool]:
        # Every node locks rows in the same order, so that two batches cannot deadlock.
        order = sorted(range(len(writes)), key=lambda n: writes[n][0])
        async with self._batch_pool.borrow() as db:
            rows = await db.fetchmany(sql, [writes[n] for n in order])  # one transaction
        stored = {n for n, row in zip(order, rows, strict=True) if row[0]}
        if sql is APPEND:
            self._peers.tell(writes[n][0] for n in stored)
        return [n in stored for n in range(len(writes))]

    async def _fetch(self, sql: str, *values: object) -> Sequence[Row]:
        if any(isinstance(value, str) and "\0" in value for value in values):
            return []  # PostgreSQL refuses such text, and so holds none
        return [tuple(row) for row in await self._pool.fetch(sql, *values)]

    async def _transact(self, *statements: Statement) -> None:
        # No `db.transaction()`: after a timeout it would wait to roll back.
        async with self._pool.borrow() as db:
            await db.execute("BEGIN")
            for statement in statements:
                await db.execute(*statement)
            await db.execute("COMMIT")

    async def _log(self, table_id: str, after: int, limit: int) -> tuple[bytes, list[bytes]] | None:
        rows = await self._fetch(READ_LOG, table_id, after, limit)
        return (rows[0][0], rows[0][1]) if rows else None


def _values(change: Append) -> Row:
    users = None if change.users is None else list(change.users)
    return (
        *(change.table_id, change.after, list(change.entries)),
        *(change.at, change.status.value, change.due, users),
    )
