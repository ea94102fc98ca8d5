"""A finished game as a scenario file, with the proof of its shuffle."""

import json
from collections.abc import Sequence

from kozyr.errors import KozyrError, Reason
from kozyr.game import write_cards
from kozyr.game.scene import write_facts
from kozyr.game.seed import commitment_to
from kozyr.tables.actions import AnyMove
from kozyr.tables.live_table import LiveTable
from kozyr.tables.log import Entry


async def export_game(live: LiveTable) -> str:
    table, header = live.table, live.table.header
    if not (table.ending and (result := table.ending.result)):
        raise KozyrError(Reason.NOT_FINISHED, "Only a game that has finished can be exported.")
    entries = await live.entries(0, table.seq)
    outcome = {
        "places": result.places,
        "scores": result.scores,
        "settlement": result.settlement,
        "losers": result.losers,
        "reason": result.reason,
        "facts": write_facts(result.facts),
    }
    proof = {
        "commitment": commitment_to(header.seed),
        "entropy": [player.entropy for player in table.players],
    }
    scenario = {
        "title": f"Table {header.id}",
        "variant": header.variant,
        "rules_version": header.version,
        "seats": table.seats,
        "options": header.options,
        "proof": proof,
        "rig": {"seed": header.seed, "deals": _deals(entries)},
        "steps": [*_moves(entries), {"expect": {"result": outcome}}],
    }
    return json.dumps(scenario, ensure_ascii=False, indent=1) + "\n"


def _deals(entries: Sequence[Entry]) -> list[dict[str, object]]:
    return [
        {"hands": [write_cards(hand) for hand in deal.hands], "stock": write_cards(deal.stock)}
        for entry in entries
        for deal in entry.deals
    ]


def _moves(entries: Sequence[Entry]) -> list[dict[str, object]]:
    moves = [entry.action for entry in entries if isinstance(entry.action, AnyMove)]
    return [{"seat": move.seat, "move": move.text} for move in moves]
