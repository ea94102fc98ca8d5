"""Finding the tables that a server could not serve."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from kozyr.node.loading import restore
from kozyr.plugins import Catalogue
from kozyr.storage.interface import DamagedError
from kozyr.storage.scanning import scan


class Report(Struct):
    corruption: str
    tables: int = 0
    entries: int = 0
    damaged: dict[str, str] = {}  # by table id, what is wrong
    suspended: dict[str, str] = {}

    @property
    def is_damaged(self) -> bool:
        return bool(self.corruption or self.damaged)

    def findings(self) -> Iterator[str]:
        if self.corruption:
            yield f"The file is corrupt ({self.corruption}). Restore a backup."
        for table_id, fault in self.damaged.items():
            yield f"Table {table_id} is damaged: {fault}."
        for table_id, cause in self.suspended.items():
            yield f"Table {table_id} is suspended. {cause}"


async def check_database(
    location: str, catalogue: Catalogue, progress: Callable[[Sequence[str]], Iterable[str]]
) -> Report:
    async with scan(location) as database:
        report = Report(database.corruption)
        for table_id in progress(await database.table_ids()):
            report.tables += 1
            try:
                if stored := await database.load(table_id):
                    report.entries += len(stored.entries)
                    table, _ = await restore(table_id, stored, catalogue)
                    if table.suspension:
                        report.suspended[table_id] = table.suspension
            except DamagedError as error:
                report.damaged[table_id] = error.fault
        for damage in await database.damaged_changes():
            report.damaged.setdefault(damage.table_id, damage.fault)
    return report
