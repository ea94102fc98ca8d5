"""`Play` over a WebSocket, driven like `PlayStream`."""

from contextlib import suppress

from google.protobuf import json_format
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import PATIENCE, PlayStream, bearer

PLAY = "/kozyr.v1.GameService/Play"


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
