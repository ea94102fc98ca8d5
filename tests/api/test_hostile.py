"""One caller cannot make the node do or keep much for him. Speed is `make bench ARGS=hostile`."""

import asyncio
import json
import socket
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from ipaddress import ip_network
from types import SimpleNamespace

import httpx
import psutil
import pytest

from kozyr.api.access.addresses import Origin
from kozyr.api.transports import connections
from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import PATIENCE, Party, PlayStream, eventually, refusal_of, refused
from tests.support.server import Server
from tests.support.websocket import PlaySocket, deflated_frame, raw_socket

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    """Every setting but one is the default. A test takes its own address by X-Forwarded-For."""
    server = Server(tmp_path_factory.mktemp("usual"), "--trusted-proxy", "127.0.0.1")
    yield server
    server.kill()


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    flags = "--trusted-proxy", "127.0.0.1", "--calls-per-second", "5"
    server = Server(tmp_path_factory.mktemp("strict"), *flags)
    yield server
    server.kill()


def post(server, method, body, headers=()):
    headers = {"content-type": "application/json", **dict(headers)}
    url = f"{server.http_url}/kozyr.v1.GameService/{method}"
    return httpx.post(url, content=body, headers=headers, trust_env=False, timeout=PATIENCE)


def reason(answer):
    return "OK" if answer.is_success else answer.json()["details"][0]["debug"]["reason"]


def lines(server, event):
    return [line for line in map(json.loads, server.log().splitlines()) if line["event"] == event]


def test_compressed_frames_are_not_all_inflated_at_once(usual):
    process = psutil.Process(usual.process.pid)
    before = process.memory_info().rss
    bombs = deflated_frame(b"{}".ljust(256_000)) * 900
    with ExitStack() as sockets:
        for _ in range(4):
            sockets.enter_context(raw_socket(usual, "json", "192.0.2.1")).sendall(bombs)
        with PlaySocket(usual.http_url, headers=[("x-forwarded-for", "192.0.2.1")]) as neighbour:
            assert neighbour.ask({"id": 1})[0].error.reason == "INVALID_REQUEST"
        assert process.memory_info().rss - before < 20 * 2**20


def test_a_request_with_too_many_commands_ends_the_stream(server):
    commands = [pb.Command()] * 10_001
    with PlaySocket(server.http_url) as stream:
        stream.send(*commands)
        error, code = stream.ending()
    assert (error.reason, code) == ("TOO_LARGE", 4003)
    assert dict(error.values) == {"field": "commands", "limit": "10000"}
    with PlayStream(server) as stream, refused("TOO_LARGE"):
        stream.ask(*[{"id": 1}] * 10_001)


@pytest.mark.parametrize("connect", [PlayStream, lambda server: PlaySocket(server.http_url)])
def test_a_paced_stream_still_answers_every_command(usual, connect):
    with connect(usual) as stream:
        answers = stream.ask(*[{"id": id, "watch": {"table_id": str(id)}} for id in range(1700)])
    assert {answer.error.reason for answer in answers} <= {"MISSING_TOKEN", "RATE_LIMITED"}


def test_json_values_are_counted_before_they_are_parsed(usual):
    def check(value):
        request = {"variant": "durak", "options": {"deck": value}}
        return post(usual, "CheckOptions", json.dumps(request, separators=",:"))

    refusal = check([{}] * 87_000)
    assert reason(refusal) == "TOO_LARGE" and "8192 values" in refusal.text
    assert reason(check('\\",{[' * 5000)) == "INVALID_OPTION"


def test_a_large_request_is_not_read_for_a_bad_credential(server):
    answer = post(server, "GetState", "not JSON" * 1000, {"authorization": "Bearer wrong"})
    assert reason(answer) == "INVALID_TOKEN"


@pytest.mark.parametrize(
    ("address", "token", "refusal"),
    [("192.0.2.2", "wrong", "INVALID_TOKEN"), ("192.0.2.3", "", "MISSING_TOKEN")],
)
def test_bad_credentials_are_charged_to_the_address(strict, address, token, refusal):
    party, here = Party(strict), [("x-forwarded-for", address)]

    def ask(token, metadata=here):
        metadata = [*metadata, *[("authorization", f"Bearer {token}")] * bool(token)]
        return strict.stub.GetState.future(pb.GetStateRequest(), metadata=metadata)

    def outcome(asked):
        return refusal_of(asked).reason if asked.exception() else "OK"

    outcomes = Counter(map(outcome, [ask(token) for _ in range(200)]))
    assert set(outcomes) == {refusal, "RATE_LIMITED"} and outcomes[refusal] >= 10
    assert outcome(ask(party.tokens[0])) == "OK"
    assert outcome(ask(token, [("x-forwarded-for", "192.0.2.99")])) == refusal


def test_repeated_refusals_are_logged_as_a_count(usual):
    def logged(event):
        return [line for line in lines(usual, event) if line.get("method") == "Play.None"]

    with PlaySocket(usual.http_url, headers=[("x-forwarded-for", "192.0.2.4")]) as stream:
        stream.ask(*[{"id": id} for id in range(500)])

    eventually(lambda: len(logged("call")) + sum(n["count"] for n in logged("repeated")) >= 500)
    assert len(logged("call")) + len(logged("repeated")) < 100


def test_costly_options_count_as_many_calls(usual):
    options = {"schedule": [[{"cards": 1}] * 200]}
    request = pb.CheckOptionsRequest(variant="raspisnoy", options=options)
    here = [("x-forwarded-for", "192.0.2.5")]
    answered, began = [], time.monotonic()

    def is_limited():
        asked = [usual.stub.CheckOptions.future(request, metadata=here) for _ in range(50)]
        answered.extend(each for each in asked if not each.exception())
        return {refusal_of(each).reason for each in asked if each.exception()}

    assert eventually(is_limited) == {"RATE_LIMITED"}
    plain_calls_allowed = 2000 + 1000 * (time.monotonic() - began)
    assert 0 < len(answered) < plain_calls_allowed * 0.9


def test_the_list_of_variants_is_kept_for_each_language(server):
    def titles(language):
        answer = post(server, "ListVariants", "{}", {"accept-language": language})
        return [variant["title"] for variant in answer.json()["variants"]]

    for language in "en", "ru", "en", "ru":
        asked = [("accept-language", language)]
        expected = server.stub.ListVariants(pb.ListVariantsRequest(), metadata=asked).variants
        assert titles(language) == [variant.title for variant in expected]


def test_one_stream_or_person_has_few_watches_of_a_table(server):
    party = Party(server)

    def watch(stream, token, count):
        commands = [{"id": id, "token": token, "watch": {}} for id in range(count)]
        return Counter(answer.error.reason for answer in stream.ask(*commands))

    with PlayStream(server) as first, PlayStream(server) as second, PlayStream(server) as third:
        assert watch(first, party.spectator, 40) == {"": 32, "TOO_MANY_STREAMS": 8}
        assert watch(second, party.tokens[0], 30) == {"": 30}
        assert watch(third, party.tokens[0], 5) == {"": 2, "TOO_MANY_STREAMS": 3}


def test_connections_with_no_whole_request_are_dropped(server):
    head = b"POST /kozyr.v1.GameService/GetState HTTP/1.1\r\nhost: localhost\r\n"
    body = head + b"content-type: application/json\r\ncontent-length: 9\r\n\r\n{"
    after_an_answer = b"GET /livez HTTP/1.1\r\nhost: localhost\r\n\r\n" + body
    attempts = [(server.http_port, sent) for sent in (b"", head, body, after_an_answer)]
    party = Party(server)
    with ExitStack() as stack:
        watcher = stack.enter_context(PlaySocket(server.http_url, party.spectator))
        sockets = []
        for port, sent in [*attempts, (server.port, b"")]:
            sockets.append(stack.enter_context(socket.create_connection(("127.0.0.1", port), 60)))
            sockets[-1].sendall(sent)
        stack.callback((ended := threading.Event()).set)
        get_state = server.channel.stream_unary("/kozyr.v1.GameService/GetState")
        unsent = get_state.future(iter(ended.wait, True))

        for each in sockets:
            with suppress(ConnectionResetError):
                while each.recv(4096):
                    pass
        assert "sent no request" in unsent.exception(60).details()
        assert watcher.ask({"id": 1, "watch": {}})[0].error.reason == ""


class Transport:
    is_open = True

    def __init__(self, limits, host):
        self.get_extra_info = {"peername": (host, 1)}.get
        limits.add(self)

    def abort(self):
        self.is_open = False


def test_an_address_at_its_limit_loses_a_connection_that_owes_a_request():
    limits = connections.Connections(2, [ip_network("10.0.0.1")])
    busy, silent = Transport(limits, "192.0.2.1"), Transport(limits, "192.0.2.1")
    limits.note_request(busy)
    others = [Transport(limits, host) for host in ["192.0.2.2", *["10.0.0.1"] * 3]]
    newer = Transport(limits, "192.0.2.1")
    limits.note_request(newer)
    extra = Transport(limits, "192.0.2.1")

    assert [each.is_open for each in (busy, silent, newer, extra)] == [True, False, True, False]
    assert all(each.is_open for each in others)
    limits.remove(busy)
    assert Transport(limits, "192.0.2.1").is_open


def test_a_crowd_of_silent_connections_is_thinned_early(monkeypatch):
    limits, clock = connections.Connections(1000, []), SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(connections, "time", clock)
    crowd = [Transport(limits, "192.0.2.1") for _ in range(300)]
    for second, dropped in (1, 0), (3, 44), (16, 300):
        clock.monotonic = lambda second=second: second
        asyncio.run(limits.drop_stalled())
        assert [each.is_open for each in crowd] == [False] * dropped + [True] * (300 - dropped)


def test_a_websocket_opens_with_large_cookies(server):
    with PlaySocket(server.http_url, headers=[("cookie", "a=" + "b" * 30_000)]) as stream:
        assert stream.ask({"id": 1})[0].error.reason == "INVALID_REQUEST"


@pytest.mark.parametrize(
    "header",
    [("x-forwarded-for", "192.0.2.9"), ("forwarded", "for=192.0.2.9"), ("host", "cards.example")],
)
def test_a_keyless_server_makes_no_table_for_a_proxy_or_another_name(usual, header):
    for method in "CreateTable", "FindTable":
        answer = post(usual, method, '{"variant": "durak"}', [header])
        assert reason(answer) == "KEY_REQUIRED" and "--open" in answer.json()["message"]
    assert reason(post(usual, "CreateTable", '{"variant": "durak"}')) == "OK"


def test_a_forwarded_grpc_call_makes_no_table_either(usual):
    with refused("KEY_REQUIRED"):
        request = pb.CreateTableRequest(variant="durak")
        usual.stub.CreateTable(request, metadata=[("x-real-ip", "192.0.2.9")])


def test_an_open_server_takes_a_proxys_tables_but_keeps_its_metrics(club):
    headers = {"x-forwarded-for": "192.0.2.9", "host": "cards.example"}
    assert reason(post(club, "CreateTable", '{"variant": "durak"}', headers)) == "OK"
    url = f"{club.http_url}/metrics"
    assert httpx.get(url, headers=headers, trust_env=False).status_code == 403
    assert httpx.get(url, headers={"host": "node1:8080"}, trust_env=False).status_code == 200


@pytest.mark.parametrize(
    ("host", "is_loopback"),
    [
        *[(host, True) for host in ("localhost", "LocalHost:80", "a.localhost.:1", "127.8.0.1:8")],
        *[(host, True) for host in ("[::1]", "[::1]:8080")],
        *[(host, False) for host in ("", "localhost.example", "127.0.0.1.example:80", "0.0.0.0")],
        *[(host, False) for host in ("mylocalhost", "[::]:8080", "192.0.2.1")],
    ],
)
def test_loopback_names(host, is_loopback):
    assert Origin(str, [("host", host)], []).names_loopback == is_loopback
