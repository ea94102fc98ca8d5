"""A change to a family of variants, which a host can switch on beside any other."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, cast

from msgspec import Struct
from msgspec.structs import replace
from typing_extensions import TypeVar

from kozyr.errors import KozyrError
from kozyr.game.cards import Card, Cards
from kozyr.game.declarations import Count, check_fields
from kozyr.game.errors import OptionError, RigError
from kozyr.game.labels import Labels
from kozyr.game.options import (
    Choices,
    check_choices,
    check_seats,
    options_schema,
    read_options,
)
from kozyr.game.phases import ExtraPhase, check_phases
from kozyr.game.refusals import Refusal
from kozyr.game.rules import GameState, Options, RiskyMoves, Rules, SideMove
from kozyr.game.schemas import Schema
from kozyr.game.worth import Worth


class Nothing(Struct, frozen=True):
    """The options, state or carry of a rule that has none."""


OwnOptionsT = TypeVar("OwnOptionsT", bound=Struct, default=Nothing)
OwnStateT = TypeVar("OwnStateT", bound=Struct, default=Nothing)
CarryT = TypeVar("CarryT", bound=Struct, default=Nothing)
GameStateT = TypeVar("GameStateT", bound=GameState)

_NOTHING: Any = Nothing


class HouseRule(Struct, Generic[OwnOptionsT, OwnStateT, CarryT], frozen=True, kw_only=True):
    """A rule that can be added to any variant of one family, with any other such rules.

    Its `options`, `state` and `carry` are each a frozen msgspec Struct whose fields all have
    defaults. They are kept under its id, so no other rule's can collide with them.
    """

    id: str  # lower-case words joined by hyphens
    title: str  # its name in English
    family: type  # it fits each variant whose rules are or subclass these
    rules: type[Rules[Any, Any]] | None = None  # a subclass of `family`, whose methods call super()
    side_moves: tuple[type[SideMove[Any, Any]], ...] = ()  # its verbs for in or out of turn
    phases: tuple[type[ExtraPhase[Any, Any]], ...] = ()  # the rounds of moves that it adds
    worth: Mapping[str, Worth] = {}  # by verb: how bots and timeouts value its moves
    options: type[OwnOptionsT] = _NOTHING  # what the host chooses for it
    state: type[OwnStateT] = _NOTHING  # what it remembers during a game
    carry: type[CarryT] = _NOTHING  # what it remembers of each player from game to game
    next_carry: Callable[[Any, Any, int], CarryT] | None = None  # given rules, last state and seat
    risky_moves: RiskyMoves | None = None  # given rules, state and seat, the moves to ask about
    choices: Choices = {}  # what it adds to the variant's open choices, such as `deal_kind`
    order: int = 0  # rules apply by order, then by id; a later one overrides an earlier one
    conflicts: tuple[str, ...] = ()  # the ids of rules and variants that it cannot be used with
    version: int = 1  # raise it when a stored game would replay differently
    rules_text: str = ""  # what it changes, in plain paragraphs
    labels: Labels = {}  # its words, which are added to the variant's
    seat_facts: tuple[str, ...] = ()  # the names of its facts and event values that hold a seat

    def __post_init__(self) -> None:
        names = tuple[str, ...]
        kinds = {"conflicts": names, "choices": dict[str, names], "order": int, "version": Count}
        check_fields(self, "house rule", kinds)
        if not (isinstance(self.family, type) and issubclass(self.family, Rules)):
            raise TypeError(f"the family of {self.id} must be a class of rules, such as DurakRules")
        if self.rules and (self.rules is self.family or not issubclass(self.rules, self.family)):
            raise TypeError(f"the rules of {self.id} must subclass {self.family.__name__}")
        for side in self.side_moves:
            if not (issubclass(side, SideMove) and hasattr(side, "verb")):
                raise TypeError(f"each side move of {self.id} must be a SideMove with a verb")
        check_phases(self.id, self.phases)
        for name in ("options", "state", "carry"):
            _check_struct(f"the {name} of {self.id}", getattr(self, name))
        if self.next_carry and self.carry is _NOTHING:
            raise TypeError(f"{self.id} has a next_carry, so it must name its Struct as carry")

    def options_of(self, rules: Rules[Any, Any]) -> OwnOptionsT:
        """What the host chose for this rule at the table of these rules."""
        return cast(OwnOptionsT, rules.house_setup.options[self.id])

    def state_of(self, state: GameState) -> OwnStateT:
        """This rule's own part of a game's state. It has its defaults until it is changed."""
        for id, own in state.house_states:
            if id == self.id:
                return cast(OwnStateT, own)
        return self.state()

    def with_state(self, state: GameStateT, /, **changes: Any) -> GameStateT:
        """The game's state, with these fields of this rule's own part changed."""
        parts = {**dict(state.house_states), self.id: replace(self.state_of(state), **changes)}
        return replace(state, house_states=tuple(sorted(parts.items())))

    def carry_of(self, rules: Rules[Any, Any], seat: int) -> CarryT:
        """What the player in this seat brought to this game. A newcomer has the defaults."""
        return cast(CarryT, rules.house_setup.carry[self.id][seat])

    def refusal(self, rule: str, /, **values: str | int | Card | Cards) -> Refusal:
        """A refusal whose template is this rule's English label `rule.RULE`."""
        return Refusal(rule, self.labels["en"][f"rule.{rule}"], **values)

    def options_schema(self) -> Schema:
        """The JSON Schema of its options. `x-adds-choices` holds its `choices`, if it has any."""
        added = {name: list(values) for name, values in self.choices.items()}
        return options_schema(self.options) | ({"x-adds-choices": added} if added else {})


AnyHouseRule = HouseRule[Any, Any, Any]
"""A `HouseRule` whatever its options, state and carry, as `register_house_rules()` lists them."""


def read_rule_options(rule: AnyHouseRule, given: object, seats: int, added: Choices) -> Struct:
    if not isinstance(given, Mapping):
        message = f"The options of the house rule {rule.id} must be an object, such as {{}}."
        raise OptionError(message, rule.id, problem="invalid_value")
    options: Struct = read_options(rule.options, given, rule.id)
    check_choices(rule.options, given, added, rule.id)
    check_seats(rule.options, given, seats, rule.id)
    return options


def read_carry(rule: AnyHouseRule, given: object, seat: int) -> Struct:
    name = f"Seat {seat}'s carry for {rule.id}"
    if not isinstance(given, Mapping):
        raise RigError(f"{name} must be an object.")
    try:
        return cast(Struct, read_options(rule.carry, given, rule.id))
    except KozyrError as error:
        raise RigError(f"{name} cannot be read. {error.message}") from None


def _check_struct(name: str, kind: Any) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Struct)) or issubclass(kind, Options):
        raise TypeError(f"{name} must be a subclass of msgspec.Struct, and not of Options")
    if not kind.__struct_config__.frozen:
        raise TypeError(f"{name} must be declared with frozen=True")
    try:
        kind()
    except TypeError as error:
        raise TypeError(f"{name} must give every field a default: {error}") from None
