import ast
from pathlib import Path

import pytest

from kozyr.game import Game, Move, Seed
from kozyr.testing import check_scenario
from tests.plugins.examples import CATALOGUE, CRAZY_EIGHTS, DIAMOND_DURAK, FILES

SCENARIOS = sorted(Path(__file__).with_name("scenarios").glob("*.json"))
PUBLIC = {
    "typing",
    "collections.abc",
    "itertools",
    "msgspec",
    "msgspec.structs",
    "kozyr",
    "kozyr.game",
    "kozyr_variants.durak",
}


@pytest.mark.parametrize(
    ("id", "most"), [("diamond-durak", 40), ("crazy-eights", 300), ("hearts", 300)]
)
def test_an_example_is_short_and_uses_the_public_interface_only(id, most):
    source = FILES[id].read_text(encoding="utf-8")
    assert len(source.splitlines()) <= most
    nodes = list(ast.walk(ast.parse(source)))
    assert not any(isinstance(node, ast.Import) for node in nodes)
    assert {node.module for node in nodes if isinstance(node, ast.ImportFrom)} <= PUBLIC


@pytest.mark.parametrize("file", SCENARIOS, ids=lambda file: file.stem)
def test_scenario(file):
    check_scenario(file, CRAZY_EIGHTS, DIAMOND_DURAK)


@pytest.mark.parametrize(
    "file", sorted(FILES["hearts"].parent.glob("scenarios/*.json")), ids=lambda file: file.stem
)
def test_a_scenario_of_hearts(file):
    check_scenario(file, CATALOGUE.newest("hearts"))


def play(game, verb):
    return game.play(game.waiting_for[0], Move(verb))


def test_the_pile_under_its_top_card_becomes_the_stock_as_often_as_allowed():
    game = Game.start(CRAZY_EIGHTS, 2, {"reshuffles": 1}, Seed("reshuffle"))
    while game.state.stock:
        game = play(play(game, "draw"), "pass")
    for _ in range(3):
        game = game.play(game.waiting_for[0], game.legal_moves(game.waiting_for[0])[0])
    *under, top = game.state.pile
    assert len(under) == 3

    game = play(game, "draw")
    reshuffled, drew = game.events
    assert sorted(reshuffled.cards) == sorted(under) == sorted((*game.state.stock, *drew.cards))
    assert game.state.pile == (top,)

    game = play(play(play(play(play(game, "pass"), "draw"), "pass"), "draw"), "pass")
    game = game.play(game.waiting_for[0], game.legal_moves(game.waiting_for[0])[0])
    assert len(game.state.pile) == 2
    assert Move("draw") not in game.legal_moves(game.waiting_for[0])
    assert play(play(game, "pass"), "pass").result.reason == "blocked"


@pytest.mark.parametrize("id", ["crazy-eights", "hearts"])
def test_a_whole_game_has_every_label_in_russian_too(id):
    labels = CATALOGUE.newest(id).labels
    assert set(labels["en"]) <= set(labels["ru"])
