"""The part of a store that reads the same in SQLite and in PostgreSQL."""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kozyr.storage import checksums, schema
from kozyr.storage.interface import (
    Append,
    ChangeKind,
    Changes,
    Claim,
    ConflictError,
    HistoryLostError,
    Key,
    NewTable,
    Peers,
    Row,
    Statement,
    Status,
    StoredTable,
    TableRow,
    UnavailableError,
    Write,
)

Chunk = tuple[str, Sequence[Row]]
"""The name of one of `schema.CONTENTS`, and some of its rows."""

CHUNK_ROWS = 5000
NO_LIMIT = 2**62
OCCUPIED = "SELECT EXISTS (SELECT 1 FROM tables) OR EXISTS (SELECT 1 FROM keys)"
ADD_CHANGE = "INSERT INTO new_changes (application, table_id, kind, user_id, at, summary)"
_TABLE_ROW = "t.id, t.variant, t.status, t.seq, t.created, t.updated, t.application, t.summary"


class LogRow(NamedTuple):
    """A table's row and some of its entries, unverified."""

    header: bytes
    checksum: int | None
    seq: int
    due: int | None
    failures: int
    summary: str | None
    after_at: int | None  # the time of the entry before these
    entries: list[bytes]
    checksums: list[int | None]


class NotEmptyError(Exception):
    """A copy would have overwritten tables or keys."""


class SqlStore(ABC):
    name: str
    is_new: bool
    secret: bytes
    id_secret: bytes
    peers: Peers | None = None

    @abstractmethod
    async def fetch(self, sql: str, *values: object) -> Sequence[Row]: ...

    @abstractmethod
    async def _transact(self, statements: Sequence[Statement], *, guarded: bool) -> bool:
        """If `guarded`, stop and return False when the first statement changes no row."""

    @abstractmethod
    async def _commit(self, writes: Sequence[Write]) -> Sequence[bool]:
        """Says which writes took effect. Any error but a plain `UnavailableError` stores none."""

    @abstractmethod
    async def write_together(
        self, writes: Sequence[Write], guards: Sequence[Statement]
    ) -> None: ...

    @abstractmethod
    async def _log(self, table_id: str, after: int, limit: int) -> LogRow | None:
        """As of one moment."""

    @abstractmethod
    async def keep(self, table_ids: Collection[str], now: int) -> None: ...

    @abstractmethod
    async def number_changes(self) -> None: ...

    @abstractmethod
    async def claim(self, due_by: int, again_at: int, limit: int) -> list[Claim]: ...

    @abstractmethod
    def dump(self) -> AsyncGenerator[Chunk]:
        """All of the contents, as of one moment."""

    @abstractmethod
    async def restore(self, chunks: AsyncIterator[Chunk]) -> None:
        """Take in a whole dump, or nothing. Raises `NotEmptyError`."""

    @abstractmethod
    async def is_served(self) -> bool:
        """Whether another process is serving this database."""

    @abstractmethod
    async def close(self) -> None: ...

    async def aclose(self) -> None:
        """For `contextlib.aclosing`."""
        await self.close()

    async def write(self, writes: Sequence[Write]) -> list[Exception | None]:
        try:
            return [None if stored else ConflictError() for stored in await self._commit(writes)]
        except Exception as error:
            if len(writes) == 1 or type(error) is UnavailableError:
                return [error] * len(writes)
        # One write has failed them all, so halve them until it stands alone.
        half = len(writes) // 2
        first = await self.write(writes[:half])
        if type(first[-1]) is UnavailableError:
            return first + first[-1:] * (len(writes) - half)
        return first + await self.write(writes[half:])

    async def transact(self, *statements: Statement) -> None:
        await self._transact(statements, guarded=False)

    async def transact_if(self, guard: Statement, *statements: Statement) -> bool:
        return await self._transact((guard, *statements), guarded=True)

    async def load(self, table_id: str) -> StoredTable | None:
        if (log := await self._log(table_id, 0, NO_LIMIT)) is None:
            return None
        checksums.verify_header(table_id, log.header, log.checksum)
        checksums.verify_entries(table_id, 0, log.seq, log.entries, log.checksums)
        return StoredTable(log.header, log.entries, log.due, log.failures, log.summary)

    async def read(
        self, table_id: str, after: int, limit: int | None = None, *, after_at: int | None = None
    ) -> list[bytes] | None:
        limit = NO_LIMIT if limit is None else limit
        if (log := await self._log(table_id, after, limit)) is None:
            return None
        if after_at is not None and (log.seq < after or log.after_at not in (after_at, None)):
            raise HistoryLostError(f"The database no longer has entry {after} of table {table_id}.")
        count = min(limit, max(log.seq - after, 0))
        checksums.verify_entries(table_id, after, count, log.entries, log.checksums)
        return log.entries

    async def describe(self, table_id: str) -> TableRow | None:
        query = f"SELECT {_TABLE_ROW} FROM tables t WHERE id = $1 AND seq IS NOT NULL"
        return next(map(_table_row, await self.fetch(query, table_id)), None)

    async def was_deleted(self, table_id: str) -> bool:
        return bool(
            await self.fetch("SELECT 1 FROM tables WHERE id = $1 AND seq IS NULL", table_id)
        )

    async def delete(
        self, table_id: str, *, if_seq: int | None = None, changes: Changes = ()
    ) -> bool:
        lock = "UPDATE tables SET seq = NULL WHERE id = $1 AND seq = coalesce($2, seq)"
        tell = f"""{ADD_CHANGE} SELECT application, id, $2, $3, $4, summary FROM tables
            WHERE id = $1 AND application IS NOT NULL"""
        erase = """UPDATE tables SET invite_code = NULL, application = NULL, variant = NULL,
            status = NULL, created = NULL, updated = NULL, due = NULL, header = NULL,
            checksum = NULL, summary = NULL, awaited = NULL WHERE id = $1"""
        told, at = [*changes, (ChangeKind.DELETED, "")], time.time_ns() // 1_000_000
        return await self.transact_if(
            (lock, table_id, if_seq),
            *((tell, table_id, kind.value, user_id, at) for kind, user_id in told),
            (erase, table_id),
            ("DELETE FROM entries WHERE table_id = $1", table_id),
            ("DELETE FROM terms WHERE table_id = $1", table_id),
        )

    async def find_invite(self, invite_code: str) -> str | None:
        rows = await self.fetch("SELECT id FROM tables WHERE invite_code = $1", invite_code)
        return rows[0][0] if rows else None

    async def search(
        self,
        terms: Sequence[str],
        *,
        statuses: Collection[Status] = tuple(Status),
        awaited: str = "",
        since: int | None = None,
        past: tuple[int, str] | None = None,
        oldest_first: bool = False,
        limit: int,
    ) -> list[TableRow]:
        values: list[object] = []

        def bind(value: object) -> str:
            values.append(value)
            return f"${len(values)}"

        direction, beyond = ("ASC", ">") if oldest_first else ("DESC", "<")
        order = f"ORDER BY created {direction}, table_id {direction} LIMIT {bind(limit)}"
        # Subqueries and not joins, so that no planner can choose to start from another index.
        where = [f"term = {bind(terms[0])}"]
        for term in terms[1:]:
            has_term = f"SELECT 1 FROM terms WHERE table_id = x.table_id AND term = {bind(term)}"
            where.append(f"({has_term}) = 1")
        if awaited:
            pattern = bind(f"%{awaited}%")
            where.append(f"(SELECT awaited FROM tables WHERE id = x.table_id) LIKE {pattern}")
        if since is not None:
            where.append(f"created >= {bind(since)}")
        if past:
            where.append(f"(created, table_id) {beyond} ({bind(past[0])}, {bind(past[1])})")
        by_status = " UNION ALL ".join(
            f"""SELECT * FROM (SELECT created, table_id FROM terms x
                WHERE status = '{status}' AND {" AND ".join(where)} {order}) AS {status}"""
            for status in statuses
        )
        query = f"""SELECT {_TABLE_ROW} FROM ({by_status} {order}) AS page CROSS JOIN tables t
            WHERE t.id = page.table_id ORDER BY page.created {direction}, t.id {direction}"""
        return [_table_row(row) for row in await self.fetch(query, *values)] if statuses else []

    async def newest(
        self, statuses: Collection[Status], *, anonymous: bool, limit: int
    ) -> list[TableRow]:
        query = f"""SELECT {_TABLE_ROW} FROM tables t WHERE status = $1
            {"AND application IS NULL" if anonymous else ""} ORDER BY created DESC LIMIT $2"""
        rows = [row for each in statuses for row in await self.fetch(query, each.value, limit)]
        return sorted(map(_table_row, rows), key=lambda row: -row.created)[:limit]

    async def postpone(self, table_id: str, seq: int, due: int | None, failures: int) -> None:
        postpone = "UPDATE tables SET due = $3, failures = $4 WHERE id = $1 AND seq = $2"
        await self.transact((postpone, table_id, seq, due, failures))

    async def idle(self, statuses: Collection[Status], since: int, limit: int) -> list[str]:
        query = """SELECT id FROM tables
            WHERE status = $1 AND created <= $2 AND updated <= $2 AND kept <= $2
            ORDER BY created LIMIT $3"""
        found: list[str] = []
        for status in statuses:
            rows = await self.fetch(query, status.value, since, limit - len(found))
            found += [row[0] for row in rows]
        return found

    async def heartbeat(self, now: int, gap: int) -> int:
        beat = """UPDATE deployment SET
            served = served + CASE WHEN beat < $2 THEN beat - serving_since ELSE 0 END,
            serving_since = CASE WHEN beat >= $2 THEN serving_since ELSE $1 END,
            beat = CASE WHEN beat >= $2 AND beat > $1 THEN beat ELSE $1 END"""
        record = """INSERT INTO uptime SELECT served, serving_since FROM deployment WHERE true
            ON CONFLICT (served) DO UPDATE SET began = excluded.began
            WHERE uptime.began <> excluded.began"""
        await self.transact((beat, now, now - gap), (record,))
        [(since, self.secret)] = await self.fetch("SELECT serving_since, secret FROM deployment")
        return int(since)

    async def last_heartbeat(self) -> int:
        [(beat,)] = await self.fetch("SELECT beat FROM deployment")
        return int(beat or 0)

    async def served_since(self, duration: int) -> int:
        query = """SELECT began + back - uptime.served
            FROM uptime, (SELECT served + beat - serving_since - $1 AS back FROM deployment) AS d
            WHERE uptime.served <= back ORDER BY uptime.served DESC LIMIT 1"""
        rows = await self.fetch(query, duration)
        return int(rows[0][0]) if rows else 0

    async def add_key(self, key: Key) -> None:
        values = key.id, key.application, key.digest, key.created, key.revoked, int(key.read_only)
        await self.transact(("INSERT INTO keys VALUES ($1, $2, $3, $4, $5, $6)", *values))

    async def keys(self) -> list[Key]:
        query = """SELECT id, application, digest, created, revoked, read_only FROM keys
            ORDER BY created, id"""
        return [replace(Key(*row), read_only=bool(row[5])) for row in await self.fetch(query)]

    async def revoke_key(self, key_id: str, now: int) -> bool:
        if not await self.fetch("SELECT 1 FROM keys WHERE id = $1", key_id):
            return False
        revoke = "UPDATE keys SET revoked = $2 WHERE id = $1 AND revoked IS NULL"
        await self.transact((revoke, key_id, now))
        return True

    async def rotate_secret(self) -> None:
        secret = secrets.token_bytes(schema.SECRET_BYTES)
        await self.transact(("UPDATE deployment SET secret = $1", secret))
        self.secret = secret


def first_write(table: NewTable) -> Append:
    """With the `created` change, if it is an application's."""
    start, listing = table.start, table.start.listing
    if not (table.application and listing):
        return start
    changes = [(ChangeKind.CREATED, ""), *listing.changes]
    return replace(start, listing=replace(listing, changes=changes))


def _table_row(row: Row) -> TableRow:
    return TableRow(row[0], row[1], Status(row[2]), *row[3:])
