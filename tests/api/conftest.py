import pytest

from tests.support.party import add_key
from tests.support.postgres import location, postgres  # noqa: F401
from tests.support.server import Server
from tests.support.webhooks import new_endpoint  # noqa: F401


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def club(request, tmp_path_factory):
    """A shared server on each store, with an application's `key`. It takes anonymous tables too."""
    db = request.getfixturevalue("postgres").new_database() if request.param != "sqlite" else None
    server = Server(tmp_path_factory.mktemp("club"), "--testing", "--open", db=db)
    server.key = add_key(server, "club")
    yield server
    server.kill()
