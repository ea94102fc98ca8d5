"""The labels and docs/playing/poker.md say all that the games do, and nothing else."""

import re
from functools import cache
from pathlib import Path

import pytest

from kozyr.game import Game, Seed, Suit
from kozyr.text import plain_labels
from kozyr_variants import poker
from tests.variants.option_tables import assert_option_table, table_rows
from tests.variants.poker.games import SPECIALS, VARIANTS, by_id, choices, offered, positions

PAGE = Path(__file__).parents[3] / "docs/playing/poker.md"
TABLES = [
    (poker.RASPISNOY, {"max_hand": 3, "specials": SPECIALS}),
    (poker.GEORGIAN_JOKER, {"teams": True, "schedule": [[{"cards": 2}]] * 20}),
]


@cache
def keys_met():
    """The label keys for all that two varied games show."""
    keys = {"verb.pass"}
    for variant, options in TABLES:
        for game in positions(Game.start(variant, 4, options, Seed("words")), 0):
            view = game.view(None)
            keys |= {f"zone.{zone.name}" for zone in view.zones}
            keys |= {f"event.{event.kind}" for event in game.events}
            keys |= {f"verb.{m.verb}" for seat in game.waiting_for for m in game.legal_moves(seat)}
            for facts in (view.facts, *view.players, *[zone.facts for zone in view.zones]):
                keys |= {f"fact.{name}" for name in facts}
                keys |= {f"fact.{name}.{fact}" for name, fact in facts.items() if fact.isalpha()}
        keys |= {f"result.{game.result.reason}", *[f"fact.{name}" for name in game.result.facts]}
    return keys


def names(keys, kind):
    return {key.split(".")[1] for key in keys if key.startswith(f"{kind}.")}


@pytest.mark.parametrize("variant", VARIANTS, ids=by_id)
def test_both_languages_label_everything(variant):
    labels = plain_labels(variant.labels)
    english, russian = labels["en"], labels["ru"]
    options = offered(variant)
    wanted = keys_met() | {f"option.{name}" for name in options}
    for name, schema in options.items():
        # A frontend has its own words for suits and for yes and no.
        values = [v for v in choices(schema) if not isinstance(v, bool) and v not in list(Suit)]
        wanted |= {f"option.{name}.{value}" for value in values}
        assert schema["description"]
    assert wanted <= english.keys() == russian.keys()


def test_the_option_tables_are_true():
    assert_option_table(PAGE, VARIANTS)


@pytest.mark.parametrize("kind", ["zone", "fact", "event", "rule"])
def test_the_page_lists_each_name(kind):
    heading = kind.title()
    cells = " ".join(row[heading] for row in table_rows(PAGE, heading))
    keys = plain_labels(poker.RASPISNOY.labels)["en"] if kind == "rule" else keys_met()
    assert set(re.findall(r"`(\w+)`", cells)) == names(keys, kind)
