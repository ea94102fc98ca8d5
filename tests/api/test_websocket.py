"""`Play` over a WebSocket. What its commands do is in test_play.py."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import FINISHED, Party, add_key, call, eventually
from tests.support.server import Server, run_kozyr
from tests.support.websocket import PLAY, PlaySocket


@pytest.fixture(scope="module")
def eager(tmp_path_factory):
    flags = "--testing", "--open", "--heartbeat", "100ms", "--cors-origin", "https://cards.example"
    server = Server(tmp_path_factory.mktemp("eager"), *flags)
    yield server
    server.kill()


@pytest.mark.parametrize(
    ("offered", "chosen", "compression"),
    [("proto json", "proto", None), ("chat json proto", "json", "deflate"), ("", None, None)],
)
def test_a_whole_game_shows_what_grpc_does(server, offered, chosen, compression):
    party = Party(server)
    with PlaySocket(server.http_url, party.tokens[0], offered, compression=compression) as stream:
        assert stream.socket.subprotocol == chosen
        assert bool(stream.socket.protocol.extensions) == bool(compression)
        stream.ask({"id": 1, "watch": {"after_seq": 0}})
        for seat, text in party.turns():
            token = party.tokens[1] if seat else ""
            (answer,) = stream.ask({"id": 2, "token": token, "move": {"move": text}})
            assert answer.seq and not answer.HasField("error")
        stream.until(lambda: stream.updates[-1].ended)

    assert stream.updates[-1].state.status == FINISHED
    assert [event for update in stream.updates for event in update.events] == party.events(0)


def test_closing_the_socket_disconnects_the_player(server):
    party = Party.rigged(server)
    with PlaySocket(server.http_url, party.tokens[0]) as stream:
        stream.ask({"id": 0, "watch": {}})
        assert party.state().players[0].connected
    eventually(lambda: not party.state().players[0].connected)


def test_a_token_in_the_url_counts_for_nothing(server):
    party = Party.rigged(server)
    query = "&".join(f"{name}={party.tokens[0]}" for name in ("token", "access_token"))
    with PlaySocket(server.http_url, path=f"{PLAY}?{query}") as stream:
        (answer,) = stream.ask({"id": 0, "watch": {"table_id": party.id}})
    assert answer.error.reason == "MISSING_TOKEN"
    assert party.tokens[0] not in server.log()


@pytest.mark.parametrize("token", ["nonsense", "caf\xe9"])
def test_a_bad_token_in_the_header_ends_the_stream_with_its_reason(server, token):
    with PlaySocket(server.http_url, token) as stream:
        error, code = stream.ending()
    assert (error.reason, code, stream.socket.close_reason) == ("INVALID_TOKEN", 4016, error.reason)


@pytest.mark.parametrize(
    ("subprotocol", "frame", "names"),
    [
        ("proto", b"\xff", "PlayRequest"),
        ("proto", "{}", "binary"),
        ("json", '{"comands": []}', "comands"),
        ("json", b'{"commands": [{"watch": []}]}', "watch must be a JSON object"),
    ],
)
def test_a_frame_that_cannot_be_read_ends_the_stream_with_the_cause(
    server, subprotocol, frame, names
):
    with PlaySocket(server.http_url, None, subprotocol) as stream:
        stream.socket.send(frame)
        error, code = stream.ending()
    assert (error.reason, code) == ("INVALID_REQUEST", 4003)
    assert names in error.message


@pytest.mark.parametrize("compression", [None, "deflate"])
def test_the_limit_on_a_message_holds_however_small_it_is_compressed(server, compression):
    with PlaySocket(server.http_url, compression=compression) as stream:
        assert (
            stream.ask({"id": 0, "token": "x" * 260_000, "watch": {}})[0].error.reason
            == "INVALID_TOKEN"
        )
        with pytest.raises(ConnectionClosed) as closed:
            stream.ask({"id": 0, "token": "x" * 263_000, "watch": {}})
    assert closed.value.rcvd is None or closed.value.rcvd.code == 1009  # a reset may overtake it


def handshake(server, **options):
    try:
        with PlaySocket(server.http_url, **options):
            return 101
    except InvalidStatus as refusal:
        assert refusal.response.body
        return refusal.response.status_code


def test_only_the_servers_own_pages_and_listed_sites_may_connect(server, eager):
    assert handshake(server, origin=server.http_url) == 101
    assert handshake(eager, origin="https://cards.example") == 101
    proxied = [("x-forwarded-host", "cards.example")]
    assert handshake(server, origin="https://cards.example", headers=proxied) == 101
    assert handshake(server, origin="https://cards.example") == 403
    for origin in "https://cards.example:8443", "http://cards.example", "null", server.http_url:
        assert handshake(eager, origin=origin) == 403


def test_another_path_or_subprotocol_is_refused(server):
    assert handshake(server, path="/") == 404
    assert handshake(server, path=PLAY.replace("Play", "WatchTable")) == 404
    assert handshake(server, subprotocol="xml") == 400


def test_small_heartbeats_replace_repeated_states_but_no_news(eager):
    party = Party.rigged(eager)
    with PlaySocket(eager.http_url, party.spectator) as stream:
        stream.ask({"id": 0, "watch": {}})
        stream.until(lambda: len(stream.updates) >= 2)
        assert [update.state.seq for update in stream.updates[:2]] == [2, 2]

        stream.send(small_heartbeats=True)
        stream.ask({"id": 1, "unwatch": 9})
        assert [stream.receive() for _ in range(8)] == [pb.PlayResponse()] * 8

        stream.updates.clear()
        party.move(0, "attack 7S")
        watching = party.watch(1)
        stream.until(lambda: stream.updates and stream.updates[-1].state.players[1].connected)
        watching.cancel()
    assert [update.state.seq for update in stream.updates] == [3, 3]


def test_a_revoked_key_ends_an_idle_watch_under_small_heartbeats(eager):
    key = add_key(eager, "site")
    table_id = call(eager, "CreateTable", key, variant="durak").table_id
    with PlaySocket(eager.http_url, key) as stream:
        stream.send({"watch": {"table_id": table_id}}, small_heartbeats=True)
        stream.until(lambda: stream.updates)
        run_kozyr("keys", "revoke", "site", "--db", eager.db)
        stream.until(lambda: stream.updates[-1].ended)
    assert [update.error.reason for update in stream.updates] == ["", "TOKEN_REVOKED"]


def test_rate_limits_count_each_command_and_a_stopping_server_says_so(start_server):
    server = start_server("--testing", "--calls-per-second", 5)
    party = Party.rigged(server)
    with PlaySocket(server.http_url, party.tokens[1]) as stream:
        stream.ask({"id": 0, "watch": {}})
        answers = stream.ask(*[{"id": n, "move": {"move": "take"}} for n in range(1, 200)])
        assert {answer.error.reason for answer in answers} == {"NOT_YOUR_TURN", "RATE_LIMITED"}

        assert server.stop() == 0
        error, code = stream.ending()
    assert (error.reason, code) == ("SHUTTING_DOWN", 4014)
    assert '"level":"error"' not in server.log()
