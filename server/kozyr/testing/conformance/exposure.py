"""Cards that are declared visible. Exchanging hidden cards cannot show that one should not be."""

from collections import defaultdict
from collections.abc import Sequence

from kozyr.game import Audience, Card, Event, Game, Place, SceneView, ZoneView
from kozyr.game.views import view_event
from kozyr.testing.conformance.faults import FaultError, after, who
from kozyr.testing.conformance.playouts import Playout

ZoneKind = tuple[str, bool]  # its name, and whether it is the viewer's own


def check_exposure(playout: Playout, viewer: int | None, views: Sequence[SceneView]) -> None:
    """An event may show only cards that the viewer sees in the scene before or the scene after."""
    open_kinds = _always_open(views, viewer)
    before: set[Card] = set()
    for at, (game, view) in enumerate(zip(playout.positions, views, strict=True)):
        now = cards_in_view(view)
        for event in game.events:
            stray = set(view_event(event, viewer).cards) - before - now
            if stray and not _is_excused(event, viewer, open_kinds):
                with after(playout.turns[:at]):
                    raise FaultError(
                        f"A leak through an event: {event.kind} shows {who(viewer)} the card "
                        f"{min(stray)}, which it sees in neither the scene before nor the scene "
                        "after. Narrow the event's seen_by, or if the rules show the card on "
                        "purpose, announce it with fleeting=True."
                    )
        before = now


def cards_in_view(view: SceneView) -> set[Card]:
    return {card for zone in view.zones for card in zone.cards}


def _always_open(views: Sequence[SceneView], viewer: int | None) -> set[ZoneKind]:
    wholly: set[ZoneKind] = set()
    partly: set[ZoneKind] = set()
    for view in views:
        for zone in view.zones:
            if zone.count:
                (wholly if len(zone.cards) == zone.count else partly).add(_kind(zone, viewer))
    return wholly - partly


def _is_excused(event: Event, viewer: int | None, open_kinds: set[ZoneKind]) -> bool:
    """A card can pass through an open zone within one step, as the last card of a trick does."""
    ends = [_kind(place, viewer) for place in (event.source, event.destination) if place]
    return event.fleeting or not open_kinds.isdisjoint(ends)


def _kind(zone: ZoneView | Place, viewer: int | None) -> ZoneKind:
    return zone.name, zone.seat is not None and zone.seat == viewer


class Visibility:
    """Who was declared to see what, in words, for a person to read and pin."""

    def __init__(self) -> None:
        self._in_play: defaultdict[str, set[str]] = defaultdict(set)
        self._at_the_end: defaultdict[str, set[str]] = defaultdict(set)
        self._declared: set[str] = set()

    def note(self, game: Game) -> None:
        seats = game.rules.seats
        found = self._at_the_end if game.result else self._in_play
        for zone in game.scene.zones:
            shown = {card: seen for card, seen in (zone.shown or {}).items() if card in zone.cards}
            if len(shown) < len(zone.cards):
                found[zone.name].add(_in_words(zone.seen_by, zone.seat, seats))
            for audience in shown.values():
                found[zone.name].add(f"single cards, {_in_words(audience, zone.seat, seats)}")
        self._declared.update(f"fleeting {event.kind}" for event in game.events if event.fleeting)
        self._declared.update(f"disclosed {name}" for name, _ in game.step.disclosures)

    def __str__(self) -> str:
        lines = []
        for name in sorted({*self._in_play, *self._at_the_end}):
            usual = self._in_play[name]
            late = [f"at the end, {words}" for words in sorted(self._at_the_end[name] - usual)]
            lines.append(f"zone {name}: {'; '.join([*sorted(usual), *late])}")
        return "".join(f"{line}\n" for line in [*lines, *sorted(self._declared)])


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
