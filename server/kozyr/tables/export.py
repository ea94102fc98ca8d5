"""A finished game as a scenario file, with the proof of its shuffle."""

import msgspec

from kozyr.errors import KozyrError, Reason
from kozyr.game import Result
from kozyr.game.scenario import Expect, ExpectedResult, Proof, Rig, RiggedDeal, Scenario, Step
from kozyr.game.scene import write_facts
from kozyr.game.seed import commitment_to
from kozyr.tables.actions import AnyMove
from kozyr.tables.live_table import LiveTable


async def export_game(live: LiveTable) -> str:
    table, header = live.table, live.table.header
    if not (table.ending and (result := table.ending.result)):
        raise KozyrError(Reason.NOT_FINISHED, "Only a game that has finished can be exported.")
    entries = await live.entries(0, table.seq)
    moves = [entry.action for entry in entries if isinstance(entry.action, AnyMove)]
    scenario = Scenario(
        title=f"Table {header.id}",
        variant=header.variant,
        rules_version=header.version,
        seats=table.seats,
        options=header.options,
        rig=Rig(header.seed, [RiggedDeal.of(deal) for entry in entries for deal in entry.deals]),
        proof=Proof(commitment_to(header.seed), [player.entropy for player in table.players]),
        steps=[*(Step(seat=move.seat, move=move.text) for move in moves), _last_step(result)],
    )
    return msgspec.json.format(msgspec.json.encode(scenario), indent=1).decode() + "\n"


def _last_step(result: Result) -> Step:
    expected = ExpectedResult(
        places=result.places,
        scores=result.scores,
        settlement=result.settlement,
        losers=result.losers,
        reason=result.reason,
        facts=dict(write_facts(result.facts)),
    )
    return Step(expect=Expect(result=expected))
