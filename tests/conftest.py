import pytest

from tests.support.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that leave it as they found it."""
    server = Server(tmp_path_factory.mktemp("server"), "--testing")
    yield server
    server.kill()


@pytest.fixture
def start_server(tmp_path_factory):
    """Starts servers of the test's own, with exactly the flags given."""
    started = []

    def start(*flags, db=None, env=None):
        started.append(Server(tmp_path_factory.mktemp("server"), *flags, db=db, env=env))
        return started[-1]

    yield start
    for server in started:
        server.kill()
