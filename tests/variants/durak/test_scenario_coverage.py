"""The scenarios would notice an option that did nothing, or a refusal that lost its name."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from kozyr.game.options import options_schema
from kozyr.plugins import load_catalogue
from kozyr.testing.scenarios import ScenarioError, read_scenario, run_scenario
from kozyr_variants.durak import TRANSFER_DURAK

FILES = sorted((Path(__file__).parents[2] / "scenarios" / "durak").glob("*.json"))
OPTIONS = options_schema(TRANSFER_DURAK.options)["properties"]
NUMBERS = {
    "first_dealer": [0, 2],
    "first_attacker": [1],
    "bout_limit": [2, None],
    "first_bout_limit": [2, None],
    "stall_bouts": [1, 2],
}


def other_values(name):
    schema = OPTIONS[name]
    values = [True, False] if schema.get("type") == "boolean" else schema.get("enum")
    return [value for value in values or NUMBERS[name] if value != schema["default"]]


CHANGES = [(name, value) for name in OPTIONS for value in other_values(name)]


@pytest.fixture(scope="module")
def scenarios():
    return [scenario for scenario in map(read_scenario, FILES) if scenario.steps]


@pytest.fixture(scope="module")
def failure():
    catalogue = load_catalogue()

    def run(scenario, **options):
        try:
            run_scenario(replace(scenario, options={**scenario.options, **options}), catalogue)
        except ScenarioError as error:
            return str(error)
        return ""

    return run


def where(name):
    """With another deck a rigged deal may not be dealt at all. Other options change the play."""
    return "At " if name == "deck" else "At step"


def set_to(scenarios, name, value):
    return [s for s in scenarios if s.options.get(name, OPTIONS[name]["default"]) == value]


@pytest.mark.parametrize(("name", "value"), CHANGES)
def test_a_scenario_fails_when_the_option_is_reset(name, value, scenarios, failure):
    reset = {name: OPTIONS[name]["default"]}
    passing = [scenario for scenario in set_to(scenarios, name, value) if not failure(scenario)]
    assert any(failure(scenario, **reset).startswith(where(name)) for scenario in passing)


@pytest.mark.parametrize(("name", "value"), [each for each in CHANGES if each[0] != "first_dealer"])
def test_a_scenario_fails_when_the_default_is_changed(name, value, scenarios, failure):
    usual = set_to(scenarios, name, OPTIONS[name]["default"])
    assert any(failure(s, **{name: value}).startswith(where(name)) for s in usual if not failure(s))


def test_every_refusal_rule_has_a_scenario(scenarios):
    refused = {f"rule.{step.refused}" for scenario in scenarios for step in scenario.steps}
    keys = {key.partition(" if ")[0] for key in TRANSFER_DURAK.labels["en"]}
    # Only a house rule can make a seat pass before a bout is cleared away.
    assert {key for key in keys if key.startswith("rule.")} - {"rule.only_pass"} <= refused
