"""From what is stored to a table, for serving it and for checking it alike."""

import asyncio
from collections.abc import Sequence

from kozyr.node.uptime import now
from kozyr.plugins import Catalogue
from kozyr.storage import amending
from kozyr.storage.interface import DamagedError, Store, StoredTable
from kozyr.table import history, listing, log
from kozyr.table.log import Entry
from kozyr.table.model import Table

_STRETCH = 16  # entries, which take about half a millisecond


async def restore(
    table_id: str, stored: StoredTable, catalogue: Catalogue
) -> tuple[Table, list[Entry]]:
    """Raises `DamagedError`, since a log without checksums can hold anything."""
    try:
        header, entries = log.read_header(stored.header), log.read_entries(stored.entries)
        return await replay_log(history.beginning(header, catalogue), entries), entries
    except Exception as error:
        raise DamagedError(table_id, f"its log cannot be read ({type(error).__name__})") from error


async def replay_log(table: Table, entries: Sequence[Entry]) -> Table:
    """From the table's beginning. Other calls are served between the stretches of a long log."""
    in_play = not any(entry.ending for entry in entries)  # an ended game needs no plugin
    for first in range(0, len(entries), _STRETCH):
        if first:
            await asyncio.sleep(0)
        table = history.replay_part(table, entries[first : first + _STRETCH], with_rules=in_play)
    return history.ready_to_show(table)


async def relist(store: Store, stored_summary: str | None, table: Table) -> None:
    if corrected := listing.relisting(stored_summary, table):
        await amending.relist(store, table.header.id, table.seq, corrected, now())
