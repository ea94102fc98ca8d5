"""Telling applications of the tables that a plugin's removal has suspended, or its return freed.

Nothing else would load a table that has no clock until one of its players came.
"""

from contextlib import suppress

import msgspec

from kozyr.features.upkeep.upgrading import Upgrade
from kozyr.plugins import Catalogue
from kozyr.storage import amending
from kozyr.storage.interface import DamagedError, Store
from kozyr.table import log
from kozyr.table.summary import read_summary


class SuspensionCheck:
    """It runs once after a start, and reads the logs of those tables only."""

    def __init__(self, store: Store, catalogue: Catalogue, upgrade: Upgrade) -> None:
        self._store = store
        self._catalogue = catalogue
        self._upgrade = upgrade
        self._finished = False

    async def run(self) -> None:
        if self._finished:
            return
        async for table_id, stored_header, stored_summary in amending.open_tables(self._store):
            with suppress(DamagedError, msgspec.DecodeError, UnicodeDecodeError):
                header, summary = log.read_header(stored_header), read_summary(stored_summary)
                is_missing = self._catalogue.find(*header.rules) is None
                if summary and is_missing != summary.suspended:
                    await self._upgrade.relist(table_id)
        self._finished = True
