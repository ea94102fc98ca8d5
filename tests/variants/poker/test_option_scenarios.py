"""Every option, and every choice of one, has a scenario that fails without it."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from kozyr.plugins import load_catalogue
from kozyr.testing import ScenarioError, read_scenario, run_scenario
from tests.variants.poker.games import SPECIALS, VARIANTS, choices, offered

FOLDER = Path(__file__).parents[2] / "scenarios" / "poker"
SCHEMAS = {variant.id: offered(variant) for variant in VARIANTS}
OPTIONS = {name: schema for schemas in SCHEMAS.values() for name, schema in schemas.items()}
CHOICES = [(name, value) for name, schema in OPTIONS.items() for value in choices(schema)]
CATALOGUE = load_catalogue()


@pytest.fixture(scope="module")
def scenarios():
    files = sorted(FOLDER.rglob("*.json"), key=lambda file: (file.stat().st_size, file))
    return [scenario for scenario in map(read_scenario, files) if scenario.steps]


def setting(scenario, name):
    return scenario.options.get(name, SCHEMAS[scenario.variant][name]["default"])


def breaks(scenario, name, value):
    """Whether this value makes a step of a sound scenario fail. A refused table proves nothing."""
    try:
        run_scenario(replace(scenario, options={**scenario.options, name: value}), CATALOGUE)
    except ScenarioError as error:
        run_scenario(scenario, CATALOGUE)
        return str(error).startswith("At step")
    return False


@pytest.mark.parametrize("name", OPTIONS)
def test_a_scenario_fails_when_the_option_is_reset(scenarios, name):
    assert any(
        breaks(scenario, name, SCHEMAS[scenario.variant][name]["default"])
        for scenario in scenarios
        if name in scenario.options
    )


@pytest.mark.parametrize(("name", "value"), CHOICES)
def test_a_scenario_tells_this_choice_from_every_other(scenarios, name, value):
    others = [other for other in choices(OPTIONS[name]) if other != value]
    assert any(
        all(breaks(scenario, name, other) for other in others)
        for scenario in scenarios
        if name in SCHEMAS[scenario.variant] and setting(scenario, name) == value
    )


@pytest.mark.parametrize("kind", SPECIALS)
def test_a_scenario_fails_without_this_special(scenarios, kind):
    assert any(
        breaks(scenario, "specials", [other for other in listed if other != kind])
        for scenario in scenarios
        if kind in (listed := scenario.options.get("specials", ()))
    )


def test_every_refusal_is_met_in_a_scenario(scenarios):
    met = {step.refused for scenario in scenarios for step in scenario.steps}
    keys = [key for variant in VARIANTS for key in variant.labels["en"] if key.startswith("rule.")]
    assert {key.removeprefix("rule.") for key in keys} <= met
