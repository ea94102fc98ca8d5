"""The score sheet and the result."""

from collections.abc import Sequence

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from kozyr.cli.terminal.display import Display
from kozyr.v1.game_service_pb2 import GetScoreSheetResponse
from kozyr.v1.table_pb2 import Cell, Result, Row, State

_USUAL_COLUMNS = ("bid", "tricks", "points", "total")


def draw_sheet(display: Display, sheet: GetScoreSheetResponse, width: int) -> Table:
    """Ruled as on paper. If it is too wide, it drops the rows' facts and then their points."""
    rows = sheet.rows
    seats = range(max(len(row.cells) for row in rows))
    names = [column.name for column in sheet.columns]
    if names != [name for name in _USUAL_COLUMNS if name in names]:
        return _with_own_columns(display, sheet, seats, width)
    cells = _cells(rows, with_points=True)
    room = width - len(seats) * (len(cells[0][0]) + 3) - 1
    if room < 7:
        cells = _cells(rows, with_points=False)
        room = width - len(seats) * (len(cells[0][0]) + 3) - 1

    titles = {column.name: column.title for column in sheet.columns}
    legend = ", ".join(titles[name] for name in _USUAL_COLUMNS if name in titles)
    table = Table(box=box.ROUNDED, border_style="dim", caption=display.sentence(legend))
    facts, room = _add_fact_columns(table, display, rows, room)
    for seat in seats:
        size = len(cells[0][0]) + max(room, 0) // len(seats)
        table.add_column(display.name(seat), overflow="fold", max_width=size)
    for at, row in enumerate(rows):
        if at and row.facts.get("set") != rows[at - 1].facts.get("set"):
            table.add_section()
        table.add_row(*facts[at], *cells[at])
    return table


def _with_own_columns(
    display: Display, sheet: GetScoreSheetResponse, seats: range, width: int
) -> Table:
    """Each column under its heading, in the game's order, with a line for each seat."""
    rows, columns = sheet.rows, sheet.columns
    heads = [display.say("player"), *[display.sentence(c.title or c.name) for c in columns]]
    lines = [
        [
            [display.name(seat), *[_value(display, cell, column.name) for column in columns]]
            for seat, cell in zip(seats, row.cells, strict=False)
        ]
        for row in rows
    ]
    texts = zip(heads, *[line for group in lines for line in group], strict=True)
    room = width - sum(max(text.cell_len for text in column) + 3 for column in texts) - 1
    table = Table(box=box.ROUNDED, border_style="dim")
    facts, _ = _add_fact_columns(table, display, rows, room)
    for head, numeric in zip(heads, [False, *[c.numeric for c in columns]], strict=True):
        table.add_column(head, justify="right" if numeric else "left", overflow="fold")
    for own, group in zip(facts, lines, strict=True):
        for seat, line in enumerate(group):
            table.add_row(*[Text() if seat else fact for fact in own], *line)
        table.add_section()
    return table


def _value(display: Display, cell: Cell, name: str) -> Text:
    if name not in _USUAL_COLUMNS:
        return display.value(name, cell.values.get(name, ""))
    numbers = {field.name: number for field, number in cell.ListFields()}
    return Text(str(numbers.get(name, "")), "bold" if name == "total" else "")


def _add_fact_columns(
    table: Table, display: Display, rows: Sequence[Row], room: int
) -> tuple[list[list[Text]], int]:
    """Adds those that fit. Gives each row's values for them, and the room that is left."""
    facts = display.in_order({name for row in rows for name in row.facts})
    facts = [name for name in facts if len({row.facts.get(name) for row in rows}) > 1] or facts[:1]
    columns = []
    for name in sorted(facts, key=lambda name: name != "deal"):
        column = [display.value(name, row.facts.get(name, "")) for row in rows]
        head = Text(display.label(f"fact.{name}"))
        needed = max(text.cell_len for text in (head, *column)) + 3
        if needed <= room:
            room -= needed
            table.add_column(head, no_wrap=True)
            columns.append(column)
    return [[column[at] for column in columns] for at in range(len(rows))], room


def _cells(rows: Sequence[Row], with_points: bool) -> list[list[Text]]:
    parts = [[_parts(cell) for cell in row.cells] for row in rows]
    widths = [max(len(cell[at]) for row in parts for cell in row) for at in range(3)]
    shown = [at for at, width in enumerate(widths) if width and (with_points or at != 1)]
    styles = ("dim", "", "bold")
    return [
        [
            Text(" ").join(Text(cell[at].rjust(widths[at]), styles[at]) for at in shown)
            for cell in row
        ]
        for row in parts
    ]


def _parts(cell: Cell) -> list[str]:
    numbers = {field.name: number for field, number in cell.ListFields()}
    tricks = f"{numbers.get('bid', '-')}/{numbers.get('tricks', '-')}"
    points = f"{numbers['points']:+}" if numbers.get("points") else str(numbers.get("points", ""))
    return ["" if tricks == "-/-" else tricks, points, str(numbers.get("total", ""))]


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
