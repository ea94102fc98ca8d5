"""What is written beside a table's entries: its row, and how it is listed."""

from collections.abc import Sequence

from kozyr.storage.interface import Append, Listing
from kozyr.tables import log
from kozyr.tables.log import Entry
from kozyr.tables.table import Table


def append_for(before: Table, table: Table, entries: Sequence[Entry], due: int | None) -> Append:
    """The write that takes `before` to `table`. For a new table, `before` is at seq 0."""
    return Append(
        table.header.id,
        before.seq,
        [log.write(entry) for entry in entries],
        table.at,
        table.status,
        due,
        listing=_listing(table),
        after_at=before.at if before.seq else None,
    )


def _listing(table: Table) -> Listing | None:
    if not (application := table.header.application):
        return None
    users = [player.user_id for player in table.players if player.user_id]
    terms = [f"{application} all ", *(f"{application} user {user}" for user in users)]
    return Listing("{}", terms=terms, users=users)
