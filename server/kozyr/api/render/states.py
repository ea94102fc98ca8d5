"""An update as each viewer's bytes: a whole state, or a patch to the one that he has."""

from typing import Any

from msgspec.structs import replace

from kozyr.api.render import names, pieces
from kozyr.api.render.parts import SPECTATOR, Copies, Parts, copies_of
from kozyr.api.render.patches import Difference
from kozyr.api.render.texts import Texts
from kozyr.game import Event, EventView, SceneView
from kozyr.game.views import revealed, view_event, view_scene
from kozyr.node.streams import Update
from kozyr.plugins.gateway import PluginCall
from kozyr.table.actions import Rewind
from kozyr.table.log import Entry
from kozyr.text import Wording

_EventCopy = tuple[int, EventView, bytes]  # with its entry's seq


class Rendering:
    """What needs no language is made at once, so that a plugin's fault shows before the commit."""

    __slots__ = (
        *("_cache", "_changed_players", "_copies", "_difference", "_entries", "_events"),
        *("_heading", "_moves", "_scene", "_table", "_worded", "parts"),
    )

    def __init__(self, update: Update, cache: dict[object, Any], *, reveal: bool = False) -> None:
        self._table, self._entries = table, entries = update.table, update.entries
        scene, game = table.scene, table.game
        if reveal:
            scene = revealed(scene)
            self._entries = [replace(e, events=tuple(map(revealed, e.events))) for e in entries]
        self._scene, self._cache = scene, cache
        self.parts = cache[Parts] = Parts(update, scene, cache.get(Parts))
        self._heading, self._moves = pieces.seq(table.seq), {}
        if game:
            self._heading += pieces.turn(game.waiting_for, game.may_act)
            if table.deadline is not None:
                self._heading += pieces.clock(table.deadline, table.frozen_time or update.now)
            for seat in game.waiting_for + game.may_act:
                if not table.players[seat].resigned:
                    self._moves[seat] = pieces.legal_moves(game, seat)
        self._copies = [_copies(e, event, table.seats) for e in self._entries for event in e.events]
        self._events: Copies | None = None
        self._worded: dict[Wording, tuple[Texts, Copies]] = {}
        self._difference: Difference | None = None

    def state(self, seat: int | None, user_ids: bool, wording: Wording | None) -> bytes:
        """`user_ids` is for an application's key."""
        parts, viewer = self.parts, SPECTATOR if seat is None else seat
        people = [part.copies[user_ids][viewer] for part in parts.players.values()]
        people.append(parts.rest[user_ids])
        state = [part[2][viewer] for part in parts.zones.values()]
        state += self._heading, pieces.scores(parts.scores), parts.facts.copies[viewer]
        if seat is not None:
            state.append(pieces.seat(seat))
        if not wording:
            return b"".join([*state, *people, self._moves.get(viewer, b"")])
        texts = self._in(wording)[0]
        state += [names.in_language(each, wording, self._cache) for each in people]
        parts.notices[wording] = texts.notice()
        return b"".join([*state, texts.outcome(), parts.notices[wording], texts.own(seat)])

    def state_and_events(self, seat: int | None, user_ids: bool, wording: Wording | None) -> bytes:
        events = self._in(wording)[1] if wording else self._plain_events()
        state = pieces.in_state(self.state(seat, user_ids, wording))
        return state + events[SPECTATOR if seat is None else seat]

    def patch_and_events(
        self, before: Parts, seat: int | None, user_ids: bool, wording: Wording | None
    ) -> bytes:
        """For a viewer whose last state was made from `before`. It may be a whole state."""
        parts, difference = self.parts, self._difference
        viewer = SPECTATOR if seat is None else seat
        # Seats change only outside a game, and a game's start and end change `rest`.
        if not self._table.game or before.rest[user_ids] != parts.rest[user_ids]:
            return self.state_and_events(seat, user_ids, wording)
        if not difference or difference.before is not before:
            difference = self._difference = Difference(before, parts)
            difference.fits &= not any(type(entry.action) is Rewind for entry in self._entries)
            pairs = zip(before.players.values(), parts.players.values(), strict=False)
            self._changed_players = [(was, part) for was, part in pairs if was is not part]
        if not difference.fits:
            return self.state_and_events(seat, user_ids, wording)

        patch = self._heading + difference.scene(viewer)
        for was, part in self._changed_players:
            if (player := part.copies[user_ids][viewer]) != was.copies[user_ids][viewer]:
                patch += names.in_language(player, wording, self._cache) if wording else player
        if not wording:
            patch += self._moves.get(viewer, b"")
            return pieces.in_patch(patch) + self._plain_events()[viewer]
        texts, events = self._in(wording)
        notice = parts.notices[wording] = texts.notice()
        if notice != before.notices.get(wording):
            patch += notice or pieces.NO_NOTICE
        return pieces.in_patch(patch + texts.own(seat)) + events[viewer]

    def as_text(self, seat: int | None, wording: Wording) -> bytes:
        with PluginCall(self._table.header.variant, self._table.header.id):
            view = view_scene(self._scene, seat)
            return self._in(wording)[0].board(view).SerializeToString()

    def _plain_events(self) -> Copies:
        self._events = self._events or _joined(self._copies, self._table.seats, None)
        return self._events

    def _in(self, wording: Wording) -> tuple[Texts, Copies]:
        if not (worded := self._worded.get(wording)):
            parts, table = self.parts, self._table
            public = SceneView(
                tuple([part[3] for part in parts.zones.values()]),
                parts.facts.views[SPECTATOR],
                tuple([part.public for part in parts.players.values() if self._scene.players]),
                parts.scores,
            )
            texts = Texts(table, wording, public)
            worded = self._worded[wording] = texts, _joined(self._copies, table.seats, texts)
        return worded


def render(update: Update) -> Rendering:
    rendering: Rendering | None = update.rendering
    if rendering is None:
        header = update.table.header
        with PluginCall(header.variant, header.id):
            rendering = update.rendering = Rendering(update, update.cache)
    return rendering


def render_revealed(update: Update) -> Rendering:
    """With every card face up, for a game that has finished."""
    with PluginCall(update.table.header.variant, update.table.header.id):
        return Rendering(update, {}, reveal=True)


def _copies(entry: Entry, event: Event, seats: int) -> list[_EventCopy]:
    def copy(viewer: int | None) -> _EventCopy:
        view = view_event(event, viewer)
        return entry.seq, view, pieces.event(entry, view)

    return copies_of(event, seats, copy(None), copy)


def _joined(events: list[list[_EventCopy]], seats: int, texts: Texts | None) -> Copies:
    def write(seq: int, view: EventView, event: bytes) -> bytes:
        return pieces.in_events(event + pieces.text(texts.event(seq, view)) if texts else event)

    joined = [b""] * (seats + 1)
    for copies in events:
        public = write(*(shared := copies[SPECTATOR]))
        for viewer, copy in enumerate(copies):
            joined[viewer] += public if copy is shared else write(*copy)
    return joined
