"""A table's score sheet: from its rules while the game is on, and from its log afterwards."""

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Cell, Column, Game, Row
from kozyr.game.scene import write_facts
from kozyr.plugins.gateway import PluginCall
from kozyr.table.model import Table

_USUAL_COLUMNS = tuple(map(Column, ("bid", "tricks", "points", "total")))


class Sheet(Struct, frozen=True):
    rows: tuple[Row, ...] = ()
    columns: tuple[Column, ...] = ()
    low_scores_win: bool = False


def score_sheet(table: Table) -> Sheet:
    if ending := table.ending:
        columns = ending.columns or (_USUAL_COLUMNS if ending.sheet else ())  # 1.0.0 stored none
        return Sheet(ending.sheet, columns, ending.low_scores_win)
    table.check_open()
    with PluginCall(table.header.variant, table.header.id):
        return sheet_of(table.game) if table.game else Sheet()


def sheet_of(game: Game) -> Sheet:
    # Writing the facts refuses a card among them, which storing would turn into text.
    rules = game.rules
    rows = tuple(
        Row(tuple(map(_written, row.cells)), write_facts(row.facts))
        for row in rules.score_sheet(game.state)
    )
    return Sheet(rows, tuple(rules.sheet_columns()), rules.low_scores_win)


def _written(cell: Cell) -> Cell:
    return replace(cell, values=write_facts(cell.values)) if cell.values else cell
