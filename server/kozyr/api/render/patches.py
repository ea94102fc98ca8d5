"""What has changed between two states, as each viewer's bytes.

Whether a part is sent depends only on the viewer's own two copies of it. So neither a patch's
content nor its size tells him of a change that he cannot see.
"""

from kozyr.api.render import pieces
from kozyr.api.render.parts import SPECTATOR, Copies, SceneParts
from kozyr.game import Scene
from kozyr.v1.table_pb2 import Patch

_MOST_ZONES = 128  # so that a position is one byte


class Difference:
    """Between two sets of parts. It is worked out once, for all the viewers who had the first."""

    __slots__ = ("_added", "_dropped", "_facts", "_scores", "before", "fits")

    def __init__(self, before: SceneParts, after: SceneParts) -> None:
        self.before = before
        self._scores = b"" if before.scores == after.scores else pieces.scores(after.scores)
        self._facts = None if before.facts is after.facts else (before.facts, after.facts)
        # Each zone's position, its copies, and its copies on the other side if it is there too.
        self._added: list[tuple[int, Copies, Copies | None]] = []
        self._dropped: list[tuple[int, Copies, Copies | None]] = []
        old, new, last, in_order = before.zones, after.zones, -1, True
        for place, (_, position, copies, _) in new.items():
            if (was := old.get(place)) is None:
                self._added.append((position, copies, None))
                continue
            in_order, last = in_order and was[1] > last, was[1]
            if was[2] is not copies:
                self._added.append((position, copies, was[2]))
                self._dropped.append((was[1], was[2], copies))
        if len(old) - len(self._dropped) != len(new) - len(self._added):
            self._dropped += [(was[1], was[2], None) for at, was in old.items() if at not in new]
        self._dropped.sort(reverse=True)

        self.fits = (
            in_order
            and max(len(old), len(new)) <= _MOST_ZONES
            and bool(after.scores or not before.scores)
        )
        """Whether a patch can say it. All that this depends on is public."""

    def scene(self, viewer: int) -> bytes:
        """The fields of a patch for the zones, the facts and the scores."""
        dropped, positions, patch = [], [], self._scores
        for position, copies, other in self._dropped:
            if not other or other[viewer] != copies[viewer]:
                dropped.append(position)
        for position, copies, other in self._added:
            if not other or other[viewer] != copies[viewer]:
                positions.append(position)
                patch += copies[viewer]
        if dropped:
            patch += pieces.field(Patch.DROPPED_ZONES_FIELD_NUMBER, bytes(dropped))
        if positions:
            patch += pieces.field(Patch.ZONE_POSITIONS_FIELD_NUMBER, bytes(positions))
        if self._facts:
            was, now = self._facts[0].views[viewer], self._facts[1].views[viewer]
            patch += pieces.facts(
                {name: fact for name, fact in now.items() if was.get(name) != fact}
            )
            for name in was:
                if name not in now:
                    patch += pieces.field(Patch.DROPPED_FACTS_FIELD_NUMBER, name.encode())
        return patch


def patch_between(before: Scene, after: Scene, seats: int, viewer: int | None) -> Patch | None:
    """For the secrecy check. None if the viewer would get a whole state."""
    had = SceneParts(before, seats, None)
    difference = Difference(had, SceneParts(after, seats, had))
    patch = difference.scene(SPECTATOR if viewer is None else viewer)
    return Patch.FromString(patch) if difference.fits else None
