"""The games to play: seeds, seat counts, and options sampled from the variant's schema."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, cycle
from random import Random
from typing import Any

from msgspec import Struct

from kozyr.errors import KozyrError
from kozyr.game import PICTURE_JOKERS, Game, Seed, Variant, deck_of
from kozyr.game.options import options_schema
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.crashes import CRASHES

Chosen = Mapping[str, object]
Schema = Mapping[str, Any]

_CARDS = [card.text for card in (*deck_of(52), *PICTURE_JOKERS)]
_TRIES_FOR_A_SEAT_COUNT = 200
_TRIES_FOR_AN_OPTION = 4
_SMALL = 8  # most numbers are sampled this close to their lower bound


class Case(Struct, frozen=True):
    """All that decides one random game, its moves included."""

    variant: Variant
    seats: int
    options: Chosen
    seed: str

    def start(self, seed: Seed | None = None) -> Game:
        with TimeLimit():
            return Game.start(self.variant, self.seats, self.options, seed or Seed(self.seed))

    def random(self, purpose: str) -> Random:
        return Random(f"{self.seed}:{purpose}")


def cases(
    variant: Variant,
    seed: str,
    seats: Sequence[int] = (),
    options: Sequence[Chosen] = (),
) -> Iterator[Case]:
    """Endless cases. The first has `seed` itself, so that any one can be asked for again."""
    seats = seats or range(variant.min_seats, variant.max_seats + 1)
    tables = _given(variant, seats, options) if options else _sampled(variant, seats, Random(seed))
    for number, (size, chosen) in zip(count(), tables):
        yield Case(variant, size, chosen, f"{seed}-{number}" if number else seed)


def _given(
    variant: Variant, seats: Sequence[int], options: Sequence[Chosen]
) -> Iterator[tuple[int, Chosen]]:
    sizes = []
    for chosen in options:
        playable = [size for size in seats if _is_playable(variant, size, chosen)]
        if not playable:
            variant.set_up(seats[0], chosen)  # raises, saying why
        sizes.append(cycle(playable))
    for chosen, size in cycle(zip(options, sizes, strict=True)):
        yield next(size), chosen


def _sampled(
    variant: Variant, seats: Sequence[int], random: Random
) -> Iterator[tuple[int, Chosen]]:
    """The defaults with the fewest seats, then every seat count in turn with other options."""
    schemas = options_schema(variant.options)["properties"]
    bases = {
        size: base
        for size in seats
        if (base := _least_options(variant, size, schemas, random)) is not None
    }
    if not bases:
        variant.set_up(seats[0], {})  # raises, saying why
    tables = cycle(bases.items())
    yield next(tables)
    for size, base in tables:
        yield size, _varied(variant, size, base, schemas, random)


def _least_options(variant: Variant, seats: int, schemas: Schema, random: Random) -> Chosen | None:
    """No options, or a few that allow this many seats, such as a larger deck."""
    if _is_playable(variant, seats, {}):
        return {}
    for attempt in range(_TRIES_FOR_A_SEAT_COUNT):
        names = random.sample(list(schemas), min(len(schemas), 1 + attempt // 100))
        chosen = {name: _sample(schemas[name], random) for name in names}
        if _is_playable(variant, seats, chosen):
            return chosen
    return None


def _varied(variant: Variant, seats: int, base: Chosen, schemas: Schema, random: Random) -> Chosen:
    """Options are added one at a time, or nearly every large combination would be refused."""
    chosen = base
    for name in random.sample(list(schemas), random.randint(0, len(schemas))):
        for _ in range(_TRIES_FOR_AN_OPTION):
            value = _sample(schemas[name], random)
            wider = {**chosen, name: value}
            if value != schemas[name]["default"] and _is_playable(variant, seats, wider):
                chosen = wider
                break
    return chosen


def _is_playable(variant: Variant, seats: int, options: Chosen) -> bool:
    try:
        with TimeLimit():
            variant.set_up(seats, options)
    except KozyrError:
        return False
    except CRASHES:
        pass  # starting the game will raise it again, and it is reported there with its case
    return True


def _sample(schema: Schema, random: Random) -> object:
    match schema:
        case {"enum": choices}:
            return random.choice(choices)
        case {"anyOf": choices}:
            return _sample(random.choice(choices), random)
        case {"type": "boolean"}:
            return random.random() < 0.5
        case {"type": "integer" | "number"}:
            return _number(schema, random)
        case {"format": "card"}:
            return random.choice(_CARDS)
        case {"type": "array", "prefixItems": items}:
            return [_sample(item, random) for item in items]
        case {"type": "array", "items": item}:
            fewest = schema.get("minItems", 0)
            size = random.randint(fewest, min(schema.get("maxItems", fewest + 3), fewest + 3))
            return [_sample(item, random) for _ in range(size)]
        case {"type": "object", "properties": properties}:
            required = schema.get("required", ())
            names = [name for name in properties if name in required or random.random() < 0.5]
            return {name: _sample(properties[name], random) for name in names}
    return schema.get("default")


def _number(schema: Schema, random: Random) -> object:
    default = schema.get("default") or 0
    low = int(schema.get("minimum", schema.get("exclusiveMinimum", min(default, 0))))
    high = int(schema.get("maximum", schema.get("exclusiveMaximum", max(default, low + _SMALL))))
    if random.random() < 0.2:
        return random.choice([low, high, random.randint(low, high)])
    return random.randint(low, min(high, low + _SMALL))
