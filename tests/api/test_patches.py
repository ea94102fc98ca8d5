"""Watches that ask for `patches`, on each transport."""

import pytest

from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import Party, PlayStream, bearer, call
from tests.support.patches import merged
from tests.support.websocket import PlaySocket

CONNECTIONS = {
    "grpc": PlayStream,
    "proto": lambda server: PlaySocket(server.http_url),
    "json": lambda server: PlaySocket(server.http_url, subprotocol="json"),
}


def comparable(state):
    for player in state.players:
        player.connected = False
    return state


@pytest.mark.parametrize("connection", CONNECTIONS)
def test_a_game_is_whole_states_at_its_ends_and_patches_between(server, connection):
    party, states = Party(server, options={"deck": 24}), {}
    with CONNECTIONS[connection](server) as stream:
        stream.ask({"id": 0, "token": party.tokens[1], "watch": {"patches": True}})
        for seat, text in party.turns():
            states[party.state().seq] = comparable(party.state(1))
            party.move(seat, text)
        states[party.state().seq] = comparable(party.state(1))
        stream.until(lambda: stream.updates and stream.updates[-1].state.HasField("result"))

    state, *_ = first, *between, last = stream.updates
    assert not first.HasField("patch") and not last.HasField("patch")
    assert all(update.HasField("patch") for update in between) and len(between) > 10
    for update in stream.updates:
        state = merged(state, update)
        assert comparable(type(state).FromString(state.SerializeToString())) == states[state.seq]


def test_a_resumed_watch_starts_with_a_whole_state_and_others_get_no_patch(server):
    party = Party(server)
    start, turns = party.state().seq, party.turns()
    party.move(*next(turns))
    streams = [party.watch(0, after_seq=start, patches=asked) for asked in (True, False)]
    resumed, _ = map(next, streams)
    assert resumed.state.seq == start + 1 and resumed.events

    party.move(*next(turns))
    patched, whole = (
        next(m for m in stream if max(m.state.seq, m.patch.seq) == start + 2) for stream in streams
    )
    assert patched.HasField("patch") and not whole.HasField("patch")
    assert patched.events == whole.events and patched.ByteSize() < whole.ByteSize()
    for stream in streams:
        stream.cancel()


@pytest.mark.parametrize(
    ("language", "names"), [("ru", ["Игрок 1", "Бот 2"]), ("", ["Player 1", "Bot 2"])]
)
def test_names_that_the_server_gave_are_in_the_viewers_language(server, language, names):
    made = server.stub.CreateTable(pb.CreateTableRequest(variant="durak", seats=2))
    seat = call(server, "JoinTable", None, invite_code=made.invite_code).seat_token
    call(server, "AddBot", made.host_token)
    stream = server.stub.WatchTable(pb.WatchTableRequest(language=language), metadata=bearer(seat))
    assert [player.display_name for player in next(stream).state.players] == names
    stream.cancel()
