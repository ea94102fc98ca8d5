"""LoseNextAnswer and CutStreams, on every transport."""

import json
from contextlib import contextmanager

import grpc
import httpx
import pytest
from grpc_status import rpc_status
from websockets.exceptions import ConnectionClosed

from kozyr.v1 import game_service_pb2 as pb
from kozyr_client import Client
from tests.support.party import PATIENCE, Party, PlayStream, bearer, call, new_id, refused
from tests.support.websocket import PlaySocket

GRPC_WEB, CONNECT = "application/grpc-web+proto", "application/connect+json"


@contextmanager
def broken():
    """As a connection breaks: with no reason, and on a WebSocket with no close frame."""
    with pytest.raises((grpc.RpcError, ConnectionClosed)) as caught:
        yield
    if isinstance(error := caught.value, ConnectionClosed):
        assert error.rcvd is None
    else:
        assert (error.code(), rpc_status.from_call(error)) == (grpc.StatusCode.UNAVAILABLE, None)


@pytest.fixture(params=["grpc", "proto", "json"])
def open_play(request, server):
    if request.param == "grpc":
        return lambda token: PlayStream(server, token)
    return lambda token: PlaySocket(server.http_url, token, request.param)


def post(server, method, token, content_type, body):
    if content_type in (GRPC_WEB, CONNECT):
        body = b"\0" + len(body).to_bytes(4) + body
    return httpx.stream(
        "POST",
        f"{server.http_url}/kozyr.v1.GameService/{method}",
        content=body,
        headers=[*bearer(token), ("content-type", content_type)],
        timeout=PATIENCE,
        trust_env=False,
    )


def test_a_move_acts_once_and_its_retry_gets_the_answer(club):
    party, other, id = Party.rigged(club), Party.rigged(club), new_id()
    party.ask("LoseNextAnswer", party.host, method="MakeMove")
    other.move(0, "attack 7S")
    with refused("NOT_YOUR_TURN"):
        party.move(1, "take")
    seq = party.state().seq
    with broken():
        party.move(0, "attack 7S", request_id=id)
    assert party.state().seq == seq + 1
    assert party.move(0, "attack 7S", request_id=id).state.seq == seq + 1
    assert party.move(1, "take").state.seq == seq + 2


def test_with_no_method_each_request_loses_any_one_answer_at_the_table(server):
    party = Party(server, join=1)
    for _ in range(2):
        party.ask("LoseNextAnswer", party.host)
    with broken():
        party.join()
    with broken():
        party.state()
    assert len(party.state().players) == 2


def test_a_fork_is_a_call_at_the_old_table(server):
    party = Party(server)
    party.ask("Resign", 0)
    party.ask("LoseNextAnswer", party.host, method="ForkTable")
    with broken():
        party.ask("ForkTable", party.host, seq=2)


@pytest.mark.parametrize("method", ["CreateTable", "FindTable"])
def test_a_call_with_no_table_is_lost_for_one_application(club, method):
    request = {"variant": "durak", "request_id": new_id()}
    user = {"user_id": new_id(), "pool": new_id()} if method == "FindTable" else {}
    for asker, stranger, own, others in (club.key, None, user, {}), (None, club.key, {}, user):
        call(club, "LoseNextAnswer", asker, method=method)
        call(club, method, stranger, **request, **others)
        with broken():
            call(club, method, asker, **request, **own)
        assert call(club, method, asker, **request, **own).table_id


@pytest.mark.parametrize("method", ["makeMove", "WatchTable", "LoseNextAnswer", "CreateTable"])
def test_a_request_that_could_never_match_is_refused(server, method):
    party = Party(server)
    with refused("INVALID_REQUEST") as refusal:
        party.ask("LoseNextAnswer", party.host, method=method)
    assert method in refusal.says


def test_over_http_a_lost_answer_has_no_reason(server):
    attack = b'{"move": "attack 7S"}'
    party = Party.rigged(server)
    party.ask("LoseNextAnswer", party.host)
    with post(server, "MakeMove", party.tokens[0], "application/json", attack) as lost:
        assert (lost.status_code, set(json.loads(lost.read()))) == (503, {"code", "message"})
    party.ask("LoseNextAnswer", party.host)
    take = pb.MakeMoveRequest(move="take").SerializeToString()
    with post(server, "MakeMove", party.tokens[1], GRPC_WEB, take) as lost:
        trailers = lost.read()
    assert b"grpc-status: 14" in trailers and b"details" not in trailers
    assert party.state().seq == 4


def test_on_play_a_move_loses_its_answer_and_its_update_with_the_stream(server, open_play):
    party = Party.rigged(server)
    move = {"id": 2, "move": {"move": "attack 7S", "request_id": new_id()}}
    party.ask("LoseNextAnswer", party.host)
    with open_play(party.tokens[0]) as stream:
        stream.ask({"id": 1, "watch": {}})
        with broken():
            stream.ask(move)
        assert {update.state.seq for update in stream.updates} <= {2}
    assert party.state().seq == 3
    with open_play(party.tokens[0]) as stream:
        assert stream.ask(move)[0].seq == 3


def test_only_the_tables_streams_are_cut(server, open_play):
    party, other = Party.rigged(server), Party.rigged(server)
    watch, others = party.watch(), other.watch()
    next(watch), next(others)
    with open_play(party.tokens[0]) as stream:
        stream.ask({"id": 1, "watch": {}}, {"id": 2, "watch": {}})
        assert party.ask("CutStreams", party.host).stream_count == 2
        with broken():
            stream.until(lambda: False)
    with broken():
        list(watch)
    other.move(0, "attack 7S")
    assert next(others).state.seq == 3
    others.cancel()


@pytest.mark.parametrize(
    ("content_type", "request_body", "ending"),
    [(CONNECT, b"{}", b'"unavailable"'), (GRPC_WEB, b"", b"grpc-status: 14")],
)
def test_over_http_a_cut_stream_has_no_reason(server, content_type, request_body, ending):
    party = Party(server)
    with post(server, "WatchTable", party.spectator, content_type, request_body) as response:
        assert party.ask("CutStreams", party.host).stream_count == 1
        body = response.read()
    assert ending in body and b"details" not in body


def test_a_library_carries_on(server):
    with Client(server.address) as client:
        client.lose_next_answer(method="CreateTable")
        host = client.create_table("durak", 2)
        client.lose_next_answer(host, "JoinTable")
        watch = iter(client.watch_table(host))
        assert next(watch).state.seq == 0
        assert client.cut_streams(host) == 1
        assert client.join_table(host.invite_code).seat == 0
        assert len(next(each for each in watch if each.state.seq).state.players) == 1
