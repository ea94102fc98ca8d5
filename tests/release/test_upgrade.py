"""Each real release, from git: its databases, client and plugins work with today's Kozyr."""

import json
import subprocess
import sys
from functools import partial
from itertools import islice
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict

from tests.backends.site import Site
from tests.release.release_fixture import known_of
from tests.release.sample_tables import SHORT_GAME
from tests.support.history import FIRST_RELEASE, SECOND_RELEASE, kozyr_at, need_history
from tests.support.party import FINISHED, PLAYING, Party, call, eventually, new_id
from tests.support.postgres import find_programs, location, postgres  # noqa: F401
from tests.support.server import clean_environment, run_kozyr
from tests.support.webhooks import new_endpoint  # noqa: F401

# Too long to pass by themselves: only AdvanceClock moves such a game.
SLOW = {"move_time": {"seconds": 3600}, "bot_delay": {"seconds": 600}, "max_timeouts": 1}
INSTALLED = "variants/examples/no-third-pass"  # PYTHONPATH puts a release's in place of today's
ONE_DEAL = {"schedule": [[{"cards": 1}]]}


@pytest.fixture(scope="module", params=[FIRST_RELEASE, SECOND_RELEASE])
def old(request):
    need_history()
    with kozyr_at(request.param) as release:
        release.is_first = request.param == FIRST_RELEASE
        yield release


@pytest.fixture(scope="module")
def plugins(old):
    """The flags that load its example plugins, but for the one that is installed."""
    files = old.tree.glob("variants/examples/*/*.py")
    return [f"--plugin={file}" for file in files if file.parent != old.tree / INSTALLED]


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


def card_room(site, endpoint):
    """What 1.1.0 added. It is set up before the yield, and checked after the upgrade."""
    server = site.node
    endpoint.add_to(server, "site", **server.env)
    rated = {"settings": {"rated": True}, "variant": "raspisnoy", "options": ONE_DEAL}
    site.play_out(site.table("ann", "bob", **rated))
    running = site.table("ann", "bob", **rated)
    site.move(running)
    ratings = site("ListRatings", variant="raspisnoy")
    cursor = endpoint.catch_up(server, site.key, site.changes()[-2].cursor)[-1].cursor
    endpoint.usual = 500  # so that the rest is still owed at the upgrade

    pools = [{**rated, "pool": "rated"}, {"variant": "durak", "pool": "plain"}]
    found = [site("FindTable", user_id="vera", request_id=p["pool"], **p).table_id for p in pools]
    # Between games nobody, one player or the clock has asked for the next.
    matches = [
        Party(server, "raspisnoy", options=ONE_DEAL, match={"games": 2, **more})
        for more in ({}, {}, {"auto_advance": {"seconds": 600}})
    ]
    firsts = [party.play_out() for party in matches]
    matches[1].ask("Rematch", 0)
    owed = [(change.cursor, change.kind) for change in site.changes(cursor)]
    yield

    assert site("ListRatings", variant="raspisnoy") == ratings
    assert [(change.cursor, change.kind) for change in site.changes(cursor)][: len(owed)] == owed
    for pool, table_id in zip(pools, found, strict=True):
        for request_id in pool["pool"], "":
            again = site("FindTable", user_id="vera", request_id=request_id, **pool)
            assert again.table_id == table_id
        state = site("FindTable", user_id="gleb", **pool).state
        assert (state.table_id, state.status) == (table_id, PLAYING)
    site.play_out(running)
    assert [each.games for each in site("ListRatings", variant="raspisnoy").ratings] == [2, 2]

    for party, first in zip(matches, firsts, strict=True):
        answers = [party.ask("Rematch", seat) for seat in range(2)]
        party.id, party.spectator = answers[0].table_id, answers[0].watch_token
        party.tokens = [answer.seat_token for answer in answers]
        last = party.play_out()
        assert (last.match.id, last.match.game, last.match.over) == (first.table_id, 2, True)
        totals = {each.seat: each.score for each in last.match.participants}
        assert totals == {seat: first.scores[seat] + last.scores[seat] for seat in range(2)}

    endpoint.usual = 200
    endpoint.catch_up(server, site.key, cursor)
    # Only a table's latest turn is kept, so the others may never have been sent.
    sent, stored = (
        [change.cursor for change in changes if change.kind != "turn"]
        for changes in (endpoint.accepted(), site.changes())
    )
    assert list(dict.fromkeys(sent)) == stored[stored.index(sent[0]) :]
    yield


def test_its_database_is_upgraded_and_plays_on(old, plugins, location, start_server, new_endpoint):  # noqa: F811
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
    room = iter([None] * 2) if old.is_first else card_room(Site(server, key=key), new_endpoint())
    next(room)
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
    next(room)
    if old.is_first:
        eventually(lambda: "stored tables upgraded" in server.log())
        assert "upgrading stored tables" in server.log()
    assert "upgrading the schema" in server.log()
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
    folders += old.tree.glob("variants/examples/*/scenarios")
    ran = run_kozyr("scenario", *folders, *plugins, PYTHONPATH=str(old.tree / INSTALLED))
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_its_plugins_are_served(old, plugins, start_server):
    server = start_server("--testing", *plugins)
    ran = run_kozyr("scenario", old.tree / "tests/plugins/scenarios", "--server", server.address)
    assert ran.stdout.endswith("2 passed, 0 failed\n"), ran


def test_its_examples_and_scaffolds_pass_the_check(old, plugins, tmp_path):
    scaffolds = [("new-variant", "old-game"), ("new-variant", "old-durak", "--from", "durak")]
    if not old.is_first:
        scaffolds.append(("new-rule", "old-rule", "--for", "durak"))
    for command in scaffolds:
        assert run_kozyr(*command, cwd=tmp_path, **old.env).returncode == 0
    plugins = [*plugins, *(f"--plugin={file}" for file in tmp_path.glob("*/kozyr_*.py"))]

    checked = run_kozyr("check", *plugins, "--games", 2, "--seats", 2, "--alone", "--jobs", 1)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    for _, name, *_ in scaffolds:
        assert name in checked.stdout
    ran = run_kozyr("scenario", *tmp_path.glob("*/tests/scenarios"), *plugins)
    assert ran.stdout.endswith(f"{len(scaffolds)} passed, 0 failed\n"), ran
