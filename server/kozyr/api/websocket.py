"""`Play` over a WebSocket: one message a frame, in protobuf or JSON by subprotocol."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

import structlog
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.websockets import WebSocket, WebSocketDisconnect

from kozyr.api import codecs, outcomes, routes
from kozyr.api.call import Call
from kozyr.api.fields import invalid
from kozyr.api.headers import new_call
from kozyr.api.node import Node
from kozyr.errors import KozyrError
from kozyr.v1.game_service_pb2 import PlayRequest, PlayResponse

log = structlog.get_logger()

_PATH = f"/{routes.SERVICE.full_name}/Play"
_SUBPROTOCOLS = "proto", "json"
_FIRST_PRIVATE_CLOSE_CODE = 4000


async def serve_websocket(node: Node, socket: WebSocket) -> None:
    offered = socket.scope["subprotocols"]
    subprotocol = next((name for name in offered if name in _SUBPROTOCOLS), None)
    if socket.scope["path"] != _PATH:
        await _deny(socket, 404, f"The only WebSocket is at {_PATH}.")
    elif not _origin_is_allowed(socket.headers, node.config.cors_origins):
        # A browser shows its page no reason, so the operator needs it in the log.
        log.info("origin refused", origin=socket.headers["origin"][:200])
        await _deny(socket, 403, "This Origin is neither the Host nor listed in --cors-origin.")
    elif offered and not subprotocol:
        await _deny(socket, 400, "Ask for the subprotocol proto or json.")
    else:
        peer = "{}:{}".format(*socket.client) if socket.client else ""
        call = new_call(node, "Play", socket.headers.items(), lambda: peer)
        # uvicorn raises RuntimeError for a send on a socket that it has itself closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.accept(subprotocol)
            await _Connection(socket, binary=subprotocol == "proto").play(call)


def _origin_is_allowed(headers: Headers, listed: list[str]) -> bool:
    """Only browsers must send an Origin, and a page cannot set the headers it is compared with."""
    origin = headers.get("origin", "").lower()
    if not origin or origin in listed or "*" in listed:
        return True
    hosts = [*headers.getlist("host"), *headers.getlist("x-forwarded-host")]
    return origin.partition("://")[2] in {host.lower() for host in hosts if host}


async def _deny(socket: WebSocket, status: int, reason: str) -> None:
    await socket.send_denial_response(PlainTextResponse(reason + "\n", status))


class _Connection:
    def __init__(self, socket: WebSocket, *, binary: bool) -> None:
        self._socket = socket
        self._binary = binary

    async def play(self, call: Call) -> None:
        try:
            async with (
                asyncio.timeout(None) as lifetime,
                aclosing(routes.stream(call, self._requests(lifetime))) as responses,
            ):
                async for response in responses:
                    await self._send(response)
        except TimeoutError:
            pass  # the client has gone
        except KozyrError as error:
            refusal = outcomes.as_message(error, call)
            await self._send(PlayResponse(error=refusal).SerializeToString())
            await self._socket.close(_FIRST_PRIVATE_CLOSE_CODE + refusal.code, refusal.reason)

    async def _requests(self, lifetime: asyncio.Timeout) -> AsyncIterator[PlayRequest]:
        while (frame := await self._socket.receive())["type"] == "websocket.receive":
            text = frame.get("text")
            if not self._binary:
                data = frame["bytes"] if text is None else text.encode()
                yield codecs.from_json(PlayRequest, data)
            elif text is None:
                yield codecs.from_binary(PlayRequest, frame["bytes"])
            else:
                raise invalid("", "The subprotocol proto takes binary frames, and this is text.")
        lifetime.reschedule(0)  # a WebSocket has no half-close, so nobody is left to answer

    async def _send(self, response: bytes) -> None:
        if self._binary:
            await self._socket.send_bytes(response)
        else:
            await self._socket.send_text(codecs.to_json(PlayResponse, response))
