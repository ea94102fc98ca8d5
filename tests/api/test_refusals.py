import grpc
import pytest

from tests.support.party import Party, call, refused
from tests.support.server import run_kozyr


@pytest.mark.parametrize(
    ("request_", "reason", "code", "names"),
    [
        ({"variant": "durk"}, "UNKNOWN_VARIANT", "NOT_FOUND", "Did you mean durak?"),
        ({"options": {"dek": 36}}, "UNKNOWN_OPTION", "INVALID_ARGUMENT", "Did you mean deck?"),
        ({"options": {"deck": 35}}, "INVALID_OPTION", "INVALID_ARGUMENT", "24, 32, 36, 52"),
        ({"options": {"deck": float("nan")}}, "INVALID_OPTION", "INVALID_ARGUMENT", "deck"),
        ({"options": {"first_dealer": 2}}, "INVALID_OPTION", "INVALID_ARGUMENT", "first_dealer"),
        ({"seats": 9}, "INVALID_SEATS", "INVALID_ARGUMENT", "not 9"),
        ({"rig": {"deals": [{"hands": ["7S 7S"]}]}}, "INVALID_RIG", "INVALID_ARGUMENT", "7S"),
        ({"rig": {"deals": [{"stock": "2S"}]}}, "INVALID_RIG", "INVALID_ARGUMENT", "2S"),
        ({"rig": {"deals": [{"stock": "7Z"}]}}, "INVALID_RIG", "INVALID_ARGUMENT", "7Z"),
        (
            {"variant": "raspisnoy", "rig": {"deals": [{}, {"hands": ["6S 6C 6D"]}]}},
            "INVALID_RIG",
            "INVALID_ARGUMENT",
            "Rigged deal 2",
        ),
        (
            {"settings": {"move_time": {"seconds": -1}}},
            "INVALID_REQUEST",
            "INVALID_ARGUMENT",
            "move_time",
        ),
    ],
)
def test_a_bad_table_is_refused_by_cause(server, request_, reason, code, names):
    with refused(reason) as refusal:
        call(server, "CreateTable", **{"variant": "durak", **request_})
    assert refusal.code == code
    assert names in refusal.says


@pytest.mark.parametrize(
    ("who", "move", "reason", "code", "names"),
    [
        (0, "attack 7Z", "UNREADABLE_MOVE", "INVALID_ARGUMENT", "'7Z'"),
        (0, "fly 7S", "UNREADABLE_MOVE", "INVALID_ARGUMENT", "'fly'"),
        (0, "attack 7S please", "UNREADABLE_MOVE", "INVALID_ARGUMENT", "'please'"),
        (0, "", "UNREADABLE_MOVE", "INVALID_ARGUMENT", "empty"),
        (0, "attack " + "7S " * 5000, "UNREADABLE_MOVE", "INVALID_ARGUMENT", "too long"),
        (0, "attack AS", "ILLEGAL_MOVE", "FAILED_PRECONDITION", "AS"),
        (1, "attack 9S", "NOT_YOUR_TURN", "FAILED_PRECONDITION", "turn"),
        ("nobody", "attack 7S", "MISSING_TOKEN", "UNAUTHENTICATED", "Bearer"),
        ("stranger", "attack 7S", "INVALID_TOKEN", "UNAUTHENTICATED", "not issued"),
        ("altered", "attack 7S", "INVALID_TOKEN", "UNAUTHENTICATED", "not issued"),
        ("next table", "attack 7S", "WRONG_TABLE", "PERMISSION_DENIED", "another table"),
        ("host", "attack 7S", "NOT_ALLOWED", "PERMISSION_DENIED", "seat token"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_move_is_refused_by_cause_and_changes_nothing(server, who, move, reason, code, names):
    party = Party.rigged(server)
    token = {
        "nobody": "",
        "stranger": "let-me-in",
        "altered": party.tokens[1].replace("_2_0_", "_1_0_"),
        "next table": Party(server).tokens[0],
        "host": party.host,
    }.get(who, who)
    before = party.state(0), party.state(1), party.events()

    with refused(reason) as refusal:
        party.move(token, move)

    assert refusal.code == code
    assert names in refusal.says and refusal.says.endswith(".")
    assert (party.state(0), party.state(1), party.events()) == before


def test_an_illegal_move_can_be_translated(server):
    party = Party.rigged(server)
    with refused("ILLEGAL_MOVE") as refusal:
        party.move(0, "attack AS")

    (durak,) = [v for v in call(server, "ListVariants").variants if v.id == "durak"]
    assert refusal.values["template"].format_map(refusal.values) == refusal.says
    assert "AS" in durak.labels["ru"].texts[f"rule.{refusal.values['rule']}"].format_map(
        refusal.values
    )


def test_nobody_moves_before_the_start_or_after_the_end(server):
    party = Party(server, join=1)
    with refused("NOT_STARTED"):
        party.move(0, "take")
    party.tokens.append(party.join().seat_token)
    party.play_out()
    with refused("GAME_OVER"):
        party.move(0, "take")


def test_bytes_that_are_no_request_are_refused(server):
    with refused("INVALID_REQUEST"):
        server.channel.unary_unary("/kozyr.v1.GameService/MakeMove")(b"\xff\xff\xff")


def test_rigs_and_clock_changes_need_testing(start_server):
    server = start_server()
    with refused("TESTING_ONLY"):
        Party(server, rig={})
    party = Party(server)
    with refused("TESTING_ONLY"):
        party.ask("AdvanceClock", party.host, duration={"seconds": 1})
    for fault in "LoseNextAnswer", "CutStreams":
        with refused("TESTING_ONLY"):
            party.ask(fault, party.host)
    with refused("TESTING_ONLY"):
        call(server, "LoseNextAnswer", method="CreateTable")


@pytest.mark.parametrize("clash", ["--port", "--http-port", "--db"])
@pytest.mark.slow
def test_a_second_server_stops_with_a_clear_message(server, tmp_path, clash):
    taken = {"--port": server.port, "--http-port": server.http_port, "--db": server.db}[clash]
    flags = {"--port": 0, "--http-port": 0, "--db": tmp_path / "other.db", clash: taken}

    second = run_kozyr("serve", *[part for flag in flags.items() for part in flag])

    assert (second.returncode, second.stdout) == (1, "")
    (line,) = second.stderr.splitlines()
    assert str(taken) in line
    assert ("another kozyr server" if clash == "--db" else "already in use") in line.lower()
    assert call(server, "ListVariants").variants


def test_flags_come_from_the_environment_too(start_server):
    server = start_server(env={"KOZYR_TESTING": "1", "KOZYR_VARIANT": "durak,raspisnoy"})

    assert [v.id for v in call(server, "ListVariants").variants] == ["durak", "raspisnoy"]
    assert Party.rigged(server).state().rigged
    with pytest.raises(grpc.RpcError, match="no variant"):
        Party(server, "georgian-poker", 4)


UNSTORABLE = """
from kozyr.game import Cell, Row, hookimpl
from kozyr_variants.durak import DURAK, DurakRules

class Halves(DurakRules):
    def score_sheet(self, state):
        return [Row((Cell(points=1 / 2),))]

@hookimpl
def register_variants():
    return [DURAK.derive(id="halves", title="Halves", rules=Halves)]
"""


def test_an_entry_that_could_not_be_read_back_is_not_stored(start_server, tmp_path):
    (plugin := tmp_path / "halves.py").write_text(UNSTORABLE)
    party = Party(start_server("--plugin", plugin), "halves")
    with refused("PLUGIN_FAILED"):
        party.play_out()
    before = party.state(0)

    party.server.restart()
    assert party.state(0) == before
