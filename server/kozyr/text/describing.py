"""A variant or a house rule as a catalogue lists it."""

import re
from copy import deepcopy
from typing import Any

from msgspec import Struct

from kozyr.game import Labels, Variant
from kozyr.game.labels import CONDITION
from kozyr.text.english import ENGLISH
from kozyr.text.languages import Worded
from kozyr.text.templates import SLOT
from kozyr.text.wording import Wording

_SERVERS_OWN = (
    *("rules_text", "description.", "prompt", "waiting", "notice.", "outcome.", "typed."),
    *("name.", "match_", "passage."),
    *("problem.", "error.", "status.", "list.", "standing", "unnamed", "hidden_cards", "on_target"),
    *("quoted", "cards.", "board."),
)


class Description(Struct, frozen=True):
    title: str
    rules_text: str
    options_schema: dict[str, Any]  # each option has a `title` and `description`
    labels: dict[str, str]  # the plain labels of this language, with English for any it lacks


def describe(wording: Wording, source: Worded) -> Description:
    """`source` is the wording's variant, or one of its house rules."""
    if not isinstance(source, Variant):
        wording = wording.house_rules[source.id]
    schema = deepcopy(source.options_schema())
    for name, option in schema["properties"].items():
        option["title"] = option_title(wording, name)
        if description := wording.labels.get(f"description.{name}"):
            option["description"] = description
    labels = wording.labels
    plain = plain_labels({wording.language: labels})[wording.language]
    if not isinstance(source, Variant):  # the common labels come with the variant's
        plain = {key: text for key, text in plain.items() if key not in ENGLISH}
    return Description(labels["title"], labels.get("rules_text", ""), schema, plain)


def option_title(wording: Wording, name: str) -> str:
    if not name:  # all the options of a house rule
        return wording.label("title")
    return wording.labels.get(f"option.{name}") or name.replace("_", " ").capitalize()


def plain_labels(labels: Labels) -> dict[str, dict[str, str]]:
    """Labels for a frontend that fills templates itself, and knows only `{name}`."""
    return {
        language: {
            key: SLOT.sub(_plain_slot, text)
            for key, text in texts.items()
            if CONDITION not in key and not key.startswith(_SERVERS_OWN)
        }
        for language, texts in labels.items()
    }


def _plain_slot(slot: re.Match[str]) -> str:
    name, form = f"{{{slot[1]}}}", slot[2] or ""
    return form.rpartition("|")[2].replace("#", name) if "|" in form or "#" in form else name
