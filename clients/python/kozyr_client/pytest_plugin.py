"""Fixtures for pytest. Turn them on with `pytest_plugins = ["kozyr_client.pytest_plugin"]`."""

from collections.abc import Iterator, Sequence

import pytest

from kozyr_client import Client, PrivateServer, private_server


@pytest.fixture(scope="session")
def kozyr_flags() -> Sequence[str]:
    """More flags for `kozyr serve`. Define a fixture of this name to give some."""
    return ()


@pytest.fixture(scope="session")
def kozyr_server(kozyr_flags: Sequence[str]) -> Iterator[PrivateServer]:
    """One throwaway server for the whole run."""
    with private_server(*kozyr_flags) as server:
        yield server


@pytest.fixture
def kozyr(kozyr_server: PrivateServer) -> Iterator[Client]:
    """A client of that server."""
    with Client(kozyr_server.address) as client:
        yield client


@pytest.fixture
def kozyr_key(kozyr_server: PrivateServer) -> str:
    """An application's key for that server."""
    return kozyr_server.key
