"""`kozyr verify` on real exports, and the vectors of docs/reference/shuffle.md."""

import json
import re
from pathlib import Path
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from kozyr.game import Game, Seed, read_cards, write_cards
from kozyr.game.seed import commitment_to
from kozyr.plugins import load_catalogue
from kozyr.table.export import export_game
from kozyr.table.lobby import AddBot
from kozyr.table.midgame import HandOverSeat
from kozyr.testing.scenarios import ScenarioError, run_scenario, write_scenario
from kozyr.testing.scenarios.reading import parse_scenario
from kozyr.testing.scenarios.remote import run_on_server
from kozyr.testing.scenarios.verifying import verify_export
from kozyr.v1 import game_service_pb2 as service
from tests.support.party import Party
from tests.support.server import run_kozyr
from tests.table.room import SECOND, Room

CATALOGUE = load_catalogue()
THREE_DEALS = {"schedule": [[{"cards": 2}, {"cards": 3, "kind": "dark"}, {"cards": 1}]]}


def play_and_export(server, variant, options, rig=None):
    """The commitment and the export of a game whose players joined out of seat order."""
    stub = server.stub
    request = service.CreateTableRequest(variant=variant, seats=3, options=options, rig=rig)
    made = stub.CreateTable(request)
    tokens = {}
    for seat, entropy in (2, "козырь"), (0, "first"), (1, ""):
        join = service.JoinTableRequest(invite_code=made.invite_code, seat=seat, entropy=entropy)
        joined = stub.JoinTable(join)
        tokens[seat] = [("authorization", f"Bearer {joined.seat_token}")]

    state, table = joined.state, {"table_id": made.table_id}
    while state.waiting_for:
        token = tokens[state.waiting_for[0]]
        state = stub.GetState(service.GetStateRequest(**table), metadata=token).state
        move = service.MakeMoveRequest(**table, move=state.legal_moves[0].text)
        state = stub.MakeMove(move, metadata=token).state
    export = stub.ExportGame(service.ExportGameRequest(**table), metadata=tokens[0])
    return made.seed_commitment, export.scenario


@pytest.fixture(scope="module")
def poker(server):
    return play_and_export(server, "raspisnoy", THREE_DEALS)


def test_an_export_verifies_and_is_a_scenario(server):
    commitment, text = play_and_export(server, "durak", {})
    export = parse_scenario(text.encode())
    verdict = verify_export(export, CATALOGUE, commitment)
    assert (verdict.deals, verdict.moves) == (1, len(export.steps) - 1)
    run_scenario(export, CATALOGUE)
    run_on_server(export, server.channel)


def exported(party):
    return parse_scenario(party.ask("ExportGame", 0).scenario.encode())


def test_an_export_has_the_house_rules_and_the_carry(server, tmp_path):
    rules, carry = {"jokers": {}, "epaulettes": {}}, [{"epaulettes": {"times": 1}}, {}]
    party = Party(server, options={"deck": 24}, house_rules=rules, rig={"carry": carry})
    party.play_out()
    export = exported(party)
    assert (export.house_rules, export.rig.carry) == (rules, carry)
    assert export.house_rule_versions == {"jokers": 1, "epaulettes": 1}
    run_on_server(export, server.channel)
    (tmp_path / "game.json").write_text(write_scenario(export))
    printed = run_kozyr("verify", tmp_path / "game.json").stdout
    assert "House rules: epaulettes, jokers" in printed
    assert "Carry of seat 0, taken on trust" in printed
    with pytest.raises(ScenarioError, match="In deal 1"):
        verify_export(
            replace(
                export, house_rules={}, house_rule_versions={}, rig=replace(export.rig, carry=())
            ),
            CATALOGUE,
        )


def test_a_game_that_a_resignation_ended_verifies_to_its_outcome(server, tmp_path):
    party = Party(server, options={"first_attacker": 0})
    party.move(0, party.state(0).legal_moves[0].text)
    party.ask("Resign", 0)
    export = exported(party)
    move, resignation, last = export.steps
    assert (resignation.seat, resignation.event) == (0, "resigned")
    run_scenario(export, CATALOGUE)
    run_on_server(export, server.channel)
    (tmp_path / "game.json").write_text(write_scenario(export))
    printed = run_kozyr("verify", tmp_path / "game.json").stdout
    assert "Places by seat: 2 1\nSeats that forfeited, taken on trust: 0\n" in printed

    with pytest.raises(ScenarioError, match="expected the game to be over"):
        verify_export(replace(export, steps=[move, last]), CATALOGUE)
    with pytest.raises(ScenarioError, match=r"seats \[1\] forfeited, and its steps \[0\]"):
        verify_export(replace(export, proof=replace(export.proof, forfeited=[1])), CATALOGUE)


def export_of(room, table=None):
    return parse_scenario(export_game(table or room.table, room.log).encode())


def test_an_export_says_who_made_each_move_and_fails_without_the_resignation():
    room = Room.open(3, options={"deck": 24, "first_attacker": 0}, settings={"move_time": SECOND})
    room.wait(SECOND)
    room.resign(1)
    room.play_out()
    export = export_of(room)
    assert [(step.seat, step.by, step.event) for step in export.steps[:3]] == [
        (0, "clock", None),
        (1, None, "resigned"),
        (1, "bot", None),
    ]
    assert verify_export(export, CATALOGUE).result.places[1] == 3
    with pytest.raises(ScenarioError, match="no bot holds seat 1"):
        verify_export(replace(export, steps=[s for s in export.steps if not s.event]), CATALOGUE)


def test_an_export_verifies_after_seats_have_changed_hands():
    options = {"schedule": [[{"cards": 2}]]}
    room = Room.open(3, "raspisnoy", users=2, options=options, settings={"bot_delay": SECOND})
    room.do(AddBot())
    room.resign(0)
    for seat, user in (0, "clara"), (2, "denis"):
        room.do(HandOverSeat(seat, user_id=user, by_key=True))
    result = room.play_out().result
    verdict = verify_export(export := export_of(room), CATALOGUE)
    assert (verdict.result, verdict.forfeited, export.proof.bots) == (result, [0], [2])


def test_a_forfeit_stored_with_no_outcomes_exports_as_its_moves_and_is_taken_on_trust():
    room = Room.open(options={"first_attacker": 0}, settings={"end_on_forfeit": True})
    room.move(0)
    table = room.resign(1)
    export = export_of(room, replace(table, ending=replace(table.ending, outcomes=())))
    verdict = verify_export(export, CATALOGUE)
    assert (len(export.steps), verdict.forfeited, verdict.result) == (2, [1], None)


def test_a_game_that_played_on_after_a_resignation_until_an_upgrade_verifies():
    room = Room.open(options={"first_attacker": 0})
    with patch("kozyr.table.endings.ending_of", return_value=None):  # as 1.1 did
        room.resign(0)
        room.wait()
    room.move(1)
    assert verify_export(export_of(room), CATALOGUE).result.places == (2, 1)


def test_a_game_from_a_position_replays_but_proves_no_shuffle(server):
    position = {"hands": ["6H AS", "7H"], "trump": "S", "attacker": 0}
    party = Party(server, rig={"position": position, "moves": [{"move": "attack 6H"}]})
    party.play_out()
    run_scenario(export := exported(party), CATALOGUE)
    with pytest.raises(ScenarioError, match="began at a described position"):
        verify_export(export, CATALOGUE)


def test_an_export_has_every_key_even_when_it_is_empty(server):
    _, text = play_and_export(server, "raspisnoy", {"schedule": [[{"cards": 12}]], "max_hand": 12})
    export = json.loads(text)
    assert export["rig"]["deals"][0]["stock"] == ""  # three hands of 12 are the whole deck
    result = export["steps"][-1]["expect"]["result"]
    assert set(result) == {"places", "scores", "settlement", "losers", "reason", "facts"}


def test_the_command_says_what_it_found(poker, tmp_path):
    commitment, text = poker
    (tmp_path / "game.json").write_text(text, "utf-16")
    done = run_kozyr("verify", tmp_path / "game.json", "--commitment", commitment.upper())
    assert done.returncode == 0, done.stderr
    # Three seats bid in three deals, and play 2 + 3 + 1 cards each.
    for line in commitment, "Entropy of seat 2: 'козырь'", "Deals: 3,", "Moves: 27,":
        assert line in done.stdout

    done = run_kozyr("verify", tmp_path / "game.json", "--commitment", commitment_to("other"))
    assert (done.returncode, done.stdout) == (1, "")
    assert "is not verified. Your commitment is" in done.stderr


def swap_hidden_cards(export):
    """Two that nobody ever saw, so that every move stays legal."""
    deal = export["rig"]["deals"][1]
    *rest, one, other = deal["stock"].split()
    deal["stock"] = " ".join([*rest, other, one])


def change_a_card(export):
    deal = export["rig"]["deals"][2]
    deal["hands"][1] = deal["stock"].split()[-1]


def forge_the_seed(export):
    export["rig"]["seed"] = "forged"
    export["proof"]["commitment"] = commitment_to("forged")


FORGERIES = {
    r"In deal 3:\n  the file gives seat 1 ..\n  the seed gives seat 1 ..$": change_a_card,
    r"In deal 2:\n  the file gives the stock": swap_hidden_cards,
    r"In deal 1:\n  the file gives seat": forge_the_seed,
    r"In deal 1:\n  the file gives the stock nothing": lambda e: e["rig"]["deals"][0].pop("stock"),
    "In deal 1": lambda e: e["proof"]["entropy"].reverse(),
    r"In deal 3:\n.* leaves it out": lambda e: e["rig"]["deals"].pop(),
    "The file has 4 deals": lambda e: e["rig"]["deals"].append({}),
    "The file's commitment is": lambda e: e["rig"].update(seed="forged"),
    "no `proof`": lambda e: e.pop("proof"),
    "rules version 99": lambda e: e.update(rules_version=99),
    "At step 1 ": lambda e: e["steps"][0].update(move="bid 9"),
    "stop before the game is over": lambda e: e.update(steps=e["steps"][:-2]),
    "does not state the result": lambda e: e["steps"].pop(),
    "result, scores": lambda e: e["steps"][-1]["expect"]["result"].update(scores=[999, 0, 0]),
}


@pytest.mark.parametrize("complaint", FORGERIES)
def test_a_forgery_fails(poker, complaint):
    export = json.loads(poker[1])
    FORGERIES[complaint](export)
    with pytest.raises(ScenarioError, match=complaint):
        verify_export(parse_scenario(json.dumps(export).encode()), CATALOGUE)


def test_a_server_that_stacked_the_deck_is_caught(server):
    rig = {"seed": "honest", "deals": [{"hands": ["AS AH"]}]}
    commitment, text = play_and_export(server, "raspisnoy", THREE_DEALS, rig)
    with pytest.raises(ScenarioError, match="the file gives seat 0 AS AH"):
        verify_export(parse_scenario(text.encode()), CATALOGUE, commitment)


def test_the_documented_vectors():
    page = (Path(__file__).parents[2] / "docs/reference/shuffle.md").read_text("utf-8")
    vectors = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    seed = Seed(vectors["seed"], vectors["entropy"])
    assert commitment_to(vectors["seed"]) == vectors["commitment"]
    for draw in vectors["draws"]:
        stream = draw["purpose"], draw["counter"]
        if cards := draw.get("shuffle"):
            assert write_cards(seed.shuffled(read_cards(cards), *stream)) == cards
        else:
            assert seed.below(draw["below"], *stream) == draw["lot"]
    [deal] = Game.start(CATALOGUE.newest("durak"), 3, {}, seed).step.chance.deals
    assert list(map(write_cards, deal.hands)) == vectors["durak_hands"]
