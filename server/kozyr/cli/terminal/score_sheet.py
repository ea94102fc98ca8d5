"""The score sheet and the result."""

from collections.abc import Sequence

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from kozyr.cli.terminal.display import Display
from kozyr.cli.terminal.text import escaped
from kozyr.v1.game_service_pb2 import GetScoreSheetResponse
from kozyr.v1.table_pb2 import Cell, Result, Row, State

_USUAL_COLUMNS = ("bid", "tricks", "points", "total")


def draw_sheet(display: Display, sheet: GetScoreSheetResponse, width: int) -> Table:
    """Ruled as on paper. If it is too wide, it drops the rows' facts and then their points."""
    rows = sheet.rows
    own = [column.name for column in sheet.columns if column.name not in _USUAL_COLUMNS]
    seats = range(max(len(row.cells) for row in rows))
    facts = display.in_order({name for row in rows for name in row.facts})
    facts = [name for name in facts if len({row.facts.get(name) for row in rows}) > 1] or facts[:1]
    facts.sort(key=lambda name: name != "deal")
    cells = _cells(rows, own, with_points=True)
    room = width - len(seats) * (len(cells[0][0]) + 3) - 1
    if room < 7:
        cells = _cells(rows, own, with_points=False)
        room = width - len(seats) * (len(cells[0][0]) + 3) - 1

    titles = {column.name: column.title for column in sheet.columns}
    legend = ", ".join(titles[name] for name in (*_USUAL_COLUMNS, *own) if name in titles)
    table = Table(box=box.ROUNDED, border_style="dim", caption=display.sentence(legend))
    columns = []
    for name in facts:
        column = [display.value(name, row.facts.get(name, "")) for row in rows]
        head = Text(display.label(f"fact.{name}"))
        needed = max(text.cell_len for text in (head, *column)) + 3
        if needed <= room:
            room -= needed
            table.add_column(head, no_wrap=True)
            columns.append(column)
    for seat in seats:
        size = len(cells[0][0]) + max(room, 0) // len(seats)
        table.add_column(display.name(seat), overflow="fold", max_width=size)
    for at, row in enumerate(rows):
        if at and row.facts.get("set") != rows[at - 1].facts.get("set"):
            table.add_section()
        table.add_row(*[column[at] for column in columns], *cells[at])
    return table


def _cells(rows: Sequence[Row], own: Sequence[str], with_points: bool) -> list[list[Text]]:
    parts = [[_parts(cell, own) for cell in row.cells] for row in rows]
    widths = [max(len(cell[at]) for row in parts for cell in row) for at in range(3 + len(own))]
    shown = [at for at, width in enumerate(widths) if width and (with_points or at != 1)]
    styles = ("dim", "", "bold", *[""] * len(own))
    return [
        [
            Text(" ").join(Text(cell[at].rjust(widths[at]), styles[at]) for at in shown)
            for cell in row
        ]
        for row in parts
    ]


def _parts(cell: Cell, own: Sequence[str]) -> list[str]:
    numbers = {field.name: number for field, number in cell.ListFields()}
    tricks = f"{numbers.get('bid', '-')}/{numbers.get('tricks', '-')}"
    points = f"{numbers['points']:+}" if numbers.get("points") else str(numbers.get("points", ""))
    usual = ["" if tricks == "-/-" else tricks, points, str(numbers.get("total", ""))]
    return usual + [escaped(cell.values.get(name, "")) for name in own]


def draw_result(display: Display, result: Result) -> Group:
    table = Table(box=box.ROUNDED, border_style="dim")
    table.add_column(display.say("place"), justify="right")
    table.add_column(display.say("player"), overflow="fold")
    columns = {"score": result.scores, "settlement": result.settlement}
    columns = {key: numbers for key, numbers in columns.items() if numbers}
    for key in columns:
        table.add_column(display.say(key), justify="right")
    places = dict(enumerate(result.places)) | {p.seat: p.place for p in result.participants}
    for seat, place in sorted(places.items(), key=lambda pair: pair[1]):
        numbers = [str(column[seat]) for column in columns.values()]
        style = "red" if seat in result.losers else "yellow" if place == 1 else None
        table.add_row(str(place), display.name(seat), *numbers, style=style)
    ending = Text.assemble(display.sentence(result.text or result.reason), style="bold")
    return Group(display.listed([ending, *display.facts(result.facts)]), table)


def print_ending(
    console: Console, display: Display, sheet: GetScoreSheetResponse, state: State
) -> None:
    if sheet.rows:
        console.print("", draw_sheet(display, sheet, console.width))
    if state.HasField("result"):
        console.print("", draw_result(display, state.result))
