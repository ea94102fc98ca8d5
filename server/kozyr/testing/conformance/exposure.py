"""Checks the cards that rules declare visible, which exchanging hidden cards cannot do."""

from collections import Counter

from kozyr.game import Card, Cards, Game, Place, Zone
from kozyr.game.views import visible_cards
from kozyr.testing.conformance.faults import FaultError, after, who
from kozyr.testing.conformance.playouts import Playout

ZoneKind = tuple[str, bool]  # its name, and whether it is the viewer's own


class SeenCards:
    """What one viewer has seen of a game."""

    def __init__(self, playout: Playout, viewer: int | None) -> None:
        self.viewer = viewer
        self.in_scene: list[Cards] = []  # by position
        self.anywhere: list[set[Card]] = []  # by position, with those in its events
        wholly: set[ZoneKind] = set()
        partly: set[ZoneKind] = set()
        for game in playout.positions:
            seen: Cards = ()
            for zone in game.scene.zones:
                if zone.cards:
                    seen += (cards := visible_cards(zone, viewer))
                    (wholly if len(cards) == len(zone.cards) else partly).add(_kind(zone, viewer))
            self.in_scene.append(seen)
            self.anywhere.append({*seen}.union(*[visible_cards(e, viewer) for e in game.events]))
        self.always_open = wholly - partly


def check_exposure(playout: Playout, seen: SeenCards) -> set[str]:
    """An event may show only cards that the viewer sees in the scene before or the scene after.

    Gives the kinds of the events that are excused because their cards are drawn in the same step.
    """
    viewer, drawn = seen.viewer, set()
    for at, game in enumerate(playout.positions):
        scenes = seen.in_scene[max(at - 1, 0) : at + 1]
        for number, event in enumerate(game.events):
            stray = set(visible_cards(event, viewer)).difference(*scenes)
            if stray:
                stray -= _passed_in_view(playout, at, seen)
            if not stray or event.fleeting:
                continue
            if not _is_drawn_later(playout, at, number, stray):
                with after(playout.turns[:at]):
                    raise FaultError(
                        f"A leak through an event: {event.kind} shows {who(viewer)} the card "
                        f"{min(stray)}, which it sees in neither the scene before nor the scene "
                        "after. Narrow the event's seen_by, or if the rules show the card on "
                        "purpose, announce it with fleeting=True."
                    )
            drawn.add(event.kind)
    return drawn


def _is_drawn_later(playout: Playout, at: int, number: int, cards: set[Card]) -> bool:
    """Whether one later event of the step gives these cards to a seat that really gains them."""
    events = playout.positions[at].events
    if (place := events[number].destination) and place.seat is not None:
        return False  # this event is the draw itself
    for later in events[number + 1 :]:
        seat = later.destination.seat if later.destination else later.seat
        if seat is not None and cards <= set(later.cards):
            gained = _held(playout.positions[at], seat)
            gained -= _held(playout.positions[at - 1], seat) if at else Counter()
            if cards <= gained.keys():
                return True
    return False


def _held(game: Game, seat: int) -> Counter[Card]:
    zones = [zone for zone in game.scene.zones if zone.seat == seat and not zone.mirror]
    return Counter([card for zone in zones for card in zone.cards])


def _passed_in_view(playout: Playout, at: int, seen: SeenCards) -> set[Card]:
    """The cards that lay in an open zone only within this step, as a trick's last card does.

    An event must put the card there. Either the move named it, or a later event takes it away
    again and the zone that ends up with it has changed.
    """
    game = playout.positions[at]
    played = playout.turns[at - 1][1].cards if at else ()
    before = playout.positions[at - 1].scene.zones if at else ()
    unmoved = {card for zone in game.scene.zones if zone in before for card in zone.cards}
    passed: set[Card] = set()
    for number, event in enumerate(game.events):
        if (zone := event.destination) and _kind(zone, seen.viewer) in seen.always_open:
            taken_away = {
                card
                for later in game.events[number + 1 :]
                if later.source and later.source.name == zone.name
                for card in later.cards
            }
            passed |= (taken_away - unmoved).union(played).intersection(event.cards)
    return passed


def _kind(zone: Zone | Place, viewer: int | None) -> ZoneKind:
    return zone.name, zone.seat is not None and zone.seat == viewer
