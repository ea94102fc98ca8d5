"""`Play` over a WebSocket: one message a frame, in protobuf or JSON by subprotocol.

uvicorn hands the connection over at the upgrade. From then on no task runs for it: `websockets`
turns bytes into frames and back, and responses are written straight to the socket.
"""

import asyncio
import secrets
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, cast

from uvicorn.server import ServerState
from websockets import CloseCode, Frame, Headers, Opcode, Request, Response, State, Subprotocol
from websockets.exceptions import NegotiationError
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.server import ServerProtocol

from kozyr.api.access import waste
from kozyr.api.calls import play, reporting, routes
from kozyr.api.calls.call import Call
from kozyr.api.calls.faults import ConnectionCutError
from kozyr.api.calls.play import PlayStream
from kozyr.api.logs import log_repeated
from kozyr.api.service import Service
from kozyr.api.transports import codecs
from kozyr.api.transports.connections import Connections, peer_of
from kozyr.api.transports.headers import new_call
from kozyr.errors import KozyrError, invalid
from kozyr.v1.game_service_pb2 import PlayRequest, PlayResponse

_PATH = f"/{routes.SERVICE.full_name}/Play"
_FIRST_PRIVATE_CLOSE_CODE = 4000
_PING_SECONDS = 10  # unlike TCP's probes, pings pass through a proxy to the client itself
_READ_BYTES, _READ_DEFLATED_BYTES = 1024, 256  # parsed at a time; deflate can grow a thousandfold
_DEFLATE = ServerPerMessageDeflateFactory(
    server_max_window_bits=12, client_max_window_bits=12, compress_settings={"memLevel": 5}
)


class PlaySocket(asyncio.Protocol):
    _socket: asyncio.Transport

    def __init__(
        self, service: Service, limits: Connections, server_state: ServerState, **_: Any
    ) -> None:
        self._service = service
        self._limits = limits
        self._connections: set[Any] = server_state.connections
        self._loop = asyncio.get_running_loop()
        self._opened_at = self._loop.time()
        self._protocol = ServerProtocol(
            extensions=[_DEFLATE],
            select_subprotocol=_select_subprotocol,
            max_size=service.limits.message_bytes,
        )
        self._call: Call | None = None  # from the handshake until the stream has ended
        self._stream: PlayStream | None = None  # once the call is admitted
        self._unread = bytearray()
        self._message = bytearray()  # the fragments so far
        self._opcode = Opcode.BINARY
        self._is_reading = self._can_write = True
        self._send_is_due = False
        self._ping_data: bytes | None = None  # until it is answered
        self._ping_timer = self._loop.call_later(_PING_SECONDS, self._ping)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = cast(asyncio.Transport, transport)
        self._connections.add(self)

    def connection_lost(self, error: Exception | None) -> None:
        self._connections.discard(self)
        self._limits.remove(self._socket)
        self._ping_timer.cancel()
        self._unread.clear()
        self._end(asyncio.CancelledError())

    def data_received(self, data: bytes) -> None:
        self._unread += data
        self._read()

    def pause_writing(self) -> None:
        # Updates now wait in the stream's queue, which is bounded.
        self._can_write = False

    def resume_writing(self) -> None:
        self._can_write = True
        self._wake()

    def shutdown(self) -> None:
        """uvicorn calls this after the streams were told to end."""
        self._socket.close()

    def _read(self) -> None:
        unread, protocol = self._unread, self._protocol
        while unread and (not self._call or (self._stream and self._stream.has_room)):
            if protocol.eof_sent:
                unread.clear()
                break
            size = _READ_DEFLATED_BYTES if protocol.extensions else _READ_BYTES
            protocol.receive_data(unread[:size])
            del unread[:size]
            try:
                for event in protocol.events_received():
                    if isinstance(event, Request):
                        self._shake_hands(event)
                    elif isinstance(event, Frame):
                        self._take(event)
            except Exception as error:
                self._end(error)
            self._flush()
        if self._is_reading == bool(unread) and not self._socket.is_closing():
            self._is_reading = not unread
            (self._socket.resume_reading if self._is_reading else self._socket.pause_reading)()

    def _shake_hands(self, request: Request) -> None:
        response = self._refusal(request) or self._protocol.accept(request)
        self._protocol.send_response(response)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            peer = peer_of(self._socket)
            headers = [(name.lower(), value) for name, value in request.headers.raw_items()]
            self._call = new_call(self._service, "Play", headers, lambda: peer)
            self._service.node.tasks.spawn(self._admit(self._call))

    def _refusal(self, request: Request) -> Response | None:
        if request.path.partition("?")[0] != _PATH:
            return self._protocol.reject(404, f"The only WebSocket is at {_PATH}.\n")
        for origin in request.headers.get_all("origin"):
            if not _is_allowed(origin.lower(), request.headers, self._service.config.cors_origins):
                # A browser shows its page no reason, so the operator needs it in the log.
                log_repeated("origin refused", {}, origin=origin[:200])
                reason = "This Origin is neither the Host nor listed in --cors-origin.\n"
                return self._protocol.reject(403, reason)
        return None

    async def _admit(self, call: Call) -> None:
        try:
            await play.admit(call)
            if self._call:
                self._stream = PlayStream(call, self._wake)
        except Exception as error:
            self._end(error)
        self._read()

    def _take(self, frame: Frame) -> None:
        if not (stream := self._stream):
            return
        if frame.opcode is Opcode.PONG and frame.data == self._ping_data:
            self._ping_data = None
        elif frame.opcode > Opcode.BINARY:  # a control frame
            stream.pacer.charge(waste.FRAME)
        elif frame.fin and frame.opcode is not Opcode.CONT:
            self._receive(stream, bytes(frame.data), frame.opcode)
        else:
            stream.pacer.charge(waste.FRAME)
            self._opcode = frame.opcode or self._opcode
            self._message += frame.data
            if frame.fin:
                data, self._message = bytes(self._message), bytearray()
                self._receive(stream, data, self._opcode)

    def _receive(self, stream: PlayStream, data: bytes, opcode: Opcode) -> None:
        try:
            request = self._decode(data, opcode)
        except KozyrError:
            stream.pacer.charge(len(data) * waste.BYTE)
            raise
        stream.receive(request, len(data))

    def _decode(self, data: bytes, opcode: Opcode) -> PlayRequest:
        if self._protocol.subprotocol != "proto":
            return codecs.from_json(PlayRequest, data, self._service.limits.json_values)
        if opcode is Opcode.TEXT:
            raise invalid("", "The subprotocol proto takes binary frames, and this is text.")
        return codecs.from_binary(PlayRequest, data)

    def _wake(self) -> None:
        """Sends once the round has published, so that an answer and its updates share a frame."""
        if not self._send_is_due:
            self._send_is_due = True
            self._loop.call_soon(self._send)

    def _send(self) -> None:
        self._send_is_due = False
        try:
            while self._stream and self._can_write:
                if (response := self._stream.next_response()) is None:
                    break
                self._write(response)
        except Exception as error:
            self._end(error)
        if self._unread:
            self._read()

    def _write(self, response: bytes) -> None:
        if self._protocol.subprotocol == "proto":
            self._protocol.send_binary(response)
        else:
            self._protocol.send_text(codecs.to_json(PlayResponse, response).encode())
        self._flush()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if not data:  # the end of the closing handshake
                self._end(asyncio.CancelledError())
                self._close_for_writing()
            elif not self._socket.is_closing():
                self._socket.write(data)

    def _close_for_writing(self) -> None:
        """Closing with input unread would reset the connection, and lose the last response."""
        if self._socket.can_write_eof() and not self._socket.is_closing():
            self._socket.write_eof()
        else:
            self._socket.close()

    def _end(self, error: BaseException) -> None:
        call, stream, self._call, self._stream = self._call, self._stream, None, None
        if stream:
            stream.close()
        seconds = self._loop.time() - self._opened_at
        refusal = call and reporting.report(call, error, seconds, timed=False)
        if isinstance(refusal, ConnectionCutError):
            self._socket.close()
        elif refusal and self._is_open:
            message = reporting.as_message(refusal, call)
            self._write(PlayResponse(error=message).SerializeToString())
            # After `fail`, unlike `send_close`, no more frames are inflated or parsed.
            self._protocol.fail(_FIRST_PRIVATE_CLOSE_CODE + message.code, message.reason)
            self._flush()
        self._wake()

    @property
    def _is_open(self) -> bool:
        return self._protocol.state is State.OPEN

    def _ping(self) -> None:
        """Also drops a client that does not finish the closing handshake."""
        if self._ping_data:
            self._protocol.fail(CloseCode.INTERNAL_ERROR, "keepalive ping timeout")
            self._flush()
            self._socket.abort()
            return
        # Unguessable, or a client that reads nothing could stay, and let pongs pile up unsent.
        self._ping_data = secrets.token_bytes(4)
        self._ping_timer = self._loop.call_later(_PING_SECONDS, self._ping)
        if self._is_open:
            self._protocol.send_ping(self._ping_data)
            self._flush()


def _select_subprotocol(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    chosen = next((name for name in offered if name in ("proto", "json")), None)
    if offered and not chosen:
        raise NegotiationError("ask for the subprotocol proto or json")
    return chosen


def _is_allowed(origin: str, headers: Headers, listed: list[str]) -> bool:
    """A page cannot set the headers that its origin is compared with."""
    hosts = [*headers.get_all("host"), *headers.get_all("x-forwarded-host")]
    is_own = origin.partition("://")[2] in {host.lower() for host in hosts if host}
    return not origin or is_own or origin in listed or "*" in listed
