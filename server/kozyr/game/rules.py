"""The questions that a game must answer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from kozyr.game.cards import Cards
from kozyr.game.moves import Move
from kozyr.game.options import OptionsT
from kozyr.game.refusals import Refusal
from kozyr.game.results import Result, Row
from kozyr.game.scene import Scene
from kozyr.game.step import Step
from kozyr.game.views import EventView

StateT = TypeVar("StateT")


class Rules(ABC, Generic[StateT, OptionsT]):
    """One game's rules, for a number of seats and a choice of options.

    All that changes lives in the state: a frozen msgspec Struct made of tuples, frozensets and
    other frozen Structs, with each card as a `Card`. Keep hidden cards in the order they came and
    sort them only for the scene, so that the engine can exchange them when it redeals.
    """

    seats: int
    options: OptionsT

    def __init__(self, seats: int, options: OptionsT) -> None:
        self.seats = seats
        self.options = options

    def check_options(self) -> None:
        """Raise `OptionError` if the options contradict each other or the number of seats."""

    @abstractmethod
    def deck(self) -> Cards:
        """Every card in the game. Each lies in exactly one zone, mirrors aside."""

    @abstractmethod
    def start(self, step: Step) -> StateT:
        """Deal, and return the first state."""

    @abstractmethod
    def waiting_for(self, state: StateT) -> tuple[int, ...]:
        """The seats that must move, judged by public facts alone. Each has a legal move."""

    def may_act(self, state: StateT) -> tuple[int, ...]:
        """The other seats that may move, judged by public facts alone. They may have no move."""
        return ()

    @abstractmethod
    def legal_moves(self, state: StateT, seat: int) -> Sequence[Move]:
        """All that a seat can do, in a fixed order. Asked only of seats that must or may move."""

    @abstractmethod
    def apply(self, state: StateT, seat: int, move: Move, step: Step) -> StateT:
        """The state after a legal move."""

    @abstractmethod
    def scene(self, state: StateT) -> Scene:
        """The whole table, saying who may see each card."""

    @abstractmethod
    def result(self, state: StateT) -> Result | None:
        """How the game ended, or None while it goes on."""

    def score_sheet(self, state: StateT) -> Sequence[Row]:
        """The sheet so far, if the game keeps one."""
        return ()

    def explain(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        """The rule that an unlisted move breaks, judged only by what the seat can see."""
        return None

    def fallback(self, state: StateT, seat: int) -> Move:
        """The legal move that is played for a seat whose time has run out."""
        return self.legal_moves(state, seat)[0]

    def still_stands(self, move: Move, missed: Sequence[EventView]) -> bool:
        """Whether a move still means what its player meant, though he `missed` these events."""
        return False

    def rematch_options(self, result: Result) -> OptionsT:
        """The options for the next game at the same table, such as who deals it."""
        return self.options

    def left_of(self, seat: int) -> int:
        return (seat + 1) % self.seats

    def clockwise_from(self, seat: int) -> tuple[int, ...]:
        """Every seat once, starting with this one."""
        seat %= self.seats
        return (*range(seat, self.seats), *range(seat))
