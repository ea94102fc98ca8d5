"""The store for several nodes. PostgreSQL's row locks and unique keys settle every race."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Sequence
from itertools import compress
from typing import Self

from kozyr.storage import checksums, postgres_schema, schema
from kozyr.storage.group_commit import GroupCommit
from kozyr.storage.interface import (
    Append,
    CannotOpenError,
    Claim,
    Listing,
    NewTable,
    Row,
    Statement,
    UnavailableError,
)
from kozyr.storage.postgres_peers import SERVING_LOCK, PostgresPeers
from kozyr.storage.postgres_pool import Database, Pool
from kozyr.storage.sql import (
    ADD_CHANGE,
    CHUNK_ROWS,
    OCCUPIED,
    Chunk,
    LogRow,
    NotEmptyError,
    SqlStore,
    first_write,
)

POOL_SIZE = 6
COPY_STEP_SECONDS = 300

# A write begins with a `changed` that yields the table's row, unless another write came first.
# $1 id, $2 head, $3 entries, $4 their checksums, $5 at, $6 status, $7 due, $8 the head's time.
# From $9 comes its listing: summary, awaited, kinds of change, their users, terms, users.
LOG = """logged AS (
    INSERT INTO entries SELECT id, $2::bigint + n, entry, $5::bigint, $5 + checksum FROM changed,
        unnest($3::bytea[], $4::bigint[]) WITH ORDINALITY AS added (entry, checksum, n))"""
LIST = f"""told AS (
        {ADD_CHANGE} SELECT application, id, kind, user_id, $5, $9
        FROM changed, unnest($11::text[], $12::text[]) AS told (kind, user_id)),
    unlisted AS (
        DELETE FROM terms WHERE $13::text[] IS NOT NULL AND EXISTS (SELECT 1 FROM changed)
            AND table_id = $1 AND term <> ALL($13)),
    listed AS (
        INSERT INTO terms SELECT id, unnest($13), $6, created FROM changed
        ON CONFLICT (table_id, term) DO UPDATE SET status = $6 WHERE terms.status <> $6),
    visited AS (
        INSERT INTO visits SELECT id, unnest($14::text[]), application FROM changed
        ON CONFLICT DO NOTHING)"""
ADVANCE = """UPDATE tables SET seq = seq + cardinality($3::bytea[]), status = $6, due = $7,
        failures = 0, updated = CASE cardinality($3) WHEN 0 THEN updated ELSE $5::bigint END, {}
    WHERE id = $1 AND seq = $2 AND NOT EXISTS (
        SELECT 1 FROM entries WHERE table_id = $1 AND seq = $2 AND at <> $8)
    RETURNING id, created, application"""
INSERT = """INSERT INTO tables (id, seq, created, updated, status, due, summary, awaited,
        invite_code, application, variant, header, checksum)
    SELECT $1, cardinality($3::bytea[]), $5::bigint, $5, $6, $7, $9, $10, $15, $16, $17, $18, $19
    WHERE $8::bigint IS NULL ON CONFLICT DO NOTHING RETURNING id, created, application"""
WRITE = "WITH changed AS ({}), {} SELECT EXISTS (SELECT 1 FROM changed)"
CREATE = WRITE.format(INSERT, f"{LOG}, {LIST}")
APPEND = WRITE.format(ADVANCE.format("summary = $9, awaited = $10"), f"{LOG}, {LIST}")
APPEND_UNLISTED = WRITE.format(ADVANCE.format("summary = NULL"), LOG)
LOG_VALUES = 8

READ_LOG = """SELECT coalesce(header, ''), checksum, seq, due, failures, summary,
        (SELECT at FROM entries WHERE table_id = $1 AND seq = $2),
        coalesce(entries, '{}'), coalesce(checksums, '{}')
    FROM tables, (
        SELECT array_agg(entry) AS entries, array_agg(checksum - coalesce(at, 0)) AS checksums
        FROM (SELECT * FROM entries WHERE table_id = $1 AND seq > $2 ORDER BY seq LIMIT $3) AS e
    ) AS log WHERE id = $1 AND seq IS NOT NULL"""
CLAIM = """WITH taken AS MATERIALIZED (
        SELECT id, seq, failures, due FROM tables WHERE due <= $1
        ORDER BY due LIMIT $3 FOR UPDATE SKIP LOCKED),
    postponed AS (UPDATE tables SET due = $2 WHERE id = ANY(ARRAY(SELECT id FROM taken)))
    SELECT id, seq, failures FROM taken ORDER BY due"""
# A locked row is being written to, or kept by another node. Waiting for it could deadlock.
KEEP = """UPDATE tables SET kept = $2
    WHERE id = ANY(ARRAY(SELECT id FROM tables WHERE id = ANY($1) FOR UPDATE SKIP LOCKED))"""

# Commits become visible out of the order of their ids, so a cursor over ids would skip some.
# Changes get their positions afterwards, under a lock. One table's ids are in order, since they
# are drawn under its row's lock.
CHANGE_COLUMNS = "application, table_id, kind, user_id, at, summary"
NEXT_POSITION = """row_number() OVER (ORDER BY id) + greatest(max(at) OVER () * 1000,
    (SELECT max(position) FROM changes), (SELECT max(trimmed) FROM feeds))"""
NUMBER_CHANGES = f"""SELECT pg_advisory_xact_lock('changes'::regclass::oid::bigint);
    WITH taken AS (
        DELETE FROM new_changes
        WHERE id = ANY(ARRAY(SELECT id FROM new_changes ORDER BY id LIMIT {CHUNK_ROWS}))
        RETURNING *),
    superseded AS (
        DELETE FROM changes WHERE kind = 'turn'
            AND table_id = ANY(ARRAY(SELECT table_id FROM taken WHERE kind = 'turn')))
    INSERT INTO changes SELECT {NEXT_POSITION}, {CHANGE_COLUMNS}
    FROM (SELECT *, max(id) OVER (PARTITION BY table_id, kind) AS last FROM taken) AS changes
    WHERE kind <> 'turn' OR id = last"""
UNNUMBERED = f"SELECT {NEXT_POSITION}, {CHANGE_COLUMNS} FROM new_changes"


class PostgresStore(SqlStore):
    def __init__(self, url: str) -> None:
        database = Database(url)
        self._pool = Pool(database, POOL_SIZE)
        self._batch_pool = Pool(database, 2)  # so that a crowd of readers cannot hold up a move
        self.name = self._pool.name
        self.peers = self._peers = PostgresPeers(pool=self._pool)
        self._creates = GroupCommit(self._commit_creates)
        self._appends = GroupCommit(self._commit_appends)

    @classmethod
    async def open(cls, url: str, *, serving: bool) -> Self:
        store = cls(url)
        try:
            store.is_new = await postgres_schema.prepare(store._pool, serving=serving)
            secrets = await store.fetch("SELECT secret, id_secret FROM deployment")
            [(store.secret, store.id_secret)] = secrets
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
        checksum = checksums.of_header(table.start.table_id, table.header)
        await self._creates.submit((*_values(first_write(table)), *new, checksum))

    async def append(self, change: Append) -> None:
        await self._appends.submit(_values(change))

    async def delete(self, table_id: str, *, if_seq: int | None = None) -> bool:
        deleted = await super().delete(table_id, if_seq=if_seq)
        self._peers.tell([table_id])
        return deleted

    async def claim(self, due_by: int, again_at: int, limit: int) -> list[Claim]:
        return [Claim(*row) for row in await self.fetch(CLAIM, due_by, again_at, limit)]

    async def keep(self, table_ids: Collection[str], now: int) -> None:
        await self.fetch(KEEP, list(table_ids), now)

    async def number_changes(self) -> None:
        [(last,)] = await self.fetch("SELECT max(id) FROM new_changes")
        while last is not None:
            async with self._pool.borrow() as db:
                await db.execute(NUMBER_CHANGES)  # one round trip, so no node stalls with the lock
                last = await db.fetchval("SELECT max(id) FROM new_changes WHERE id <= $1", last)

    async def is_served(self) -> bool:
        [(free,)] = await self.fetch(f"SELECT pg_try_advisory_xact_lock({SERVING_LOCK})")
        return not free

    async def dump(self) -> AsyncGenerator[Chunk]:
        async with self._pool.borrow(patient=True) as db:
            await db.transaction(isolation="repeatable_read", readonly=True).start()
            await db.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'")
            for name, columns in schema.CONTENTS.items():
                query = f"SELECT {', '.join(columns)} FROM {name}"
                if name == "changes":
                    query += f" UNION ALL {UNNUMBERED}"
                cursor = await db.cursor(query)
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
            await db.execute("DELETE FROM deployment; DELETE FROM uptime")
            async for name, rows in chunks:
                await db.copy_records_to_table(
                    name, records=rows, columns=schema.CONTENTS[name], timeout=COPY_STEP_SECONDS
                )
            await db.execute("ANALYZE tables, terms, entries; COMMIT", timeout=COPY_STEP_SECONDS)

    async def close(self) -> None:
        await asyncio.gather(self._creates.finish(), self._appends.finish())
        await self._peers.leave()
        self._batch_pool.close()
        self._pool.close()

    async def _commit_creates(self, writes: list[Row]) -> list[bool]:
        return await self._commit(CREATE, writes)

    async def _commit_appends(self, writes: list[Row]) -> list[bool]:
        if any(write[LOG_VALUES] is not None for write in writes):
            stored = await self._commit(APPEND, writes)
        else:
            stored = await self._commit(APPEND_UNLISTED, [write[:LOG_VALUES] for write in writes])
        self._peers.tell(write[0] for write in compress(writes, stored))
        return stored

    async def _commit(self, sql: str, writes: list[Row]) -> list[bool]:
        # Every node locks rows in the same order, so that two batches cannot deadlock.
        order = sorted(range(len(writes)), key=lambda n: writes[n][0])
        async with self._batch_pool.borrow() as db:
            rows = await db.fetchmany(sql, [writes[n] for n in order])  # one transaction
        stored = {n for n, row in zip(order, rows, strict=True) if row[0]}
        return [n in stored for n in range(len(writes))]

    async def fetch(self, sql: str, *values: object) -> Sequence[Row]:
        if any(isinstance(value, str) and "\0" in value for value in values):
            return []  # PostgreSQL refuses such text, and so holds none
        return [tuple(row) for row in await self._pool.fetch(sql, *values)]

    async def _transact(self, statements: Sequence[Statement], *, guarded: bool) -> bool:
        # No `db.transaction()`: after a timeout it would wait to roll back.
        async with self._pool.borrow() as db:
            await db.execute("BEGIN")
            for n, statement in enumerate(statements):
                outcome = await db.execute(*statement)  # such as "UPDATE 0"
                if guarded and n == 0 and outcome.endswith(" 0"):
                    await db.execute("ROLLBACK")
                    return False
            await db.execute("COMMIT")
        return True

    async def _log(self, table_id: str, after: int, limit: int) -> LogRow | None:
        return next(map(LogRow._make, await self.fetch(READ_LOG, table_id, after, limit)), None)


def _values(change: Append) -> Row:
    sums = checksums.of_entries(change.table_id, change.after, change.entries)
    return (
        *(change.table_id, change.after, list(change.entries), sums),
        *(change.at, change.status.value, change.due, change.after_at),
        *_listing_values(change.listing),
    )


def _listing_values(listing: Listing | None) -> Row:
    if listing is None:
        return (None,) * 6
    kinds, users = [kind.value for kind, _ in listing.changes], [u for _, u in listing.changes]
    return listing.summary, listing.awaited, kinds, users, listing.terms, listing.users
