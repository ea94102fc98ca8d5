"""A viewer's copy of a scene or an event.

Every card that leaves the engine passes `visible_cards`, and every secret value `view_facts`.
"""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game.cards import Cards
from kozyr.game.scene import EVERYONE, Event, Facts, Layout, Place, Scene, Secret, Zone, write_fact

Holder = TypeVar("Holder", Scene, Zone, Event)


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
        view_facts(scene.facts, viewer),
        tuple([view_facts(facts, viewer) for facts in scene.players]),
        scene.scores,
    )


def view_zone(zone: Zone, viewer: int | None) -> ZoneView:
    return ZoneView(
        zone.name,
        zone.seat,
        zone.index,
        len(zone.cards),
        visible_cards(zone, viewer),
        view_facts(zone.facts, viewer),
        zone.layout,
        zone.mirror,
    )


def view_event(event: Event, viewer: int | None) -> EventView:
    return EventView(
        event.kind,
        event.seat,
        len(event.cards),
        visible_cards(event, viewer),
        event.source,
        event.destination,
        event.values | view_facts(event.secrets, viewer) if event.secrets else event.values,
    )


def view_facts(facts: Facts | None, viewer: int | None) -> dict[str, str]:
    """As text, less the secrets that the viewer may not see."""
    seen: dict[str, str] = {}
    for name, fact in facts.items() if facts else ():
        if type(fact) is Secret:
            if fact.value is not None and fact.seen_by.includes(viewer):
                seen[name] = write_fact(name, fact.value)
        elif fact is not None:
            seen[name] = write_fact(name, fact)
    return seen


def fact_insiders(*groups: Facts) -> set[int]:
    """The seats that may see more of these facts than a spectator does."""
    return {
        seat
        for facts in groups
        for fact in facts.values()
        if type(fact) is Secret
        for seat in fact.seen_by.seats
    }


def insiders(holder: Zone | Event) -> tuple[int, ...]:
    """The seats that may see more of it than a spectator does."""
    facts = holder.facts if isinstance(holder, Zone) else holder.secrets
    if not (holder.shown or facts):
        return holder.seen_by.seats
    audiences = (holder.seen_by, *(holder.shown or {}).values())
    seats = {seat for audience in audiences for seat in audience.seats}
    return tuple(seats | fact_insiders(facts) if facts else seats)


def revealed(holder: Holder) -> Holder:
    """With every card face up and every secret told, for a game that has finished."""
    if isinstance(holder, Scene):
        zones, players = tuple(map(revealed, holder.zones)), tuple(map(_told, holder.players))
        return replace(holder, zones=zones, facts=_told(holder.facts), players=players)
    if isinstance(holder, Zone):
        return replace(holder, seen_by=EVERYONE, shown=None, facts=_told(holder.facts))
    values = holder.values | view_facts(_told(holder.secrets), None)
    return replace(holder, seen_by=EVERYONE, shown=None, values=values, secrets=None)


def _told(facts: Facts | None) -> Facts:
    return {
        name: fact.value if isinstance(fact, Secret) else fact
        for name, fact in (facts or {}).items()
    }


def visible_cards(holder: Zone | Event, viewer: int | None) -> Cards:
    usual, shown = holder.seen_by, holder.shown
    if not shown:
        return holder.cards if usual.includes(viewer) else ()
    seen = [card for card in holder.cards if shown.get(card, usual).includes(viewer)]
    # `shown` turns up one copy of a card, and its twins stay face down.
    return tuple(seen if usual.includes(viewer) else dict.fromkeys(seen))
