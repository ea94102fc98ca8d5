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
    options = json.dumps(case.options, ensure_ascii=False)
    again = ["kozyr", "check", id, "--games", "1", "--seed", case.seed, "--seats", str(case.seats)]
    when = f"move {len(turns)}: seat {turns[-1][0]}, {turns[-1][1]}" if turns else "the start"
    details = {
        "after": when,
        "seed": case.seed,
        "seats": case.seats,
        "options": options,
        "scenario": scenario,
    }
    if fault.twin:
        deals, twin_turns = fault.twin
        title = "The same game with the two cards exchanged"
        details["exchanged"] = _write_scenario(
            folder / f"{id}-exchanged.json", case, title, twin_turns, deals
        )
    details["again"] = shlex.join([*again, "--options", options])
    lines = [f"  {name + ':':<11}{detail}" for name, detail in details.items()]
    return CheckError("\n".join([f"{id} failed the check. {fault.problem}", *lines]), scenario)


def _write_scenario(
    file: Path, case: Case, title: str, turns: Sequence[Turn], deals: Sequence[Deal] = ()
) -> Path:
    scenario = Scenario(
        title=title,
        variant=case.variant.id,
        seats=case.seats,
        options=dict(case.options),
        rig=Rig(case.seed, tuple(map(RiggedDeal.of, deals))),
        steps=[Step(seat=seat, move=move.text) for seat, move in turns],
    )
    file.write_text(write_scenario(scenario), encoding="utf-8")
    return file
