"""The real 1.0.0, from git: its databases, its client and its plugins work with today's Kozyr."""

import json
import subprocess
import sys
from functools import partial
from itertools import islice
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict

from tests.release.release_fixture import known_of
from tests.release.sample_tables import SHORT_GAME
from tests.support.history import FIRST_RELEASE, kozyr_at, need_history
from tests.support.party import FINISHED, PLAYING, Party, call, eventually, new_id
from tests.support.postgres import find_programs, location, postgres  # noqa: F401
from tests.support.server import clean_environment, run_kozyr

# Too long to pass by themselves: only AdvanceClock moves such a game.
SLOW = {"move_time": {"seconds": 3600}, "bot_delay": {"seconds": 600}, "max_timeouts": 1}


@pytest.fixture(scope="module")
def old():
    need_history()
    with kozyr_at(FIRST_RELEASE) as release:
        yield release


@pytest.fixture(scope="module")
def plugins(old):
    """The flags that load its example plugins."""
    return [f"--plugin={file}" for file in old.tree.glob("variants/examples/*/*.py")]


def shown(party):
    """All that each of a table's tokens reads, but for the clock, which a restart winds up."""
    answers = []
    for token in (party.host, party.spectator, *party.tokens):
        state = party.state(token)
        for time in ("deadline", "server_time"):
            if state.clock.HasField(time):
                getattr(state.clock, time).Clear()
        answers += [state, party.ask("GetTable", token), party.ask("GetScoreSheet", token)]
        answers += party.events(token)
    seen = [MessageToDict(a) for a in answers]
    if state.status == FINISHED:
        seen.append(json.loads(party.ask("ExportGame", party.host).scenario))
    return seen


def contents(db):
    if not db.startswith("postgresql:"):
        return Path(db).read_bytes()
    dump = subprocess.check_output([find_programs() / "pg_dump", db], text=True)
    # A dump opens and ends with a command that holds a random key.
    return [line for line in dump.splitlines() if not line.startswith("\\")]


def test_its_database_is_upgraded_and_plays_on(old, plugins, location, start_server):  # noqa: F811
    key = run_kozyr("keys", "add", "site", "--db", location, **old.env).stdout.strip()
    server = start_server("--testing", "--open", *plugins, db=location, env=old.env)
    retries = []

    def remembered(method, token=None, **fields):
        send = partial(call, server, method, token, request_id=new_id(), **fields)
        retries.append((send, send()))
        return retries[-1][1]

    finished = Party(server, "raspisnoy", options=SHORT_GAME)
    finished.play_out()
    lobby = Party(server, "raspisnoy", join=0, options=SHORT_GAME)
    lobby.tokens = [remembered("JoinTable", invite_code=lobby.made.invite_code).seat_token]
    timed = [Party.rigged(server, join=1, settings=SLOW) for _ in "ab"]
    for party in timed:
        remembered("AddBot", party.host, table_id=party.id, bot="basic")
    remembered("MakeMove", timed[0].tokens[0], move="attack 7S")  # so one waits for its bot
    plugged = Party(server, "diamond-durak", options={"deck": 24}, rig={"seed": "upgrade"})
    for seat, text in islice(plugged.turns(), 5):
        remembered("MakeMove", plugged.tokens[seat], move=text)
    keyed = remembered("CreateTable", key, variant="durak", seats=2).table_id
    remembered("JoinTable", key, table_id=keyed, user_id="anna")
    parties = [finished, lobby, *timed, plugged]
    before = [shown(party) for party in parties]
    assert server.stop() == 0

    server.env = {}  # today's, on the same ports
    server.start()

    assert known_of([shown(party) for party in parties], before) == before
    for send, first in retries:
        then = MessageToDict(first)
        then.get("state", {}).pop("clock", None)
        assert known_of(MessageToDict(send()), then) == then
    assert [t.table_id for t in call(server, "ListTables", key, user_id="anna").tables] == [keyed]
    assert call(server, "JoinTable", key, table_id=keyed, user_id="boris").state.status == PLAYING
    lobby.tokens.append(lobby.join().seat_token)
    assert lobby.play_out().status == plugged.play_out().status == FINISHED
    for party in timed:
        while party.state().status == PLAYING:
            party.ask("AdvanceClock", party.host, duration=SLOW["move_time"])
        assert party.state().status == FINISHED
    eventually(lambda: "stored tables upgraded" in server.log())
    assert "upgrading the schema" in server.log()
    assert "upgrading stored tables" in server.log()
    assert server.stop() == 0

    stored = contents(location)
    back = run_kozyr("serve", "--db", location, "--port", 0, "--http-port", 0, **old.env)
    assert back.returncode == 1
    assert "was written by a newer Kozyr" in back.stderr
    assert "Traceback" not in back.stderr
    assert contents(location) == stored
    checked = run_kozyr("db", "check", "--db", location, *plugins)
    assert checked.stdout.endswith("0 damaged, 0 suspended.\n"), checked


def test_its_client_plays_a_game(old, server):
    command = [sys.executable, Path(__file__).with_name("old_client.py"), server.address]
    printed = subprocess.check_output(command, env=clean_environment(**old.env), text=True)
    client, messages, refusal, status = printed.splitlines()
    assert Path(client).is_relative_to(old.tree) and Path(messages).is_relative_to(old.tree)
    assert refusal == "ILLEGAL_MOVE not_held"
    assert status == "TABLE_STATUS_FINISHED"


def test_its_scenarios_pass(old, plugins):
    folders = [old.tree / "tests/scenarios", old.tree / "tests/plugins/scenarios"]
    ran = run_kozyr("scenario", *folders, *plugins)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_its_plugins_are_served(old, plugins, start_server):
    server = start_server("--testing", *plugins)
    ran = run_kozyr("scenario", old.tree / "tests/plugins/scenarios", "--server", server.address)
    assert ran.stdout.endswith("2 passed, 0 failed\n"), ran
