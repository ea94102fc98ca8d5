"""The base classes of every game: its options, state, rules and side moves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from msgspec import Meta, Struct

from kozyr.game.cards import Cards
from kozyr.game.moves import Move
from kozyr.game.refusals import Refusal
from kozyr.game.results import Column, Result, Row
from kozyr.game.scene import Scene
from kozyr.game.step import Step
from kozyr.game.views import EventView

Seat = Annotated[int, Meta(ge=0, extra_json_schema={"format": "seat"})]
"""An option's value that is a seat. It follows its player when the seats are renumbered."""


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this, giving each option a type, a default and a `Meta(description=...)`."""

    withdrawn: ClassVar[frozenset[str]] = frozenset()
    """Inherited options that this variant does not offer. They keep their defaults."""

    first_dealer: Annotated[
        Seat | None, Meta(description="The seat that deals first; null draws lots.")
    ] = None


OptionsT = TypeVar("OptionsT", bound=Options)
StateT = TypeVar("StateT")


class GameState(Struct, frozen=True, kw_only=True):
    """The base of a state in which house rules can keep their own."""

    house_states: tuple[tuple[str, Any], ...] = ()  # by rule; use `HouseRule.state_of`


class HouseSetup(Struct, frozen=True):
    """What house rules add to one table's rules."""

    options: Mapping[str, Struct] = {}  # by rule
    carry: Mapping[str, tuple[Struct, ...]] = {}  # by rule, then by seat
    side_moves: Mapping[str, "SideMove[Any, Any]"] = {}  # by verb
    phases: tuple[Any, ...] = ()  # each an `ExtraPhase`, in the order to play them
    worth: Mapping[str, Callable[..., float]] = {}  # by verb


class Rules(ABC, Generic[StateT, OptionsT]):
    """One game's rules, for a number of seats and a choice of options.

    All that changes lives in the state: a frozen msgspec Struct made of tuples, frozensets and
    other frozen Structs, with each card as a `Card`. Keep hidden cards in the order they came and
    sort them only for the scene, so that the engine can exchange them when it redeals.
    """

    seats: int
    options: OptionsT
    house_setup: HouseSetup = HouseSetup()
    """The engine's record of the house rules. Read it through `HouseRule`."""

    low_scores_win: ClassVar[bool] = False
    """Whether a lower score is the better one."""

    position_type: ClassVar[type[Struct] | None] = None
    """The Struct that describes a position to `start_at`, if the game takes one."""

    skipped_by_position: ClassVar[tuple[str, ...]] = ("start",)
    """What `start_at` skips. A subclass that overrides one, but not it, takes no position."""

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

    def start_at(self, position: Any, step: Step) -> StateT:
        """The first state of a test, from a `position_type`. Raise `RigError` if it cannot be."""
        raise NotImplementedError("rules that have a position_type must write start_at")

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

    def settled_places(self, state: StateT) -> Mapping[int, int]:
        """The places of the seats whose game is over. With teams, only the seats count."""
        return {}

    def settlement_so_far(self, state: StateT) -> tuple[int, ...]:
        """The settlement if a forfeit ended the game now. A stake by the point needs it."""
        return ()

    def score_sheet(self, state: StateT) -> Sequence[Row]:
        """The sheet so far, if the game keeps one."""
        return ()

    def sheet_columns(self) -> Sequence[Column]:
        """The sheet's columns, from the left: any of a cell's four fields, or of its `values`."""
        return [Column(name) for name in ("bid", "tricks", "points", "total")]

    def seats_by_team(self) -> Sequence[tuple[int, ...]]:
        """Each team's seats. Empty if everyone plays for himself."""
        return ()

    def explain(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        """The rule that an unlisted move breaks, judged only by what the seat can see."""
        return None

    def barred_moves(self, state: StateT, seat: int) -> Sequence[Move]:
        """Moves that a seat might expect now. Unlisted ones are sent, if it sees their cards."""
        return ()

    def sensible_moves(self, state: StateT, seat: int, moves: Sequence[Move]) -> Sequence[Move]:
        """The legal `moves` that bots and timeouts choose from, judged by what the seat can see."""
        return moves

    def fallback(self, state: StateT, seat: int) -> Move:
        """The legal move that is played for a seat whose time has run out."""
        return self.sensible_moves(state, seat, self.legal_moves(state, seat))[0]

    def still_stands(self, move: Move, missed: Sequence[EventView]) -> bool:
        """Whether a move still means what its player meant, having `missed` these events."""
        return False

    def keep_turn(self, before: StateT, after: StateT) -> StateT:
        """The state `after` a side move, waiting for the same seats as `before` it."""
        return after

    def ends_match(self, state: StateT) -> bool:
        """Whether this finished game ends its match, however many games were left."""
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


RiskyMoves = Callable[[Any, Any, int], Iterable[Move]]
"""Given the rules, a state and a seat: which of its legal moves a frontend should ask about."""

RulesT = TypeVar("RulesT", bound=Rules[Any, Any])


class SideMove(ABC, Generic[RulesT, StateT]):
    """A verb that a seat may use in or out of turn, and that nobody is waited for.

    It takes no turn, makes no other move stale and leaves the clock running. Only its owner learns
    of having it. Bots make it, and a timeout never does.
    """

    verb: ClassVar[str]
    """The verb of each of its moves, which no other move of the game may have."""

    rules: RulesT
    """The table's rules, with every house rule."""

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

    def seats(self, state: StateT) -> Iterable[int]:
        """The seats that might have it now, judged by public facts alone. All, by default."""
        return range(self.rules.seats)

    @abstractmethod
    def moves(self, state: StateT, seat: int) -> Sequence[Move]:
        """What one of those seats can do, in a fixed order. It may depend on hidden cards."""

    @abstractmethod
    def apply(self, state: StateT, seat: int, move: Move, step: Step) -> StateT:
        """The state after one of those moves."""

    def explain(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        """Why any seat cannot make this unlisted move, judged only by what it can see."""
        return None

    def is_sensible(self, state: StateT, seat: int, move: Move) -> bool:
        """Whether a bot makes this listed move, judged only by what it can see. It always does."""
        return True

    def interrupts(self, before: StateT, after: StateT) -> bool:
        """Whether this one changed what others must decide, and so counts as an ordinary move."""
        return False
