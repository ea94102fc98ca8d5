"""Follows each copy of a doubled deck's cards, so that seeing one tells nothing of its twin.

In a replay, every shuffled card is a `copy_of` its own, known by its `id`.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from kozyr.bots.shuffling import exchanged_by
from kozyr.game import Card, Cards, Move, Rules, without
from kozyr.game.cards import copy_of


def has_twins(rules: Rules[Any, Any]) -> bool:
    deck = rules.deck()
    return len(set(deck)) < len(deck)


def as_copies(cards: Cards) -> Cards:
    """Cards that are copies already keep their identity through a reshuffle."""
    return tuple([copy_of(card) if card is Card(card.text) else card for card in cards])


def plain(move: Move) -> Move:
    """The move with no copy in it. The rules may have cached it from any game."""
    cards = tuple([Card(card.text) for card in move.cards])
    return replace(move, cards=cards, target=move.target and Card(move.target.text))


def with_held_copies(
    rules: Rules[Any, Any],
    before: Any,
    after: Any,
    seat: int,
    move: Move,
    is_seen: Callable[[Card], bool],
) -> tuple[Any, Move]:
    """The state `before`, and the move naming the copies that it takes from the hand.

    Of a seen copy and an unseen one, the seen one is played, since a viewer could not assume more.
    Rules take the first of equal cards, so the two may have to change places.
    """
    held, kept = _hand(rules, before, seat), _hand(rules, after, seat)
    swaps: dict[int, Card] = {}
    cards: list[Card] = []
    for card in dict.fromkeys([*move.cards, *without(held, kept)]):
        copies, named = [each for each in held if each == card], move.cards.count(card)
        if len(copies) - kept.count(card) < named:  # named, as in a call, but not played
            cards += [card] * named
            continue
        seen_first = sorted(copies, key=is_seen, reverse=True)
        swaps |= {id(a): b for a, b in zip(copies, seen_first, strict=True) if a is not b}
        cards += seen_first[:named]
    state = exchanged_by(id, before, swaps) if swaps else before
    return state, replace(move, cards=tuple(cards))


def _hand(rules: Rules[Any, Any], state: Any, seat: int) -> Cards:
    zones = [zone for zone in rules.scene(state).zones if (zone.name, zone.seat) == ("hand", seat)]
    return tuple([card for zone in zones for card in zone.cards])
