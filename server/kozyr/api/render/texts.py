"""Which of a table's sentences a viewer gets. `kozyr.text` makes them, from public views only."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar
from weakref import WeakSet

from kozyr.api.render import messages
from kozyr.api.render.pieces import field, legal_moves
from kozyr.errors import KozyrError, Reason
from kozyr.game import EventView, Game, Move, SceneView
from kozyr.game.views import fact_insiders
from kozyr.plugins.gateway import PluginCall, PluginFailedError
from kozyr.storage.interface import Status
from kozyr.table.actions import OWN_EVENTS
from kozyr.table.header import Header
from kozyr.table.match_outcomes import is_over, match_outcomes
from kozyr.table.model import Table
from kozyr.table.moves import table_text
from kozyr.table.outcomes import participants
from kozyr.text import TableText, Wording, board_text, card_faces, error_text
from kozyr.v1 import table_pb2 as pb
from kozyr.v1.game_service_pb2 import GetStateResponse

T = TypeVar("T")

# Tables whose plugin has failed to give these. They go on without.
_no_prompts: WeakSet[Header] = WeakSet()
_no_barred_moves: WeakSet[Header] = WeakSet()


class Texts:
    """One table at one moment, in one language."""

    def __init__(self, table: Table, wording: Wording, public: SceneView | None = None) -> None:
        """`public` is a spectator's view, if that is at hand."""
        self._table = table
        self._wording = wording
        self._now = table_text(table, wording, public)
        self._notice: bytes | None = None
        self._idle: bytes | None = None

    def event(self, seq: int, event: EventView) -> str:
        if seq == self._table.seq and not event.kind.startswith(OWN_EVENTS):
            return self._now.event(event)
        return TableText(self._wording, self._table.names_at(seq)).event(event)

    def board(self, view: SceneView) -> GetStateResponse:
        teams = [team.seats for team in messages.teams(self._table)]
        text = board_text(self._wording, self._now.names, view, teams)
        return GetStateResponse(text=text, faces=card_faces(self._wording, view))

    def outcome(self) -> bytes:
        """The sentences of a State's result and match."""
        table, state = self._table, pb.State()
        if result := table.result:
            holders = {each.seat: each for each in participants(table)}.values()
            forfeited = [each.seat for each in holders if each.forfeited]
            places = [each.place for each in holders]
            state.result.text = self._now.result(result, forfeited, places)
        if is_over(table):
            played = match_outcomes(table)
            names = {number: player.display_name for number, (player, _) in enumerate(played)}
            outcomes = [(outcome.won, outcome.forfeited) for _, outcome in played]
            state.match.text = TableText(self._wording, names).match_result(outcomes)
        return state.SerializeToString()

    def notice(self) -> bytes:
        if self._notice is None:
            text = (
                self._unless_failed(_no_prompts, lambda: self._now.notice)
                if self._table.game
                else ""
            )
            self._notice = field(pb.State.NOTICE_FIELD_NUMBER, text.encode()) if text else b""
        return self._notice

    def own(self, seat: int | None) -> bytes:
        """A viewer's prompt, his legal moves with their labels, and his barred moves."""
        table, game = self._table, self._table.game
        if not game:
            return _prompt(self._prompt_with_no_game())
        player = None if seat is None else table.players[seat]
        if player and player.resigned:
            return _prompt(self._now.status_prompt("resigned"))
        acts = seat in game.waiting_for or seat in game.may_act
        if not player or not (acts or player.away):
            if self._idle is None:
                self._idle = _prompt(self._unless_failed(_no_prompts, self._now.prompt, None, ()))
            return self._idle

        moves = legal_moves(game, player.seat, self._now.move)
        if player.away:
            return moves + _prompt(self._now.status_prompt("away"))
        prompt = self._unless_failed(_no_prompts, self._prompt_to_move, game, player.seat)
        barred = self._unless_failed(_no_barred_moves, self._barred, game, player.seat)
        return moves + _prompt(prompt) + (barred or b"")

    def _unless_failed(
        self, failed: WeakSet[Header], make: Callable[..., T], *values: object
    ) -> T | None:
        header = self._table.header
        if header not in failed:
            try:
                with PluginCall(header.variant, header.id):
                    return make(*values)
            except PluginFailedError:
                failed.add(header)
        return None

    def _prompt_with_no_game(self) -> str:
        table = self._table
        if table.suspension or table.status is not Status.WAITING:
            return self._now.status_prompt("suspended" if table.suspension else table.status)
        expected = [player.seat for player in table.players if player.expected]
        return self._now.lobby_prompt(len(table.free_seats), expected)

    def _prompt_to_move(self, game: Game, seat: int) -> str:
        legal, scene = game.legal_moves(seat), game.scene
        has_secrets = legal and seat in fact_insiders(scene.facts, *scene.players)
        return self._now.prompt(seat, legal, game.view(seat) if has_secrets else None)

    def _barred(self, game: Game, seat: int) -> bytes:
        label, wording = self._now.move, self._wording
        return b"".join(
            [
                _barred_move(wording, move, label(move), refusal.message, *refusal.values.items())
                for move, refusal in game.barred_moves(seat)
            ]
        )


def _prompt(text: str | None) -> bytes:
    return field(pb.State.PROMPT_FIELD_NUMBER, (text or "").encode())


@lru_cache(maxsize=8192)
def _barred_move(
    wording: Wording, move: Move, label: str, message: str, *items: tuple[str, str]
) -> bytes:
    values = dict(items)
    barred = pb.BarredMove(
        move=messages.move(move, label),
        rule=values["rule"],
        values={name: value for name, value in items if name not in ("rule", "template")},
        reason=error_text(wording, KozyrError(Reason.ILLEGAL_MOVE, message, **values)),
    )
    return field(pb.State.BARRED_MOVES_FIELD_NUMBER, barred.SerializeToString())
