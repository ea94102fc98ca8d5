"""The labels and docs/playing/durak.md cover everything that a game can show."""

import re
from pathlib import Path
from string import Formatter

import pytest

from kozyr.game.options import options_schema
from kozyr.game.scene import write_facts
from kozyr.text import plain_labels
from kozyr_variants.durak import DURAK, TRANSFER_DURAK, TransferRules
from tests.variants.durak.games import GAMES, random_positions
from tests.variants.option_tables import assert_option_table, table_rows

PAGE = Path(__file__).parents[3] / "docs/playing/durak.md"
VARIANTS = [DURAK, TRANSFER_DURAK]
FOR_HOUSE_RULES = {
    "fact.trump.none",
    "event.turned_back",
    "event.trump_set",
    "fact.phase.closing",
    "rule.only_pass",
}


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def keys_shown(game):
    yield from (f"zone.{zone.name}" for zone in game.scene.zones)
    yield from (f"event.{event.kind}" for event in game.events)
    yield from (f"verb.{m.verb}" for seat in game.waiting_for for m in game.legal_moves(seat))
    for facts in (game.scene.facts, *game.scene.players, game.result and game.result.facts):
        for name, value in write_facts(facts).items():
            yield f"fact.{name}"
            if name in ("trump", "phase", "team"):
                yield f"fact.{name}.{value}"
    if game.result:
        yield f"result.{game.result.reason}"


def option_keys(variant):
    for name, schema in options_schema(variant.options)["properties"].items():
        assert schema["description"]
        yield f"option.{name}"
        yield from (f"option.{name}.{choice}" for choice in schema.get("enum", ()))


def test_the_labels_are_exactly_what_games_and_options_show():
    shown = {
        variant.id: {"title", *option_keys(variant), *FOR_HOUSE_RULES} - {"rule.only_pass"}
        for variant in VARIANTS
    }
    for number in range(GAMES):
        for game in random_positions(number):
            variant = game.setup.variant
            shown[variant.id].update(keys_shown(game))
            for event in game.events:
                offered = {"seat", "cards", "count", *event.values}
                assert placeholders(variant.labels["en"][f"event.{event.kind}"]) <= offered
    plain, transfer = (
        {key for key in plain_labels(variant.labels)["en"] if not key.startswith("rule.")}
        for variant in VARIANTS
    )
    assert shown["durak"] == plain
    assert shown["durak"] | shown["transfer-durak"] == transfer


def test_the_option_table_is_true():
    assert_option_table(PAGE, VARIANTS)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("| `deck` | `36` |", "| `deck` | `52` |"),
        ("| `teams` |", "| `pairs` |"),
        ("| `auto_pass` | `false` |", "| `auto_pass` | `0` |"),
        ("`neighbours`", "neighbours"),
        ("1 to 1000", "1 to 100"),
        ("`false` | `transfer-durak` |", "`false` | all |"),
    ],
)
def test_a_false_option_table_is_noticed(old, new, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(PAGE.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(AssertionError):
        assert_option_table(page, VARIANTS)


@pytest.mark.parametrize(
    ("column", "prefix"),
    [
        ("Verb", "verb"),
        ("Zone", "zone"),
        ("Fact", "fact"),
        ("Event", "event"),
        ("Rule", "rule"),
        ("Reason", "result"),
    ],
)
def test_the_page_lists_every_name(column, prefix):
    listed = {name for row in table_rows(PAGE, column) for name in names_in(row[column])}
    keys = {
        key for key in plain_labels(TRANSFER_DURAK.labels)["en"] if key.startswith(f"{prefix}.")
    }
    needed, known = ({key.split(".")[1] for key in some} for some in (keys - FOR_HOUSE_RULES, keys))
    assert needed <= listed <= known


def test_the_page_names_only_real_methods():
    named = [name for row in table_rows(PAGE, "Override") for name in names_in(row["Override"])]
    assert named
    assert [name for name in named if not hasattr(TransferRules, name)] == []


def names_in(cell):
    return re.findall(r"`(\w+)", cell)
