"""From one entry to the next: making new ones, and replaying those that are stored."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from kozyr.errors import Reason
from kozyr.game import Event, Game, read_move
from kozyr.game.views import revealed
from kozyr.plugins import Catalogue
from kozyr.plugins.gateway import PluginCall, PluginFailedError
from kozyr.storage.interface import Status
from kozyr.table import clock, endings, seating
from kozyr.table.actions import (
    CHANGES_NAMES,
    OWN_EVENTS,
    Action,
    AnyMove,
    BotMove,
    PlayerMove,
    Start,
    StoredAction,
    Timeout,
    table_event,
)
from kozyr.table.dealing import first_move, start_game
from kozyr.table.header import Header
from kozyr.table.log import Entry, Receipt
from kozyr.table.match_outcomes import is_over
from kozyr.table.model import Ending, Table

_HOST_SITS_WITHIN = 10_000
TOO_SLOW = "Its rules took too long to replay it."
_STRETCH = 32  # of a fork's first moves in one step, which nothing can interrupt


def beginning(header: Header, catalogue: Catalogue) -> Table:
    """The table before its first entry."""
    header = header.protected()  # 1.1 stored rated tables unprotected
    if variant := catalogue.find(*header.rules):
        return Table.new(header, variant)
    return replace(Table.new(header), suspension=catalogue.lacks(*header.rules))


def record(
    table: Table, actions: Iterable[StoredAction], now: int, receipt: Receipt | None = None
) -> tuple[Table, list[Entry]]:
    """The table after these actions, and their entries. The first entry gets the receipt."""
    entries: list[Entry] = []
    was_waiting = table.status is Status.WAITING
    for action in actions:
        table, entry = _record(table, action, now, None if entries else receipt)
        entries.append(entry)
    if table.game and (was_waiting or table.moves_to_repeat):
        for number in _next_first_moves(table):
            seat, move = first_move(table.header, table.game, number)
            table, entry = _record(table, PlayerMove(seat, move.text), now, None)
            entries.append(entry)
    return _with_bot_side_move(table), entries


def replay(table: Table, entries: Iterable[Entry]) -> Table:
    """The table after stored entries. It is suspended if its rules no longer give their events."""
    return ready_to_show(replay_part(table, entries))


def replay_part(table: Table, entries: Iterable[Entry], *, with_rules: bool = True) -> Table:
    """Call `ready_to_show` after the last part. Without the rules, only the seats are rebuilt."""
    for entry in entries:
        before, game = table, None
        table, _ = entry.action.apply(before)
        if with_rules and not table.suspension and not entry.ending:
            try:
                game = _play(before, table, entry.action, refusals=())
                table = endings.with_finished_seats(table, game) if game else table
            except PluginFailedError as error:
                table = _suspended(table, entry.seq, too_slow=error.timed_out)
            if game and (game.result or not _repeats(game.events, entry.events)):
                table, game = _suspended(table, entry.seq), None
        table = _entered(table, entry, game)
    return table


def ready_to_show(table: Table) -> Table:
    try:
        with PluginCall(table.header.variant, table.header.id):
            _ = table.scene  # a faulty scene would otherwise fail every read
        return _with_bot_side_move(table)
    except PluginFailedError as error:
        return _suspended(table, table.seq, too_slow=error.timed_out)


def _next_first_moves(table: Table) -> range:
    numbers = range(len(table.header.first_moves))
    return (
        numbers[len(numbers) - table.moves_to_repeat :][:_STRETCH] if table.header.fork else numbers
    )


def _record(
    before: Table, action: StoredAction, now: int, receipt: Receipt | None
) -> tuple[Table, Entry]:
    table, events = action.apply(before)
    bad_rig = () if table.header.rig is None else (Reason.INVALID_RIG,)
    played = _play(before, table, action, refusals=bad_rig)
    game = played or table.game
    if played:
        table = endings.with_finished_seats(table, played)
    ending = endings.ending_of(table, game)
    if played:
        events += (() if before.game else _started(before, action)) + tuple(played.events)
    if ending and ending.result:
        events += table_event("finished")

    frozen_at = _frozen_time(before, table, action)
    side = bool(played and played.same_turn)
    if game and not ending:
        deadline = clock.deadline_after(before, table, game, action, frozen_at or now, side=side)
    elif table.suspension and table.status is Status.PLAYING:
        deadline = table.deadline
    else:
        ended = _ended(table, ending, frozen_at or now) if ending else table
        deadline = clock.deadline_between_games(before, ended, action, frozen_at or now)
    entry = Entry(
        before.seq + 1,
        now,
        action,
        events or table_event("moved", getattr(action, "seat", None)),
        deadline,
        receipt,
        played.step.chance.deals if played else (),
        ending,
        side,
        frozen_at,
    )
    return _entered(table, entry, played), entry


def _play(before: Table, table: Table, action: Action, refusals: tuple[Reason, ...]) -> Game | None:
    """The game after this action, if the action moves or starts it."""
    header = table.header
    if isinstance(action, AnyMove):
        game = before.game_in_play()
        with PluginCall(header.variant, header.id, refusals):
            return game.play(action.seat, read_move(action.text))
    if table.variant and before.status is Status.WAITING and table.status is Status.PLAYING:
        with PluginCall(header.variant, header.id, refusals):
            return start_game(table, table.variant)
    return None


def _entered(table: Table, entry: Entry, game: Game | None) -> Table:
    if isinstance(entry.action, CHANGES_NAMES):
        table = replace(table, rosters=(*table.rosters, (entry.seq, table.players)))
        # No token says which player is the host, but a host who plays sits down at once.
        if table.last_player_id == 1 and entry.at - table.header.created < _HOST_SITS_WITHIN:
            table = replace(table, host_id=1)
    if table.header.fork and (game or entry.ending):
        left = max(table.moves_to_repeat - 1, 0) if table.game else len(table.header.first_moves)
        table = replace(table, moves_to_repeat=0 if entry.ending else left)
    if entry.ending:
        table = _ended(table, entry.ending, entry.time)
    elif game and entry.side:
        table = replace(table, game=game, move_seq=entry.seq)
    elif game:
        table = replace(
            table, game=game, move_seq=entry.seq, turn_seq=entry.seq, turn_at=entry.time
        )
    return replace(table, seq=entry.seq, at=entry.at, deadline=entry.deadline)


def _ended(table: Table, ending: Ending, at: int) -> Table:
    table, pause = endings.end(table, ending), table.header.match.auto_advance
    if pause is not None and ending.result and not is_over(table):
        return replace(table, next_game_time=at + pause)
    return table


def _with_bot_side_move(table: Table) -> Table:
    if not (table.header.house_rules and (game := table.game)):
        return table
    with PluginCall(table.header.variant, table.header.id):
        wanted = ((p.seat, game.bot_side_move(p.seat)) for p in table.players if p.bot)
        return replace(table, bot_side_move=next(((s, move) for s, move in wanted if move), None))


def _started(lobby: Table, action: Action) -> tuple[Event]:
    if not isinstance(action, Start) or not seating.renumbers(lobby):
        return table_event("started")
    return table_event("started", seats=",".join(str(player.seat) for player in lobby.players))


def _frozen_time(before: Table, table: Table, action: Action) -> int | None:
    """A turn that fell due while the clock was advanced is played as of the time it fell due."""
    if table.frozen_time is not None and isinstance(action, BotMove | Timeout):
        turn = clock.next_turn(before)
        return min(turn[0], table.frozen_time) if turn else table.frozen_time
    return table.frozen_time


def _repeats(replayed: Sequence[Event], stored: Sequence[Event]) -> bool:
    """A later plugin may add values to an event, but may change none."""
    stored = [event for event in stored if not event.kind.startswith(OWN_EVENTS)]
    return len(replayed) == len(stored) and all(
        (new.kind, new.seat, new.cards) == (old.kind, old.seat, old.cards)
        and _values(new).items() >= _values(old).items()
        for new, old in zip(replayed, stored, strict=True)
    )


def _values(event: Event) -> dict[str, str]:
    return revealed(event).values if event.secrets else event.values


def _suspended(table: Table, seq: int, *, too_slow: bool = False) -> Table:
    header = table.header
    differs = (
        f"The installed version {header.version} of {header.variant} does not play entry "
        f"{seq} as it was stored."
    )
    return replace(
        table, game=None, moves_to_repeat=0, suspension=TOO_SLOW if too_slow else differs
    )
