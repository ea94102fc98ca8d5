"""Plugins that break, go away and change, on a real server."""

import json
from functools import partial

import pytest

from kozyr.plugins import load_catalogue
from kozyr.testing import ScenarioError, run_scenario
from kozyr.testing.scenarios.reading import parse_scenario
from kozyr.testing.scenarios.remote import run_on_server
from kozyr.v1.table_pb2 import TABLE_STATUS_SUSPENDED as SUSPENDED
from tests.plugins import leaks
from tests.plugins.installing import house_rules, install, uninstall
from tests.support.party import FINISHED, PLAYING, Party, call, refused

RAISES = {
    "apply": """
        def apply(self, state, seat, move, step):
            if move.verb == "take":
                raise ValueError(f"secret {state.hands}")
            return super().apply(state, seat, move, step)
        """,
    "scene": """
        def scene(self, state):
            if state.bout.taken:
                raise ValueError(f"secret {state.hands}")
            return super().scene(state)
        """,
    "legal_moves": """
        def legal_moves(self, state, seat):
            if state.bout.taken:
                raise ValueError(f"secret {state.hands}")
            return super().legal_moves(state, seat)
        """,
}
RAISING = {f"raises-in-{rule.replace('_', '-')}": rule for rule in RAISES}
FIVE_CARDS = "hand_size = 5"


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def serve(start_server, site):
    return lambda *flags: start_server(*flags, env={"PYTHONPATH": str(site)})


def attacked(server, variant):
    """A table where seat 0 has attacked, and seat 1 may take."""
    party = Party(server, variant, options={"first_attacker": 0})
    party.move(0, party.state(0).legal_moves[0].text)
    return party


def all_of(party):
    return [(party.state(who), party.events(who)) for who in (0, 1, None)]


def logged(server, event):
    lines = map(json.loads, server.log().splitlines())
    return [line for line in lines if line["event"] == event]


def offered(server):
    return {variant.id: variant for variant in call(server, "ListVariants").variants}


def test_a_plugin_that_raises_harms_neither_its_table_nor_another(serve, site):
    install(site, "mine", house_rules(*[(id, 1, RAISES[rule]) for id, rule in RAISING.items()]))
    server = serve()
    other = attacked(server, "durak")
    parties = [attacked(server, id) for id in RAISING]
    before = list(map(all_of, parties))
    for party in parties:
        with refused("PLUGIN_FAILED") as refusal:
            party.move(1, "take")
        assert refusal.code == "INTERNAL"
        assert "secret" not in repr(refusal)
    assert list(map(all_of, parties)) == before
    assert other.move(1, "take").state.waiting_for == [0]

    failures = logged(server, "plugin failed")
    assert [line["error"] for line in failures] == ["ValueError"] * 3
    assert [line["frames"][-1].split()[-1] for line in failures] == list(RAISES)
    assert "secret" not in server.log()

    server.restart("--testing")
    assert list(map(all_of, parties)) == before
    with refused("PLUGIN_FAILED"):
        parties[0].move(1, "take")
    assert logged(server, "plugin failed")[-1]["detail"].startswith("secret")

    install(site, "mine", house_rules(*[(id, 1, "") for id in RAISING]))
    server.restart()
    for party in parties:
        assert party.move(1, "take").state.waiting_for == [0]


def test_a_broken_import_or_a_repeated_id_leaves_the_others_served(serve, site, tmp_path):
    install(site, "a-broken", "import no_such_module")
    install(site, "an-impostor", house_rules(("durak", 1, FIVE_CARDS), ("its-own", 1, "")))
    install(site, "sound", house_rules(("sound", 1, "")))
    file = tmp_path / "one file.py"
    file.write_text(house_rules(("from-a-file", 1, ""), ("sound", 1, FIVE_CARDS)))
    server = serve("--plugin", file)

    assert {"durak", "raspisnoy", "its-own", "sound", "from-a-file"} <= set(offered(server))
    for id in ("durak", "sound", "from-a-file"):
        assert [zone.count for zone in Party(server, id).state().zones][:2] == [6, 6]
    problems = {line["origin"]: line["problem"] for line in logged(server, "plugin not loaded")}
    assert "no_such_module" in problems.pop("a-broken (a_broken)")
    assert "durak version 1 is already given" in problems.pop("an-impostor (an_impostor)")
    assert problems == {str(file): "sound version 1 is already given by sound (sound)"}


def test_tables_outlive_the_removal_or_change_of_their_plugin(serve, site):
    original = house_rules(("mine", 1, ""))
    install(site, "mine", original)
    server = serve("--testing")
    running = attacked(server, "mine")
    finished = Party(server, "mine", options={"deck": 24}, rig={"seed": "short"})
    assert finished.play_out().status == FINISHED
    ended, under_way = all_of(finished), all_of(running)

    uninstall(site, "mine")
    server.restart()
    assert "mine" not in offered(server)
    assert all_of(finished) == ended
    assert not finished.ask("GetScoreSheet", 0).rows
    assert_suspended(running, "is not installed")
    assert running.events(0) == under_way[0][1]

    install(site, "mine", house_rules(("mine", 1, FIVE_CARDS)))
    server.restart()
    assert all_of(finished) == ended
    assert_suspended(running, "does not play entry 2 as it was stored")

    install(site, "mine", original)
    server.restart()
    assert all_of(running) == under_way
    assert running.move(1, "take").state.status == PLAYING


def assert_suspended(party, why):
    state = party.state(1)
    assert (state.status, list(state.legal_moves)) == (SUSPENDED, [])
    assert why in state.suspension
    with refused("TABLE_SUSPENDED"):
        party.move(1, "take")


def test_two_rules_versions_stand_side_by_side_and_the_operator_chooses_the_offer(serve, site):
    install(site, "mine", house_rules(("mine", 1, "")))
    server = serve()
    old, durak = attacked(server, "mine"), attacked(server, "durak")

    install(site, "mine", house_rules(("mine", 2, FIVE_CARDS), ("mine", 1, "")))
    server.restart("--variant", "mine")
    assert {id: variant.rules_version for id, variant in offered(server).items()} == {"mine": 2}
    new = attacked(server, "mine")
    for party, version, hand_size in ((old, 1, 6), (new, 2, 5)):
        assert party.ask("GetTable", 0).table.rules_version == version
        party.move(1, "take")
        hands = [zone.count for zone in party.move(0, "pass").state.zones if zone.name == "hand"]
        assert hands == [hand_size, hand_size + 1]

    assert durak.move(1, "take").state.status == PLAYING
    with refused("UNKNOWN_VARIANT"):
        Party(server, "durak")
    durak.play_out()
    with refused("UNKNOWN_VARIANT"):
        durak.ask("ForkTable", 0, seq=4)


def test_an_audience_of_seats_that_do_not_exist_is_nobody(serve, site):
    rule = """
        def scene(self, state):
            from kozyr.game import Scene, Zone, only
            return Scene((Zone("stock", state.stock, seen_by=only(-2, -1, 2, 3)),))
        """
    install(site, "mine", house_rules(("astray", 1, rule)))
    party = Party(serve(), "astray")
    for who in 0, 1, None:
        assert [(zone.count, zone.cards) for zone in party.state(who).zones] == [(24, [])]


def test_a_hidden_card_in_an_exception_or_a_refusal_is_not_sent(start_server):
    server = start_server("--testing", "--plugin", leaks.__file__)
    # Hearts are trump, and the queen of diamonds is the next card to be drawn.
    rig = {"deals": [{"hands": ["AS KC 9D 8D 7D 6D", "6S 7S 8S 9S 6C 7C"], "stock": "9H QD"}]}
    for id, move, reason in (
        ("refuses-from-apply", "take", "PLUGIN_FAILED"),
        ("hints-at-the-stock", "defend 6S on AS", "ILLEGAL_MOVE"),
        ("hints-in-a-value", "defend 6S on AS", "ILLEGAL_MOVE"),
    ):
        party = Party(server, id, options={"first_attacker": 0}, rig=rig)
        party.move(0, "attack AS")
        with refused(reason) as refusal:
            party.move(1, move)
        assert "KC" not in repr(refusal)
        assert "QD" not in repr(refusal)
        assert party.state(1).waiting_for == [1]


def test_a_scenario_checks_a_sheets_own_columns(start_server, tmp_path):
    rule = """
        def sheet_columns(self):
            return [Column("mood", numeric=False), Column("held")]
        def score_sheet(self, state):
            return [Row((Cell(values={"mood": "calm", "held": 6}), Cell(values={"held": 6})))]
        """
    (file := tmp_path / "moody.py").write_text(house_rules(("moody", 1, rule)))

    def expecting(**values):
        steps = [{"expect": {"sheet": [{"values": values}]}}]
        return parse_scenario(json.dumps({"variant": "moody", "seats": 2, "steps": steps}).encode())

    for run in (
        partial(run_scenario, catalogue=load_catalogue([file])),
        partial(run_on_server, channel=start_server("--testing", "--plugin", file).channel),
    ):
        run(expecting(mood=["calm", None], held=[6, "6"]))
        with pytest.raises(ScenarioError, match=r'row 1, held: expected \["6", "5"\]'):
            run(expecting(held=[6, 5]))
