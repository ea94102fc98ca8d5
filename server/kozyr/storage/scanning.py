"""Reading every table of a database without changing it, whichever release wrote it."""

import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

from kozyr.storage import checksums, schema, sqlite_file
from kozyr.storage.interface import CannotOpenError, DamagedError, Row, StoredTable
from kozyr.storage.location import existing_path, require_driver
from kozyr.storage.sql import CHUNK_ROWS

_FIRST_WITH_CHECKSUMS = 2  # schema


class Scan:
    def __init__(
        self,
        fetch: Callable[..., Awaitable[Sequence[Row]]],
        version: int,
        *,
        postgres: bool,
        corruption: str = "",
    ) -> None:
        self.corruption = corruption  # what is wrong with the file itself
        self._fetch = fetch
        self._has_checksums = version >= _FIRST_WITH_CHECKSUMS
        of_header, of_entry, summary = (
            ("checksum", "checksum - coalesce(at, 0)", "summary")
            if self._has_checksums
            else ("NULL", "NULL", "NULL")
        )
        # One statement, so that it is of one moment while the table is being played.
        self._read_log = schema.in_dialect(
            f"""SELECT 0, CAST(header AS {{bytes}}), {of_header}, seq, {summary} FROM tables
                WHERE id = $1 AND seq IS NOT NULL
            UNION ALL SELECT seq, CAST(entry AS {{bytes}}), {of_entry}, NULL, NULL FROM entries
                WHERE table_id = $1 ORDER BY 1""",
            postgres=postgres,
        )

    async def table_ids(self) -> list[str]:
        query = "SELECT id FROM tables WHERE id > $1 AND seq IS NOT NULL ORDER BY id LIMIT $2"
        return [row[0] async for row in self._all(query, "")]

    async def load(self, table_id: str) -> StoredTable | None:
        """None if it has been deleted meanwhile. Raises `DamagedError`."""
        try:
            rows = await self._fetch(self._read_log, table_id)
        except sqlite3.DatabaseError as error:
            raise DamagedError(table_id, str(error)) from error
        if not rows:
            return None
        (_, header, checksum, seq, summary), *log = rows
        entries = [row[1] for row in log]
        checksums.verify_header(table_id, header or b"", checksum)
        checksums.verify_entries(table_id, 0, seq, entries, [row[2] for row in log])
        if summary and checksums.unseal(summary) is None:
            raise DamagedError(table_id, "its summary fails its checksum")
        return StoredTable(header or b"", entries)

    async def damaged_changes(self) -> list[DamagedError]:
        """Of tables that exist. Nothing is left to do about a deleted one's, which age out."""
        query = """SELECT position, table_id, kind, summary FROM changes
            WHERE position > $1 AND summary IS NOT NULL
                AND (SELECT seq FROM tables WHERE id = table_id) IS NOT NULL
            ORDER BY position LIMIT $2"""
        if not self._has_checksums:
            return []
        return [
            DamagedError(table_id, f"its `{kind}` change fails its checksum")
            async for _, table_id, kind, summary in self._all(query, 0)
            if checksums.unseal(summary) is None
        ]

    async def _all(self, query: str, after: object) -> AsyncIterator[Row]:
        while rows := await self._fetch(query, after, CHUNK_ROWS):
            for row in rows:
                yield row
            after = rows[-1][0]


@asynccontextmanager
async def scan(location: str) -> AsyncIterator[Scan]:
    """Raises `CannotOpenError`, or `UnavailableError`."""
    path = existing_path(location)
    async with _scan_sqlite(path) if path else _scan_postgres(location.strip()) as opened:
        yield opened


@asynccontextmanager
async def _scan_sqlite(path: Path) -> AsyncIterator[Scan]:
    with sqlite_file.explained(path):
        if not (version := sqlite_file.inspect(path, every_page=False)):
            raise CannotOpenError(f"There is no database at {path}.")
        with closing(sqlite_file.connect_to_read(path)) as db:

            async def fetch(sql: str, *values: object) -> Sequence[Row]:
                return db.execute(sqlite_file.numbered(sql), values).fetchall()

            yield Scan(fetch, version, postgres=False, corruption=_corruption(db))


def _corruption(db: sqlite3.Connection) -> str:
    try:
        verdict: str = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.DatabaseError as error:
        return str(error)
    return "" if verdict == "ok" else verdict.splitlines()[-1]


@asynccontextmanager
async def _scan_postgres(url: str) -> AsyncIterator[Scan]:
    require_driver()
    from kozyr.storage import postgres_schema
    from kozyr.storage.postgres_pool import Database, Pool

    with closing(Pool(Database(url), 1)) as pool:
        async with pool.borrow() as db:
            version = await postgres_schema.read_version(db, pool.name)
        if not version:
            raise CannotOpenError(f"{pool.name} is empty.")

        async def fetch(sql: str, *values: object) -> Sequence[Row]:
            return [tuple(row) for row in await pool.fetch(sql, *values)]

        yield Scan(fetch, version, postgres=True)
