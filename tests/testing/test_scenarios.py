"""Scenarios run alike in process and over the wire."""

import json
import re
import socket
from functools import partial
from pathlib import Path

import jsonschema
import msgspec
import pytest
import trustme
from msgspec.structs import replace

from kozyr.game import read_cards, read_move, write_cards
from kozyr.plugins import load_catalogue
from kozyr.testing.scenarios import (
    Expect,
    Rig,
    RiggedDeal,
    Scenario,
    ScenarioError,
    Step,
    read_scenario,
    run_scenario,
    write_scenario,
)
from kozyr.testing.scenarios.reading import parse_scenario
from kozyr.testing.scenarios.remote import run_on_server
from tests.support.server import run_kozyr

ROOT = Path(__file__).parents[2]
FILES = sorted(ROOT.glob("tests/scenarios/**/*.json"))
MISTAKES = read_scenario(ROOT / "tests/testing/mistakes.json")
PAGE = (ROOT / "docs/reference/scenarios.md").read_text("utf-8")
EXAMPLE, AT_AN_ENDGAME = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
SCHEMA = jsonschema.Draft202012Validator(
    json.loads((ROOT / "docs/scenario.schema.json").read_bytes())
)
CATALOGUE = load_catalogue()

every_file = pytest.mark.parametrize("file", FILES, ids=lambda f: f"{f.parent.name}/{f.stem}")


@pytest.fixture(params=["in process", pytest.param("over gRPC", marks=pytest.mark.slow)])
def run(request):
    if request.param == "in process":
        return partial(run_scenario, catalogue=CATALOGUE)
    return partial(run_on_server, channel=request.getfixturevalue("server").channel)


def true_steps(steps):
    return [step for step in steps if not step.note]


def test_there_are_scenarios_for_every_built_in_variant():
    built_in = {id for (id, _), it in CATALOGUE.listings.items() if it.origin.startswith("kozyr ")}
    assert set() < built_in <= {read_scenario(file).variant for file in FILES}


@every_file
def test_a_scenario_holds(file, run):
    run(read_scenario(file))


@every_file
def test_a_scenario_fits_the_schema_is_canonical_and_can_be_written_back(file):
    SCHEMA.validate(json.loads(file.read_bytes()))
    scenario = read_scenario(file)
    assert parse_scenario(write_scenario(scenario).encode()) == scenario
    for expect in filter(None, (step.expect for step in scenario.steps)):
        for moves in expect.legal_moves.values():
            assert moves == [read_move(move).text for move in moves]
        listed = [part.cards for part in (*expect.zones, *expect.events)]
        for cards in filter(None, [*expect.hands.values(), *listed]):
            assert cards == write_cards(read_cards(cards))


@pytest.mark.parametrize(
    "step", [{"mvoe": "pass"}, {"seat": "0"}, {"expect": {"zones": [{"count": 1}]}}]
)
def test_the_schema_refuses_a_wrong_step(step):
    assert not SCHEMA.is_valid({"variant": "durak", "seats": 2, "steps": [step]})


def test_every_kind_of_expectation_can_hold(run):
    steps = true_steps(MISTAKES.steps)
    used = {key for step in steps for key in msgspec.to_builtins(step.expect or {})}
    assert used == set(Expect.__struct_fields__)
    run(replace(MISTAKES, steps=steps))


@pytest.mark.parametrize("index", [i for i, step in enumerate(MISTAKES.steps) if step.note])
def test_every_kind_of_expectation_can_fail(index, run):
    steps = [*true_steps(MISTAKES.steps[:index]), MISTAKES.steps[index]]
    with pytest.raises(ScenarioError, match=rf"^At step {len(steps)}\b") as failure:
        run(replace(MISTAKES, steps=steps))
    assert steps[-1].note in str(failure.value)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"refused": "INVALID_OPTION"}, "refused as INVALID_OPTION, but it was accepted"),
        ({"seats": 40}, "to be accepted, but it was refused as INVALID_SEATS"),
        ({"variant": "durac"}, "Did you mean durak?"),
        ({"options": {"dekc": 36}, "refused": "INVALID_OPTION"}, "refused as UNKNOWN_OPTION"),
        ({"options": {"deck": 7}, "refused": "INVALID_OPTION", "says": "joker"}, "say 'joker'"),
        ({"rig": Rig(deals=[RiggedDeal(["6S", "6S"])])}, "6S more than once"),
        ({"rules_version": 999}, "rules version 999"),
        ({"steps": [Step(expect=Expect(hands={0: "6Z"}))]}, "'6Z' is not a card"),
    ],
)
def test_a_table_that_is_not_as_the_file_says(changes, complaint, run):
    with pytest.raises(ScenarioError, match=re.escape(complaint)):
        run(replace(Scenario(variant="durak", seats=2), **changes))


ENDGAME = {"hands": ["6H AS", "7H"], "stock": "", "trump": "S", "attacker": 0}
SWAP = {"hands": ["7S 8S 9S TS JS QS", "6H 7C 8C 9C TC JC"], "stock": "AH"}


def scenario(**keys):
    return parse_scenario(json.dumps({"variant": "durak", "seats": 2, **keys}).encode())


def test_a_game_starts_at_a_position_and_after_rigged_moves(run):
    moves = [{"move": "attack 6H"}, {"seat": 1, "move": "defend 7H on 6H"}]
    expect = {"hands": {"0": "AS", "1": ""}, "events": [{"kind": "attacked"}, {"kind": "defended"}]}
    expect["result"] = {"losers": [0]}  # the limit was the defender's one card
    run(scenario(rig={"position": ENDGAME, "moves": moves}, steps=[{"expect": expect}]))
    run(parse_scenario(AT_AN_ENDGAME.encode()))


def test_house_rules_their_carry_and_side_moves(run):
    steps = [
        {"expect": {"players": {"0": {"epaulette_rank": "6"}, "1": {"epaulette_rank": "8"}}}},
        {"seat": 1, "move": "swap", "expect": {"zones": [{"name": "trump", "cards": "6H"}]}},
        {"seat": 0, "move": "attack 7S", "missed": 1},
        {"seat": 1, "move": "take", "missed": 2, "refused": "STALE_MOVE"},
    ]
    rules = {"trump-swap": {}, "epaulettes": {}}
    rig = {"deals": [SWAP], "carry": [{}, {"epaulettes": {"times": 2}}]}
    keys = {"house_rules": rules, "house_rule_versions": {"epaulettes": 1}}
    run(scenario(options={"first_attacker": 0}, rig=rig, steps=steps, **keys))


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"house_rules": {"trump-swop": {}}}, "UNKNOWN_HOUSE_RULE.*Did you mean trump-swap"),
        ({"house_rules": {"forehead": {}}}, "HOUSE_RULE_CONFLICT.*forehead does not fit durak"),
        (
            {"house_rules": {"jokers": {}}, "house_rule_versions": {"jokers": 9}},
            "[vV]ersion 9 of the house rule jokers",
        ),
        ({"rig": {"carry": [{"jokers": {}}]}}, "INVALID_RIG.*not a rule of this table"),
        ({"rig": {"position": {"hands": ["6H", "6H"]}}}, "INVALID_RIG.*6H more than once"),
        (
            {"rig": {"position": ENDGAME, "moves": [{"move": "attack 6H"}, {"move": "pass"}]}},
            "INVALID_RIG: Move 2 of the rig, 'pass', cannot be played",
        ),
    ],
)
def test_a_bad_rule_or_rig_is_refused_with_its_cause(keys, complaint, run):
    with pytest.raises(ScenarioError, match=complaint):
        run(scenario(**keys))


def test_cards_and_facts_may_be_written_as_people_write_them(run):
    typed = (
        EXAMPLE.replace("TS", "10♠")
        .replace('"trump": "H"', '"trump": "♥", "dealer": 1, "attacker": 0.0')
        .replace("defend 7H on AS", "Defend  7h ON a♠️")
        .replace("AS 7H", "7♥, as")
    )
    run(parse_scenario(typed.encode()))
    with pytest.raises(ScenarioError, match='fact dealer: expected "true", found "1"'):
        run(parse_scenario(typed.replace('"dealer": 1', '"dealer": true').encode()))


@pytest.mark.slow
class TestCommand:
    @pytest.fixture
    def folder(self, tmp_path):
        (tmp_path / "trump.json").write_text(EXAMPLE)
        return tmp_path

    def test_it_passes_the_documented_example(self, folder, server):
        for flags in [], ["--server", server.address]:
            done = run_kozyr("scenario", ".", *flags, cwd=folder)
            assert (done.returncode, done.stdout) == (0, "ok   trump.json\n1 passed, 0 failed\n")

    def test_it_fails_as_documented(self, folder):
        (folder / "trump.json").write_text(EXAMPLE.replace('"take", ', ""))
        done = run_kozyr("scenario", "trump.json", cwd=folder)
        assert done.returncode == 1
        assert f"```text\n{done.stdout}```" in PAGE

    def test_it_goes_on_after_a_bad_file_and_prints_text_as_text(self, folder):
        steps = [{"expect": {"zones": [{"name": "\x1b[2J[red]", "count": 1}]}}]
        (folder / "a.json").write_text(json.dumps(json.loads(EXAMPLE) | {"steps": steps}))
        done = run_kozyr("scenario", "absent.json", ".", cwd=folder)
        assert "FAIL absent.json\n  It cannot be read: No such file" in done.stdout
        assert r"zone \x1b[2J[red], count" in done.stdout
        assert done.stdout.endswith("1 passed, 2 failed\n")

    def test_an_empty_folder_is_not_a_pass(self, tmp_path):
        done = run_kozyr("scenario", tmp_path)
        assert done.returncode == 1
        assert "no .json file" in done.stderr

    def test_it_shows_where_a_plugin_raised(self, folder):
        (folder / "broken.py").write_text(BROKEN_PLUGIN)
        (folder / "trump.json").write_text(EXAMPLE.replace('"durak"', '"broken"'))
        done = run_kozyr("scenario", "trump.json", "--plugin", "broken.py", cwd=folder)
        assert "At step 3" in done.stdout
        assert "the rules raised KeyError('oops')" in done.stdout
        assert 'broken.py", line' in done.stdout

    def test_it_says_when_no_server_answers(self, folder):
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{deaf.getsockname()[1]}"
            done = run_kozyr("scenario", folder, "--server", address)
        assert done.returncode == 1
        assert done.stderr.startswith(f"kozyr: No Kozyr server answers gRPC at {address}.")

    def test_it_takes_tls_and_a_key(self, folder, start_server, tmp_path_factory):
        home, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
        authority.cert_pem.write_to_path(ca := home / "ca.pem")
        issued = authority.issue_cert("127.0.0.1")
        issued.private_key_and_cert_chain_pem.write_to_path(pem := home / "server.pem")
        key = run_kozyr("keys", "add", "tests", "--db", home / "kozyr.db").stdout
        server = start_server(
            "--testing", "--tls-cert", pem, "--tls-key", pem, db=home / "kozyr.db"
        )
        command = "scenario", folder, "--server", server.address
        assert "add --tls" in run_kozyr(*command, "--key", key).stderr
        assert "1 failed" in run_kozyr(*command, "--tls-ca", ca).stdout
        assert "1 passed" in run_kozyr(*command, "--tls-ca", ca, "--key", key).stdout

    def test_it_says_when_the_server_takes_no_rigs(self, folder, start_server):
        done = run_kozyr("scenario", folder, "--server", start_server().address)
        assert "refused as TESTING_ONLY" in done.stdout


BROKEN_PLUGIN = """
from kozyr.game import hookimpl
from kozyr_variants.durak import throw_in

[durak] = throw_in.register_variants()

class Broken(durak.rules):
    def apply(self, state, seat, move, step):
        raise KeyError("oops")

@hookimpl
def register_variants():
    return [durak.derive(id="broken", title="Broken", rules=Broken)]
"""
