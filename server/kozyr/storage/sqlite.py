"""The store for one node: a SQLite file, with one thread that writes and one that reads."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from kozyr.storage import checksums, schema, sqlite_file
from kozyr.storage.interface import (
    Claim,
    ConflictError,
    DamagedError,
    NewTable,
    Row,
    Statement,
    UnavailableError,
    Write,
)
from kozyr.storage.sql import (
    CHUNK_ROWS,
    NO_LIMIT,
    OCCUPIED,
    Chunk,
    LogRow,
    NotEmptyError,
    SqlStore,
    first_write,
)
from kozyr.storage.sqlite_statements import READ_LOG, SEPARATOR, WRITE_BATCH, WRITER

T = TypeVar("T")

_OVERDUE = 0.004  # seconds


class Worker:
    """A connection, and the one thread that uses it."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db: sqlite3.Connection | None = db
        self._name = name
        self._thread = ThreadPoolExecutor(1, "kozyr-sqlite")

    async def run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        if self._db is None:
            raise UnavailableError(f"{self._name} is closed")
        loop = asyncio.get_running_loop()
        running = self._thread.submit(job, self._db)
        overdue = loop.call_later(_OVERDUE, _make_way, running)
        try:
            return await asyncio.wrap_future(running)
        except sqlite3.IntegrityError as error:
            raise ConflictError from error
        except (sqlite3.DataError, sqlite3.ProgrammingError):
            raise  # the caller's fault, not the database's
        except sqlite3.Error as error:
            raise UnavailableError(f"{self._name}: {error}") from error
        finally:
            overdue.cancel()

    async def close(self) -> None:
        if self._db is not None:
            db, self._db = self._db, None
            await asyncio.get_running_loop().run_in_executor(self._thread, db.close)
            self._thread.shutdown()


def _make_way(job: Future[Any]) -> None:
    """A loop that is never idle takes the GIL back before a thread on the same core can get it."""
    if not job.done():
        time.sleep(0.0001)
        asyncio.get_running_loop().call_later(_OVERDUE, _make_way, job)


class SqliteStore(SqlStore):
    def __init__(self, path: Path, *, serving: bool) -> None:
        """This blocks; `open` does not."""
        self.name = str(path)
        self._path = path
        with sqlite_file.explained(path):
            db, self._lock, self.is_new = sqlite_file.open_for_writing(path, serving=serving)
            db.executescript(WRITER)
            [(self.secret, self.id_secret)] = db.execute("SELECT secret, id_secret FROM deployment")
            self._writer = Worker(db, self.name)
            self._reader = Worker(sqlite_file.connect(path, "mode=ro"), self.name)
        self._has_beaten = False

    @classmethod
    async def open(cls, path: Path, *, serving: bool) -> Self:
        return await asyncio.to_thread(cls, path, serving=serving)

    async def claim(self, due_by: int, again_at: int, limit: int) -> list[Claim]:
        due = "FROM tables WHERE due <= ? ORDER BY due LIMIT ?"

        def claim(db: sqlite3.Connection) -> list[Claim]:
            with sqlite_file.transaction(db):
                rows = db.execute(f"SELECT id, seq, failures {due}", (due_by, limit)).fetchall()
                postpone = f"UPDATE tables SET due = ? WHERE id IN (SELECT id {due})"
                db.execute(postpone, (again_at, due_by, limit))
            return [Claim(*row) for row in rows]

        # Mostly nothing is due, and then the writer need not be held up.
        any_due = await self.fetch(f"SELECT 1 {due}", due_by, 1)
        return await self._writer.run(claim) if any_due else []

    async def keep(self, table_ids: Collection[str], now: int) -> None:
        keep = "UPDATE tables SET kept = $2 WHERE id IN (SELECT value FROM json_each($1))"
        await self.transact((keep, msgspec.json.encode(list(table_ids)).decode(), now))

    async def number_changes(self) -> None:
        pass  # the trigger `add_change` has

    async def heartbeat(self, now: int, gap: int) -> int:
        since = await super().heartbeat(now, gap if self._has_beaten else -NO_LIMIT)
        self._has_beaten = True
        return since

    async def is_served(self) -> bool:
        return not self._lock and await asyncio.to_thread(sqlite_file.is_locked, self._path)

    async def dump(self) -> AsyncGenerator[Chunk]:
        await self.fetch("BEGIN")
        try:
            for name, columns in schema.CONTENTS.items():
                query = f"SELECT {', '.join(columns)} FROM {name}"
                cursor = await self._reader.run(methodcaller("execute", query))
                while rows := await self._reader.run(partial(_next_chunk, cursor)):
                    yield name, rows
        finally:
            await self._reader.run(sqlite3.Connection.rollback)

    async def restore(self, chunks: AsyncIterator[Chunk]) -> None:
        def begin(db: sqlite3.Connection) -> None:
            db.execute("BEGIN IMMEDIATE")
            if db.execute(OCCUPIED).fetchone()[0]:
                raise NotEmptyError
            db.execute("DELETE FROM deployment")
            db.execute("DELETE FROM uptime")

        async def insert(name: str, rows: Sequence[Row]) -> None:
            columns = schema.CONTENTS[name]
            marks = ", ".join("?" for _ in columns)
            sql = f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({marks})"
            await self._writer.run(lambda db: db.executemany(sql, rows).close())

        try:
            await self._writer.run(begin)
            async for name, rows in chunks:
                await insert(name, rows)
            await self._writer.run(sqlite3.Connection.commit)
        finally:
            await self._writer.run(sqlite3.Connection.rollback)

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()  # last, so that it folds the WAL into the file
        if self._lock:
            self._lock.release()

    async def write_together(self, writes: Sequence[Write], guards: Sequence[Statement]) -> None:
        batch = _batch(writes)

        def run(db: sqlite3.Connection) -> None:
            with sqlite_file.transaction(db):
                for sql, *values in guards:
                    if not db.execute(sqlite_file.numbered(str(sql)), values).rowcount:
                        raise ConflictError
                db.execute(WRITE_BATCH, (batch,))

        await self._writer.run(run)

    async def _commit(self, writes: Sequence[Write]) -> list[bool]:
        batch = _batch(writes)
        await self._writer.run(lambda db: db.execute(WRITE_BATCH, (batch,)).rowcount)
        return [True] * len(writes)

    async def fetch(self, sql: str, *values: object) -> Sequence[Row]:
        return await self._reader.run(
            lambda db: db.execute(sqlite_file.numbered(sql), values).fetchall()
        )

    async def _transact(self, statements: Sequence[Statement], *, guarded: bool) -> bool:
        def run(db: sqlite3.Connection) -> bool:
            with sqlite_file.transaction(db):
                for n, (sql, *values) in enumerate(statements):
                    changed = db.execute(sqlite_file.numbered(str(sql)), values).rowcount
                    if guarded and n == 0 and not changed:
                        return False
            return True

        return await self._writer.run(run)

    async def _log(self, table_id: str, after: int, limit: int) -> LogRow | None:
        try:
            rows = await self.fetch(READ_LOG, table_id, after, limit)
        except UnavailableError as error:
            if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT:
                raise DamagedError(table_id, "it lies on a corrupt page of the file") from error
            raise
        for *row, joined, sums in rows:
            entries = joined.split(SEPARATOR) if joined else []
            return LogRow._make([*row, entries, msgspec.json.decode(sums)])
        return None


def _batch(writes: Sequence[Write]) -> str:
    return msgspec.json.encode([_row(write) for write in writes]).decode()


def _row(write: Write) -> Row:
    """A row of the `writes` view."""
    change, new_table = write, None
    if isinstance(change, NewTable):
        header, checksum = change.header, checksums.of_header(change.start.table_id, change.header)
        new_table = (
            change.invite_code,
            change.application,
            change.variant,
            header.decode(),
            checksum,
        )
        change = first_write(change)
    entries = [entry.decode() for entry in change.entries]
    sums = checksums.of_entries(change.table_id, change.after, change.entries)
    return (
        *(change.table_id, change.after, change.after_at, entries, sums),
        *(change.at, change.status, change.due, change.listing, new_table),
    )


def _next_chunk(cursor: sqlite3.Cursor, _db: sqlite3.Connection) -> list[Row]:
    return cursor.fetchmany(CHUNK_ROWS)
