"""Lets test_behaviours.py work the Python clients. tests/clients/drivers.py has the protocol."""

import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import cache
from queue import SimpleQueue

from google.protobuf.json_format import MessageToDict, ParseDict

from kozyr.v1 import game_service_pb2 as pb
from kozyr_client import Access, CallError
from tests.clients.python.clients import clients_of_kind


class SharedPlay:
    """One Play stream, whose responses are sorted by command."""

    def __init__(self, client):
        self.requests = SimpleQueue()
        self._replies = defaultdict(SimpleQueue)
        threading.Thread(target=self._read, args=[client], daemon=True).start()

    def _read(self, client):
        with suppress(CallError):  # the client is closed at the end
            for response in client.play(iter(self.requests.get, None)):
                for reply in [*response.answers, *response.updates]:
                    self._replies[reply.id].put(reply)

    def replies(self, command):
        replies = self._replies[command.id]
        self.requests.put(pb.PlayRequest(commands=[command]))
        while True:
            reply = replies.get()
            if reply.HasField("error"):
                raise CallError.from_play(reply.error)
            if command.HasField("move"):
                yield reply
                return
            if isinstance(reply, pb.Update):
                yield pb.WatchTableResponse(
                    state=reply.state, events=reply.events, token=reply.token
                )
                reply.state.Clear()
                if reply.ended:
                    return


@contextmanager
def python_driver(kind, authority, receive):
    plays = {}

    @cache
    def client_for(address, url, key=""):
        tls = url.startswith("https") and authority
        return connect(address, key=key, tls=tls, timeout=5, patience=120, silence=10)

    def carry_out(id, do, request, token, language, address, url):
        if do == "WatchChanges":
            return client_for(address, url, token).watch_changes(**request)
        client = client_for(address, url).with_language(language)
        if do.startswith("Play."):
            if (address, language) not in plays:
                plays[address, language] = SharedPlay(client)
            command = ParseDict({"id": id, "token": token, do[5:]: request}, pb.Command())
            return plays[address, language].replies(command)
        who = Access(request.get("table_id", ""), token, request.get("user_id", ""))
        if do == "WatchTable":
            return client.watch_table(who, request.get("after_seq"), follow="follow" in request)
        return (client.send(ParseDict(request, getattr(pb, f"{do}Request")()), who) for _ in [1])

    def report(id, values):
        try:
            for value in values:
                receive({"id": id, "value": MessageToDict(value)})
                value.Clear()
            receive({"id": id})
        except CallError as error:
            reason = "" if error.reason == error.code.name else error.reason
            fields = {"code": error.code.value[0], "reason": reason, "values": error.values}
            texts = {"message": error.message, "localizedMessage": error.localized_message}
            receive({"id": id, "error": fields | texts})

    def send(order):
        threading.Thread(target=report, args=[order["id"], carry_out(**order)], daemon=True).start()

    with clients_of_kind(kind) as connect:
        try:
            yield send
        finally:
            for play in plays.values():
                play.requests.put(None)
