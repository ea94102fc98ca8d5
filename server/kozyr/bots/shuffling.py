"""Exchanges cards within any state, and shuffles them into places that bar some cards."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Card

CardKey = Callable[[Card], int]
"""What tells cards apart: `int`, or with twins `id`."""

_SWAPS_A_CARD = 6


def exchanged(value: Any, swaps: Mapping[Card, Card]) -> Any:
    """A state, or a part of one, with each card in `swaps` replaced."""
    return exchanged_by(int, value, {int(card): other for card, other in swaps.items()})


def exchanged_by(key: CardKey, value: Any, swaps: Mapping[int, Card]) -> Any:
    """The same, with the cards to replace given by their keys."""
    if isinstance(value, Card):
        return swaps.get(key(value), value)
    if type(value) in (tuple, frozenset):
        return type(value)([exchanged_by(key, item, swaps) for item in value])
    if isinstance(value, Struct):
        fields = value.__struct_fields__
        parts = {name: exchanged_by(key, getattr(value, name), swaps) for name in fields}
        return replace(value, **parts)
    return value


def filled(order: Iterable[Card | None], spare: Iterable[Card]) -> tuple[Card, ...]:
    """The order, with the next spare card in place of each None."""
    blanks = iter(spare)
    return tuple([card or next(blanks) for card in order])


def shuffled_avoiding(
    cards: Sequence[Card], barred: Sequence[Container[Card]], random: Random
) -> list[Card] | None:
    """The cards in a random order with none of `barred[i]` at `i`, or None if there is none."""
    if len(cards) != len(barred):
        return None
    order = random.sample(cards, len(cards))
    if not any(barred):
        return order

    places: dict[int, int] = {}  # by a card's id, since twins are equal

    def fill(place: int, tried: set[int]) -> bool:
        """Give this place a card, moving others along if need be: an augmenting path."""
        allowed = [card for card in order if card not in barred[place]]
        for card in sorted(map(id, allowed), key=places.__contains__):
            if card not in tried:
                tried.add(card)
                if card not in places or fill(places[card], tried):
                    places[card] = place
                    return True
        return False

    size = len(order)
    if not all(fill(place, set()) for place in sorted(range(size), key=lambda at: not barred[at])):
        return None
    order.sort(key=lambda card: places[id(card)])
    # The matching favours some orders, and random swaps even that out.
    for _ in range(_SWAPS_A_CARD * size):
        one, other = divmod(int(random.random() * size * size), size)
        if order[one] not in barred[other] and order[other] not in barred[one]:
            order[one], order[other] = order[other], order[one]
    return order
