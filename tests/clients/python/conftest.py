import pytest

from tests.clients.python.clients import KINDS, clients_of_kind


@pytest.fixture(params=KINDS)
def connect(request):
    """Makes clients of one kind, and closes them."""
    with clients_of_kind(request.param) as connect:
        yield connect
