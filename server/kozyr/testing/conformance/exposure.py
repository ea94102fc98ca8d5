"""Checks the cards that rules declare visible, which exchanging hidden cards cannot do."""

from kozyr.game import Audience, Card, Cards, Game, Place, ZoneView
from kozyr.game.views import view_event, view_zone
from kozyr.testing.conformance.faults import FaultError, after, who
from kozyr.testing.conformance.playouts import Playout

ZoneKind = tuple[str, bool]  # its name, and whether it is the viewer's own


class SeenCards:
    """What one viewer has seen of a game."""

    def __init__(self, playout: Playout, viewer: int | None) -> None:
        self.viewer = viewer
        self.in_scene: list[Cards] = []  # by position
        wholly: set[ZoneKind] = set()
        partly: set[ZoneKind] = set()
        for game in playout.positions:
            zones = [view_zone(zone, viewer) for zone in game.scene.zones if zone.cards]
            self.in_scene.append(tuple([card for zone in zones for card in zone.cards]))
            for zone in zones:
                (wholly if len(zone.cards) == zone.count else partly).add(_kind(zone, viewer))
        self.always_open = wholly - partly


def check_exposure(playout: Playout, seen: SeenCards) -> None:
    """An event may show only cards that the viewer sees in the scene before or the scene after."""
    viewer = seen.viewer
    for at, game in enumerate(playout.positions):
        scenes = seen.in_scene[max(at - 1, 0) : at + 1]
        for event in game.events:
            stray = set(view_event(event, viewer).cards).difference(*scenes)
            if stray:
                stray -= _passed_in_view(playout, at, seen)
            if stray and not event.fleeting:
                with after(playout.turns[:at]):
                    raise FaultError(
                        f"A leak through an event: {event.kind} shows {who(viewer)} the card "
                        f"{min(stray)}, which it sees in neither the scene before nor the scene "
                        "after. Narrow the event's seen_by, or if the rules show the card on "
                        "purpose, announce it with fleeting=True."
                    )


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


def _kind(zone: ZoneView | Place, viewer: int | None) -> ZoneKind:
    return zone.name, zone.seat is not None and zone.seat == viewer


class Visibility:
    """Who was declared to see what, in words, for a person to read and pin."""

    def __init__(self) -> None:
        self._in_play: set[str] = set()
        self._at_the_end: set[str] = set()
        self._declared: set[str] = set()

    def note(self, game: Game) -> None:
        seats = game.rules.seats
        lines = self._at_the_end if game.result else self._in_play
        for zone in game.scene.zones:
            shown = {card: seen for card, seen in (zone.shown or {}).items() if card in zone.cards}
            if any(card not in shown for card in zone.cards):
                lines.add(f"zone {zone.name}: {_in_words(zone.seen_by, zone.seat, seats)}")
            for audience in shown.values():
                lines.add(f"zone {zone.name}: {_in_words(audience, zone.seat, seats)}, some cards")
        self._declared.update(f"fleeting {event.kind}" for event in game.events if event.fleeting)
        self._declared.update(f"disclosed {name}" for name, _ in game.step.disclosures)

    def __str__(self) -> str:
        late = [f"{line}, at the end" for line in self._at_the_end - self._in_play]
        lines = [*sorted([*self._in_play, *late]), *sorted(self._declared)]
        return "".join(f"{line}\n" for line in lines)


def _in_words(audience: Audience, owner: int | None, seats: int) -> str:
    if audience.public:
        return "everyone"
    seeing = set(audience.seats)
    if not seeing:
        return "nobody"
    if seeing == {owner}:
        return "its owner"
    if len(seeing) == seats:
        return "every seat"
    if owner is None:
        return "some seats"
    return "its owner and other seats" if owner in seeing else "other seats"
