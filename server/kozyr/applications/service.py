"""What a node keeps, and does on a timer, for all of its applications."""

from weakref import WeakValueDictionary

from kozyr.applications.suspensions import SuspensionCheck
from kozyr.applications.upgrading import Upgrade
from kozyr.plugins import Catalogue
from kozyr.storage import changes
from kozyr.storage.changes import ChangeFeed
from kozyr.storage.interface import Store
from kozyr.tables.jobs import BackgroundJobs


class Applications:
    def __init__(self, store: Store, catalogue: Catalogue, keep_changes: int) -> None:
        self.upgrade = Upgrade(store, catalogue)
        self._suspensions = SuspensionCheck(store, catalogue, self.upgrade)
        self._store = store
        self._keep_changes = keep_changes
        self._feeds: WeakValueDictionary[str, ChangeFeed] = WeakValueDictionary()

    def feed(self, application: str) -> ChangeFeed:
        """The same one for all who read at once, so that they share its polling."""
        return self._feeds.setdefault(application, ChangeFeed(self._store, application))

    def start(self, jobs: BackgroundJobs) -> None:
        jobs.every(0.25, self.upgrade.run)
        jobs.every(1, self._suspensions.run)
        jobs.every(1, self._trim_changes)

    async def _trim_changes(self) -> None:
        """An outage does not age changes, since nobody could read them."""
        await self._store.number_changes()
        await changes.trim(self._store, await self._store.served_since(self._keep_changes))
