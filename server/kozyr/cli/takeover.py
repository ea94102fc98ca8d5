"""`kozyr play --from`: the table that a scenario leads to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from kozyr.cli.common import fail
from kozyr.cli.terminal.text import escaped
from kozyr.cli.variants import catalogue_with
from kozyr.game.scenario import RiggedMove, Scenario, ScenarioError
from kozyr.testing.scenarios import read_scenario
from kozyr.testing.scenarios.local import LocalTable
from kozyr.testing.scenarios.runner import at, take_step


class Takeover(Struct, frozen=True):
    scenario: Scenario
    rig: dict[str, Any]  # with the steps as its moves
    seat: int  # whose move is next
    note: str  # why it stops there


def take_over(file: Path, plugins: Sequence[Path], steps: int | None) -> Takeover:
    """Stops after `steps`, at the first step that fails, or before the move that ends the game."""
    try:
        scenario = read_scenario(file)
        with at("At the start"):
            table = LocalTable(scenario, catalogue_with(plugins))
    except ScenarioError as error:
        fail(escaped(f"{file}: {' '.join(str(error).split())}"))
    if any(scenario.entropy):
        fail(f"{file} was shuffled with its players' entropy. See it with `kozyr scenario --show`.")
    moves, note = list(scenario.rig.moves), ""
    seat = next(iter(table.game.waiting_for), 0)
    for number, step in enumerate(scenario.steps[:steps], 1):
        before = table.game
        try:
            take_step(table, step, number)
        except ScenarioError as error:
            note = " ".join(str(error).split())
        if table.game.result:
            note = note or f"Step {number}, {step.move}, ends the game."
        elif table.game is not before:
            moves.append(RiggedMove(seat=step.seat, move=step.move or ""))
            seat = table.game.waiting_for[0] if table.game.waiting_for else seat
        if note:
            is_unplayed = table.game is before or table.game.result
            seat = step.seat if is_unplayed and step.seat is not None else seat
            break
    rig = msgspec.structs.asdict(scenario.rig) | {"moves": moves}
    rig = {name: part for name, part in msgspec.to_builtins(rig).items() if part is not None}
    return Takeover(scenario, rig, seat, note)
