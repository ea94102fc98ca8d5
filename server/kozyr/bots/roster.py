"""Which bots a variant has, and how the quick ones are asked for a move."""

from collections.abc import Sequence
from random import Random
from typing import overload

from kozyr.game import Event, EventView, Game, Move, Sight, Variant, random_bot
from kozyr.game.views import view_event

RANDOM = "random"
BASIC = "basic"
STRONG = "strong"


def bot_names(variant: Variant) -> list[str]:
    """Every bot that can play this variant."""
    return list(dict.fromkeys([RANDOM, *variant.bots, STRONG]))


def default_bot(variant: Variant) -> str:
    """The bot that plays when none is named. It answers at once."""
    return BASIC if BASIC in variant.bots else RANDOM


def best_bot(variant: Variant) -> str:
    """The bot that gives hints."""
    return STRONG


def searches(name: str, variant: Variant) -> bool:
    """Whether this is the engine's strong bot. A variant's own bot of that name replaces it."""
    return name == STRONG and name not in variant.bots


def quick_move(name: str, game: Game, seat: int, events: Sequence[Event], random: Random) -> Move:
    """The choice of a bot that does not search. Raises if it is unknown or its move is illegal."""
    bot = {RANDOM: random_bot, **game.setup.variant.bots}[name]
    legal = game.legal_moves(seat)
    sight = Sight(
        rules=game.rules,
        seat=seat,
        view=game.view(seat),
        legal_moves=tuple(legal),
        history=_History(events, seat),
        random=random,
    )
    return legal[legal.index(bot(sight))]


class _History(Sequence[EventView]):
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
