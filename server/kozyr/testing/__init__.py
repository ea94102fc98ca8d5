"""For plugin authors: checks of their rules, and scenarios. See docs/rules/guide.md."""

from kozyr.testing.conformance import CheckError, Report, check_house_rule, check_variant
from kozyr.testing.scenarios import Scenario, ScenarioError, read_scenario, run_scenario
from kozyr.testing.scripted import check_scenario

__all__ = [
    "CheckError",
    "Report",
    "Scenario",
    "ScenarioError",
    "check_house_rule",
    "check_scenario",
    "check_variant",
    "read_scenario",
    "run_scenario",
]
