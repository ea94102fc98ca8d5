"""The report of a failed check: what is wrong, and how to see it again."""

import json
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from kozyr.game import Deal
from kozyr.testing.conformance.cases import Case
from kozyr.testing.conformance.faults import FaultError, Turn
from kozyr.testing.scenarios import Rig, RiggedDeal, Scenario, Step, write_scenario


class CheckError(AssertionError):
    """A variant failed the check. `scenario` replays the game, if one game is at fault."""

    def __init__(self, message: str, scenario: Path | None = None) -> None:
        super().__init__(message)
        self.scenario = scenario


class GameCheckError(CheckError):
    """One game is at fault. Its scenarios are in a temporary `folder` of their own."""

    def __init__(self, message: str, scenario: Path, case: Case) -> None:
        super().__init__(message, scenario)
        self.folder = scenario.parent
        self.case = case


@contextmanager
def reporting(case: Case) -> Iterator[None]:
    """Turns a fault in this case's game into a `CheckError`."""
    __tracebackhide__ = True
    try:
        yield
    except FaultError as fault:
        raise _failure(case, fault) from fault.__cause__


def _failure(case: Case, fault: FaultError) -> CheckError:
    id, turns = case.variant.id, fault.turns or ()
    folder = Path(mkdtemp(prefix="kozyr-check-"))
    title = fault.problem.splitlines()[0]
    scenario = _write_scenario(folder / f"{id}.json", case, title, turns)
    when = f"move {len(turns)}: seat {turns[-1][0]}, {turns[-1][1]}" if turns else "the start"
    details = {
        "after": when,
        "seed": case.seed,
        "seats": case.seats,
        "options": _json(case.options),
    }
    if case.house_rules:
        details["rules"] = _json(case.house_rules)
    if any(case.carry):
        details["carry"] = _json(case.carry)
    details["scenario"] = scenario
    if fault.twin:
        deals, twin_turns = fault.twin
        title = "The same game with the two cards exchanged"
        details["exchanged"] = _write_scenario(
            folder / f"{id}-exchanged.json", case, title, twin_turns, deals
        )
    details["again"] = shlex.join(_command_for(case.first))
    lines = [f"  {name + ':':<11}{detail}" for name, detail in details.items()]
    report = "\n".join([f"{case.name} failed the check. {fault.problem}", *lines])
    return GameCheckError(report, scenario, case)


def _command_for(case: Case) -> list[str]:
    command = ["kozyr", "check", case.variant.id, "--games", "1", "--seed", case.seed]
    command += ["--seats", str(case.seats), "--options", _json(case.options)]
    for id, options in case.house_rules.items():
        for flag in [f"{id}:{name}={_json(value)}" for name, value in options.items()] or [id]:
            command += ["--rule", flag]
    return [*command, "--alone"] if case.house_rules else command


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _write_scenario(
    file: Path, case: Case, title: str, turns: Sequence[Turn], deals: Sequence[Deal] = ()
) -> Path:
    scenario = Scenario(
        title=title,
        variant=case.variant.id,
        seats=case.seats,
        options=dict(case.options),
        house_rules=dict(case.house_rules),
        rig=Rig(case.seed, tuple(map(RiggedDeal.of, deals)), carry=tuple(map(dict, case.carry))),
        steps=[Step(seat=seat, move=move.text) for seat, move in turns],
    )
    file.write_text(write_scenario(scenario), encoding="utf-8")
    return file
