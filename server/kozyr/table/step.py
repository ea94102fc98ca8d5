"""The one way to change a table."""

from collections.abc import Sequence
from typing import NamedTuple

from kozyr.table import attendance, clock, history, matches
from kozyr.table.commands import Command, Effect, RateGame, WakeAt
from kozyr.table.log import Entry, Receipt
from kozyr.table.model import Table


class Step(NamedTuple):
    table: Table
    entries: Sequence[Entry] = ()
    effects: Sequence[Effect] = ()


def step(table: Table, command: Command, now: int, receipt: Receipt | None = None) -> Step:
    """Raises `KozyrError` for a refusal or a plugin's fault. The first entry gets the receipt."""
    decision = command.decide(table, now)
    if decision is None:
        return Step(table)
    if isinstance(decision, Effect):
        return Step(table, (), (decision,))
    actions = decision if isinstance(decision, list) else [decision]
    after, entries = history.record(table, actions, now, receipt)
    while not after.game and (
        actions := attendance.consequences(after) or matches.consequences(after)
    ):
        after, more = history.record(after, actions, now)
        entries += more

    header = table.header
    effects: list[Effect] = [] if after.moves_to_repeat else [WakeAt(clock.next_due(after))]
    if header.settings.rated and header.application and after.result and not table.result:
        effects.append(RateGame(header.application))
    return Step(after, entries, effects)
