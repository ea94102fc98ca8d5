"""A finished game as a scenario file, with the proof of its shuffle."""

from collections.abc import Sequence

import msgspec

from kozyr.errors import KozyrError, Reason
from kozyr.game import Result
from kozyr.game.scenario import Expect, ExpectedResult, Proof, Rig, RiggedDeal, Scenario, Step
from kozyr.game.scene import write_facts
from kozyr.game.seed import commitment_to
from kozyr.table.actions import AnyMove
from kozyr.table.log import Entry
from kozyr.table.model import Table
from kozyr.table.scoring import FORFEIT


def export_game(table: Table, entries: Sequence[Entry]) -> str:
    header = table.header
    if not (result := table.result):
        raise KozyrError(Reason.NOT_FINISHED, "Only a game that has finished can be exported.")
    moves = [entry.action for entry in entries if isinstance(entry.action, AnyMove)]
    deals = [RiggedDeal.of(deal) for entry in entries for deal in entry.deals]
    # The rules know nothing of a forfeit, so for them such a game is still going on.
    cut_short = header.settings.end_on_forfeit and result.reason == FORFEIT
    forfeited = tuple(player.seat for player in table.players if cut_short and player.forfeited)
    last = Step(expect=Expect(result=None if forfeited else _expected(result)))
    scenario = Scenario(
        title=f"Table {header.id}",
        variant=header.variant,
        rules_version=header.version,
        seats=table.seats,
        options=table.options,
        house_rules=table.house_rules,
        house_rule_versions=header.house_rule_versions,
        rig=Rig(header.seed, deals, header.position, table.carry if any(table.carry) else ()),
        proof=Proof(commitment_to(header.seed), list(table.entropy), forfeited),
        steps=[*(Step(seat=move.seat, move=move.text) for move in moves), last],
    )
    return msgspec.json.format(msgspec.json.encode(scenario), indent=1).decode() + "\n"


def _expected(result: Result) -> ExpectedResult:
    return ExpectedResult(
        places=result.places,
        scores=result.scores,
        settlement=result.settlement,
        losers=result.losers,
        reason=result.reason,
        facts=dict(write_facts(result.facts)),
    )
