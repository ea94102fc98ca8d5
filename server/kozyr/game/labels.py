"""A variant's words: its labels, and the extra values that they may mention."""

from collections.abc import Callable, Mapping
from typing import Any

from kozyr.game.cards import Card, Cards
from kozyr.game.scene import Fact
from kozyr.game.views import SceneView

Labels = Mapping[str, Mapping[str, str]]
"""By language, then by key: `{"en": {"verb.take": "Take", "zone.bout": "Bout"}}`.

docs/reference/languages.md lists the keys, and the values that each may name in braces.
"""

TextValues = Callable[[SceneView, Mapping[str, Any]], Mapping[str, Fact | Card | Cards]]
"""Given a spectator's view and the table's options, more values for prompts and notices."""

CONDITION = " if "
"""Separates a key from the conditions for using its label: `verb.pass if phase=taking`."""


def merge_labels(base: Labels, added: Labels) -> dict[str, dict[str, str]]:
    """`base` with `added` over it. A replaced label loses its conditional forms too."""
    merged = {}
    for language in (*base, *added):
        old, new = base.get(language, {}), added.get(language, {})
        kept = {key: text for key, text in old.items() if key.partition(CONDITION)[0] not in new}
        merged[language] = {**kept, **new}
    return merged
