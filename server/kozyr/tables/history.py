"""From one entry to the next: making a new one, and replaying those that are stored."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from kozyr.game import Event, Game, Row, Seed, Variant, read_move
from kozyr.game.scene import write_facts
from kozyr.storage.interface import Status
from kozyr.tables.actions import OWN_EVENTS, Action, AnyMove, StoredAction, table_event
from kozyr.tables.log import Entry, Receipt
from kozyr.tables.table import Ending, Header, Table


def record(
    before: Table,
    action: StoredAction,
    variant: Variant | None,
    now: int,
    receipt: Receipt | None = None,
) -> tuple[Table, Entry]:
    """The table after an action, and its entry. Raises if the rules refuse it, or fail."""
    table, events = action.take_effect(before)
    game = _play(before, table, action, variant)
    if game:
        if not before.game:
            events += (table_event("started"),)
        events += tuple(game.events)
        if game.result:
            events += (table_event("finished"),)

    current = game or table.game
    ends = (game and game.result) or table.status is Status.ABORTED
    ending = _ending(current) if ends and not table.ending else None
    entry = Entry(
        before.seq + 1,
        now,
        action,
        events or (table_event("moved", getattr(action, "seat", None)),),
        None if ending else _deadline(before, table, current, action, now),
        receipt,
        game.step.chance.deals if game else (),
        ending,
    )
    return _entered(table, entry, game), entry


def restore(header: Header, entries: Sequence[Entry], variant: Variant | None) -> Table:
    """A table from its whole log. One that has ended needs no plugin, and is not replayed."""
    table = Table(header, header.seats, header.created)
    if any(entry.ending for entry in entries):
        return replay(table, entries, None)
    if variant is None:
        missing = f"Version {header.version} of the variant {header.variant} is not installed."
        table = replace(table, suspension=missing)
    return replay(table, entries, variant)


def replay(table: Table, entries: Iterable[Entry], variant: Variant | None) -> Table:
    """The table after stored entries. It is suspended if its rules no longer give their events."""
    for entry in entries:
        before, game = table, None
        table, _ = entry.action.take_effect(before)
        if variant and not table.suspension and not entry.ending:
            try:
                game = _play(before, table, entry.action, variant)
                agrees = not game or (
                    not game.result
                    and _replay_signature(game.events) == _replay_signature(entry.events)
                )
            except Exception:
                agrees = False
            if not agrees:
                table, game = _suspended(table, entry), None
        table = _entered(table, entry, game)
    return table


def score_sheet(table: Table) -> Sequence[Row]:
    if table.ending:
        return table.ending.sheet
    table.check_open()
    return _sheet(table.game) if table.game else ()


def _play(before: Table, table: Table, action: Action, variant: Variant | None) -> Game | None:
    """The game after this action, if the action moves or starts it."""
    if isinstance(action, AnyMove):
        return before.game_in_play().play(action.seat, read_move(action.text))
    if variant and before.status is Status.WAITING and table.status is Status.PLAYING:
        header = table.header
        seed = Seed(header.seed, [player.entropy for player in table.players])
        return Game.start(variant, table.seats, header.options, seed, header.rig or ())
    return None


def _entered(table: Table, entry: Entry, game: Game | None) -> Table:
    if ending := entry.ending:
        status = Status.FINISHED if ending.result else Status.ABORTED
        table = replace(table, status=status, ending=ending, game=None, suspension="")
    elif game:
        table = replace(table, game=game, turn_seq=entry.seq, turn_at=entry.at)
    return replace(table, seq=entry.seq, at=entry.at, deadline=entry.deadline)


def _deadline(
    before: Table, table: Table, game: Game | None, action: Action, now: int
) -> int | None:
    move_time = table.header.settings.move_time
    if not move_time or not game:
        return table.deadline
    people = _people_awaited(table, game)
    if not people:
        return None
    on_the_clock = _people_awaited(before, before.game) if before.game else set()
    if isinstance(action, AnyMove):
        on_the_clock = set() if read_move(action.text).cards else on_the_clock - {action.seat}
    # Another's pass buys no time for those who were keeping the table waiting. A card is news.
    return table.deadline if people <= on_the_clock else now + move_time


def _people_awaited(table: Table, game: Game) -> set[int]:
    return {seat for seat in game.waiting_for if not table.players[seat].bot}


def _ending(game: Game | None) -> Ending:
    return Ending(game.scene, _sheet(game), game.result) if game else Ending()


def _sheet(game: Game) -> tuple[Row, ...]:
    # Writing the facts refuses a card among them, which storing would turn into text.
    rows = game.rules.score_sheet(game.state)
    return tuple(replace(row, facts=write_facts(row.facts)) for row in rows)


def _replay_signature(events: Iterable[Event]) -> list[tuple[object, ...]]:
    return [
        (event.kind, event.seat, event.cards)
        for event in events
        if not event.kind.startswith(OWN_EVENTS)
    ]


def _suspended(table: Table, entry: Entry) -> Table:
    header = table.header
    why = (
        f"The installed version {header.version} of {header.variant} does not play entry "
        f"{entry.seq} as it was stored."
    )
    return replace(table, game=None, suspension=why)
