"""From what is stored to a table, for serving it and for checking it alike."""

from kozyr.plugins import Catalogue
from kozyr.storage.interface import DamagedError, StoredTable
from kozyr.tables import history, log
from kozyr.tables.log import Entry
from kozyr.tables.table import Table


async def restore(
    table_id: str, stored: StoredTable, catalogue: Catalogue
) -> tuple[Table, list[Entry]]:
    """Raises `DamagedError`, since a log without checksums can hold anything."""
    try:
        header, entries = log.read_header(stored.header), log.read_entries(stored.entries)
        beginning, variant = history.beginning(header, catalogue), catalogue.find(*header.rules)
        return await history.restore(beginning, entries, variant), entries
    except Exception as error:
        raise DamagedError(table_id, f"its log cannot be read ({type(error).__name__})") from error
