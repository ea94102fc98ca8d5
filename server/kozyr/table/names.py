"""The name to show for a player: never blank, and unlike any other at his table."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

# Letters and marks that draw nothing. Joiners and selectors are kept, since emoji need them.
_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0\u034f\u17b4\u17b5\u180b-\u180f]")
_JOINERS = "\u200c\u200d"
_LOOKALIKES = str.maketrans(
    "аВвЕеЁёКкМмНнОоРрСсТтУуХхАіІοΟ0I1", "abbeeeekkmmhhooppccttyyxxaiiooolL"
)


def default_name(seat: int) -> str:
    return f"Player {seat + 1}"


def bot_name(seat: int) -> str:
    return f"Bot {seat + 1}"


def visible(text: str) -> str:
    """`text` on one line, without what is invisible or turns the writing round. May be empty."""
    spaced = " ".join(_BLANKS.sub(" ", unicodedata.normalize("NFC", text)).split())
    kept = [c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf")]
    shown = " ".join("".join(kept).split())
    return shown if _look(shown) else ""


def display_name(name: str, seat: int, taken: Iterable[str]) -> str:
    shown = visible(name) or default_name(seat)
    looks = set(map(_look, taken))
    candidates = (f"{shown} ({number})" if number > 1 else shown for number in count(1))
    return next(candidate for candidate in candidates if _look(candidate) not in looks)


def _look(name: str) -> str:
    """Equal for names that a reader could take for each other."""
    letters = unicodedata.normalize("NFKC", name).translate(_LOOKALIKES).casefold()
    drawn = [c for c in letters if unicodedata.category(c) not in ("Cf", "Mn", "Zs")]
    return "".join(drawn).replace("i", "l")
