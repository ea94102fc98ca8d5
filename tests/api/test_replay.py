"""Stepping through a game, forking it, and the rigs that tests start from."""

import time
from functools import partial

import pytest

from tests.api.games import Club, endgame
from tests.support.party import FINISHED, HANDS, PLAYING, WAITING, Party, call, hand, refused

VIEWERS = 0, 1, None


def at(party, who, seq, **fields):
    return party.ask("GetState", party.spectator if who is None else who, at_seq=seq, **fields)


@pytest.mark.slow
def test_each_viewer_gets_the_table_as_he_saw_it_then(club):
    party = Party(club, rig={"seed": "replay"})
    seen = {}
    for seat, text in party.turns():
        seen.update({(who, party.state().seq): party.state(who) for who in VIEWERS})
        party.move(seat, text)
    assert len(seen) > 3 * 64, "long enough to pass two checkpoints"

    for (who, seq), state in reversed(seen.items()):
        assert at(party, who, seq).state == state
    last = party.state().seq
    assert [e for seq in range(last + 1) for e in at(party, 0, seq).events] == party.events(0)
    assert not at(party, 1, 1).state.HasField("seat"), "he had not sat down"
    with refused("INVALID_REQUEST"):
        at(party, 0, last + 1)


def test_only_a_finished_game_is_revealed(club):
    party = Party.rigged(club)
    with refused("NOT_FINISHED"):
        at(party, 0, 2, reveal=True)
    party.play_out()

    revealed = at(party, None, 2, reveal=True)
    assert {*hand(revealed.state, 1).cards} == {*HANDS[1].split()}
    assert all(len(each.cards) == each.count for each in (*revealed.state.zones, *revealed.events))
    assert not hand(at(party, None, 2).state, 1).cards, "and only for that call"

    aborted = Party(club)
    aborted.ask("AbortTable", aborted.host)
    with refused("NOT_FINISHED"):
        aborted.ask("GetState", 0, reveal=True)


def test_events_have_their_time(server):
    before = time.time()
    events = Party(server).events()
    assert all(before - 0.001 <= e.time.ToMilliseconds() / 1000 <= time.time() for e in events)


def test_a_fork_repeats_the_game_and_then_goes_its_own_way(club):
    party = Club(club, [], seats=2, settings={"rated": True}, metadata={"stake": "5"})
    party.tokens = [
        party.ask("JoinTable", party.key, user_id=user, entropy=user).seat_token for user in "ab"
    ]
    with refused("NOT_FINISHED"):
        party.ask("ForkTable", party.key, seq=2)
    last = party.play_out().seq
    with refused("INVALID_REQUEST"):
        party.ask("ForkTable", party.key, seq=last)

    fork = party.ask("ForkTable", party.key, seq=12, request_id="fork")
    assert party.ask("ForkTable", party.key, seq=12, request_id="fork") == fork
    assert call(club, "GetState", fork.watch_token).state.status == WAITING
    join = partial(call, club, "JoinTable", club.key, table_id=fork.table_id)
    token = join(user_id="a", entropy="ignored").seat_token
    with refused("INVALID_SEATS"):
        call(club, "StartTable", fork.host_token)
    join(user_id="b")

    state, then = call(club, "GetState", token).state, at(party, 0, 12).state
    assert (state.zones, state.legal_moves) == (then.zones, then.legal_moves)
    assert (state.status, state.fork.table_id, state.fork.seq) == (PLAYING, party.id, 12)
    table = call(club, "GetTable", club.key, table_id=fork.table_id).table
    assert not table.settings.rated and not table.metadata


def test_a_long_fork_is_repeated_in_stretches_and_then_answered(club):
    party = Party(club, "raspisnoy", options={"schedule": [[{"cards": 9}] * 5]})
    seq = party.play_out().seq - 1
    fork = party.ask("ForkTable", 0, seq=seq)
    call(club, "JoinTable", invite_code=fork.invite_code)
    updates = call(club, "WatchTable", fork.watch_token)
    assert next(updates).state.seq == 1

    last = {"invite_code": fork.invite_code, "request_id": "the last seat of a fork"}
    joined = call(club, "JoinTable", **last)

    assert (joined.state.seq, joined.state.zones) == (seq, at(party, 1, seq).state.zones)
    assert [next(updates).state.seq for _ in range(4)] == [34, 66, 98, seq]
    assert call(club, "JoinTable", **last).seat_token == joined.seat_token
    updates.cancel()


def test_a_rig_plays_its_moves_at_the_start(club):
    moves = [{"seat": 0, "move": "attack 6H 6D"}, {"move": "defend 7h on 6h"}]
    party = Party(club, rig=endgame("6H 6D AS", "7H 8D", moves=moves))
    state = party.state(1)
    assert (state.seq, state.waiting_for, hand(state, 1).cards) == (4, [1], ["8D"])


@pytest.mark.parametrize(
    ("moves", "says"),
    [
        (["attack 6H", "defend 8D on 6H", "nonsense"], "Move 2 of the rig, 'defend 8D on 6H'"),
        (["attack 6"], "Move 1 of the rig, 'attack 6'"),
        (["attack 6H", "take", "take"], "Move 3 of the rig, 'take', cannot be played. The game is"),
    ],
)
def test_a_rig_names_its_first_illegal_move(server, moves, says):
    with refused("INVALID_RIG") as refusal:
        Party(server, rig=endgame("6H", "7H 8D", moves=[{"move": move} for move in moves]))
    assert refusal.says.startswith(says)


def test_an_impossible_position_is_refused_with_its_cause(server):
    with refused("INVALID_RIG") as refusal:
        Party(server, rig=endgame("6H", "6H"))
    assert "6H" in refusal.says
    (durak,) = [each for each in call(server, "ListVariants").variants if each.id == "durak"]
    assert "hands" in durak.position_schema["properties"]


def frozen(server, seconds, **request):
    settings = {"move_time": seconds, "max_timeouts": 0, **request.pop("settings", {})}
    return Party(server, rig={"seed": "frozen", "frozen_clock": True}, settings=settings, **request)


def test_a_frozen_clock_plays_all_that_falls_due(club):
    party = frozen(club, {"seconds": 3})
    start = party.state().clock.server_time.ToMilliseconds()
    clock = party.ask("AdvanceClock", party.host, duration={"seconds": 10}).state.clock

    timeouts = [event for event in party.events() if event.kind == "table_timeout"]
    assert [event.time.ToMilliseconds() - start for event in timeouts] == [3000, 6000, 9000]
    assert clock.server_time.ToMilliseconds() - start == 10_000
    assert clock.deadline.ToMilliseconds() - start == 12_000


def test_a_frozen_clock_does_not_run_by_itself_or_by_a_restart(start_server):
    server = start_server("--testing")
    still = frozen(server, {"nanos": 1_000_000})
    before = still.state()
    server.restart()
    running = Party(server, settings={"move_time": {"nanos": 1_000_000}})
    assert list(running.watch())[-1].state.status == FINISHED
    assert still.state() == before
