"""Phases that a rule adds to a game, and the class of rules that plays them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game.moves import Move
from kozyr.game.refusals import Refusal
from kozyr.game.rules import GameState, Rules, RulesT
from kozyr.game.scene import Scene, Secret, Zone, only
from kozyr.game.step import Step
from kozyr.game.views import EventView

GameStateT = TypeVar("GameStateT", bound=GameState)


class ExtraPhase(ABC, Generic[RulesT, GameStateT]):
    """A round in which each of some seats makes one move, while the game itself waits.

    When they move all at once, a move is seen only by its maker, and none is applied until all are
    made. It is announced as `VERB_chosen`, with its words as the secret value `VERB`. Until then
    its maker has those words as the fact `VERB`, and its cards in a mirror zone `VERB`.
    """

    verb: ClassVar[str]
    """The verb of each of its moves."""

    name: ClassVar[str]
    """The table's fact `phase` while it lasts."""

    in_turn: ClassVar[bool] = False
    """Whether the seats move one by one, each move applied at once."""

    rules: RulesT
    """The table's rules, with every house rule."""

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

    @abstractmethod
    def occasion(self, state: GameStateT) -> Hashable | None:
        """None unless the phase is due, by public facts. Else a value such as the deal's number.

        The phase is played once for each new value.
        """

    def seats(self, state: GameStateT) -> Iterable[int]:
        """Who moves, by public facts, in the order that moves are applied. All, by default."""
        return range(self.rules.seats)

    @abstractmethod
    def moves(self, state: GameStateT, seat: int) -> Sequence[Move]:
        """What one of those seats can do, in a fixed order. There must be something."""

    @abstractmethod
    def apply(self, state: GameStateT, seat: int, move: Move, step: Step) -> GameStateT:
        """The state after one seat's move."""

    def explain(self, state: GameStateT, seat: int, move: Move) -> Refusal | None:
        """Why the seat cannot make an unlisted move of any verb. None leaves it to the rules."""
        return None


def check_phases(owner: str, phases: Iterable[Any]) -> None:
    for phase in phases:
        if not (
            issubclass(phase, ExtraPhase) and hasattr(phase, "verb") and hasattr(phase, "name")
        ):
            raise TypeError(f"each phase of {owner} must be an ExtraPhase with a verb and a name")


class _Progress(Struct, frozen=True):
    occasion: Hashable
    waiting: tuple[int, ...]  # the seats that have yet to move
    sealed: tuple[tuple[int, Move], ...] = ()  # the moves that are not yet applied


_Open = tuple[ExtraPhase[Any, Any], _Progress]


def open_phase(rules: Rules[Any, Any], state: Any) -> _Open | None:
    """The first phase that is due, and how far it has got."""
    for phase in rules.house_setup.phases:
        if (occasion := phase.occasion(state)) is not None:
            progress = dict(state.house_states).get(_key(phase))
            if progress is None or progress.occasion != occasion:
                progress = _Progress(occasion, tuple(phase.seats(state)))
            if progress.waiting:
                return phase, progress
    return None


def _key(phase: ExtraPhase[Any, Any]) -> str:
    return f"phase {phase.verb}"  # a rule's id has no space


def _noted(state: GameStateT, phase: ExtraPhase[Any, Any], progress: _Progress) -> GameStateT:
    parts = {**dict(state.house_states), _key(phase): progress}
    return replace(state, house_states=tuple(sorted(parts.items())))


def _play(opened: _Open, state: Any, seat: int, move: Move, step: Step) -> Any:
    phase, progress = opened
    waiting = tuple([other for other in progress.waiting if other != seat])
    moves = {**dict(progress.sealed), seat: move}
    if not phase.in_turn:
        words: Any = {phase.verb: _sealed_words(seat, move)}
        step.announce(f"{phase.verb}_chosen", seat, move.cards, seen_by=only(seat), **words)
        if waiting:
            return _noted(state, phase, _Progress(progress.occasion, waiting, (*moves.items(),)))
    order = [seat] if phase.in_turn else list(phase.seats(state))
    state = _noted(state, phase, _Progress(progress.occasion, waiting))
    for mover in order:
        state = phase.apply(state, mover, moves[mover], step)
    return state


def _sealed_words(seat: int, move: Move) -> Secret | None:
    return Secret(" ".join(move.words), only(seat)) if move.words else None


def _with_phase(scene: Scene, opened: _Open, seats: int) -> Scene:
    phase, progress = opened
    zones, players = scene.zones, list(scene.players or [{}] * seats)
    for seat, move in sorted(progress.sealed):
        if move.cards:
            zones += (Zone(phase.verb, move.cards, seat, seen_by=only(seat), mirror=True),)
        if move.words:
            players[seat] = {**players[seat], phase.verb: _sealed_words(seat, move)}
    facts = {**scene.facts, "phase": phase.name}
    return replace(scene, zones=zones, facts=facts, players=tuple(players))


@cache
def with_phases(base: Any) -> Any:
    """`base`, asked only while no phase is open. A game with no phases does not pay for this."""

    class Phased(base):  # type: ignore[misc]
        def waiting_for(self, state: Any) -> Any:
            if not (opened := open_phase(self, state)):
                return super().waiting_for(state)
            phase, progress = opened
            return progress.waiting[:1] if phase.in_turn else progress.waiting

        def may_act(self, state: Any) -> Any:
            return () if open_phase(self, state) else super().may_act(state)

        def legal_moves(self, state: Any, seat: int) -> Any:
            opened = open_phase(self, state)
            return opened[0].moves(state, seat) if opened else super().legal_moves(state, seat)

        def apply(self, state: Any, seat: int, move: Move, step: Step) -> Any:
            if opened := open_phase(self, state):
                return _play(opened, state, seat, move, step)
            return super().apply(state, seat, move, step)

        def scene(self, state: Any) -> Any:
            scene, opened = super().scene(state), open_phase(self, state)
            return _with_phase(scene, opened, self.seats) if opened else scene

        def explain(self, state: Any, seat: int, move: Move) -> Any:
            opened = open_phase(self, state)
            refusal = opened[0].explain(state, seat, move) if opened else None
            return refusal or super().explain(state, seat, move)

        def barred_moves(self, state: Any, seat: int) -> Any:
            return () if open_phase(self, state) else super().barred_moves(state, seat)

        def fallback(self, state: Any, seat: int) -> Any:
            return (Rules if open_phase(self, state) else base).fallback(self, state, seat)

        def still_stands(self, move: Move, missed: Sequence[EventView]) -> Any:
            only_sealed = {event.kind for event in missed} == {f"{move.verb}_chosen"}
            return only_sealed or super().still_stands(move, missed)

    Phased.__name__ = Phased.__qualname__ = base.__name__
    return Phased
