import pytest

from tests.backends.site import Site
from tests.support.postgres import location, postgres  # noqa: F401
from tests.support.server import Server


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def nodes(request, tmp_path_factory):
    """Two nodes on PostgreSQL. On SQLite both are the same one."""
    db = request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None
    flags = "--testing", "--heartbeat", "200ms"
    started = [Server(tmp_path_factory.mktemp("node"), *flags, db=db) for _ in range(1 + bool(db))]
    yield started[0], started[-1]
    for server in started:
        server.kill()


@pytest.fixture
def site(nodes):
    return Site(*nodes)
