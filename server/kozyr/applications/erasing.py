"""Taking a user out of every table that has him."""

from kozyr.errors import KozyrError, Reason
from kozyr.storage.erasing import tables_visited
from kozyr.tables.erasing import erase_from_table
from kozyr.tables.writer import TableWriter


async def erase_user(writer: TableWriter, application: str, user_id: str) -> int:
    """Returns how many tables named him."""
    seen: set[str] = set()
    damaged = []
    # Asked again, since a rematch may have carried him to a new table meanwhile.
    while table_ids := set(await tables_visited(writer.store, application, user_id)) - seen:
        seen |= table_ids
        for table_id in sorted(table_ids):
            try:
                await erase_from_table(writer, table_id, user_id)
            except KozyrError as error:
                if error.reason is not Reason.TABLE_DAMAGED:
                    raise
                damaged.append(table_id)
    if damaged:
        message = (
            f"The user was erased from all but {len(damaged)} damaged tables, such as "
            f"{damaged[0]}. Delete those, and call again."
        )
        raise KozyrError(Reason.TABLE_DAMAGED, message, table_id=damaged[0])
    return len(seen)
