"""Judging a player's move: whether it comes in time, and whether the rules list it."""

from collections.abc import Hashable, Sequence

from kozyr.errors import KozyrError, Reason, invalid
from kozyr.game import Game, Move, SceneView, read_move
from kozyr.game.views import view_event, view_scene
from kozyr.plugins.gateway import PluginCall
from kozyr.table.actions import OWN_EVENTS, PlayerMove
from kozyr.table.commands import Command, Decision, Who
from kozyr.table.log import Entry
from kozyr.table.midgame import check_not_resigned
from kozyr.table.model import Table
from kozyr.text import TableText, Wording, read_typed

_MAKE_STALE = OWN_EVENTS + "started", OWN_EVENTS + "rewound"


class MakeMove(Command, frozen=True):
    who: Who
    text: str
    seen_seq: int | None = None
    wording: Wording | None = None  # lets the move be typed as a player of that language would
    missed: Sequence[Entry] = ()  # if it `is_late`, the entries after `seen_seq`

    def decide(self, table: Table, now: int) -> Decision:
        seat = self.who.at(table).seat
        return PlayerMove(seat, self.legal_move(table, seat).text)

    @property
    def kind(self) -> Hashable:
        return self.who, self.text

    def is_late(self, table: Table) -> bool:
        return self.seen_seq is not None and self.seen_seq < table.turn_seq

    def legal_move(self, table: Table, seat: int) -> Move:
        """Raises the reason why the seat cannot make the move."""
        late = self.is_late(table)
        if self.wording is None:
            move = read_move(self.text)
        else:
            move = (_read_late if late else _read_typed)(table, self.wording, seat, self.text)
        game = table.game_in_play()
        check_not_resigned(table.players[seat])
        check_seq(table, self.seen_seq or 0, "seen_seq")
        with PluginCall(table.header.variant, table.header.id):
            stale = late and not _still_stands(game, seat, move, self.missed)
            refusal = _stale(table) if stale else game.refusal(seat, move)
        if refusal:
            # A side move makes no other move stale, unless it has made that move illegal.
            overtaken = not late and self.seen_seq is not None and self.seen_seq < table.move_seq
            raise _stale(table) if overtaken and refusal.reason is Reason.ILLEGAL_MOVE else refusal
        return move


def check_seq(table: Table, seq: int, field: str) -> None:
    if seq > table.seq:
        raise invalid(field, f"{field} is {seq}, but the table has only reached {table.seq}.")


def table_text(table: Table, wording: Wording, view: SceneView | None = None) -> TableText:
    """`view` is a spectator's, if that is at hand."""
    names = {player.seat: player.display_name for player in table.players}
    waiting_for = table.game.waiting_for if table.game else ()
    if view is None:
        with PluginCall(table.header.variant, table.header.id):
            view = view_scene(table.scene, None)
    return TableText(wording, names, view, table.options, waiting_for, table.house_rules)


def _read_typed(table: Table, wording: Wording, seat: int, typed: str) -> Move:
    game = table.game_in_play()
    with PluginCall(table.header.variant, table.header.id):
        legal = game.legal_moves(seat)
        if listed := next((move for move in legal if move.text == typed), None):
            return listed
        text = table_text(table, wording)
        _ = text.values  # the only part of reading that calls the plugin
    return read_typed(text, typed, legal)


def _read_late(table: Table, wording: Wording, seat: int, typed: str) -> Move:
    """Short forms depend on the position, so a late move must be in the wire's own form."""
    try:
        if (move := _read_typed(table, wording, seat, typed)) == read_move(typed):
            return move
    except KozyrError as error:
        if error.reason not in (Reason.UNREADABLE_MOVE, Reason.AMBIGUOUS_MOVE):
            raise
    raise _stale(table)


def _still_stands(game: Game, seat: int, move: Move, missed: Sequence[Entry]) -> bool:
    events = [event for entry in missed if not entry.side for event in entry.events]
    if not missed or any(event.kind in _MAKE_STALE for event in events):
        return False
    if game.is_side_move(move):
        return True
    views = [view_event(event, seat) for event in events if not event.kind.startswith(OWN_EVENTS)]
    return game.rules.still_stands(move, views)


def _stale(table: Table) -> KozyrError:
    message = "The game moved on before your move arrived. Look again."
    return KozyrError(Reason.STALE_MOVE, message, seq=table.seq)
