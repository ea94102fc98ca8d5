"""The position as one seat can work it out, from the table and the cards that it has seen go by."""

from collections import Counter, defaultdict
from typing import Any, cast

from kozyr.game import Card, Cards, Sight, Suit, without
from kozyr_variants.durak.dealing import DealingRules
from kozyr_variants.durak.state import NONE, Bout, DurakState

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
    for card, places in _whereabouts(sight, turned if sizes[_STOCK] else ()).items():
        for pile in places:
            piles[pile].append(card)

    hands = [("hand", seat) for seat in range(rules.seats)]
    guessed = [_STOCK] if sizes[_STOCK] > 1 else [_STOCK, _DISCARD, *hands]
    unknown = without(rules.deck(), [card for pile in piles.values() for card in pile])
    uncertain_piles = _share_out(unknown, [(piles[pile], sizes[pile]) for pile in guessed])

    state = rules.state_type(
        hands=tuple([tuple(piles[hand]) for hand in hands]),
        stock=tuple(reversed(piles[_STOCK])),
        turned=turned[0] if turned else None,
        trump=None if facts["trump"] == NONE else Suit(facts["trump"]),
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


def _whereabouts(sight: Sight, under_stock: Cards) -> dict[Card, list[_Pile]]:
    """For each copy of a card that the seat has seen, where it lies or was last going."""
    copies = Counter(sight.rules.deck())
    piles: dict[Card, list[_Pile]] = defaultdict(list)
    for event in sight.history[-_EVENTS_REMEMBERED:]:
        if event.cards and (place := event.destination):
            # A card that is turned for trump stays where it was.
            place = (event.source or place) if place.name == "trump" else place
            source = (event.source.name, event.source.seat) if event.source else None
            for card in event.cards:
                if source and source in piles[card]:
                    piles[card].remove(source)
                piles[card] = [*piles[card], (place.name, place.seat)][-copies[card] :]

    zones = [zone for zone in sight.view.zones if not zone.mirror]
    in_view = [(card, (zone.name, zone.seat)) for zone in zones for card in zone.cards]
    in_view += [(card, _STOCK) for card in under_stock]
    outdated = {pile for _, pile in in_view}
    for card, places in piles.items():
        piles[card] = [pile for pile in places if pile not in outdated]
    for card, pile in in_view:
        piles[card] = [*piles[card], pile][-copies[card] :]
    return piles


def _share_out(cards: Cards, piles: list[tuple[list[Card], int]]) -> int:
    """Fill each pile to its size, spreading the cards evenly. Returns how many piles lacked any."""
    gaps = [(pile, size - len(pile)) for pile, size in piles if len(pile) < size]
    turns = [((at + 0.5) / gap, pile) for pile, gap in gaps for at in range(gap)]
    turns.sort(key=lambda turn: turn[0])
    for card, (_, pile) in zip(cards, turns, strict=False):
        pile.append(card)
    return len(gaps)
