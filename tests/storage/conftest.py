import pytest

from kozyr.storage.opening import open_store
from tests.support.postgres import postgres  # noqa: F401


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kozyr.db"


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, path):
    if request.param == "sqlite":
        return str(path)
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def open_():
    """Opens stores, and closes them after the test."""
    stores = []

    async def open_(location, serving=True):
        stores.append(await open_store(str(location), serving=serving))
        return stores[-1]

    yield open_
    for store in stores:
        await store.close()


@pytest.fixture
async def store(location, open_):
    return await open_(location)
