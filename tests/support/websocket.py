"""`Play` over a WebSocket, driven like `PlayStream`."""

import socket
import zlib
from contextlib import suppress

from google.protobuf import json_format
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import PATIENCE, PlayStream, bearer

PLAY = "/kozyr.v1.GameService/Play"


def raw_socket(server, subprotocol, forwarded_for="", source="127.0.0.1"):
    """Past its handshake, with compression. The caller writes the frames."""
    connection = socket.create_connection(("127.0.0.1", server.http_port), PATIENCE, (source, 0))
    lines = [
        f"GET {PLAY} HTTP/1.1",
        *("host: localhost", "connection: upgrade", "upgrade: websocket"),
        *("sec-websocket-version: 13", f"sec-websocket-key: {'A' * 22}=="),
        f"sec-websocket-protocol: {subprotocol}",
        "sec-websocket-extensions: permessage-deflate; client_no_context_takeover",
        f"x-forwarded-for: {forwarded_for}",
    ]
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    assert connection.recv(4096).startswith(b"HTTP/1.1 101")
    return connection


def deflated_frame(message):
    deflater = zlib.compressobj(9, wbits=-15)
    data = (deflater.compress(message) + deflater.flush(zlib.Z_SYNC_FLUSH))[:-4]
    length = bytes([0x80 | len(data)]) if len(data) < 126 else b"\xfe" + len(data).to_bytes(2)
    return b"\xc2" + length + bytes(4) + data  # binary, with a mask of zeros


class PlaySocket(PlayStream):
    def __init__(self, site, token=None, subprotocol="proto", *, path=PLAY, headers=(), **options):
        """`site` is an HTTP URL. The options are those of `websockets.connect`."""
        self.socket = connect(
            site.replace("http", "ws", 1) + path,
            subprotocols=subprotocol.split() or None,
            additional_headers=[*bearer(token), *headers],
            open_timeout=PATIENCE,
            ping_interval=None,
            max_queue=None,
            proxy=None,
            **options,
        ).__enter__()
        self.responses = iter(self.receive, None)
        self.answers, self.updates = {}, []

    def send(self, *commands, **fields):
        request = pb.PlayRequest(commands=commands, **fields)
        binary = self.socket.subprotocol == "proto"
        self.socket.send(
            request.SerializeToString() if binary else json_format.MessageToJson(request)
        )

    def receive(self):
        frame = self.socket.recv(PATIENCE)
        if self.socket.subprotocol == "proto":
            return pb.PlayResponse.FromString(frame)
        assert isinstance(frame, str)
        return json_format.Parse(frame, pb.PlayResponse())

    def ending(self):
        """The error that ends the stream, and the close code."""
        error = next(each.error for each in self.responses if each.HasField("error"))
        assert list(iter(self._next_or_closed, None)) == []
        return error, self.socket.close_code

    def _next_or_closed(self):
        with suppress(ConnectionClosed):
            return self.receive()

    def __exit__(self, *_):
        self.socket.close()
