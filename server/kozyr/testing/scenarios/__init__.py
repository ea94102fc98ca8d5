"""Scripted games: their format, their files, and the runner. See docs/reference/scenarios.md."""

from kozyr.game.scenario import (
    Expect,
    ExpectedEvent,
    ExpectedResult,
    ExpectedRow,
    ExpectedZone,
    Proof,
    Rig,
    RiggedDeal,
    RiggedMove,
    Scenario,
    ScenarioError,
    Step,
)
from kozyr.testing.scenarios.local import run_scenario
from kozyr.testing.scenarios.reading import read_scenario
from kozyr.testing.scenarios.writing import write_scenario

__all__ = [
    "Expect",
    "ExpectedEvent",
    "ExpectedResult",
    "ExpectedRow",
    "ExpectedZone",
    "Proof",
    "Rig",
    "RiggedDeal",
    "RiggedMove",
    "Scenario",
    "ScenarioError",
    "Step",
    "read_scenario",
    "run_scenario",
    "write_scenario",
]
