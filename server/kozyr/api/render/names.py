"""The names that the server gives, `Player 2` and `Bot 4`, in a viewer's language."""

from collections.abc import Iterable
from typing import Any

from kozyr.text import Wording
from kozyr.v1 import table_pb2 as pb

_MOST_KEPT = 64  # parts, for each table


def in_language(part: bytes, wording: Wording, cache: dict[object, Any]) -> bytes:
    """For a part of a state. `cache` is its table's, since users' names must not outlive that."""
    if b"Player " not in part and b"Bot " not in part:
        return part
    kept: dict[bytes, bytes] = cache.setdefault(wording, {})
    if part not in kept:
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        state = pb.State.FromString(part)
        match = state.match
        translate([*state.players, *state.result.participants], wording)
        translate([*match.standings, *match.participants], wording)
        kept[part] = state.SerializeToString()
    return kept[part]


def translate(people: Iterable[pb.Player | pb.Participant | pb.Standing], wording: Wording) -> None:
    for person in people:
        person.display_name = wording.display_name(person.display_name)
