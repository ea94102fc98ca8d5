"""How a game ends, and the sheet that it is scored on."""

from collections.abc import Sequence

from msgspec import Struct

from kozyr.game.scene import Facts


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How a game ended. All of it is public."""

    places: tuple[int, ...]  # by seat, from 1; ties share a place: 1, 1, 3
    reason: str  # why it ended, labelled as `result.REASON`
    scores: tuple[int, ...] = ()  # by seat
    settlement: tuple[int, ...] = ()  # by seat, summing to zero
    losers: tuple[int, ...] = ()  # seats
    facts: Facts = {}  # what else it records


class Cell(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One seat's part of a row. None is a space left blank."""

    bid: int | None = None  # the tricks bid
    tricks: int | None = None  # the tricks taken
    points: int | None = None  # scored in this row
    total: int | None = None  # so far
    values: Facts | None = None  # text or numbers, by the name of a column of the game's own


class Column(Struct, frozen=True):
    """A column of the score sheet."""

    name: str  # a field of `Cell` or a key of its `values`, labelled as `column.NAME`
    numeric: bool = True  # whether it holds numbers rather than text


class Row(Struct, frozen=True, omit_defaults=True):
    """A line of the score sheet, which is public."""

    cells: tuple[Cell, ...]  # by seat
    facts: Facts = {}  # what the row is: its kind, deal, set, hand size, trump


def places_by(scores: Sequence[int]) -> tuple[int, ...]:
    """Places for scores where more is better."""
    return tuple(1 + sum(other > score for other in scores) for score in scores)
