"""The part of a store that reads the same in SQLite and in PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Sequence
from typing import Any

from kozyr.storage.interface import Key, Peers, Status, StoredTable, Summary

Row = Sequence[Any]
Statement = tuple[str, *tuple[object, ...]]
"""SQL with `$1`, `$2` and so on, then their values."""
Chunk = tuple[str, Sequence[Row]]
"""The name of one of `schema.CONTENTS`, and some of its rows."""

CHUNK_ROWS = 5000
NO_LIMIT = 2**62
OCCUPIED = "SELECT EXISTS (SELECT 1 FROM tables) OR EXISTS (SELECT 1 FROM keys)"


class NotEmptyError(Exception):
    """A copy would have overwritten tables or keys."""


class SqlStore(ABC):
    name: str
    """For messages. It holds no password."""
    secret: bytes
    peers: Peers | None = None

    @abstractmethod
    async def _fetch(self, sql: str, *values: object) -> Sequence[Row]:
        """Run a query that writes nothing."""

    @abstractmethod
    async def _transact(self, *statements: Statement) -> None:
        """Run all of these or none."""

    @abstractmethod
    async def _log(self, table_id: str, after: int, limit: int) -> tuple[bytes, list[bytes]] | None:
        """A table's header and entries, as of one moment."""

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

    async def load(self, table_id: str) -> StoredTable | None:
        log = await self._log(table_id, 0, NO_LIMIT)
        return None if log is None else StoredTable(*log)

    async def read(self, table_id: str, after: int, limit: int | None = None) -> list[bytes] | None:
        log = await self._log(table_id, after, NO_LIMIT if limit is None else limit)
        return None if log is None else log[1]

    async def was_deleted(self, table_id: str) -> bool:
        return bool(
            await self._fetch("SELECT 1 FROM tables WHERE id = $1 AND seq IS NULL", table_id)
        )

    async def delete(self, table_id: str) -> None:
        erase = """UPDATE tables SET invite_code = NULL, application = NULL, variant = NULL,
            status = NULL, seq = NULL, created = NULL, updated = NULL, due = NULL, header = NULL
            WHERE id = $1"""
        await self._transact(
            (erase, table_id),
            ("DELETE FROM entries WHERE table_id = $1", table_id),
            ("DELETE FROM seated WHERE table_id = $1", table_id),
        )

    async def find_invite(self, invite_code: str) -> str | None:
        rows = await self._fetch("SELECT id FROM tables WHERE invite_code = $1", invite_code)
        return rows[0][0] if rows else None

    async def list_tables(
        self,
        application: str,
        *,
        user_id: str | None,
        status: Status | None,
        before: tuple[int, str] | None,
        limit: int,
    ) -> list[Summary]:
        values: list[object] = []

        def bind(value: object) -> str:
            values.append(value)
            return f"${len(values)}"

        source, where = "tables t", [f"t.application = {bind(application)}"]
        created, table_id = "t.created", "t.id"
        if user_id is not None:
            # CROSS JOIN makes SQLite start from the user's tables, not from the application's.
            source, created, table_id = "seated s CROSS JOIN tables t", "s.created", "s.table_id"
            where.append(f"t.id = s.table_id AND s.user_id = {bind(user_id)}")
        if status is not None:
            where.append(f"t.status = {bind(status.value)}")
        if before is not None:
            where.append(f"({created}, {table_id}) < ({bind(before[0])}, {bind(before[1])})")
        query = f"""SELECT t.id, t.variant, t.status, t.seq, t.created, t.updated FROM {source}
            WHERE {" AND ".join(where)}
            ORDER BY {created} DESC, {table_id} DESC LIMIT {bind(limit)}"""
        rows = await self._fetch(query, *values)
        return [Summary(row[0], row[1], Status(row[2]), *row[3:]) for row in rows]

    async def idle(self, statuses: Collection[Status], since: int, limit: int) -> list[str]:
        query = """SELECT id FROM tables WHERE status = $1 AND created <= $2 AND updated <= $2
            ORDER BY created LIMIT $3"""
        found: list[str] = []
        for status in statuses:
            rows = await self._fetch(query, status.value, since, limit - len(found))
            found += [row[0] for row in rows]
        return found

    async def heartbeat(self, now: int, gap: int) -> int:
        beat = """UPDATE deployment SET
            serving_since = CASE WHEN beat >= $2 THEN serving_since ELSE $1 END,
            beat = CASE WHEN beat > $1 THEN beat ELSE $1 END"""
        await self._transact((beat, now, now - gap))
        [(since,)] = await self._fetch("SELECT serving_since FROM deployment")
        return int(since)

    async def add_key(self, key: Key) -> None:
        values = key.id, key.application, key.digest, key.created, key.revoked
        await self._transact(("INSERT INTO keys VALUES ($1, $2, $3, $4, $5)", *values))

    async def keys(self) -> list[Key]:
        query = "SELECT id, application, digest, created, revoked FROM keys ORDER BY created, id"
        return [Key(*row) for row in await self._fetch(query)]

    async def revoke_key(self, key_id: str, now: int) -> bool:
        if not await self._fetch("SELECT 1 FROM keys WHERE id = $1", key_id):
            return False
        revoke = "UPDATE keys SET revoked = $2 WHERE id = $1 AND revoked IS NULL"
        await self._transact((revoke, key_id, now))
        return True
