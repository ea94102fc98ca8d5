"""A game that a plugin registers, alone or with house rules added."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import pluggy
from msgspec import Struct
from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game.bots import Bot, Playout
from kozyr.game.combining import check_combination, combined_rules, table_labels
from kozyr.game.declarations import Count, check_fields
from kozyr.game.errors import OptionError, RigError
from kozyr.game.house_rules import AnyHouseRule, read_carry, read_rule_options
from kozyr.game.labels import Labels, TextValues, merge_labels
from kozyr.game.options import (
    Choices,
    check_choices,
    check_seat,
    lists_with_choices,
    options_schema,
    read_options,
)
from kozyr.game.phases import ExtraPhase, check_phases, with_phases
from kozyr.game.rules import HouseSetup, Options, RiskyMoves, Rules, SideMove
from kozyr.game.schemas import Schema
from kozyr.game.worth import with_worth

hookimpl = pluggy.HookimplMarker("kozyr")
"""Marks a plugin's `register_variants()` or `register_house_rules()`."""

ByRule = Mapping[str, Any]
"""Written options, or one player's written carry: a JSON object for each house rule, by id."""


class Variant(Struct, frozen=True, kw_only=True):
    """A game that tables can be made for."""

    id: str  # lower-case words joined by hyphens
    title: str  # its name in English
    rules: type[Rules[Any, Any]]  # a subclass of `Rules`
    min_seats: int  # the fewest seats
    max_seats: int  # the most; `check_options` can refuse counts between the two
    options: type[Options] = Options  # validation and the JSON Schema come from its types
    version: int = 1  # raise it when a stored game would replay differently
    rules_text: str = ""  # how to play, in a few plain paragraphs
    labels: Labels = {}  # its words, by language and then by key
    risky_moves: RiskyMoves | None = None  # given rules, state and seat, the moves to ask about
    bots: Mapping[str, Bot] = {}  # beside those that every variant gets
    playout: Playout | None = None  # guides the `strong` bot, which otherwise imagines random play
    text_values: TextValues | None = None  # more values for its prompts and notices
    seat_facts: tuple[str, ...] = ("dealer",)  # the facts and event values that hold a seat
    side_moves: tuple[type[SideMove[Any, Any]], ...] = ()  # its verbs for in or out of turn
    phases: tuple[type[ExtraPhase[Any, Any]], ...] = ()  # rounds of moves that `rules` leaves out
    house_rules: tuple[AnyHouseRule, ...] = ()  # those added by `with_house_rules`, in order
    base: "Variant | None" = None  # the variant that they were added to

    def __post_init__(self) -> None:
        counts = dict.fromkeys(("version", "min_seats", "max_seats"), Count)
        check_fields(self, "variant", {**counts, "bots": dict[str, Any]})
        check_phases(self.id, self.phases)
        if self.min_seats > self.max_seats:
            raise ValueError(f"{self.id} cannot seat {self.min_seats} to {self.max_seats}")

    def derive(
        self, *, id: str, title: str, labels: Labels | None = None, **changes: Any
    ) -> "Variant":
        """Another variant: this one with some fields replaced, and `labels` added to its own."""
        if self.house_rules:
            raise TypeError("derive from the variant itself, and add house rules to the result")
        labels = labels or {}
        outdated = {"rules_text"} & changes.keys()
        inherited = {
            language: {key: text for key, text in words.items() if key not in outdated}
            for language, words in self.labels.items()
        }
        titles = {language: {"title": title} for language in (*self.labels, *labels)}
        merged = merge_labels(merge_labels(inherited, titles), labels)
        return replace(self, id=id, title=title, labels=merged, **{"version": 1, **changes})

    def with_house_rules(self, rules: Iterable[AnyHouseRule]) -> "Variant":
        """This variant with these rules added. Raises `KozyrError` if they do not go together."""
        base = self.base or self
        by_id = {rule.id: rule for rule in (*self.house_rules, *rules)}
        ordered = tuple(sorted(by_id.values(), key=lambda rule: (rule.order, rule.id)))
        check_combination(base, ordered)
        combined = base
        for rule in ordered:
            combined = replace(
                combined,
                labels=merge_labels(combined.labels, table_labels(rule)),
                seat_facts=tuple(dict.fromkeys([*combined.seat_facts, *rule.seat_facts])),
                side_moves=(*combined.side_moves, *rule.side_moves),
                phases=(*combined.phases, *rule.phases),
            )
        if not ordered:
            return base
        return replace(
            combined, rules=combined_rules(base.rules, ordered), house_rules=ordered, base=base
        )

    def options_schema(self) -> Schema:
        """The JSON Schema of its options, with the choices that its house rules add."""
        return options_schema(self.options, self._added_choices())

    def set_up(
        self,
        seats: int,
        options: Mapping[str, object],
        house_rules: ByRule | None = None,
        carry: Sequence[ByRule] = (),
    ) -> Rules[Any, Any]:
        """The rules for one table, once its seats and options are found playable.

        `house_rules` has options for those that the variant was given, and `carry` goes by seat.
        """
        lists = lists_with_choices(self.options, self._added_choices()) if self.house_rules else {}
        if lists.keys() - options.keys():
            # What a rule adds is played, unless other options rule it out, as an own schedule does.
            with suppress(OptionError):
                return self.set_up(seats, {**lists, **options}, house_rules, carry)
        low, high = self.min_seats, self.max_seats
        if not low <= seats <= high:
            allowed = f"{low}" if low == high else f"{low} to {high}"
            message = f"{self.title} is played with {allowed} seats, not {seats}."
            raise OptionError(
                message, "seats", problem="seat_range", low=low, high=high, seats=seats
            )
        chosen = read_options(self.options, options)
        check_choices(self.options, options, self._added_choices())
        check_seat("first_dealer", chosen.first_dealer, seats)
        worth = {verb: value for rule in self.house_rules for verb, value in rule.worth.items()}
        kind: type[Rules[Any, Any]] = with_worth(self.rules) if worth else self.rules
        kind = with_phases(kind) if self.phases else kind
        # A rule's options must be in place before any __init__ asks for the deck or the schedule.
        rules = kind.__new__(kind)
        if self.house_rules or self.side_moves or self.phases or house_rules or any(carry):
            rules.house_setup = HouseSetup(
                self._rule_options(seats, house_rules or {}),
                self._carry(seats, carry),
                {side.verb: side(rules) for side in self.side_moves},
                tuple([phase(rules) for phase in self.phases]),
                worth,
            )
        kind.__init__(rules, seats, chosen)
        rules.check_options()
        return rules

    def seat_counts(
        self, options: Mapping[str, object] | None = None, house_rules: ByRule | None = None
    ) -> list[int]:
        """Every number of seats that can be played with these options."""
        counts = []
        for seats in range(self.min_seats, self.max_seats + 1):
            with suppress(OptionError):
                self.set_up(seats, options or {}, house_rules)
                counts.append(seats)
        return counts

    def _added_choices(self) -> Choices:
        added: dict[str, tuple[str, ...]] = {}
        for rule in self.house_rules:
            for name, values in rule.choices.items():
                added[name] = (*added.get(name, ()), *values)
        return added

    def _rule_options(self, seats: int, given: ByRule) -> dict[str, Struct]:
        if stray := self._stray(given):
            message = f"The house rule {quoted(stray[0])} has not been added to {self.id}."
            raise KozyrError(Reason.UNKNOWN_HOUSE_RULE, message, rule=stray[0][:40])
        return {
            rule.id: read_rule_options(rule, given.get(rule.id, {}), seats, self._added_choices())
            for rule in self.house_rules
        }

    def _carry(self, seats: int, given: Sequence[ByRule]) -> dict[str, tuple[Struct, ...]]:
        if len(given) > seats:
            raise RigError(f"The carry is for {len(given)} seats, but the table has {seats}.")
        if stray := self._stray([id for own in given for id in own]):
            raise RigError(
                f"The carry names {quoted(stray[0])}, which is not a rule of this table."
            )
        by_seat = list(enumerate([*given, *[{}] * (seats - len(given))]))
        return {
            rule.id: tuple([read_carry(rule, own.get(rule.id, {}), seat) for seat, own in by_seat])
            for rule in self.house_rules
        }

    def _stray(self, ids: Iterable[str]) -> list[str]:
        return sorted(set(ids).difference([rule.id for rule in self.house_rules]))
