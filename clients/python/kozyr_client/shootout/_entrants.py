"""Reads an entrants file, as typed in an editor or saved from a spreadsheet."""

import codecs
import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from kozyr_client.shootout._bracket import Entrant, ShootoutError

_MAX_BYTES = 1 << 20
_DELIMITERS = ",;\t|"
_NAME_HEADS = {"name", "names", "player", "players", "entrant", "entrants"}
_NAME_HEADS |= {"имя", "игрок", "игроки", "участник", "участники"}
_BOT_HEADS = {"bot", "бот"}
_PERSON = {"", "-", "no", "false", "0", "human", "person", "нет", "n/a", "na", "none", "null"}
_ANY_BOT = {"yes", "true", "1", "x", "bot", "да", "бот"}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}

Rows = list[tuple[int, list[str]]]  # line numbers and cells


def read_entrants(file: str | os.PathLike[str], encoding: str = "utf-8") -> list[Entrant]:
    """One name a line, or a table with a `name` column and perhaps a `bot` column."""
    try:
        lines: dict[str, int] = {}
        entrants = []
        for line, entrant in _entrants(_read_text(Path(file), encoding)):
            if "\n" in entrant.name:
                raise ShootoutError(f"the name on line {line} runs on. Is a quotation mark open?")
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
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), encoding)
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
    readings = [_rows(text, delimiter) for delimiter in _DELIMITERS]
    headed = [(rows, at) for rows in readings if (at := _header_at(rows)) is not None]
    if not headed:
        return _list(readings, after_line=0)
    rows, at = max(headed, key=lambda reading: len(reading[0][reading[1]][1]))
    line, header = rows[at]
    if not _NAME_HEADS.intersection(map(_head, header)):
        raise ShootoutError(f"the header on line {line} has no column called name.")
    if len(header) > 1:
        return _table(header, rows[at + 1 :])
    if at:
        raise ShootoutError(
            f"line {line} looks like a header, and the lines above it could be a title or names. "
            "Remove the header, or start the title with # and a space."
        )
    return _list(readings, after_line=line)


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    for raw in reader:
        cells = [_tidy(cell) for cell in raw]
        if any(cells) and not re.match(r"#( |$)|sep=.?$|```", cells[0]):
            rows.append((line, cells))
        line = reader.line_num + 1
    return rows


def _tidy(cell: str) -> str:
    """Single spaces, but line breaks are kept: in a name they betray an unclosed quote."""
    return re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFC", cell)).strip()


def _header_at(rows: Rows) -> int | None:
    """A spreadsheet may have a title above its header."""
    for at, (_, cells) in enumerate(rows[:10]):
        if _NAME_HEADS.intersection(map(_head, cells)):
            return at
    return 0 if rows and _BOT_HEADS.intersection(map(_head, rows[0][1][:1])) else None


def _head(cell: str) -> str:
    return cell.casefold().strip(" :*")


def _table(header: list[str], rows: Rows) -> Iterator[tuple[int, Entrant]]:
    heads = [_head(cell) for cell in header]
    name_at = next(at for at, head in enumerate(heads) if head in _NAME_HEADS)
    bot_at = next((at for at, head in enumerate(heads) if head in _BOT_HEADS), None)
    for line, cells in rows:
        if cells == header:  # two files joined end to end
            continue
        if line == rows[-1][0] and _head(cells[0]) in ("total", "итого"):
            continue
        if any(cells[len(header) :]):
            raise ShootoutError(f"line {line} has more columns than the header. Quote the name.")
        cells = cells + [""] * len(header)
        if not cells[name_at]:
            raise ShootoutError(f"line {line} has no name.")
        bot = "" if bot_at is None else cells[bot_at].casefold()
        yield line, Entrant(cells[name_at], None if bot in _PERSON else _bot(bot))


def _bot(word: str) -> str:
    return "" if word in _ANY_BOT else word


def _list(readings: list[Rows], after_line: int) -> Iterator[tuple[int, Entrant]]:
    """A line is a name if no delimiter splits it: `Anna,basic` must not become a person."""
    by_line = [dict(rows) for rows in readings]
    for line in sorted(set(by_line[0]).intersection(*by_line)):
        if line <= after_line:
            continue
        filled = [[cell for cell in reading[line] if cell] for reading in by_line]
        if any(len(cells) > 1 for cells in filled):
            raise ShootoutError(
                f"line {line} has several columns, but the file has no header such as name,bot. "
                "Add one, or put the name in double quotes."
            )
        yield line, Entrant(min((cells[0] for cells in filled), key=len))
