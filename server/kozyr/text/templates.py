"""Labels as templates, and the choice between those that share a key.

`str.format` is never used, so a template cannot reach into an object, and a value that holds braces
is never read as a template.
"""

import re
from collections.abc import Mapping

from kozyr.game.labels import CONDITION

SLOT = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
"""`{name}` or `{name:form}`."""


class Template:
    """One label: its text cut into literals and slots, and the conditions in its key."""

    __slots__ = ("conditions", "key", "names", "slots", "start", "text")

    def __init__(self, full_key: str, text: str) -> None:
        self.key, _, conditions = full_key.partition(CONDITION)
        self.text = text
        self.conditions = [_read_condition(condition) for condition in conditions.split()]
        self.start, *rest = SLOT.split(text)
        self.slots: list[tuple[str, str | None, str]] = list(
            zip(rest[0::3], rest[1::3], rest[2::3], strict=True)
        )
        self.names = frozenset(name for name, _, _ in self.slots)

    def fits(self, values: Mapping[str, object]) -> bool:
        """Whether its conditions hold, and every slot has a value."""
        for name, wanted, holds in self.conditions:
            value = values.get(name)
            found = value not in (None, "", "false") if wanted is None else value == wanted
            if found is not holds:
                return False
        return self.names <= values.keys()


def by_key(labels: Mapping[str, str]) -> dict[str, list[Template]]:
    """Each key's templates in the order to try them: most conditions first, then the latest."""
    templates = [Template(key, text) for key, text in reversed(list(labels.items()))]
    grouped: dict[str, list[Template]] = {key.partition(CONDITION)[0]: [] for key in labels}
    for template in sorted(templates, key=lambda template: -len(template.conditions)):
        grouped[template.key].append(template)
    return grouped


def _read_condition(text: str) -> tuple[str, str | None, bool]:
    """`name`, `name=value`, or either after `!`."""
    name, equals, value = text.removeprefix("!").partition("=")
    return name, value if equals else None, not text.startswith("!")
