"""How a game ends, and the sheet that it is scored on."""

from collections.abc import Sequence

from msgspec import Struct

from kozyr.game.scene import Facts


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    places: tuple[int, ...]  # by seat, from 1; ties share a place: 1, 1, 3
    reason: str  # why it ended, labelled as `result.REASON`
    scores: tuple[int, ...] = ()  # by seat
    settlement: tuple[int, ...] = ()  # by seat, summing to zero
    losers: tuple[int, ...] = ()  # seats
    facts: Facts = {}


class Cell(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One seat's part of a row. None is a space left blank."""

    bid: int | None = None
    tricks: int | None = None
    points: int | None = None
    total: int | None = None


class Row(Struct, frozen=True, omit_defaults=True):
    """A line of the score sheet, which is public."""

    cells: tuple[Cell, ...]  # by seat
    facts: Facts = {}  # what the row is: its kind, deal, set, hand size, trump


def places_by(scores: Sequence[int]) -> tuple[int, ...]:
    """Places for scores where more is better."""
    return tuple(1 + sum(other > score for other in scores) for score in scores)
