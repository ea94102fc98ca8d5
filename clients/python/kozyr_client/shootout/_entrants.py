"""Reads an entrants file, as typed in an editor or saved from a spreadsheet.

Only exact headings have a meaning. What merely looks like a heading or a total is refused.
"""

import csv
import io
import json
import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from kozyr_client.shootout._bracket import Entrant, ShootoutError

_MAX_BYTES = 1 << 20
_DELIMITERS = ",;\t|"
_NAME_HEADS = {"name", "names", "full name", "player", "players", "entrant", "entrants"}
_NAME_HEADS |= {"имя", "фио", "игрок", "игроки", "участник", "участники"}
_BOT_HEADS = {"bot", "бот"}
_PERSON = {"", "-", "no", "n", "false", "0", "human", "person", "n/a", "na", "none", "null"}
_PERSON |= {"нет", "ложь"}
_ANY_BOT = {"yes", "y", "true", "1", "x", "bot", "да", "истина", "бот"}
# These words give nothing a meaning. They only make us ask.
_LIKE_A_NAME_HEAD = re.compile(
    r"\b(\w*names?|players?|entrants?|participants?|^bot$|^nick$"
    r"|имя|имена|ф ?и ?о|фамилия|^ник$|игрок\w*|участни\w*)\b"
)
_LIKE_A_BOT_HEAD = re.compile(r"\b((is|ro)?bots?|ai|cpu|computer|human|(ро)?боты?|ии|компьютер)\b")
_LIKE_A_BOT = {"bot", "бот", "random", "easy", "basic", "strong"}
_TOTAL = re.compile(r"\b((grand |sub)?totals?|(общий )?итого?|всего)\b")
_LIST_MARK = re.compile(r"([-*•]|\d+[.)]) ")

Rows = list[tuple[int, list[str]]]  # line numbers and cells


def read_entrants(file: str | os.PathLike[str], encoding: str = "utf-8") -> list[Entrant]:
    """One name a line, or a table with a `name` column and perhaps a `bot` column."""
    try:
        lines: dict[str, int] = {}
        entrants = []
        for line, entrant in _entrants(_read_text(Path(file), encoding)):
            first = lines.setdefault(entrant.name.casefold(), line)
            if first != line:
                raise ShootoutError(f"lines {first} and {line} both enter {entrant.name!r}.")
            entrants.append(entrant)
    except (ShootoutError, csv.Error) as error:
        raise ShootoutError(f"{file}: {error}") from None
    return entrants


def _read_text(path: Path, encoding: str) -> str:
    with path.open("rb") as file:
        data = file.read(_MAX_BYTES + 1)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise ShootoutError("this is a spreadsheet or a document. Save it as CSV or plain text.")
    if len(data) > _MAX_BYTES:
        raise ShootoutError("an entrants file may have at most 1 MiB.")
    if (marked := json.detect_encoding(data)) != "utf-8":  # it reads any text's byte-order mark
        encoding = marked
    advice = "Save it as UTF-8, or name its encoding, such as cp1251 or cp1252."
    try:
        text = data.decode(encoding)
    except LookupError:
        raise ShootoutError(f"there is no encoding {encoding!r}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ShootoutError(f"line {line} is not {encoding}. {advice}") from None
    if "\0" in text:
        raise ShootoutError(f"this is not {encoding} text. {advice}")
    return text.replace("\ufeff", "").rstrip("\x1a")


def _entrants(text: str) -> Iterator[tuple[int, Entrant]]:
    header, rows = _split(text)
    name_at, bot_at = _columns(header, rows)
    has_other_columns = sum(map(bool, header)) > 1 + (bot_at is not None)
    if rows and any(_TOTAL.fullmatch(_words(cell)) for cell in rows[-1][1][: name_at + 1]):
        rows.pop()
    is_marked_list = all(_LIST_MARK.match(cells[name_at]) for _, cells in rows)
    for line, cells in rows:
        name = cells[name_at].partition(" ")[2] if is_marked_list else cells[name_at]
        if any(cells[len(header) :]):
            raise ShootoutError(f"line {line} has more columns than the header. Quote the name.")
        if not name:
            raise ShootoutError(f"line {line} has no name.")
        if "\n" in name:
            raise ShootoutError(f"the name on line {line} runs on. Is a quotation mark open?")
        if _is_rule([name]) or (has_other_columns and name.isdigit()):
            raise ShootoutError(f"line {line} has {name!r} where a name should be.")
        if (_TOTAL.search if line == rows[-1][0] else _TOTAL.fullmatch)(_words(name)):
            raise ShootoutError(f"{name!r} on line {line} could be a total. Remove or move it.")
        bot = "" if bot_at is None else cells[bot_at].casefold()
        yield line, Entrant(name, None if bot in _PERSON else "" if bot in _ANY_BOT else bot)


def _split(text: str) -> tuple[list[str], Rows]:
    """The header, which a plain list is given, and the rows, each at least as long."""
    readings = [_rows(text, delimiter) for delimiter in _DELIMITERS]
    headed = [(rows, at) for rows in readings if (at := _header_at(rows)) is not None]
    if not headed:
        rows = _single_column(readings)
        _check_first_is_a_name(rows)
        return ["name"], rows
    rows, at = max(headed, key=lambda reading: len(reading[0][reading[1]][1]))
    line, header = rows[at]
    if len(header) == 1:
        rows = _single_column(readings)
    if at and (len(header) == 1 or any(_fills(cells, header) for _, cells in rows[:at])):
        raise ShootoutError(
            f"line {line} looks like a header, and the lines above it could be a title or names. "
            "Put the header first, or start the title with # and a space."
        )
    return header, [
        (number, cells + [""] * len(header))
        for number, cells in rows
        if number > line and cells != header and not _is_rule(cells)
    ]


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    for raw in reader:
        cells = [_tidy(cell) for cell in raw]
        if "".join(cells) not in ("", "#") and not re.match(r"# |sep=.?$|```", cells[0]):
            rows.append((line, cells))
        line = reader.line_num + 1
    return rows


def _tidy(cell: str) -> str:
    """Single spaces, but line breaks are kept: in a name they betray an unclosed quote."""
    return re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFC", cell)).strip()


def _words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", cell.casefold()))


def _head(cell: str) -> str:
    return cell.casefold().strip(" :*?")


def _is_rule(cells: list[str]) -> bool:
    return bool(re.fullmatch(r"[-=_*:+—─ ]{2,}", "".join(cells)))


def _fills(cells: list[str], header: list[str]) -> bool:
    return all(cell for cell, head in zip_longest(cells, header) if head)


def _header_at(rows: Rows) -> int | None:
    """A spreadsheet may have a title above its header."""
    for at, (_, cells) in enumerate(rows[:10]):
        if _NAME_HEADS.intersection(map(_head, cells)):
            return at
    return None


def _single_column(readings: list[Rows]) -> Rows:
    """A line is a name if no delimiter splits it: `Anna,basic` must not become a person."""
    by_line, rows = [dict(rows) for rows in readings], []
    for line in sorted(set(by_line[0]).intersection(*by_line)):
        filled = [[cell for cell in reading[line] if cell] for reading in by_line]
        if any(len(cells) > 1 for cells in filled):
            raise ShootoutError(
                f"line {line} has several columns, but the file has no header such as name,bot. "
                "Add one, or put the name in double quotes."
            )
        rows.append((line, [min((cells[0] for cells in filled), key=len)]))
    return rows


def _check_first_is_a_name(rows: Rows) -> None:
    """`Player A` is a name when `Player B` follows."""
    if len(rows) < 2:
        return
    (line, [first]), (_, [second]) = rows[:2]
    word = _LIKE_A_NAME_HEAD.search(_words(first))
    if first.endswith(":") or (word and word[0] not in _words(second)):
        raise ShootoutError(
            f"{first!r} on line {line} could be a header or a name. "
            "Make the first line just the word name."
        )


def _columns(header: list[str], rows: Rows) -> tuple[int, int | None]:
    """Where the names are, and the bots if there is a column for them."""
    names = [at for at, cell in enumerate(header) if _head(cell) in _NAME_HEADS]
    bots = [at for at, cell in enumerate(header) if _head(cell) in _BOT_HEADS]
    for found, what in (names, "name"), (bots, "bot"):
        if len(found) > 1:
            both = " and ".join(repr(header[at]) for at in found)
            raise ShootoutError(f"the columns {both} could each be the {what}. Rename one.")
    for at, head in enumerate(header):
        if not bots and at != names[0]:
            cells = {cells[at].casefold() for _, cells in rows}
            if _LIKE_A_BOT_HEAD.search(_words(head)) or cells & _LIKE_A_BOT:
                raise ShootoutError(
                    f"the column {head!r} could say who is a bot. If it does, call it bot. "
                    "If not, add an empty column called bot."
                )
    return names[0], bots[0] if bots else None
