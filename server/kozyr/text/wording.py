"""A variant's labels in one language, and how values are written into them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from babel import Locale, UnknownLocaleError

from kozyr.errors import one_line
from kozyr.game import Suit, Variant
from kozyr.game.house_rules import AnyHouseRule
from kozyr.text.templates import Template, by_key

_CARD = r"(?:[2-9TJQKA][SCDH]|X[1-3])"
_CARDS = re.compile(f"{_CARD}( {_CARD})*")
_NUMBER = re.compile(r"-?[0-9]{1,18}")
_SUITS = frozenset(Suit)
_NONE: Mapping[Any, Any] = {}
_PLURAL_ORDER = ("zero", "one", "two", "few", "many", "other")


class Verbatim(str):
    """Finished text, such as a name. It is never taken for a card, a suit or a seat."""


Value = str | tuple[int, ...]
"""A fact as it is written on the wire, or some seats."""

Values = Mapping[str, Value]
Names = Mapping[int, str]
"""The players' display names, by seat."""

MARKS: Names = {}
"""Gives a mark in place of each name, so that tables share a sentence and no cache holds a name."""
_MARK = re.compile("\ufdd0(-?[0-9]+)\ufdd1")  # noncharacters

GIVEN_NAME = re.compile(r"(Player|Bot) ([0-9]+)((?: \([0-9]+\))?)")


class Wording:
    """Made by `Languages.wording`, and shared by every table of its variant and language."""

    def __init__(
        self,
        language: str,
        layers: Sequence[Mapping[str, str]],
        source: Variant | AnyHouseRule | None = None,
        house_rules: Mapping[str, "Wording"] = _NONE,
    ) -> None:
        """The first of the `layers` that has a fitting label gives it."""
        self.language = language
        self.source = source
        self.variant = source if isinstance(source, Variant) else None
        self.house_rules = house_rules
        self.layers = layers
        self.labels = {key: text for layer in reversed(layers) for key, text in layer.items()}
        self._templates: dict[str, list[Template]] = {}
        for layer in layers:
            for key, templates in by_key(layer).items():
                self._templates.setdefault(key, []).extend(templates)
        self.seat_values = {"seat", *(source.seat_facts if source else ())}
        self._plural = _locale(language).plural_form
        self._plurals = [tag for tag in _PLURAL_ORDER if tag in {*self._plural.tags, "other"}]
        self.keys_under = lru_cache(maxsize=None)(self._keys_under)
        self.mentioned = lru_cache(maxsize=None)(self._mentioned)
        self._write = lru_cache(maxsize=4096)(self._write_value)
        self._marked = lru_cache(maxsize=4096, typed=True)(self._say_with_marks)

    def find(self, key: str, values: Values) -> Template | None:
        for template in self._templates.get(key, ()):
            if template.fits(values):
                return template
        return None

    def say(self, key: str, values: Values = _NONE, names: Names = _NONE) -> str:
        """The fitting label filled in, or nothing if none fits."""
        template = self.find(key, values)
        return self.fill(template, values, names) if template else ""

    def recall(self, key: str, values: Values, names: Names) -> list[str]:
        """As `say`, for each label under a `key` that ends in a dot. Not for users' own text."""
        marked = self._marked(key, *map(values.get, self.mentioned(key)))
        return [self.with_names(text, names) for text in marked]

    def with_names(self, marked: str, names: Names) -> str:
        if "\ufdd0" not in marked:
            return marked
        return _MARK.sub(lambda mark: self.name(int(mark[1]), names), marked)

    def label(self, key: str) -> str:
        """A label that has no values, or else the end of its key made readable."""
        return self.labels.get(key) or key.rpartition(".")[2].replace("_", " ")

    def fill(self, template: Template, values: Values, names: Names = _NONE) -> str:
        text = template.start
        for name, form, after in template.slots:
            value = values.get(name, "?")
            written = self.write(name, value, form, names)
            if not text and name not in self.seat_values and type(value) is str and not form:
                written = written[:1].upper() + written[1:]  # a suit or a joker, but never a name
            text += written + after
        return text

    def write(self, name: str, value: Value, form: str | None = None, names: Names = _NONE) -> str:
        """A value as a player reads it."""
        if isinstance(value, tuple):
            written = self.listed([self.name(seat, names) for seat in value])
            return self._counted(len(value), written, form) if form else written
        if isinstance(value, Verbatim):
            return one_line(value)
        is_seat = form == "seat" or (form is None and name in self.seat_values)
        if is_seat and _NUMBER.fullmatch(value):
            return self.name(int(value), names)
        return self._write(name, value, form)

    def name(self, seat: int, names: Names) -> str:
        if names is MARKS:
            return f"\ufdd0{seat}\ufdd1"
        shown = self.display_name(one_line(names.get(seat, "")))
        return shown or self.say("unnamed", {"seat": str(seat)})

    def display_name(self, stored: str) -> str:
        """A name that the server gave is stored in English, and shown in this language."""
        if not (given := GIVEN_NAME.fullmatch(stored)):
            return stored
        kind, number, twin = given.groups()
        return self.say(f"name.{kind.lower()}", {"number": Verbatim(number)}) + twin

    def cards(self, cards: str) -> str:
        """Cards such as `TS QH`, as their faces."""
        return self._write("", cards, None)

    def listed(self, items: Sequence[str], last: str = "and") -> str:
        if len(items) < 2:
            return "".join(items)
        first = Verbatim(", ".join(items[:-1]))
        return self.say(f"list.{last}", {"first": first, "last": Verbatim(items[-1])})

    def _say_with_marks(self, key: str, *given: Value | None) -> list[str]:
        named = zip(self.mentioned(key), given, strict=True)
        values = {name: value for name, value in named if value is not None}
        keys = self.keys_under(key) if key.endswith(".") else [key]
        return [text for each in keys if (text := self.say(each, values, MARKS))]

    def _keys_under(self, prefix: str) -> list[str]:
        return [key for key in self._templates if key.startswith(prefix)]

    def _mentioned(self, prefix: str) -> frozenset[str]:
        """The values that the labels under these keys depend on."""
        templates = [each for key in self.keys_under(prefix) for each in self._templates[key]]
        conditions = {name for each in templates for name, _, _ in each.conditions}
        return frozenset(conditions.union(*[each.names for each in templates]))

    def _write_value(self, name: str, value: str, form: str | None) -> str:
        labels, value = self.labels, one_line(value)
        if form in ("rank", "ranks"):
            return labels.get(f"{form}.{value}", value)
        if _CARDS.fullmatch(value):
            return self._faces(value.split(), form)
        if form and _NUMBER.fullmatch(value):
            number = int(value)
            return str(number + 1) if form == "from1" else self._counted(number, value, form)
        keys = [f"suit.{value}"] if value in _SUITS else [f"fact.{name}.{value}", f"word.{value}"]
        formed = [f"{key}.{form}" for key in keys] if form else []
        return next((labels[key] for key in formed + keys if key in labels), value)

    def _faces(self, cards: list[str], form: str | None) -> str:
        labels = self.labels
        if all(card[1] in _SUITS for card in cards):
            faces = [
                labels.get(f"rank.{rank}", rank) + Suit(suit).symbol
                for rank, suit in map(tuple, cards)
            ]
            return labels.get(f"cards.{form}", "#").replace("#", " ".join(faces))
        if len(cards) > 1:
            return ", ".join([self._faces([card], form) for card in cards])
        return labels.get(f"card.{cards[0]}.{form}") or labels[f"card.{cards[0]}"]

    def _counted(self, count: int, written: str, form: str) -> str:
        """The one of `# card|# cards` that goes with the count. The last form repeats."""
        if "|" not in form and "#" not in form:
            return written
        forms = form.split("|")
        index = self._plurals.index(self._plural(count))
        return forms[min(index, len(forms) - 1)].replace("#", written)


def sentences(texts: Iterable[str]) -> str:
    """Texts joined, with a full stop after each but the last."""
    *first, last = [*filter(None, texts)] or [""]
    if not first:
        return last
    return " ".join([*[text if text[-1] in ".!?…" else f"{text}." for text in first], last])


def _locale(language: str) -> Locale:
    try:
        return Locale.parse(language.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return Locale("en")
