"""The only writes that alter what is stored already. They serve EraseUser."""

from collections.abc import Callable, Mapping

from kozyr.storage import checksums
from kozyr.storage.interface import Sql


async def tables_visited(store: Sql, application: str, user_id: str) -> list[str]:
    """Where the user has ever sat, with deleted tables for as long as their changes are kept."""
    query = "SELECT table_id FROM visits WHERE application = $1 AND user_id = $2"
    return [table_id for (table_id,) in await store.fetch(query, application, user_id)]


async def forget_visit(store: Sql, table_id: str, user_id: str) -> None:
    forget = "DELETE FROM visits WHERE table_id = $1 AND user_id = $2"
    await store.transact((forget, table_id, user_id))


async def replace_entries(store: Sql, table_id: str, by_seq: Mapping[int, bytes]) -> None:
    lock = "UPDATE tables SET kept = kept WHERE id = $1 AND seq IS NOT NULL"
    replace = """UPDATE entries SET entry = $3, checksum = $4 + coalesce(at, 0)
        WHERE table_id = $1 AND seq = $2"""
    writes = [
        (replace, table_id, seq, entry, checksums.of_entries(table_id, seq - 1, [entry])[0])
        for seq, entry in by_seq.items()
    ]
    await store.transact_if((lock, table_id), *writes)


async def blank_changes(
    store: Sql, table_id: str, user_id: str, replacement_id: str, blank: Callable[[str], str | None]
) -> None:
    """Pass the summary of each of a table's changes through `blank`, and replace the user's id."""
    await store.number_changes()
    read = """SELECT position, summary FROM changes WHERE table_id = $1 AND summary IS NOT NULL
        ORDER BY position"""
    # Another user's erasure may rewrite the same row. Whoever loses reads it again.
    write = """UPDATE changes SET summary = $3
        WHERE position = $1 AND (summary = $2 OR CAST($3 AS TEXT) IS NULL)"""
    while writes := [
        (write, position, summary, blanked)
        for position, summary in await store.fetch(read, table_id)
        if (blanked := blank(summary)) != summary
    ]:
        await store.transact(*writes)
    unname = "UPDATE changes SET user_id = $3 WHERE table_id = $1 AND user_id = $2"
    await store.transact((unname, table_id, user_id, replacement_id))
