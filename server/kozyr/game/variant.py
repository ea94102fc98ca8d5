"""What a plugin registers."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
import pluggy
from msgspec import Meta, Struct
from msgspec.structs import replace

from kozyr.game.bots import Bot, Playout
from kozyr.game.errors import OptionError
from kozyr.game.options import Options, read_options
from kozyr.game.rules import Rules

hookimpl = pluggy.HookimplMarker("kozyr")
"""Marks a plugin's `register_variants()`, which returns its variants."""

Labels = Mapping[str, Mapping[str, str]]
"""By language, then by key: `{"en": {"verb.take": "Take", "zone.bout": "Bout"}}`.

The keys are `title`, `verb.V`, `word.W`, `zone.Z`, `fact.F`, `fact.F.VALUE`, `option.O`,
`option.O.VALUE`, `result.REASON`, and the templates `event.KIND` and `rule.RULE`. An event's
template may use `{seat}`, `{cards}`, `{count}` and its values.
"""

_ID = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_Count = Annotated[int, Meta(ge=1, lt=2**31)]
_SENT_AS: dict[str, Any] = {
    **dict.fromkeys(("id", "title", "rules_text"), str),
    **dict.fromkeys(("version", "min_seats", "max_seats"), _Count),
    "labels": dict[str, dict[str, str]],
    "bots": dict[str, Any],
}


class Variant(Struct, frozen=True, kw_only=True):
    """A game that tables can be made for."""

    id: str
    title: str
    rules: type[Rules[Any, Any]]
    min_seats: int
    max_seats: int
    options: type[Options] = Options
    version: int = 1  # raise it when a stored game would replay differently
    rules_text: str = ""  # how to play, in a few plain paragraphs
    labels: Labels = {}
    bots: Mapping[str, Bot] = {}  # beside those that every variant gets
    playout: Playout | None = None  # guides the `strong` bot, which otherwise imagines random play

    def __post_init__(self) -> None:
        # A slip here would otherwise surface in ListVariants, and take every variant with it.
        for name, kind in _SENT_AS.items():
            try:
                msgspec.convert(getattr(self, name), kind)
            except msgspec.ValidationError as error:
                raise TypeError(f"the variant's {name} is not valid: {error}") from None
        if not _ID.fullmatch(self.id):
            raise ValueError(f"the id {self.id!r} must be lower-case words joined by hyphens")
        if self.min_seats > self.max_seats:
            raise ValueError(f"{self.id} cannot seat {self.min_seats} to {self.max_seats}")

    def derive(
        self, *, id: str, title: str, labels: Labels | None = None, **changes: Any
    ) -> "Variant":
        """A house rule: this variant with some fields replaced, and `labels` added to its own."""
        labels = labels or {}
        merged = {
            language: {**self.labels.get(language, {}), "title": title, **labels.get(language, {})}
            for language in (*self.labels, *labels)
        }
        return replace(self, id=id, title=title, labels=merged, **{"version": 1, **changes})

    def set_up(self, seats: int, options: Mapping[str, object]) -> Rules[Any, Any]:
        """The rules for one table, once its seats and options are found playable."""
        low, high = self.min_seats, self.max_seats
        if not low <= seats <= high:
            allowed = f"{low}" if low == high else f"{low} to {high}"
            message = f"{self.title} is played with {allowed} seats, not {seats}."
            raise OptionError(message, "seats")
        chosen = read_options(self.options, options)
        if chosen.first_dealer is not None and chosen.first_dealer >= seats:
            message = f"first_dealer is {chosen.first_dealer}, but the seats are 0 to {seats - 1}."
            raise OptionError(message, "first_dealer", "seats")
        rules = self.rules(seats, chosen)
        rules.check_options()
        return rules
