"""A game's rules as one table plays them."""

from collections.abc import Mapping
from typing import Any

from kozyr.text.wording import Value, Wording


def rules_text(wording: Wording, options: Mapping[str, Any]) -> str:
    """Each `passage.NAME` of the rules gives way to its conditional form that fits the options."""
    text, values = wording.labels.get("rules_text", ""), _values(options)
    for key in wording.keys_under("passage."):
        if usual := wording.labels.get(key):
            text = text.replace(usual, wording.say(key, values))
    return text


def _values(options: Mapping[str, Any]) -> dict[str, Value]:
    """A list is its items in a row, and each is also `NAME.ITEM`. Anything deeper is just true."""
    values: dict[str, Value] = {}
    for name, value in options.items():
        if isinstance(value, bool):
            values[name] = str(value).lower()
        elif isinstance(value, str | int):
            values[name] = str(value)
        elif isinstance(value, list | tuple) and all(isinstance(v, str | int) for v in value):
            gap = " " if all(isinstance(item, str) for item in value) else ", "
            values[name] = gap.join(map(str, value))
            values |= {f"{name}.{item}": "true" for item in value}
        elif value:
            values[name] = "true"
    return values
