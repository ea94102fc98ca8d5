import pytest

from tests.finding.site import Site
from tests.support.postgres import postgres  # noqa: F401


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def shared_site(request, tmp_path_factory):
    url = (
        request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None
    )
    site = Site(tmp_path_factory, url)
    yield site
    for node in site.nodes:
        node.kill()


@pytest.fixture
def site(shared_site):
    """One node on SQLite or two on PostgreSQL, with an application and a pool of the test's own."""
    shared_site.begin_test()
    yield shared_site
    for node in shared_site.nodes:
        assert '"frames"' not in node.log()
