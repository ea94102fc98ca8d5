"""The position as one seat can work it out, from the table and the cards that it has seen go by."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast

from kozyr.game import Card, Cards, EventView, Sight, Suit, without
from kozyr_variants.durak.dealing import DealingRules
from kozyr_variants.durak.state import Bout, DurakState

_Pile = tuple[str, int | None]  # a zone's name and seat

_EVENTS_REMEMBERED = 1000  # more than a usual game has, and it bounds the time in a long one
_STOCK: _Pile = ("stock", None)
_DISCARD: _Pile = ("discard", None)


def recall(sight: Sight) -> tuple[DurakState, bool]:
    """A state that fits what the seat knows, and whether every card in it is certain.

    Until the stock's hidden cards are gone, the others' hands hold only what is known. After that
    each gets a typical share of the unknown cards. What a house rule adds has its default.
    """
    rules, view, facts = cast("DealingRules[Any, Any]", sight.rules), sight.view, sight.view.facts
    sizes = {(zone.name, zone.seat): zone.count for zone in view.zones}
    turned, bout = view.cards_in("trump"), _bout(sight)
    piles: dict[_Pile, list[Card]] = defaultdict(list)
    whereabouts = _last_seen(sight.history[-_EVENTS_REMEMBERED:])
    whereabouts.update(dict.fromkeys(turned if sizes[_STOCK] else (), _STOCK))
    for zone in view.zones:
        if not zone.mirror:
            whereabouts.update(dict.fromkeys(zone.cards, (zone.name, zone.seat)))
    for card, pile in whereabouts.items():
        piles[pile].append(card)

    hands = [("hand", seat) for seat in range(rules.seats)]
    guessed = [_STOCK] if sizes[_STOCK] > 1 else [_STOCK, _DISCARD, *hands]
    unknown = without(rules.deck(), whereabouts)
    uncertain_piles = _share_out(unknown, [(piles[pile], sizes[pile]) for pile in guessed])

    state = rules.state_type(
        hands=tuple([tuple(piles[hand]) for hand in hands]),
        stock=tuple(reversed(piles[_STOCK])),
        turned=turned[0] if turned else None,
        trump=Suit(facts["trump"]),
        dealer=int(facts["dealer"]),
        bout=bout,
        places=tuple([1 if "out" in player else None for player in view.players]),
        discard=tuple(piles[_DISCARD]),
        bouts=int(facts["bout"]) - 1,
    )
    return state, uncertain_piles <= 1 and sizes[_STOCK] <= 1


def _bout(sight: Sight) -> Bout:
    view, facts = sight.view, sight.view.facts
    pairs = [zone.cards for zone in view.zones if zone.name == "bout"]
    return Bout(
        turn=int(facts["attacker"]),
        attacker=int(facts["attacker"]),
        defender=int(facts["defender"]),
        limit=int(facts["limit"]),
        attacks=tuple([pair[0] for pair in pairs]),
        defences=tuple([pair[1] if len(pair) > 1 else None for pair in pairs]),
        taken=facts["phase"] == "taking",
        passed=tuple([seat for seat, player in enumerate(view.players) if "passed" in player]),
    )


def _last_seen(history: Iterable[EventView]) -> dict[Card, _Pile]:
    """Where each card that the seat has seen move was last going."""
    piles: dict[Card, _Pile] = {}
    for event in history:
        if event.cards and (place := event.destination):
            # A card that is turned for trump stays where it was.
            place = (event.source or place) if place.name == "trump" else place
            piles.update(dict.fromkeys(event.cards, (place.name, place.seat)))
    return piles


def _share_out(cards: Cards, piles: list[tuple[list[Card], int]]) -> int:
    """Fill each pile to its size, spreading the cards evenly. Returns how many piles lacked any."""
    gaps = [(pile, size - len(pile)) for pile, size in piles if len(pile) < size]
    turns = [((at + 0.5) / gap, pile) for pile, gap in gaps for at in range(gap)]
    turns.sort(key=lambda turn: turn[0])
    for card, (_, pile) in zip(cards, turns, strict=False):
        pile.append(card)
    return len(gaps)
