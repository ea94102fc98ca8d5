"""The score sheet and the result."""

from collections.abc import Sequence

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from kozyr.cli.terminal.words import Words
from kozyr.v1.table_pb2 import Cell, Result, Row, State


def draw_sheet(words: Words, rows: Sequence[Row], width: int) -> Table:
    """Ruled as on paper. If it is too wide, it drops the rows' facts and then their points."""
    seats = range(max(len(row.cells) for row in rows))
    facts = words.in_order({name for row in rows for name in row.facts})
    facts = [name for name in facts if len({row.facts.get(name) for row in rows}) > 1] or facts[:1]
    facts.sort(key=lambda name: name != "deal")
    cells = _cells(rows, with_points=True)
    room = width - len(seats) * (len(cells[0][0]) + 3) - 1
    if room < 7:
        cells = _cells(rows, with_points=False)
        room = width - len(seats) * (len(cells[0][0]) + 3) - 1

    table = Table(box=box.ROUNDED, border_style="dim", caption=words.say("legend"))
    columns = []
    for name in facts:
        column = [words.value(name, row.facts.get(name, "")) for row in rows]
        head = Text(words.label(f"fact.{name}"))
        needed = max(text.cell_len for text in (head, *column)) + 3
        if needed <= room:
            room -= needed
            table.add_column(head, no_wrap=True)
            columns.append(column)
    for seat in seats:
        size = len(cells[0][0]) + max(room, 0) // len(seats)
        table.add_column(words.name(seat), overflow="fold", max_width=size)
    for at, row in enumerate(rows):
        if at and row.facts.get("set") != rows[at - 1].facts.get("set"):
            table.add_section()
        table.add_row(*[column[at] for column in columns], *cells[at])
    return table


def _cells(rows: Sequence[Row], with_points: bool) -> list[list[Text]]:
    parts = [[_parts(cell) for cell in row.cells] for row in rows]
    widths = [max(len(cell[at]) for row in parts for cell in row) for at in range(3)]
    shown = [at for at in range(3) if widths[at] and (with_points or at != 1)]
    styles = ("dim", "", "bold")
    return [
        [
            Text(" ").join(Text(cell[at].rjust(widths[at]), styles[at]) for at in shown)
            for cell in row
        ]
        for row in parts
    ]


def _parts(cell: Cell) -> tuple[str, str, str]:
    numbers = {field.name: number for field, number in cell.ListFields()}
    tricks = f"{numbers.get('bid', '-')}/{numbers.get('tricks', '-')}"
    points = f"{numbers['points']:+}" if numbers.get("points") else str(numbers.get("points", ""))
    return "" if tricks == "-/-" else tricks, points, str(numbers.get("total", ""))


def draw_result(words: Words, result: Result) -> Group:
    table = Table(box=box.ROUNDED, border_style="dim")
    table.add_column(words.say("place"), justify="right")
    table.add_column(words.say("player"), overflow="fold")
    columns = {"score": result.scores, "settlement": result.settlement}
    columns = {key: numbers for key, numbers in columns.items() if numbers}
    for key in columns:
        table.add_column(words.say(key), justify="right")
    for seat, place in sorted(enumerate(result.places), key=lambda pair: pair[1]):
        name = words.name(seat)
        if seat in result.losers:
            name.append(f" ({words.label('loses')})", "red")
        numbers = [str(column[seat]) for column in columns.values()]
        table.add_row(str(place), name, *numbers, style="yellow" if place == 1 else None)
    reason = Text(words.label(f"result.{result.reason}"), "bold")
    return Group(words.listed([reason, *words.facts(result.facts)]), table)


def print_ending(console: Console, words: Words, rows: Sequence[Row], state: State) -> None:
    if rows:
        console.print("", draw_sheet(words, rows, console.width))
    if state.HasField("result"):
        console.print("", draw_result(words, state.result))
