"""Which moves and lots a seat does not know, since another would have looked the same to it.

Rules need not declare them. Each rival of a move or a lot is played on beside the real game, until
the seat could tell the two apart.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from kozyr.game import Chance, Move, Step
from kozyr.game.referee import Setup
from kozyr.game.side_moves import all_moves, apply_move
from kozyr.game.views import view_event, view_scene

Choice = tuple[int, int | None]
"""A step's number, and which of its lots. None stands for its move's verb and words."""

_RIVAL_LOTS = 12


class Played(Struct, frozen=True):
    """One step as it really was."""

    number: int
    before: Any
    seat: int
    move: Move | None  # None starts the game
    rivals: Sequence[Move]  # the other legal moves with the same cards
    draws: dict[str, int]  # the counts of chance before it
    lots: Sequence[tuple[int, int]]  # each one's outcome, and among how many
    step: Step
    after: Any


class _Doubt(Struct):
    choice: Choice
    words: set[str]
    states: list[Any]  # where the rivals that still look the same have led


class Doubts:
    def __init__(self, setup: Setup, viewer: int) -> None:
        self._setup, self._viewer = setup, viewer
        self._open: list[_Doubt] = []
        self.unknown: set[Choice] = set()

    def reach_before(self, number: int) -> bool:
        """Whether the state still depends on an unknown choice from before this step."""
        return any(doubt.choice[0] < number for doubt in self._open)

    def follow(self, played: Played) -> None:
        for doubt in self._open:
            able = [state for state in doubt.states if self._allows(state, played)]
            doubt.states = self._alike(played, [self._redo(played, state) for state in able])
        doubts = [*self._open, *self._new_doubts(played)]
        self.unknown.update([doubt.choice for doubt in doubts])
        for doubt in doubts:
            # The sum of two secrets tells each from its rivals, and yet gives away neither.
            if not doubt.states and (len(doubts) == 1 or doubt.words <= self._on_show(played)):
                self.unknown.remove(doubt.choice)
        if self._is_sealed(played) and not played.rivals:
            self.unknown.add((played.number, None))  # that it had no rival may be secret too
        self._open = [d for d in doubts if any(state != played.after for state in d.states)]

    def _new_doubts(self, played: Played) -> Iterator[_Doubt]:
        if played.move and played.rivals:
            others = [self._redo(played, played.before, move=move) for move in played.rivals]
            yield _Doubt((played.number, None), set(played.move.words), self._alike(played, others))
        for index, (outcome, among) in enumerate(played.lots):
            rivals = [(outcome + more) % among for more in range(1, min(among, _RIVAL_LOTS))]
            others = [self._redo(played, played.before, lot=(index, rival)) for rival in rivals]
            yield _Doubt((played.number, index), {str(outcome)}, self._alike(played, others))

    def _allows(self, state: Any, played: Played) -> bool:
        rules = self._setup.rules
        return not rules.result(state) and played.move in all_moves(rules, state, played.seat)

    def _redo(
        self, played: Played, state: Any, move: Move | None = None, lot: tuple[int, int] = (-1, 0)
    ) -> tuple[Step, Any]:
        step, move = Step(_OtherLot(self._setup, played.draws, *lot)), move or played.move
        if move is None:
            return step, self._setup.first_state(step)
        return step, apply_move(self._setup.rules, state, played.seat, move, step)

    def _alike(self, played: Played, others: Sequence[tuple[Step, Any]]) -> list[Any]:
        told = others and self._told(played.step)
        if not (states := [state for step, state in others if self._told(step) == told]):
            return []
        seen = self._seen(played.after)
        return [state for state in states if self._seen(state) == seen]

    def _told(self, step: Step) -> object:
        return [view_event(event, self._viewer) for event in step.events], step.disclosures

    def _seen(self, state: Any) -> object:
        rules = self._setup.rules
        return rules.result(state) or rules.waiting_for(state), self._view(state)

    def _view(self, state: Any) -> Any:
        return view_scene(self._setup.rules.scene(state), self._viewer)

    def _on_show(self, played: Played) -> set[str]:
        view = self._view(played.after)
        events = [view_event(event, self._viewer).values for event in played.step.events]
        groups = [*events, view.facts, *view.players, *[zone.facts for zone in view.zones]]
        return {word for facts in groups for value in facts.values() for word in value.split()}

    def _is_sealed(self, played: Played) -> bool:
        if not played.move or not played.move.words or played.seat == self._viewer:
            return False
        secrets = [s for event in played.step.events for s in (event.secrets or {}).values()]
        return any(not secret.seen_by.includes(self._viewer) for secret in secrets)


class _OtherLot(Chance):
    """The game's own chance, but for one lot of the step."""

    def __init__(self, setup: Setup, draws: dict[str, int], index: int, outcome: int) -> None:
        super().__init__(setup.seed, setup.rig, draws)
        self._to_go, self._outcome = index, outcome

    def lot(self, among: int, purpose: str = "lot") -> int:
        usual = super().lot(among, purpose)
        self._to_go -= 1
        return self._outcome if self._to_go == -1 else usual
