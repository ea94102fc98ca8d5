import pytest

from kozyr.bots import Bots
from kozyr.node.node import Node
from kozyr.plugins import load_catalogue
from kozyr.storage.location import open_store
from tests.support.postgres import location, postgres  # noqa: F401


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def nodes(location):  # noqa: F811
    """Two on PostgreSQL, with no timers. On SQLite both are the same one."""
    catalogue, made = load_catalogue(), []
    for _ in range(2 if location.startswith("postgres") else 1):
        store = await open_store(location, serving=True)
        made.append(Node(store, catalogue, Bots([], 1), lambda _: None, cached_tables=10))
        made[-1].timers.stop()
    yield made[0], made[-1]
    for node in made:
        await node.drain()
        await node.store.close()
