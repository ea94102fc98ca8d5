"""Giving earlier releases' tables their checksums, summaries and terms, while they are served."""

import asyncio
import time
from collections.abc import Collection

import structlog

from kozyr.errors import KozyrError, Reason
from kozyr.node import loading
from kozyr.plugins import Catalogue
from kozyr.storage import amending
from kozyr.storage.interface import DamagedError, Status, Store
from kozyr.table import listing
from kozyr.table.actions import Join

log = structlog.get_logger()

_REPORT_SECONDS = 10
_WAIT_SECONDS = 8


class Upgrade:
    """It goes on where it stopped, and nodes that run it at once do each other no harm."""

    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        self._open_tables_listed = asyncio.Event()
        self._all_tables_listed = asyncio.Event()
        self._store = store
        self._catalogue = catalogue
        self._finished = False
        self._count = 0
        self._report_at = 0.0

    async def run(self) -> None:
        if self._finished:
            return
        await self._upgrade_all([Status.WAITING, Status.PLAYING], anonymous=False)
        self._open_tables_listed.set()
        await self._upgrade_all([Status.FINISHED, Status.ABORTED], anonymous=False)
        self._all_tables_listed.set()
        await self._upgrade_all(list(Status), anonymous=True)
        self._finished = True
        if self._count:
            log.info("stored tables upgraded", tables=self._count)

    async def wait(self, *, open_tables_only: bool) -> None:
        """Until applications' tables are fully indexed. A long wait ends in a refusal."""
        listed = self._open_tables_listed if open_tables_only else self._all_tables_listed
        try:
            await asyncio.wait_for(listed.wait(), _WAIT_SECONDS)
        except TimeoutError:
            message = "The tables of an earlier release are still being indexed. Try again."
            raise KozyrError(Reason.STORAGE_UNAVAILABLE, message) from None

    async def relist(self, table_id: str) -> None:
        """Rebuild an application's table's listing from its log. Raises `DamagedError`."""
        if not (stored := await self._store.load(table_id)):
            return
        table, entries = await loading.restore(table_id, stored, self._catalogue)
        await loading.relist(self._store, stored.summary, table)
        # 1.0 indexed only the seats' present holders.
        users = {entry.action.user_id for entry in entries if isinstance(entry.action, Join)}
        await amending.complete(self._store, table_id, stored, users - {""})

    async def _upgrade_all(self, statuses: Collection[Status], *, anonymous: bool) -> None:
        async for table_id in amending.incomplete(self._store, statuses, anonymous=anonymous):
            if time.monotonic() >= self._report_at:
                self._report_at = time.monotonic() + _REPORT_SECONDS
                left = await amending.count_incomplete(self._store)
                log.info("upgrading stored tables", done=self._count, left=left)
            try:
                if not anonymous:
                    await self.relist(table_id)
                elif stored := await self._store.load(table_id):
                    await amending.complete(self._store, table_id, stored, ())
                self._count += 1
            except DamagedError as error:
                log.error("table damaged", table=table_id, fault=error.fault)
        if not anonymous:
            async for table_id in amending.with_stale_terms(self._store, statuses):
                try:
                    await self._renew_terms(table_id)
                    self._count += 1
                except DamagedError as error:
                    log.error("table damaged", table=table_id, fault=error.fault)

    async def _renew_terms(self, table_id: str) -> None:
        while stored := await self._store.load(table_id):
            table, _ = await loading.restore(table_id, stored, self._catalogue)
            if await amending.set_terms(self._store, table_id, table.seq, listing.terms_of(table)):
                return
