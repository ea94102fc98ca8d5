import pytest

from tests.support.server import Server

# The marker for a test that has this fixture, or a parameter with this value.
MARKERS = {
    "postgres": "postgres",
    "browser": "browser",
    "firefox": "browser",
    "start_server": "slow",
}
# These take longest, so they start first and the short files fill the gaps at the end.
FIRST = "clients", "faults", "web", "finding", "api", "backends", "telegram", "plugins", "release"


def pytest_itemcollected(item):
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    for name in *item.fixturenames, *values:
        if isinstance(name, str) and name in MARKERS:
            item.add_marker(MARKERS[name])
    # A file stays with one worker, so its servers and its browser start once.
    if not item.get_closest_marker("xdist_group"):
        item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(f"tests/{name}") for name in FIRST])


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
