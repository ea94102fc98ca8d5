"""The rules as one table plays them."""

import re

import pytest

from kozyr.game.options import write_options
from kozyr.plugins import load_catalogue
from kozyr.text import Languages, rules_text

CATALOGUE = load_catalogue()
VARIANTS = CATALOGUE.offered()


def rules(id, language="en", **options):
    variant = VARIANTS[id]
    filled = write_options(variant.set_up(4, options).options)
    return rules_text(Languages().wording(language, variant), filled)


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("id", VARIANTS)
def test_every_passage_is_a_part_of_its_rules(id, language):
    labels = Languages().wording(language, VARIANTS[id]).labels
    passages = {key for key in labels if key.startswith("passage.") and " if " not in key}
    if "full_deal_trump" in VARIANTS[id].options.withdrawn:
        passages.discard("passage.full_deal")  # inherited, about an option that it lacks
    assert [key for key in passages if labels["rules_text"].count(labels[key]) != 1] == []


@pytest.mark.parametrize(
    ("id", "options", "true", "untrue"),
    [
        ("raspisnoy", {}, "The seven of spades is the joker", "serve as jokers"),
        ("raspisnoy", {"jokers": ["6C", "X1"]}, "6♣, the red joker", "seven of spades"),
        ("raspisnoy", {"jokers": []}, "no jokers", "seven of spades"),
        ("raspisnoy", {"undertrick": "hard"}, "10 for each one bid", "missing"),
        ("raspisnoy", {"golden_points": 25, "misere_points": -5}, "25, or scores -5", "costs 10"),
        ("raspisnoy", {"schedule": [[{"cards": 2}]]}, "own schedule", "Hands grow"),
        ("fixed-trump-poker", {"trump_suit": "C"}, "Clubs are always trump", "Hearts"),
        ("georgian-joker", {"khisht": [100, 300]}, "costs 100, 300", "200"),
        ("georgian-joker", {"premium": "off"}, "There is no premium", "lose their best deal"),
        ("georgian-joker", {"trump_beats_led_joker": False}, "No trump beats", "A trump beats"),
        ("georgian-poker", {"khisht": [200], "teams": True}, "costs 200", "highest total wins"),
        ("durak", {"bout_limit": 4, "first_bout_limit": None}, "at most 4 attack cards,", "five"),
        ("transfer-durak", {"throwers": "attacker"}, "Only the attacker", "other players may"),
    ],
)
def test_the_rules_follow_the_options(id, options, true, untrue):
    text = rules(id, **options)
    assert true in text
    assert untrue not in text
    assert not options or rules(id, "ru", **options) != rules(id, "ru")


@pytest.mark.parametrize(
    ("key", "sentence"),
    [
        ("prompt", "Побейте красного джокера или берите"),
        ("verb.defend", "Побить красного джокера чёрным джокером"),
    ],
)
def test_a_joker_that_is_beaten_is_in_the_accusative(key, sentence):
    values = {"can.take": "true", "can.defend": "true", "unbeaten": "X1"}
    wording = Languages().wording("ru", VARIANTS["durak"])
    assert wording.say(key, {**values, "target": "X1", "cards": "X2"}) == sentence


@pytest.mark.parametrize(
    ("id", "rule", "language", "untrue"),
    [
        ("durak", "no-trumps", "en", "turned up|lowest trump"),
        ("durak", "no-trumps", "ru", "открывают|младший козырь"),
        ("raspisnoy", "sealed-bids", "en", "bids last"),
        ("raspisnoy", "sealed-bids", "ru", "последним"),
    ],
)
def test_a_house_rule_replaces_what_it_makes_untrue(id, rule, language, untrue):
    variant = CATALOGUE.newest(id, {rule: {}})
    options = write_options(variant.set_up(4, {}).options)
    assert re.search(untrue, rules(id, language))
    assert not re.search(untrue, rules_text(Languages().wording(language, variant), options))
