"""Checks an exported game against its seed. See docs/reference/shuffle.md."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from kozyr.errors import quoted
from kozyr.game import Deal, Result, read_deal, write_cards
from kozyr.game.scenario import RiggedDeal, Scenario, ScenarioError
from kozyr.game.seed import commitment_to
from kozyr.plugins import Catalogue
from kozyr.table.export import forfeited_seats
from kozyr.testing.scenarios.local import LocalTable
from kozyr.testing.scenarios.runner import at, take_step


class Verdict(Struct, frozen=True):
    """What was found to be true."""

    commitment: str
    deals: int
    moves: int
    result: Result | None  # None if it was aborted, or a forfeit ended it under 1.0 or 1.1
    forfeited: Sequence[int]


def verify_export(export: Scenario, catalogue: Catalogue, seen: str | None = None) -> Verdict:
    """Replay it from seed and entropy alone. `seen` is the commitment that a player was shown."""
    commitment = _check_commitment(export, seen)
    if export.rig.position is not None:
        raise ScenarioError("The game began at a described position, and not from the seed.")
    with at("At the start"):
        table = LocalTable(replace(export, rig=replace(export.rig, deals=())), catalogue)

    # Deals are checked as they come, since after a false one the moves make no sense.
    checked = _check_deals(export.rig.deals, table.deals, 0)
    for number, step in enumerate(export.steps, 1):
        take_step(table, step, number)
        checked = _check_deals(export.rig.deals, table.deals, checked)

    assert export.proof
    result = table.forfeit.result if table.forfeit else table.game.result
    forfeited = sorted(export.proof.forfeited)
    if result and export.proof.aborted:
        raise ScenarioError("The file says that the game was aborted, and its steps finish it.")
    if not (result or forfeited or export.proof.aborted):
        raise ScenarioError("The moves stop before the game is over.")
    found = forfeited_seats(table.seats, table.forfeit) if table.forfeit else []
    if (result or any(step.event for step in export.steps)) and found != forfeited:
        raise ScenarioError(
            f"The file says that seats {forfeited} forfeited, and its steps {found}."
        )
    if checked < len(export.rig.deals):
        raise ScenarioError(f"The file has {len(export.rig.deals)} deals, and the game {checked}.")
    last = export.steps[-1].expect if export.steps else None
    if result and not (last and last.result and last.result.places):
        raise ScenarioError("The last step does not state the result.")
    moves = len(export.rig.moves) + sum(
        step.move is not None and not step.refused for step in export.steps
    )
    return Verdict(commitment, checked, moves, result, forfeited)


def _check_commitment(export: Scenario, seen: str | None) -> str:
    if export.proof is None:
        raise ScenarioError("It has no `proof`, so it is not a game from ExportGame.")
    true = commitment_to(export.rig.seed)
    for whose, claimed in ("The file's", export.proof.commitment), ("Your", seen):
        if claimed is not None and claimed.strip().lower() != true:
            found = f"the seed's SHA-256 is {true}"
            raise ScenarioError(f"{whose} commitment is {quoted(claimed, 70)}, but {found}.")
    return true


def _check_deals(listed: Sequence[RiggedDeal], dealt: Sequence[Deal], checked: int) -> int:
    for index in range(checked, len(dealt)):
        with at(f"In deal {index + 1}"):
            if index >= len(listed):
                raise ScenarioError("the seed gives this deal, and the file leaves it out")
            _check_deal(read_deal(listed[index].hands, listed[index].stock), dealt[index])
    return len(dealt)


def _check_deal(claimed: Deal, true: Deal) -> None:
    hands = zip_longest(claimed.hands, true.hands, fillvalue=())
    piles = {f"seat {seat}": pair for seat, pair in enumerate(hands)}
    for name, (cards, true_cards) in {**piles, "the stock": (claimed.stock, true.stock)}.items():
        if cards != true_cards:
            raise ScenarioError(
                f"the file gives {name} {write_cards(cards) or 'nothing'}\n"
                f"the seed gives {name} {write_cards(true_cards) or 'nothing'}"
            )
