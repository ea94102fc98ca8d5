import grpc

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.game_service_pb2_grpc import GameServiceStub
from tests.support.party import FINISHED, Party, bearer, eventually, refused


def connected(state):
    return [player.connected for player in state.players]


def test_a_stream_follows_a_game_and_gives_the_result_before_it_closes(server):
    party = Party(server, join=1)
    stream = party.watch(0, after_seq=0)
    first = next(stream)
    party.tokens.append(party.join().seat_token)
    head = party.play_out().seq

    messages = [first, *stream]
    assert [m.state.seq for m in messages if m.events] == list(range(1, head + 1))
    assert [event for message in messages for event in message.events] == party.events(0)
    assert messages[-1].state.status == FINISHED and messages[-1].state.result.places


def test_without_after_seq_a_stream_opens_with_the_state_alone(server):
    party = Party(server)
    first = next(party.watch())
    assert (first.state, first.events) == (party.state(), [])
    with refused("INVALID_REQUEST"):
        next(party.watch(after_seq=3))


def test_a_stream_cut_at_every_seq_resumes_with_no_gap_or_repeat(server):
    party = Party(server, seats=3)
    seen, reached = [], 0
    for seat, text in party.turns():
        stream = party.watch(1, after_seq=reached)  # races the move
        head = party.move(seat, text).state.seq
        while reached < head:
            message = next(stream)
            seen += message.events
            reached = message.state.seq
        stream.cancel()

    history = party.events(1)
    assert seen == history
    for cut in range(reached + 1):
        (message,) = party.watch(1, after_seq=cut)
        assert message.events == [event for event in history if event.seq > cut]


def test_devices_share_a_seat_and_the_player_is_connected_while_any_is(server):
    party = Party.rigged(server)
    onlooker = party.watch()
    assert connected(next(onlooker).state) == [False, False]
    phone, laptop = party.watch(1), party.watch(1)
    assert next(phone).state == next(laptop).state
    assert connected(next(onlooker).state) == [False, True]

    phone.cancel()
    party.move(0, "attack 7S")
    assert connected(next(message for message in laptop if message.events).state) == [False, True]
    laptop.cancel()
    assert any(connected(message.state) == [False, False] for message in onlooker)


def test_a_quiet_stream_has_heartbeats(start_server):
    stream = Party(start_server("--heartbeat", "100ms")).watch()
    assert [(next(stream).state.seq, next(stream).events) for _ in range(2)] == [(2, [])] * 2


def test_a_stalled_reader_is_cut_off_delays_nobody_and_resumes(start_server):
    server = start_server("--testing", "--max-stream-backlog", "8", "--max-name-length", "20000")
    party = Party(server, "georgian-poker", 4, join=0, options={"schedule": [[{"cards": 9}] * 3]})
    party.tokens = [party.join(name="x" * 20_000).seat_token for _ in range(4)]
    # Large states and a fixed window, so that little can hide in the reader's own buffers.
    with grpc.insecure_channel(server.address, [("grpc.http2.bdp_probe", 0)]) as channel:
        request = pb.WatchTableRequest(after_seq=0)
        stalled = GameServiceStub(channel).WatchTable(request, metadata=bearer(party.tokens[0]))
        seen = list(next(stalled).events)
        eventually(lambda: party.state().players[0].connected)

        last = party.play_out()

        assert last.status == FINISHED
        assert not last.players[0].connected, "the server has let go of the stream's updates"
        with refused("SLOW_READER") as refusal:
            for message in stalled:
                seen += message.events
    assert refusal.code == "UNAVAILABLE"
    (rest,) = party.watch(0, after_seq=seen[-1].seq)
    assert seen + list(rest.events) == party.events(0)


def test_tables_dropped_from_memory_play_on_and_keep_their_streams(start_server):
    server = start_server("--cached-tables", "1")
    watched, other = Party(server), Party(server)
    stream = watched.watch(after_seq=0)
    for seat, text in watched.turns():
        watched.move(seat, text)
        for other_seat, other_text in other.turns():
            other.move(other_seat, other_text)
            break

    assert [event for message in stream for event in message.events] == watched.events()
