"""The games to play: seeds, seat counts, and options sampled from the schemas."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, cycle
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kozyr.errors import KozyrError
from kozyr.game import Game, Rules, Seed, Variant
from kozyr.game.options import write_options
from kozyr.game.variant import ByRule
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance.sampling import Sampler, Schema
from kozyr.testing.crashes import CRASHES

Chosen = Mapping[str, object]
_Option = tuple[str, str]  # a house rule's id, or "" for the variant, and an option's name

_TRIES_FOR_A_SEAT_COUNT = 200
_TRIES_FOR_AN_OPTION = 4
_TRIES_FOR_A_CHOICE = 50
_SHARE_WITH_A_CHOICE = 0.8  # of the games, where a house rule adds a choice such as a deal kind


class Case(Struct, frozen=True):
    """All that decides one random game, its moves included."""

    variant: Variant  # with its house rules
    seats: int
    options: Chosen
    seed: str
    house_rules: ByRule = {}  # the options of each
    carry: Sequence[ByRule] = ()
    previous: "Case | None" = None  # the game that this is a rematch of

    @property
    def name(self) -> str:
        return name_of(self.variant)

    @property
    def first(self) -> "Case":
        """The game that began this chain of rematches."""
        return self.previous.first if self.previous else self

    def set_up(self) -> Rules[Any, Any]:
        with TimeLimit():
            return self.variant.set_up(self.seats, self.options, self.house_rules, self.carry)

    def start(self, seed: Seed | None = None) -> Game:
        with TimeLimit():
            return Game.start(
                self.variant,
                self.seats,
                self.options,
                seed or Seed(self.seed),
                house_rules=self.house_rules,
                carry=self.carry,
            )

    def rematch(self, finished: Game) -> "Case":
        assert finished.result
        options = write_options(finished.rules.rematch_options(finished.result))
        carry = finished.next_carry()
        return replace(self, options=options, seed=f"{self.seed}+", carry=carry, previous=self)

    def random(self, purpose: str) -> Random:
        return Random(f"{self.seed}:{purpose}")


def name_of(variant: Variant) -> str:
    """Such as `durak + jokers + trump-swap`."""
    return " + ".join([variant.id, *[rule.id for rule in variant.house_rules]])


def cases(
    variant: Variant,
    seed: str,
    seats: Sequence[int] = (),
    options: Sequence[Chosen] = (),
    house_rules: ByRule | None = None,
) -> Iterator[Case]:
    """Endless cases, over every seat count. What `options` and `house_rules` leave is sampled.

    The first has `seed` itself and nothing sampled, so that any one can be asked for again.
    """
    seats = seats or range(variant.min_seats, variant.max_seats + 1)
    given = house_rules or {}
    start = Case(
        variant, 0, {}, seed, {rule.id: given.get(rule.id, {}) for rule in variant.house_rules}
    )
    chooser = _OptionChooser(start, with_the_variants=not options)
    bases = _given(start, seats, options, chooser) if options else _sampled(start, seats, chooser)
    yield next(bases)
    for number, base in zip(count(1), bases):
        yield replace(chooser.varied(base), seed=f"{seed}-{number}")


def _given(
    start: Case, seats: Sequence[int], options: Sequence[Chosen], chooser: "_OptionChooser"
) -> Iterator[Case]:
    """Each set of options in turn, going through the seat counts that it allows."""
    cycles = [_sampled(replace(start, options=chosen), seats, chooser) for chosen in options]
    firsts = list(map(next, cycles))  # so that a set which cannot be played is refused at once
    return chain(firsts, map(next, cycle(cycles)))


def _sampled(start: Case, seats: Sequence[int], chooser: "_OptionChooser") -> Iterator[Case]:
    """Each playable seat count in turn. Raises the reason if there is none."""
    yield from cycle(filter(None, (chooser.least(replace(start, seats=size)) for size in seats)))
    replace(start, seats=seats[0]).set_up()


class _OptionChooser:
    """Samples the options that a case leaves open, and keeps those that can be played."""

    def __init__(self, start: Case, *, with_the_variants: bool) -> None:
        rules = start.variant.house_rules
        schemas = {"": start.variant.options_schema()} if with_the_variants else {}
        schemas |= {rule.id: rule.options_schema() for rule in rules}
        self._schemas: dict[_Option, Schema] = {
            (owner, name): schema
            for owner in schemas
            for name, schema in schemas[owner]["properties"].items()
            if name not in start.house_rules.get(owner, ())
        }
        added = [value for rule in rules for values in rule.choices.values() for value in values]
        self._added = added
        self._random = Random(start.seed)
        self._sample = Sampler(self._random, added).sample

    def least(self, case: Case) -> Case | None:
        """It as it is, or with a few options that allow its seats, such as a larger deck."""
        if _is_playable(case):
            return case
        for attempt in range(_TRIES_FOR_A_SEAT_COUNT if self._schemas else 0):
            wider = case
            for option in self._some(1 + attempt // 100):
                wider = _with(wider, option, self._sample(self._schemas[option]))
            if _is_playable(wider):
                return wider
        return None

    def varied(self, case: Case) -> Case:
        """Options are added one at a time, or nearly every large combination would be refused."""
        case, settled = self._with_added_choice(case)
        for option in self._some(self._random.randint(0, len(self._schemas))):
            schema = self._schemas[option]
            for _ in range(_TRIES_FOR_AN_OPTION if option != settled else 0):
                value = self._sample(schema)
                if value != schema["default"] and _is_playable(wider := _with(case, option, value)):
                    case = wider
                    break
        return case

    def _with_added_choice(self, case: Case) -> tuple[Case, _Option | None]:
        """Most often, the case with an option that uses one, and that option."""
        if not self._added or self._random.random() >= _SHARE_WITH_A_CHOICE:
            return case, None
        choice = json.dumps(self._random.choice(self._added))
        options = [name for name, schema in self._schemas.items() if choice in json.dumps(schema)]
        for _ in range(_TRIES_FOR_A_CHOICE if options else 0):
            value = self._sample(self._schemas[option := self._random.choice(options)])
            if choice in json.dumps(value) and _is_playable(wider := _with(case, option, value)):
                return wider, option
        return case, None

    def _some(self, most: int) -> list[_Option]:
        return self._random.sample(list(self._schemas), min(most, len(self._schemas)))


def _with(case: Case, option: _Option, value: object) -> Case:
    rule, name = option
    if not rule:
        return replace(case, options={**case.options, name: value})
    own = {**case.house_rules[rule], name: value}
    return replace(case, house_rules={**case.house_rules, rule: own})


def _is_playable(case: Case) -> bool:
    try:
        case.set_up()
    except KozyrError:
        return False
    except CRASHES:
        pass  # starting the game will raise it again, and it is reported there with its case
    return True
