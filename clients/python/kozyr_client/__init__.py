"""A typed Python client for Kozyr. Answers are the protobuf messages of `kozyr.v1`."""

from kozyr_client._access import Access
from kozyr_client._asyncio import AsyncClient
from kozyr_client._blocking import Client
from kozyr_client._errors import CallError, ServerStartError, UnavailableError
from kozyr_client._server import PrivateServer, private_server

__all__ = [
    "Access",
    "AsyncClient",
    "CallError",
    "Client",
    "PrivateServer",
    "ServerStartError",
    "UnavailableError",
    "private_server",
]
