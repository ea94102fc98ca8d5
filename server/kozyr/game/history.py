"""A game's events as one seat saw them."""

from collections.abc import Sequence
from typing import overload

from kozyr.game.scene import Event
from kozyr.game.views import EventView, view_event


class History(Sequence[EventView]):
    """Filters an event only when it is read, since most bots look at the last few or none."""

    def __init__(self, events: Sequence[Event], seat: int) -> None:
        self._events = events
        self._seat = seat
        self._positions = range(len(events))

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, index: int) -> EventView: ...
    @overload
    def __getitem__(self, index: slice) -> list[EventView]: ...
    def __getitem__(self, index: int | slice) -> EventView | list[EventView]:
        if isinstance(index, slice):
            return [self[position] for position in self._positions[index]]
        return view_event(self._events[self._positions[index]], self._seat)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]
