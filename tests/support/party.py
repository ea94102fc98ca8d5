"""A table and its players, driven through the bare gRPC stub."""

import queue
import random
import threading
import time
import uuid
from contextlib import contextmanager
from types import SimpleNamespace

import grpc
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1 import table_pb2
from tests.support.server import run_kozyr

PATIENCE = 240

WAITING = table_pb2.TABLE_STATUS_WAITING
PLAYING = table_pb2.TABLE_STATUS_PLAYING
FINISHED = table_pb2.TABLE_STATUS_FINISHED
ABORTED = table_pb2.TABLE_STATUS_ABORTED

# Hearts are trump and seat 0 attacks seat 1. Seat 2 can throw sevens, and holds no trump.
HANDS = ["7S 7C 8D 9D TD 6H", "9S 9C TS TC JS JC", "7D 8S 8C QS QC QD", "KS KC KD AS AC 7H"]


def new_id():
    return str(uuid.uuid4())


def bearer(token):
    return [("authorization", f"Bearer {token}")] if token else []


def call(server, method, token=None, /, **fields):
    request = getattr(pb, f"{method}Request")(**fields)
    return getattr(server.stub, method)(request, metadata=bearer(token), timeout=PATIENCE)


def refusal_of(error):
    info = ErrorInfo()
    status = rpc_status.from_call(error)
    assert status and status.details[0].Unpack(info), error
    return SimpleNamespace(
        code=error.code().name, reason=info.reason, says=error.details(), values=dict(info.metadata)
    )


@contextmanager
def refused(reason):
    """Gives the refusal, filled in when the block ends."""
    refusal = SimpleNamespace()
    with pytest.raises(grpc.RpcError) as caught:
        yield refusal
    vars(refusal).update(vars(refusal_of(caught.value)))
    assert refusal.reason == reason, refusal


def eventually(probe):
    give_up = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return found


def add_key(server, application):
    added = run_kozyr("keys", "add", application, "--db", server.db)
    assert added.returncode == 0, added.stderr
    key = added.stdout.strip()
    eventually(lambda: succeeds(server, "ListTables", key))
    return key


def succeeds(server, method, token=None, /, **fields):
    try:
        call(server, method, token, **fields)
    except grpc.RpcError:
        return False
    return True


class Party:
    def __init__(self, server, variant="durak", seats=2, *, join=None, **request):
        self.server = server
        self.made = call(server, "CreateTable", variant=variant, seats=seats, **request)
        self.id, self.host = self.made.table_id, self.made.host_token
        self.spectator = self.made.watch_token
        self.tokens = [self.join().seat_token for _ in range(seats if join is None else join)]

    @classmethod
    def rigged(cls, server, seats=2, options=None, **request):
        """Durak with HANDS."""
        rig = {"seed": "party", "deals": [{"hands": HANDS[:seats], "stock": "AH"}]}
        options = {"first_attacker": 0, "first_dealer": 1, **(options or {})}
        return cls(server, "durak", seats, options=options, rig=rig, **request)

    def join(self, **fields):
        return call(self.server, "JoinTable", invite_code=self.made.invite_code, **fields)

    def ask(self, method, who, /, **fields):
        """`who` is a seat or a token."""
        token = self.tokens[who] if isinstance(who, int) else who
        return call(self.server, method, token, table_id=self.id, **fields)

    def state(self, who=None):
        return self.ask("GetState", self.spectator if who is None else who).state

    def move(self, seat, text, **fields):
        return self.ask("MakeMove", seat, move=text, **fields)

    def watch(self, who=None, **fields):
        return self.ask("WatchTable", self.spectator if who is None else who, **fields)

    def events(self, who=None):
        events, token = [], ""
        while True:
            page = self.ask("ListEvents", self.spectator if who is None else who, page_token=token)
            events += page.events
            if not (token := page.next_page_token):
                return events

    def kinds(self):
        return [event.kind for event in self.events()]

    def turns(self, seed=0):
        """Each seat and random legal move to the end of the game, for the caller to make."""
        choose = random.Random(seed).choice
        while (state := self.state()).status == PLAYING:
            seat = state.waiting_for[0]
            yield seat, choose(self.state(seat).legal_moves).text

    def play_out(self, seed=0):
        for seat, text in self.turns(seed):
            self.move(seat, text)
        return self.state()


def hand(state, seat):
    (zone,) = [zone for zone in state.zones if zone.name == "hand" and zone.seat == seat]
    return zone


def at_once(*calls):
    """Each one's answer or refusal, all started together."""
    gate, results = threading.Barrier(len(calls)), [None] * len(calls)

    def run(index):
        gate.wait()
        try:
            results[index] = calls[index]()
        except grpc.RpcError as error:
            results[index] = refusal_of(error)

    threads = [threading.Thread(target=run, args=[index]) for index in range(len(calls))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return results


def reasons(results):
    return sorted(getattr(result, "reason", "OK") for result in results)


class PlayStream:
    def __init__(self, server, token=None):
        self._outbox = queue.SimpleQueue()
        requests = iter(self._outbox.get, None)
        self.responses = server.stub.Play(requests, metadata=bearer(token), timeout=PATIENCE)
        self.answers, self.updates = {}, []

    def send(self, *commands):
        self._outbox.put(pb.PlayRequest(commands=commands))

    def until(self, done):
        while not done():
            batch = next(self.responses)
            self.answers.update({answer.id: answer for answer in batch.answers})
            self.updates += batch.updates

    def ask(self, *commands):
        self.send(*commands)
        self.until(lambda: all(command["id"] in self.answers for command in commands))
        return [self.answers.pop(command["id"]) for command in commands]

    def finish_sending(self):
        self._outbox.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.finish_sending()
        self.responses.cancel()
