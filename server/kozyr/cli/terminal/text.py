"""Text that is safe to print, whoever wrote it and whatever the terminal can show."""

import io
import re
import sys

from rich.console import Console
from rich.text import Text

# Control characters, line separators, marks that reverse the text around them, and surrogates.
_ACTIVE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def new_console() -> Console:
    """A console that reads no markup, and prints `?` for what its encoding lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    return Console(markup=False, emoji=False, highlight=False)


def escaped(text: str) -> str:
    """The text with anything that a terminal would obey spelled out, as `\\x1b`."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def print_columns(lines: list[list[str]]) -> None:
    new_console()  # so that a name that the terminal cannot encode is no error
    lines = [list(map(escaped, line)) for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def inert(text: str, style: str = "") -> Text:
    return Text.assemble((escaped(text), style))


def can_print(console: Console, text: str) -> bool:
    try:
        text.encode(console.encoding)
    except (UnicodeError, LookupError):
        return False
    return True
