"""A plugin that hangs harms its own table, and no other."""

import json
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from kozyr.v1.game_service_pb2 import MakeMoveRequest
from tests.support.party import FINISHED, HANDS, PLAYING, Party, bearer, eventually, hand, refused
from tests.support.server import Server

PLUGIN = "--plugin", Path(__file__).with_name("faulty_plugin.py"), "--open"
QUICK = *PLUGIN, "--testing", "--rule-timeout", "0.5"
AT_ONCE = {"move_time": {"nanos": 1_000_000}}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("faulty"), *QUICK)
    yield server
    server.kill()


def table(server, fault="", where="apply", **request):
    options = {"fault": fault, "where": where, "first_attacker": 0}
    rig = {"seed": "faulty", "deals": [{"hands": HANDS[:2], "stock": "AH"}]}
    return Party(server, "faulty", options=options, rig=rig, **request)


def attacked(server, *fault):
    party = table(server, *fault)
    party.move(0, "attack 7S")
    return party


def start_taking(party):
    request = MakeMoveRequest(move="take")
    return party.server.stub.MakeMove.future(request, metadata=bearer(party.tokens[1]))


def failures(server, party=None):
    lines = [json.loads(line) for line in server.log().splitlines() if '"plugin failed"' in line]
    return [line for line in lines if not party or line["table"] == party.id]


def stored(server, party):
    with closing(sqlite3.connect(server.db)) as db:
        return db.execute("SELECT failures, due FROM tables WHERE id = ?", (party.id,)).fetchone()


@pytest.mark.parametrize(
    ("fault", "where"),
    [
        ("loop", "apply"),
        ("sleep", "apply"),
        ("swallow", "apply"),
        ("interrupt", "apply"),
        ("loop", "scene"),
        ("refuse", "scene"),
    ],
)
def test_a_move_that_hangs_fails_and_the_table_plays_on(quick, fault, where):
    party = attacked(quick, fault, where)
    before = party.state(1)
    with refused("PLUGIN_FAILED") as refusal:
        party.move(1, "take")

    assert "secret" not in refusal.says
    (line,) = failures(quick, party)
    assert line["variant"] == "faulty"
    assert any(frame.endswith(f" in {fault}") for frame in line["frames"])
    assert party.state(1) == before
    party.move(1, "defend 9S on 7S")


@pytest.mark.parametrize(
    ("where", "method", "fields"),
    [
        ("apply", "MakeMove", {"move": "take"}),
        ("explain", "MakeMove", {"move": "defend 9C on 7S"}),
        ("score_sheet", "GetScoreSheet", {}),
    ],
)
def test_a_call_that_has_just_hung_is_not_tried_again(quick, where, method, fields):
    party = attacked(quick, "loop", where)
    for _ in range(10):
        with refused("PLUGIN_FAILED"):
            party.ask(method, 1, **fields)
    assert 1 <= len(failures(quick, party)) < 4
    party.ask("AbortTable", party.host)


def test_a_hang_while_a_table_is_made_is_stopped(quick):
    with refused("PLUGIN_FAILED"):
        table(quick, "loop", "check_options")


def test_a_bot_that_hangs_is_stopped(quick):
    party = table(quick, join=0)
    party.ask("AddBot", party.host, bot="hanging")
    party.join()
    eventually(lambda: failures(quick, party))
    assert party.ask("AbortTable", party.host).state.seq == 3


def test_a_fact_that_changes_from_true_to_one_is_sent_again(quick):
    party = table(quick)

    def changing(state):
        return [each.facts["changing"] for each in (state, state.players[1], hand(state, 1))]

    assert changing(party.state()) == ["true"] * 3
    assert changing(party.move(0, "attack 7S").state) == ["1"] * 3


def test_a_turn_that_hangs_is_retried_ever_more_seldom_across_restarts(start_server):
    server = start_server(*PLUGIN, "--testing", "--rule-timeout", "0.2")
    party = table(server, "loop", "fallback", settings=AT_ONCE)
    eventually(lambda: stored(server, party)[0] == 1)
    assert server.stop() == 0
    server.start()

    eventually(lambda: stored(server, party)[0] == 2)
    assert stored(server, party)[1] / 1000 - time.time() > 4
    assert len(failures(server, party)) == 2
    assert party.state().status == PLAYING


def test_many_tables_that_hang_leave_the_node_to_the_others(start_server):
    server = start_server(*QUICK)
    for _ in range(50):
        table(server, "loop", "fallback", settings=AT_ONCE)
    healthy = Party(server, settings=AT_ONCE)
    assert list(healthy.watch())[-1].state.status == FINISHED
    assert len(failures(server)) < 50, "it did not have to wait for them all"


def test_a_pause_of_the_machine_condemns_no_table(start_server, tmp_path):
    gate = tmp_path / "gate"
    server = start_server(*PLUGIN, "--testing", env={"GATE": str(gate)})
    party = attacked(server, "wait_to_be_let_go")
    moving = start_taking(party)
    eventually(gate.exists)
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(2.5)  # the pause itself, longer than the limit
    server.process.send_signal(signal.SIGCONT)
    time.sleep(0.3)
    gate.unlink()

    assert moving.result().state.seq == 4


def test_a_hang_inside_c_leaves_its_stack_in_the_log(start_server):
    server = start_server(*QUICK)
    party = attacked(server, "stay_in_c")
    moving = start_taking(party)
    eventually(lambda: "in stay_in_c" in server.log())
    assert not moving.done()


def test_a_replay_that_raises_is_logged(start_server, tmp_path):
    gate = tmp_path / "gate"
    server = start_server(*QUICK, env={"GATE": str(gate)})
    party = attacked(server, "fail_once_told")
    party.move(1, "take")
    gate.touch()
    server.restart()

    assert "entry 4" in party.state().suspension
    (line,) = failures(server, party)
    assert line["frames"][-1].endswith("in fail_once_told")


def test_a_replay_that_hangs_suspends_its_table_until_it_stops_hanging(start_server, tmp_path):
    gate = tmp_path / "gate"
    server = start_server(*QUICK, env={"GATE": str(gate)})
    party = attacked(server, "hang_once_told")
    party.move(1, "take")
    gate.touch()
    server.restart()

    assert "too long" in party.state().suspension
    gate.unlink()
    eventually(lambda: party.state().status == PLAYING)


def test_an_extended_deadline_is_stored_so_that_the_table_is_not_claimed_again(start_server):
    server = start_server("--testing")
    party = Party(server, settings={"move_time": {"seconds": 3600}})
    party.ask("AdvanceClock", party.host, duration={"seconds": 3597})
    server.restart()

    deadline = party.state().clock.deadline.ToMilliseconds()
    eventually(lambda: stored(server, party) == (0, deadline))


def test_a_failing_barred_move_takes_no_prompt_with_it(quick):
    party = attacked(quick, "refuse", "explain")
    for _ in range(2):
        state = next(party.watch(1, language="en")).state
        assert (state.prompt, list(state.barred_moves)) == ("Beat 7♠ or take", [])
    assert len(failures(quick, party)) == 1
