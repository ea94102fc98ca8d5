"""Writes that add no entry: relisting a table, and completing the tables that Kozyr 1.0 stored."""

from collections.abc import AsyncIterator, Collection

from kozyr.storage import checksums
from kozyr.storage.interface import Listing, Sql, Statement, Status, Store, StoredTable
from kozyr.storage.schema import STALE_TERMS
from kozyr.storage.sql import ADD_CHANGE

_BATCH = 50
_ROWS = 200
_INCOMPLETE = "FROM tables WHERE checksum IS NULL AND created IS NOT NULL"


async def relist(store: Sql, table_id: str, seq: int, listing: Listing, at: int) -> None:
    """Unless the log has gone past `seq`, or another node has done it."""
    guard = """UPDATE tables SET summary = $3, awaited = $4
        WHERE id = $1 AND seq = $2 AND coalesce(summary, '') <> $3"""
    tell = f"{ADD_CHANGE} SELECT application, id, $2, $3, $4, summary FROM tables WHERE id = $1"
    await store.transact_if(
        (guard, table_id, seq, listing.summary, listing.awaited),
        ("DELETE FROM terms WHERE table_id = $1", table_id),
        *_insert_each("terms", "status, created", table_id, listing.terms or ()),
        *_insert_each("visits", "application", table_id, listing.users),
        *((tell, table_id, kind.value, user_id, at) for kind, user_id in listing.changes),
    )


async def set_terms(store: Sql, table_id: str, seq: int, terms: Collection[str]) -> bool:
    """False if the log has gone past `seq`."""
    return await store.transact_if(
        ("UPDATE tables SET kept = kept WHERE id = $1 AND seq = $2", table_id, seq),
        ("DELETE FROM terms WHERE table_id = $1", table_id),
        *_insert_each("terms", "status, created", table_id, terms),
    )


async def with_stale_terms(store: Store, statuses: Collection[Status]) -> AsyncIterator[str]:
    past = None
    while rows := await store.search([STALE_TERMS], statuses=statuses, past=past, limit=_BATCH):
        past = rows[-1].created, rows[-1].table_id
        for row in rows:
            yield row.table_id


async def open_tables(store: Sql) -> AsyncIterator[tuple[str, bytes, str]]:
    """The id, header and summary of each application's table that has not ended, some twice."""
    query = f"""SELECT created, id, header, summary FROM tables
        WHERE status = $1 AND created >= $2 ORDER BY created LIMIT {_ROWS}"""
    for status in Status.WAITING, Status.PLAYING:
        since = 0
        # Anonymous tables are skipped here, so that no one query runs through all of them.
        while rows := await store.fetch(query, status.value, since):
            since = max(rows[-1][0], since + 1)
            for _, table_id, header, summary in rows:
                if header and summary:
                    yield table_id, header, summary


async def incomplete(
    store: Sql, statuses: Collection[Status], *, anonymous: bool
) -> AsyncIterator[str]:
    """The ids of tables that have no checksums yet."""
    # `|| ''` keeps the planner from the index by status, which holds complete tables too.
    query = f"""SELECT id {_INCOMPLETE} AND id > $1
        AND application IS {"" if anonymous else "NOT"} NULL
        AND status || '' IN ({", ".join(f"'{status}'" for status in statuses)})
        ORDER BY id LIMIT {_BATCH}"""
    last = ""
    while rows := await store.fetch(query, last):
        for (last,) in rows:
            yield last


async def count_incomplete(store: Sql) -> int:
    [(count,)] = await store.fetch(f"SELECT count(*) {_INCOMPLETE}")
    return int(count)


async def complete(store: Sql, table_id: str, stored: StoredTable, users: Collection[str]) -> None:
    """Give a table its checksums, and record `users` as all who have sat at it."""
    guard = "UPDATE tables SET checksum = $2 WHERE id = $1 AND checksum IS NULL AND seq IS NOT NULL"
    # Ten digits each: the two databases have no kind of array in common.
    packed = "".join(f"{each:010}" for each in checksums.of_entries(table_id, 0, stored.entries))
    fill = """UPDATE entries
        SET checksum = CAST(substr($2, CAST(seq * 10 - 9 AS INTEGER), 10) AS BIGINT)
        WHERE table_id = $1 AND seq <= $3 AND checksum IS NULL"""
    await store.transact_if(
        (guard, table_id, checksums.of_header(table_id, stored.header)),
        (fill, table_id, packed, len(stored.entries)),
        *_insert_each("visits", "application", table_id, users),
    )


def _insert_each(
    into: str, columns: str, table_id: str, values: Collection[str]
) -> list[Statement]:
    """A row for each value: the table's id, the value, and these columns of the table's row."""
    rows = ", ".join(f"(${number})" for number in range(2, len(values) + 2))
    insert = f"""INSERT INTO {into} SELECT id, column1, {columns} FROM tables, (VALUES {rows}) AS v
        WHERE id = $1 ON CONFLICT DO NOTHING"""
    arguments: tuple[object, ...] = table_id, *values
    return [(insert, *arguments)] if values else []
