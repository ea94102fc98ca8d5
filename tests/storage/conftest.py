import pytest

from kozyr.storage.location import open_store
from tests.support.postgres import location, postgres  # noqa: F401


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kozyr.db"


@pytest.fixture
async def open_():
    """Opens stores, and closes them after the test."""
    stores = []

    async def open_(where, serving=True):
        stores.append(await open_store(str(where), serving=serving))
        return stores[-1]

    yield open_
    for store in stores:
        await store.close()


@pytest.fixture
async def store(location, open_):  # noqa: F811
    return await open_(location)
