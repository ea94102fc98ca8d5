"""The store for several nodes. PostgreSQL's row locks and unique keys settle every race."""

from collections.abc import AsyncGenerator, AsyncIterator, Collection, Sequence
from typing import Self

from kozyr.storage import checksums, postgres_schema, schema
from kozyr.storage.interface import (
    Append,
    CannotOpenError,
    Changes,
    Claim,
    ConflictError,
    Listing,
    NewTable,
    Row,
    Statement,
    UnavailableError,
    Write,
)
from kozyr.storage.postgres_peers import SERVING_LOCK, PostgresPeers
from kozyr.storage.postgres_pool import Database, Pool
from kozyr.storage.postgres_statements import (
    APPEND_UNLISTED,
    CLAIM,
    KEEP,
    LOG_VALUES,
    NUMBER_CHANGES,
    READ_LOG,
    UNNUMBERED,
    WRITE,
)
from kozyr.storage.sql import (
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


class PostgresStore(SqlStore):
    def __init__(self, url: str) -> None:
        database = Database(url)
        self._pool = Pool(database, POOL_SIZE)
        self._batch_pool = Pool(database, 2)  # so that a crowd of readers cannot hold up a move
        self.name = self._pool.name
        self.peers = self._peers = PostgresPeers(self._pool)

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

    async def delete(
        self, table_id: str, *, if_seq: int | None = None, changes: Changes = ()
    ) -> bool:
        deleted = await super().delete(table_id, if_seq=if_seq, changes=changes)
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
        await self._peers.leave()
        self._batch_pool.close()
        self._pool.close()

    async def write_together(self, writes: Sequence[Write], guards: Sequence[Statement]) -> None:
        values = sorted(map(_values, writes), key=lambda row: row[0])
        async with self._pool.borrow() as db:
            await db.execute("BEGIN")
            stored = True
            for guard in guards:
                stored = stored and not (await db.execute(*guard)).endswith(" 0")
            stored = stored and all(row[0] for row in await db.fetchmany(WRITE, values))
            await db.execute("COMMIT" if stored else "ROLLBACK")
        if not stored:
            raise ConflictError
        self._peers.tell(write.table_id for write in writes if isinstance(write, Append))

    async def _commit(self, writes: Sequence[Write]) -> list[bool]:
        sql, values = WRITE, [_values(write) for write in writes]
        if all(isinstance(write, Append) and not write.listing for write in writes):
            sql, values = APPEND_UNLISTED, [row[:LOG_VALUES] for row in values]
        # Every node locks rows in the same order, so that two batches cannot deadlock.
        order = sorted(range(len(values)), key=lambda n: values[n][0])
        async with self._batch_pool.borrow() as db:
            rows = await db.fetchmany(sql, [values[n] for n in order])  # one transaction
        stored = {n for n, row in zip(order, rows, strict=True) if row[0]}
        self._peers.tell(values[n][0] for n in stored if isinstance(writes[n], Append))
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


def _values(write: Write) -> Row:
    change, new_table = write, tuple[object, ...]([None] * 5)
    if isinstance(change, NewTable):
        checksum = checksums.of_header(change.start.table_id, change.header)
        new_table = change.invite_code, change.application, change.variant, change.header, checksum
        change = first_write(change)
    sums = checksums.of_entries(change.table_id, change.after, change.entries)
    return (
        *(change.table_id, change.after, list(change.entries), sums),
        *(change.at, change.status.value, change.due, change.after_at),
        *_listing_values(change.listing),
        *new_table,
    )


def _listing_values(listing: Listing | None) -> Row:
    if listing is None:
        return (None,) * 6
    kinds, users = [kind.value for kind, _ in listing.changes], [u for _, u in listing.changes]
    return listing.summary, listing.awaited, kinds, users, listing.terms, listing.users
