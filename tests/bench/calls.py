"""Every call on gRPC and in JSON, at a small table and a large one; and each command's start-up."""

import http.client
import json
import resource
import struct
import subprocess
import time
from contextlib import closing, contextmanager
from statistics import median

from google.protobuf import json_format

from kozyr.v1 import game_service_pb2 as pb
from tests.bench.call_stage import Stage
from tests.bench.medians import chosen
from tests.bench.sides import LOAD_CORE, NO_LIMITS, kozyr_server, pinned
from tests.support.party import add_key, bearer
from tests.support.server import KOZYR, clean_environment

SERVICE = pb.DESCRIPTOR.services_by_name["GameService"]
METHODS = {each.name: each for each in SERVICE.methods if not each.client_streaming}
LANGUAGE = ("accept-language", "ru")
COMMANDS = {
    "kozyr --version": ["--version"],
    "kozyr --help": ["--help"],
    "kozyr variants": ["variants"],
    "kozyr language": ["language", "ru"],
    "kozyr keys list": ["keys", "list", "--db", "{db}"],
    "kozyr webhooks list": ["webhooks", "list", "--db", "{db}"],
    "kozyr db check": ["db", "check", "--db", "{db}"],
    "kozyr check": ["check", "durak", "--games", "1"],
    "kozyr arena": ["arena", "durak", "--games", "2", "--bots", "basic,random"],
    "kozyr test-server": ["test-server"],
    "kozyr demo": ["demo", "durak", "--seed", "1"],
}


def measure(runs, rows=None):
    """Medians in milliseconds: the server's CPU for a call, and a command's with its children's."""
    rows, figures = chosen(rows, [*METHODS, *COMMANDS]), {}
    with _stage(large=False) as small:
        for row in filter(COMMANDS.get, rows):
            times = [_command_ms(COMMANDS[row], small.server.db) for _ in range(runs)]
            figures[row] = round(median(times))
            print(f"{row:20} {figures[row]:7}", flush=True)
        if not (methods := [row for row in rows if row in METHODS]):
            return figures
        print(f"{'':20} {'small':>7} {'in JSON':>7} {'large':>7} {'in JSON':>7}")
        with _stage(large=True) as large, pinned(LOAD_CORE):
            for row in methods:
                figures[row] = [
                    round(median(_call_ms(stage, row, send) for _ in range(3 * runs)), 2)
                    for stage in (small, large)
                    for send in (_by_grpc, _by_json)
                ]
                print(f"{row:20}", *[f"{each:7.2f}" for each in figures[row]], flush=True)
    return figures


@contextmanager
def _stage(large):
    with kozyr_server("--testing", *NO_LIMITS) as server:
        server.key = add_key(server, "bench")
        yield Stage(server, large)


def _call_ms(stage, method, send):
    token, fields = getattr(stage, method)()
    request = getattr(pb, f"{method}Request")(**fields)
    with send(stage.server, method, request, [*bearer(token), LANGUAGE]) as make_call:
        before = _cpu_ms_when_idle(stage.server)
        make_call()
        return _cpu_ms_when_idle(stage.server) - before


@contextmanager
def _by_grpc(server, method, request, headers):
    def make_call():
        answer = getattr(server.stub, method)(request, metadata=headers)
        if METHODS[method].server_streaming:
            next(answer)
            answer.cancel()

    yield make_call


@contextmanager
def _by_json(server, method, request, headers):
    """On a connection that is open already, as the gRPC one is."""
    body, kind = json.dumps(json_format.MessageToDict(request)).encode(), "application/json"
    if streams := METHODS[method].server_streaming:
        body, kind = struct.pack(">BI", 0, len(body)) + body, "application/connect+json"

    def make_call():
        path = f"/{SERVICE.full_name}/{method}"
        connection.request("POST", path, body, {"content-type": kind, **dict(headers)})
        answer = connection.getresponse()
        assert answer.status == 200, answer.read()
        if streams:
            is_last, size = struct.unpack(">BI", answer.read(5))
            assert not is_last, answer.read()
        answer.read(size if streams else None)

    with closing(http.client.HTTPConnection("127.0.0.1", server.http_port)) as connection:
        connection.connect()
        yield make_call


def _cpu_ms_when_idle(server):
    """So that what a call leaves to be done after its answer counts too."""
    clock, spent = ~server.process.pid << 3 | 2, None  # Linux's id for that process's CPU clock
    while True:
        was, spent = spent, time.clock_gettime_ns(clock)
        if spent == was:
            return spent / 1e6
        time.sleep(0.002)


def _command_ms(arguments, db):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (usage.ru_utime + usage.ru_stime) * 1000

    before = spent()
    command = [*KOZYR, *[each.format(db=db) for each in arguments]]
    subprocess.run(command, input=b"", capture_output=True, env=clean_environment(), check=True)
    return spent() - before
