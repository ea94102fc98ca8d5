"""The store for one node: a SQLite file, with one thread that writes and one that reads.

Each call into SQLite gives up the GIL, and a busy event loop takes up to 5 ms to hand it back.
So a whole batch of writes is one statement, and a whole log is read as one row.
"""

import asyncio
import sqlite3
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self, TypeVar

import msgspec

from kozyr.storage import schema, sqlite_file
from kozyr.storage.group_commit import GroupCommit
from kozyr.storage.interface import (
    Append,
    ConflictError,
    NewTable,
    UnavailableError,
)
from kozyr.storage.sql import (
    CHUNK_ROWS,
    NO_LIMIT,
    OCCUPIED,
    Chunk,
    NotEmptyError,
    Row,
    SqlStore,
    Statement,
)

T = TypeVar("T")

# Inserting into this view is how a batch is written. `status` and `due` have statements of their
# own because SQLite rewrites the index of any column that is set, even to the same value.
WRITER = """
PRAGMA temp_store = MEMORY;
PRAGMA cache_size = -32768;
PRAGMA wal_autocheckpoint = 4000;
PRAGMA journal_size_limit = 33554432;
CREATE TEMP VIEW writes (id, head, entries, at, status, due, users, new_table)
    AS SELECT 0, 0, 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER write INSTEAD OF INSERT ON writes BEGIN
    INSERT INTO tables (id, invite_code, application, variant, header, seq, created, updated)
        SELECT NEW.id, json_extract(NEW.new_table, '$[0]'), json_extract(NEW.new_table, '$[1]'),
            json_extract(NEW.new_table, '$[2]'), CAST(json_extract(NEW.new_table, '$[3]') AS BLOB),
            0, NEW.at, NEW.at
        WHERE NEW.new_table IS NOT NULL;
    UPDATE tables SET seq = seq + json_array_length(NEW.entries),
            updated = CASE NEW.entries WHEN '[]' THEN updated ELSE NEW.at END
        WHERE id = NEW.id AND seq = NEW.head;
    SELECT RAISE(ABORT, 'another write came first') WHERE changes() = 0;
    UPDATE tables SET status = NEW.status WHERE id = NEW.id AND status IS NOT NEW.status;
    UPDATE tables SET due = NEW.due WHERE id = NEW.id AND due IS NOT NEW.due;
    INSERT INTO entries
        SELECT NEW.id, NEW.head + 1 + key, CAST(value AS BLOB) FROM json_each(NEW.entries);
    DELETE FROM seated WHERE NEW.users IS NOT NULL AND table_id = NEW.id;
    INSERT INTO seated SELECT NEW.id, value, created FROM tables, json_each(NEW.users)
        WHERE NEW.users IS NOT NULL AND tables.id = NEW.id;
END;
"""
WRITE_BATCH = "INSERT INTO writes SELECT {} FROM json_each(?)".format(
    ", ".join(f"json_extract(value, '$[{column}]')" for column in range(8))
)
SEPARATOR = b"\x1e"  # JSON cannot hold a bare control character
READ_LOG = f"""SELECT header, (
        SELECT CAST(group_concat(entry, char({ord(SEPARATOR)})) AS BLOB) FROM (
            SELECT entry FROM entries WHERE table_id = $1 AND seq > $2 ORDER BY seq LIMIT $3))
    FROM tables WHERE id = $1 AND seq IS NOT NULL"""


class Worker:
    """A connection, and the one thread that uses it."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db: sqlite3.Connection | None = db
        self._name = name
        self._thread = ThreadPoolExecutor(1, "kozyr-sqlite")

    async def run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        if self._db is None:
            raise UnavailableError(f"{self._name} is closed")
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, job, self._db)
        except sqlite3.IntegrityError as error:
            raise ConflictError from error
        except (sqlite3.DataError, sqlite3.ProgrammingError):
            raise  # the caller's fault, not the database's
        except sqlite3.Error as error:
            raise UnavailableError(f"{self._name}: {error}") from error

    async def close(self) -> None:
        if self._db is not None:
            db, self._db = self._db, None
            await asyncio.get_running_loop().run_in_executor(self._thread, db.close)
            self._thread.shutdown()


class SqliteStore(SqlStore):
    def __init__(self, path: Path, *, serving: bool) -> None:
        """This blocks; `open` does not."""
        self.name = str(path)
        self._path = path
        with sqlite_file.explained(path):
            db, self._lock = sqlite_file.open_for_writing(path, serving=serving)
            db.executescript(WRITER)
            [(self.secret,)] = db.execute("SELECT secret FROM deployment")
            self._writer = Worker(db, self.name)
            self._reader = Worker(sqlite_file.connect(path, "mode=ro"), self.name)
        self._writes = GroupCommit(self._commit)
        self._has_beaten = False

    @classmethod
    async def open(cls, path: Path, *, serving: bool) -> Self:
        return await asyncio.to_thread(cls, path, serving=serving)

    async def create(self, table: NewTable) -> None:
        new = table.invite_code, table.application, table.variant, table.header.decode()
        await self._writes.submit(_write(table.start, new))

    async def append(self, change: Append) -> None:
        await self._writes.submit(_write(change, None))

    async def claim_due(self, due_by: int, again_at: int, limit: int) -> list[str]:
        due = "SELECT id FROM tables WHERE due <= ? ORDER BY due LIMIT ?"

        def claim(db: sqlite3.Connection) -> list[str]:
            with sqlite_file.transaction(db):
                rows = db.execute(due, (due_by, limit)).fetchall()
                postpone = f"UPDATE tables SET due = ? WHERE id IN ({due})"
                db.execute(postpone, (again_at, due_by, limit))
            return [table_id for (table_id,) in rows]

        # Mostly nothing is due, and then the writer need not be held up.
        return await self._writer.run(claim) if await self._fetch(due, due_by, 1) else []

    async def heartbeat(self, now: int, gap: int) -> int:
        since = await super().heartbeat(now, gap if self._has_beaten else -NO_LIMIT)
        self._has_beaten = True
        return since

    async def is_served(self) -> bool:
        return not self._lock and await asyncio.to_thread(sqlite_file.is_locked, self._path)

    async def dump(self) -> AsyncGenerator[Chunk]:
        await self._fetch("BEGIN")
        try:
            for name, columns in schema.CONTENTS.items():
                query = f"""SELECT rowid, {", ".join(columns)} FROM {name}
                    WHERE rowid > $1 ORDER BY rowid LIMIT {CHUNK_ROWS}"""
                last = 0
                while rows := await self._fetch(query, last):
                    last = rows[-1][0]
                    yield name, [row[1:] for row in rows]
        finally:
            await self._reader.run(sqlite3.Connection.rollback)

    async def restore(self, chunks: AsyncIterator[Chunk]) -> None:
        def begin(db: sqlite3.Connection) -> None:
            db.execute("BEGIN IMMEDIATE")
            if db.execute(OCCUPIED).fetchone()[0]:
                raise NotEmptyError
            db.execute("DELETE FROM deployment")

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
        await self._writes.finish()
        await self._reader.close()
        await self._writer.close()  # last, so that it folds the WAL into the file
        if self._lock:
            self._lock.release()

    async def _commit(self, writes: list[Row]) -> list[bool]:
        batch = msgspec.json.encode(writes).decode()
        await self._writer.run(lambda db: db.execute(WRITE_BATCH, (batch,)).rowcount)
        return [True] * len(writes)

    async def _fetch(self, sql: str, *values: object) -> Sequence[Row]:
        return await self._reader.run(lambda db: db.execute(_numbered(sql), values).fetchall())

    async def _transact(self, *statements: Statement) -> None:
        def run(db: sqlite3.Connection) -> None:
            with sqlite_file.transaction(db):
                for sql, *values in statements:
                    db.execute(_numbered(str(sql)), values)

        await self._writer.run(run)

    async def _log(self, table_id: str, after: int, limit: int) -> tuple[bytes, list[bytes]] | None:
        rows = await self._fetch(READ_LOG, table_id, after, limit)
        if not rows:
            return None
        [(header, entries)] = rows
        return header, entries.split(SEPARATOR) if entries else []


def _write(change: Append, new_table: Row | None) -> Row:
    """A row of the `writes` view."""
    entries = [entry.decode() for entry in change.entries]
    users = None if change.users is None else set(change.users)
    return (
        *(change.table_id, change.after, entries),
        *(change.at, change.status, change.due, users, new_table),
    )


def _numbered(sql: str) -> str:
    return sql.replace("$", "?")
