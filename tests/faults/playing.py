"""A small table, and bare calls to a chosen node: no retry hides what the node did."""

import queue
import threading
import time
import urllib.request
from urllib.error import HTTPError

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from kozyr.v1 import game_service_pb2 as pb
from kozyr_client import CallError, Client
from kozyr_client._errors import read_error

PATIENCE = 60
# Seat 0 leads, and hearts are trumps.
RIG = {"deals": [{"hands": ["6S 7S 8S 9S TS JS", "6D 7D 8D 9D TD JD"], "stock": "AH"}]}


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return result


def bearer(token):
    return [("authorization", f"Bearer {token}")]


def outcome(call):
    """The answer, or the refusal as a CallError."""
    try:
        return call.result()
    except grpc.RpcError as error:
        return read_error(error)


def http_get(url, **options):
    try:
        with urllib.request.urlopen(url, timeout=PATIENCE, **options) as page:
            return page.status, page.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def health(node):
    """What gRPC health, /healthz and /livez say."""
    answer = HealthStub(node.channel).Check(HealthCheckRequest(), timeout=PATIENCE)
    pages = (http_get(node.http_url + path)[0] for path in ("/healthz", "/livez"))
    return HealthCheckResponse.ServingStatus.Name(answer.status), *pages


class Table:
    """Durak for two, with known hands."""

    def __init__(self, node, *, bots=0, client=None, **settings):
        with client or Client(node.address) as client:
            self.host = client.create_table("durak", 2, {"first_attacker": 0}, rig=RIG, **settings)
            self.seats = [client.join_table(self.host.invite_code) for _ in range(2 - bots)]
            for _ in range(bots):
                client.add_bot(self.host, "random")
        self.id = self.host.table_id

    def start_move(self, node, seat, move, request_id="", seen_seq=None):
        request = pb.MakeMoveRequest(
            table_id=self.id, move=move, request_id=request_id, seen_seq=seen_seq
        )
        return node.stub.MakeMove.future(request, metadata=self._as(seat), timeout=PATIENCE)

    def move(self, *args, **kwargs):
        return outcome(self.start_move(*args, **kwargs))

    def state(self, node, seat=None):
        request = pb.GetStateRequest(table_id=self.id)
        return node.stub.GetState(request, metadata=self._as(seat), timeout=PATIENCE).state

    def events(self, node):
        request = pb.ListEventsRequest(table_id=self.id, page_size=2000)
        return list(node.stub.ListEvents(request, metadata=self._as(None), timeout=PATIENCE).events)

    def watch(self, node, seat=None, after_seq=0):
        request = pb.WatchTableRequest(table_id=self.id, after_seq=after_seq)
        return Stream(node.stub.WatchTable(request, metadata=self._as(seat)))

    def _as(self, seat):
        return bearer(self.host.watch_token if seat is None else self.seats[seat].seat_token)


class Stream:
    """One WatchTable call, already open. It is never resumed."""

    def __init__(self, call):
        self.cancel = call.cancel
        self.events = []
        self._arrivals = queue.Queue()
        threading.Thread(target=self._read, args=(call,), daemon=True).start()
        self.state = None
        self.until(lambda state: True)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (self.state and condition(self.state)):
            message = self._arrivals.get(timeout=max(deadline - time.monotonic(), 0))
            if isinstance(message, CallError):
                raise message
            self.state = message.state
            self.events += message.events
        return self.state

    def until_seq(self, seq):
        return self.until(lambda state: state.seq >= seq)

    def after_heartbeats(self, count):
        """The state once the server has spoken a few more times. It needs a short --heartbeat."""
        heard = iter(range(self._arrivals.qsize() + count))
        return self.until(lambda state: next(heard, None) is None)

    def failure(self):
        try:
            self.until(lambda state: False)
        except CallError as error:
            return error

    def _read(self, call):
        try:
            for message in call:
                self._arrivals.put(message)
            self._arrivals.put(CallError("The stream ended.", grpc.StatusCode.OK))
        except grpc.RpcError as error:
            self._arrivals.put(read_error(error))
