"""Which of a table's sentences a viewer gets. `kozyr.text` makes them, from public views only."""

from collections.abc import Callable
from functools import cached_property
from weakref import WeakSet

from kozyr.api.render import messages
from kozyr.game import EventView, Move, SceneView
from kozyr.game.views import fact_insiders
from kozyr.plugins.gateway import PluginCall, PluginFailedError
from kozyr.storage.interface import Status
from kozyr.table.actions import OWN_EVENTS
from kozyr.table.header import Header
from kozyr.table.match_outcomes import is_over, match_outcomes
from kozyr.table.model import Player, Table
from kozyr.table.moves import table_text
from kozyr.table.outcomes import participants
from kozyr.text import TableText, Wording, board_text, card_faces, error_text
from kozyr.v1 import table_pb2 as pb
from kozyr.v1.game_service_pb2 import GetStateResponse

# Tables whose plugin has failed to give these. They go on without.
_no_prompts: WeakSet[Header] = WeakSet()
_no_barred_moves: WeakSet[Header] = WeakSet()


class Texts:
    """One table at one moment, in one language."""

    def __init__(self, table: Table, wording: Wording) -> None:
        self._table = table
        self._wording = wording

    @cached_property
    def _now(self) -> TableText:
        return table_text(self._table, self._wording)

    def event(self, seq: int, event: EventView) -> str:
        if seq == self._table.seq and not event.kind.startswith(OWN_EVENTS):
            return self._now.event(event)
        return TableText(self._wording, self._table.names_at(seq)).event(event)

    def label(self, move: Move) -> str:
        return self._now.move(move)

    def board(self, view: SceneView) -> GetStateResponse:
        teams = [team.seats for team in messages.teams(self._table)]
        text = board_text(self._wording, self._now.names, view, teams)
        return GetStateResponse(text=text, faces=card_faces(self._wording, view))

    def state(self, seat: int | None) -> pb.State:
        """The parts of a viewer's state that only a caller with a language gets."""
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
        if not table.game:
            state.prompt = self._prompt_with_no_game()
            return state
        player = None if seat is None else table.players[seat]
        self._unless_failed(_no_prompts, lambda: self._add_prompts(state, player))
        if player and not (player.resigned or player.away):
            self._unless_failed(_no_barred_moves, lambda: self._add_barred(state, player.seat))
        return state

    def _unless_failed(self, failed: WeakSet[Header], add: Callable[[], None]) -> None:
        header = self._table.header
        if header not in failed:
            try:
                with PluginCall(header.variant, header.id):
                    add()
            except PluginFailedError:
                failed.add(header)

    def _prompt_with_no_game(self) -> str:
        table = self._table
        if table.suspension or table.status is not Status.WAITING:
            return self._now.status_prompt("suspended" if table.suspension else table.status)
        expected = [player.seat for player in table.players if player.expected]
        return self._now.lobby_prompt(len(table.free_seats), expected)

    def _add_prompts(self, state: pb.State, player: Player | None) -> None:
        game, text = self._table.game_in_play(), self._now
        state.notice = text.notice
        if not player:
            state.prompt = text.prompt(None, ())
        elif player.resigned or player.away:
            state.prompt = text.status_prompt("away" if player.away else "resigned")
        else:
            seat, legal, scene = player.seat, game.legal_moves(player.seat), game.scene
            has_secrets = legal and seat in fact_insiders(scene.facts, *scene.players)
            state.prompt = text.prompt(seat, legal, game.view(seat) if has_secrets else None)

    def _add_barred(self, state: pb.State, seat: int) -> None:
        for move, refusal in self._table.game_in_play().barred_moves(seat):
            values = {k: v for k, v in refusal.values.items() if k not in ("rule", "template")}
            state.barred_moves.add(
                move=messages.move(move, self.label(move)),
                rule=refusal.values["rule"],
                values=values,
                reason=error_text(self._wording, refusal),
            )
