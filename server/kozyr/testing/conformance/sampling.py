"""Random values that fit a JSON Schema, to use as options."""

from collections.abc import Collection, Mapping
from random import Random
from typing import Any

from kozyr.game import PICTURE_JOKERS, deck_of

Schema = Mapping[str, Any]

_CARDS = [card.text for card in (*deck_of(52), *PICTURE_JOKERS)]
_SMALL = 8  # most numbers are sampled this close to their lower bound


class Sampler:
    """`favoured` choices, such as those that a house rule adds, are picked half of the time."""

    def __init__(self, random: Random, favoured: Collection[str] = ()) -> None:
        self.random = random
        self._favoured = favoured

    def sample(self, schema: Schema) -> object:
        random = self.random
        match schema:
            case {"enum": choices}:
                favoured = [choice for choice in choices if choice in self._favoured]
                return random.choice(favoured if favoured and random.random() < 0.5 else choices)
            case {"anyOf": choices}:
                return self.sample(random.choice(choices))
            case {"type": "boolean"}:
                return random.random() < 0.5
            case {"type": "integer" | "number"}:
                return self._number(schema)
            case {"format": "card"}:
                return random.choice(_CARDS)
            case {"type": "array", "prefixItems": items}:
                return [self.sample(item) for item in items]
            case {"type": "array", "items": item}:
                fewest = schema.get("minItems", 0)
                size = random.randint(fewest, min(schema.get("maxItems", fewest + 3), fewest + 3))
                return [self.sample(item) for _ in range(size)]
            case {"type": "object", "properties": properties}:
                required = schema.get("required", ())
                names = [name for name in properties if name in required or random.random() < 0.5]
                return {name: self.sample(properties[name]) for name in names}
        return schema.get("default")

    def _number(self, schema: Schema) -> int:
        random, default = self.random, schema.get("default") or 0
        low = int(schema.get("minimum", schema.get("exclusiveMinimum", min(default, 0))))
        high = schema.get("maximum", schema.get("exclusiveMaximum", max(default, low + _SMALL)))
        if random.random() < 0.2:
            return random.choice([low, int(high), random.randint(low, int(high))])
        return random.randint(low, min(int(high), low + _SMALL))
