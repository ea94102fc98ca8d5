from contextlib import ExitStack

import pytest

from tests.storage.conftest import anyio_backend, open_  # noqa: F401
from tests.support.postgres import location, postgres  # noqa: F401


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack
