import pytest

from kozyr.plugins import load_catalogue
from kozyr.storage.location import open_store
from kozyr.tables.registry import TableRegistry
from kozyr.tables.writer import TableWriter
from kozyr.tasks import TaskSet
from tests.support.postgres import location, postgres  # noqa: F401


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def writers(location):  # noqa: F811
    """Two nodes' on PostgreSQL, with no timers. On SQLite both are the same one."""
    catalogue, tasks, made = load_catalogue(), TaskSet(), []
    for _ in range(2 if location.startswith("postgres") else 1):
        store = await open_store(location, serving=True)
        registry = TableRegistry(store, catalogue, tasks, cached=10)
        made.append(TableWriter(registry, tasks, prerender=lambda _: None))
    yield made[0], made[-1]
    await tasks.finish()
    for writer in made:
        await writer.store.close()
