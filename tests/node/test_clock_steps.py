"""Timers go on when the system clock steps."""

from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from kozyr.node.uptime import Clock
from tests.support.needs import need
from tests.support.party import FINISHED, Party, eventually
from tests.support.postgres import postgres  # noqa: F401

START, HOUR = 1_800_000_000, 3600


@pytest.fixture
def machine():
    """`run` gives what the node's clock gains in so many seconds, in seconds."""
    machine = SimpleNamespace(uptime=0, error=0)
    clock = Clock(lambda: START + machine.uptime + machine.error, lambda: machine.uptime)

    def run(seconds, heartbeat=0):
        before = clock.now()
        for _ in range(seconds):
            machine.lead = clock.steer(heartbeat * 1000) / 1000
            machine.uptime += 1
        return (clock.now() - before) / 1000

    machine.run = run
    return machine


def test_a_short_step_forward_is_ignored(machine):
    machine.error = HOUR
    assert machine.run(50) == 50
    machine.error = 0
    assert (machine.run(50), machine.lead) == (50, 0)


def test_a_lasting_step_forward_is_followed(machine):
    machine.error = HOUR
    assert (machine.run(70), machine.lead) == (HOUR + 70, 0)


def test_a_step_back_is_made_up_slowly(machine):
    machine.error = -10
    assert machine.run(100) == pytest.approx(95, abs=0.01)
    machine.run(200)
    assert machine.lead == 0


@pytest.mark.parametrize(("ahead", "lead"), [(4, 0), (HOUR, HOUR), (27 * HOUR, 0)])
def test_another_nodes_heartbeat_is_followed_within_bounds(machine, ahead, lead):
    machine.run(1, heartbeat=START + ahead)
    assert machine.lead == lead


def time_left(party):
    clock = party.state().clock
    return (clock.deadline.ToMilliseconds() - clock.server_time.ToMilliseconds()) / 1000


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_tables_go_on_through_steps_either_way(start_server, tmp_path, request, store):
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    need(library, "libfaketime")
    offset = tmp_path / "offset"

    def step_to(text):
        (tmp_path / "next").write_text(text)
        (tmp_path / "next").replace(offset)

    step_to("+0")
    env = {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(offset)}
    env |= {"FAKETIME_CACHE_DURATION": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    db = request.getfixturevalue("postgres").new_database() if store == "postgres" else None
    server = start_server("--heartbeat", "200ms", db=db, env=env)

    def check_timers():
        patient = Party(server, settings={"move_time": timedelta(seconds=300)})
        assert 0 < time_left(patient) <= 300 and 0 < time_left(old) <= 600
        hurried = Party(server, settings={"move_time": timedelta(milliseconds=10)})
        assert list(hurried.watch())[-1].state.status == FINISHED
        assert "table_timeout" not in old.kinds()

    old = Party(server, settings={"move_time": timedelta(seconds=600)})
    heartbeats = old.watch()
    for steps, text in (1, "+1h"), (2, "-1h"):
        step_to(text)
        eventually(lambda steps=steps: server.log().count("system clock differs") == steps)
        check_timers()
        began = old.state().clock.server_time.ToMilliseconds()
        while next(heartbeats).state.clock.server_time.ToMilliseconds() <= began:
            pass
        if steps == 1:
            step_to("+0")
            eventually(lambda: "system clock agrees" in server.log())

    server.restart()  # an hour behind all that it has stored
    check_timers()
