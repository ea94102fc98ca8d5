"""A viewer's copy of a scene or an event. Every card that leaves the engine passes `_visible`."""

from msgspec import Struct

from kozyr.game.cards import Cards
from kozyr.game.scene import Event, Layout, Place, Scene, Zone, write_facts


class ZoneView(Struct, frozen=True):
    """A zone with only the `cards` that its viewer may see, out of `count`."""

    name: str
    seat: int | None
    index: int
    count: int
    cards: Cards
    facts: dict[str, str]
    layout: Layout
    mirror: bool


class SceneView(Struct, frozen=True):
    """A scene as one viewer sees it, with its facts as text."""

    zones: tuple[ZoneView, ...]
    facts: dict[str, str]
    players: tuple[dict[str, str], ...]
    scores: tuple[int, ...]

    def cards_in(self, name: str, seat: int | None = None) -> Cards:
        """The visible cards of every zone with this name, or of one seat's."""
        zones = [zone for zone in self.zones if zone.name == name and seat in (None, zone.seat)]
        return tuple([card for zone in zones for card in zone.cards])


class EventView(Struct, frozen=True):
    """An event with only the `cards` that its viewer may see, out of `count`."""

    kind: str
    seat: int | None
    count: int
    cards: Cards
    source: Place | None
    destination: Place | None
    values: dict[str, str]


def view_scene(scene: Scene, viewer: int | None) -> SceneView:
    """What a seat sees of the table. A spectator is None."""
    return SceneView(
        tuple([view_zone(zone, viewer) for zone in scene.zones]),
        write_facts(scene.facts),
        tuple([write_facts(facts) for facts in scene.players]),
        scene.scores,
    )


def view_zone(zone: Zone, viewer: int | None) -> ZoneView:
    return ZoneView(
        zone.name,
        zone.seat,
        zone.index,
        len(zone.cards),
        _visible(zone, viewer),
        write_facts(zone.facts),
        zone.layout,
        zone.mirror,
    )


def view_event(event: Event, viewer: int | None) -> EventView:
    return EventView(
        event.kind,
        event.seat,
        len(event.cards),
        _visible(event, viewer),
        event.source,
        event.destination,
        event.values,
    )


def insiders(holder: Zone | Event) -> tuple[int, ...]:
    """The seats that may see more of it than a spectator does."""
    if not holder.shown:
        return holder.seen_by.seats
    audiences = (holder.seen_by, *holder.shown.values())
    return tuple({seat for audience in audiences for seat in audience.seats})


def _visible(holder: Zone | Event, viewer: int | None) -> Cards:
    usual, shown = holder.seen_by, holder.shown
    if not shown:
        return holder.cards if usual.includes(viewer) else ()
    return tuple([card for card in holder.cards if shown.get(card, usual).includes(viewer)])
