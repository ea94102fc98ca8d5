"""How long a person waits for his move's answer while one caller abuses a server's defaults.

Every connection is to the benchmark's own server on loopback, whose memory is capped.
"""

import http.client
import json
import multiprocessing
import resource
import shutil
import socket
import sys
import time
from contextlib import ExitStack, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from threading import Thread
from types import SimpleNamespace

import grpc
import psutil

from kozyr.api.process import allow_many_connections
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.game_service_pb2_grpc import GameServiceStub
from tests.bench.medians import chosen
from tests.bench.sides import LOAD_CORE, kozyr_server, pinned, scratch
from tests.support.party import FINISHED, Party, call, eventually
from tests.support.websocket import PlaySocket, deflated_frame, raw_socket

SECONDS, PAUSE = 6, 0.01
MOST_MEMORY = 2 * 2**30
CALLERS, SOCKETS = 4, 24
LONG_GAME = {"deck": 52, "schedule": [[{"cards": 13}] * 180]}  # over 10,000 entries


def measure(runs, rows=None):
    abuses = {name: ABUSES[name] for name in ["quiet", *chosen(rows, ABUSES)]}
    results = {name: [] for name in abuses}
    with scratch() as folder:
        db = Path(folder) / "long.db"
        with kozyr_server(db=db) as server:
            long_game = _play_long_game(server) if "forks" in abuses else None
        for run in range(runs):
            for name, abuse in abuses.items():
                print(f"run {run + 1} of {runs}: {name}", file=sys.stderr)
                copy = shutil.copy(db, Path(folder) / f"{name}{run}.db")
                results[name].append(_beside(abuse, copy, long_game))
    ratios = {}
    for name, each in results.items():
        medians = {key: median(result[key] for result in each) for key in each[0]}
        ratios[name] = medians["p99_ms"] / median(r["p99_ms"] for r in results["quiet"])
        print(f"{name:14}", *(f"{key}={value:<7.3g}" for key, value in medians.items()), flush=True)
    return {f"p99_beside_{name}_vs_quiet": round(ratios[name], 2) for name in list(ratios)[1:]}


def _play_long_game(server):
    settings = {"bot_delay": timedelta()}
    party = Party(server, "raspisnoy", 4, join=0, options=LONG_GAME, settings=settings)
    for _ in range(4):
        party.ask("AddBot", party.host, bot="basic")
    eventually(lambda: time.sleep(0.5) or party.state().status == FINISHED)
    return party.host, party.state().seq


def _beside(abuse, db, long_game):
    with kozyr_server(db=db) as server, pinned(LOAD_CORE):
        process = psutil.Process(server.process.pid)
        process.rlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        honest = Party(server, "raspisnoy", 4, options=LONG_GAME)
        context = multiprocessing.get_context("spawn")
        ready = context.Event()
        where = {key: getattr(server, key) for key in ("address", "port", "http_port", "http_url")}
        target = SimpleNamespace(**where, long_game=long_game)
        abuser = context.Process(target=_abuse, args=[abuse, target, ready], daemon=True)
        abuser.start()
        try:
            assert ready.wait(60)
            memory, cpu, log = process.memory_info().rss, process.cpu_times(), len(server.log())
            waits, peak = _time_moves(honest, process)
            assert abuser.is_alive(), "the abuse ended early"
            return {
                "p50_ms": median(waits),
                "p99_ms": quantiles(waits, n=100, method="inclusive")[98],
                "max_ms": max(waits),
                "server_busy": (sum(process.cpu_times()[:2]) - sum(cpu[:2])) / SECONDS,
                "added_mib": (peak - memory) / 2**20,
                "log_kib": (len(server.log()) - log) / 1024,
            }
        finally:
            abuser.kill()
            abuser.join()


def _time_moves(party, process):
    """By seat tokens alone, since the abuser has the same address."""
    waits, peak, state, end = [], 0, party.state(0), time.monotonic() + SECONDS
    while time.monotonic() < end:
        seat = state.waiting_for[0]
        text = party.state(seat).legal_moves[0].text
        time.sleep(PAUSE)
        began = time.perf_counter()
        state = party.move(seat, text).state
        waits.append(1000 * (time.perf_counter() - began))
        peak = max(peak, process.memory_info().rss)
    return waits, peak


def _abuse(prepare, server, ready):
    """`prepare` gives what each thread is to repeat."""
    allow_many_connections()
    server.stub = GameServiceStub(grpc.insecure_channel(server.address))
    actions, end = prepare(server), time.monotonic() + 3 * SECONDS

    def repeat(action):
        while time.monotonic() < end:
            with suppress(OSError, grpc.RpcError):
                action()

    ready.set()
    for action in actions:
        Thread(target=repeat, args=[action], daemon=True).start()
    time.sleep(3 * SECONDS)


def quiet(server):
    return []


def compressed(server):
    return [partial(_send, server, "json", deflated_frame(b"{}".ljust(262_000)) * 900)] * SOCKETS


def commands(server, count=131_000):
    request = pb.PlayRequest(commands=[{}] * count).SerializeToString()
    return [partial(_send, server, "proto", deflated_frame(request))] * CALLERS


def _send(server, subprotocol, frames):
    with raw_socket(server, subprotocol) as connection:
        connection.sendall(frames)
        while connection.recv(65_536):
            pass


def options(server, count=87_000):
    request = {"variant": "durak", "options": {"deck": [{}] * count}}
    return _posts(server, "CheckOptions", request)


def deals(server):
    request = {"variant": "raspisnoy", "options": {"schedule": [[{"cards": 1}] * 200]}}
    return _posts(server, "CheckOptions", request)


def variants(server):
    return _posts(server, "ListVariants", {})


def _posts(server, method, request):
    body = json.dumps(request, separators=",:").encode()
    headers = {"content-type": "application/json", "accept-encoding": "gzip"}

    def post(connection):
        connection.request("POST", f"/kozyr.v1.GameService/{method}", body, headers)
        connection.getresponse().read()

    connect = partial(http.client.HTTPConnection, "127.0.0.1", server.http_port)
    return [partial(post, connect()) for _ in range(CALLERS)]


def tokens(server):
    return [partial(call, server, "GetState", token) for token in ("", "seat_0", "key_0", "x")]


def forks(server):
    token, seq = server.long_game

    def all_but_the_last_seat():
        code = eventually(
            lambda: _unless_limited(server, "ForkTable", token, seq=seq - 1)
        ).invite_code
        for _ in range(3):
            call(server, "JoinTable", invite_code=code)
        return code

    def start(code):
        eventually(lambda: _unless_limited(server, "JoinTable", invite_code=code))
        time.sleep(3 * SECONDS)

    return [partial(start, all_but_the_last_seat()) for _ in range(10)]


def _unless_limited(*arguments, **fields):
    try:
        return call(*arguments, **fields)
    except grpc.RpcError as error:
        assert error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED, error


def silent(server, count=2000):
    def hold(port, sent):
        with ExitStack() as sockets:
            for _ in range(count):
                sockets.enter_context(socket.create_connection(("127.0.0.1", port))).sendall(sent)
            time.sleep(SECONDS)

    half = b"POST /kozyr.v1.GameService/GetState HTTP/1.1\r\nhost: localhost\r\n"
    ports = (server.http_port, b""), (server.http_port, half), (server.port, b"")
    return [partial(hold, *each) for each in ports]


def watches(server):
    party = Party(server, "raspisnoy", 8, options={"deck": 52, "schedule": [[{"cards": 6}] * 200]})
    stream, turns = PlaySocket(server.http_url, subprotocol="json"), party.turns()
    holders = [*party.tokens, party.host, party.spectator]
    for token in holders:
        first = holders.index(token) * 200
        stream.ask(*[{"id": first + n, "token": token, "watch": {}} for n in range(200)])

    def move():
        party.move(*next(turns))
        time.sleep(0.05)

    return [move, stream.socket.recv]


ABUSES = {
    "quiet": quiet,
    "compressed": compressed,
    "commands": commands,
    "fewer_commands": partial(commands, count=10_000),
    "options": options,
    "fewer_options": partial(options, count=8000),
    "tokens": tokens,
    "variants": variants,
    "deals": deals,
    "forks": forks,
    "silent": silent,
    "watches": watches,
}
