"""Limits on the HTTP port's connections: how many an address has, and how long one may stall."""

import asyncio
import time
from collections import Counter
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.utils import get_remote_addr

from kozyr.api.access.addresses import Networks, is_trusted, origin_of
from kozyr.api.logs import log_repeated

REQUEST_SECONDS = 15
"""How long a caller has to send a whole request, on either port."""

_MOST_UNFINISHED = 256  # requests from one address; beyond that, the oldest have `_GRACE`
_GRACE = 2  # seconds, so that a crowd that connects all at once can be read

Transport = asyncio.Transport


class Connections:
    def __init__(self, most: int, proxies: Networks) -> None:
        """`most` is for one address. A trusted proxy speaks for many, so it has no such limit."""
        self._most = most
        self._proxies = proxies
        self._addresses: dict[Transport, str] = {}  # empty for a trusted proxy
        self._counts = Counter[str]()
        # By address, since when each connection has owed a request, oldest first.
        self._unfinished: dict[str, dict[Transport, float]] = {}

    def add(self, transport: Transport) -> None:
        peer = peer_of(transport)
        address = "" if is_trusted(peer, self._proxies) else origin_of(peer, "", ())
        self._addresses[transport] = address
        self._counts[address] += 1
        self.expect_request(transport)
        if address and self._counts[address] > self._most:
            self._drop(next(iter(self._unfinished[address])), "too many from its address")

    def remove(self, transport: Transport) -> None:
        if transport in self._addresses:
            self.note_request(transport)
            address = self._addresses.pop(transport)
            self._counts[address] -= 1
            if not self._counts[address]:
                del self._counts[address]
                del self._unfinished[address]

    def expect_request(self, transport: Transport) -> None:
        if (address := self._addresses.get(transport)) is not None:
            self._unfinished.setdefault(address, {}).setdefault(transport, time.monotonic())

    def note_request(self, transport: Transport) -> None:
        if (address := self._addresses.get(transport)) is not None:
            self._unfinished[address].pop(transport, None)

    async def drop_stalled(self) -> None:
        """Call it every second."""
        now = time.monotonic()
        for address, unfinished in [item for item in self._unfinished.items() if item[1]]:
            for transport, since in list(unfinished.items()):
                is_crowded = address and len(unfinished) > _MOST_UNFINISHED
                if now - since < (_GRACE if is_crowded else REQUEST_SECONDS):
                    break
                self._drop(transport, "no whole request")

    def _drop(self, transport: Transport, cause: str) -> None:
        log_repeated("connection dropped", {"cause": cause})
        self.remove(transport)
        transport.abort()


class HttpConnection(H11Protocol):
    """uvicorn's own times only the silence after an answer."""

    def __init__(self, connections: Connections, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._limits = connections

    def connection_made(self, transport: Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._limits.add(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._limits.remove(self.transport)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._limits.expect_request(self.transport)
        super().data_received(data)

    def handle_events(self) -> None:
        super().handle_events()
        # A request that was answered before its end has no timer of uvicorn's, so it stays timed.
        is_upgraded = self not in self.connections
        if is_upgraded or self.conn.their_state not in (h11.IDLE, h11.SEND_BODY):
            self._limits.note_request(self.transport)
        elif self.conn.their_state is h11.SEND_BODY:
            self._limits.expect_request(self.transport)

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        # Kozyr reads no cookie, and `websockets` refuses a header line past 8 KiB.
        self.headers = [(name, value) for name, value in self.headers if name != b"cookie"]
        super().handle_websocket_upgrade(event)


def peer_of(transport: Transport) -> str:
    address = get_remote_addr(transport)
    return "{}:{}".format(*address) if address else ""
