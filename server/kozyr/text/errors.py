"""A refusal as a player should read it."""

from collections.abc import Iterator
from typing import Any

from kozyr.errors import KozyrError, Reason
from kozyr.game.options import options_schema
from kozyr.text.describing import option_title
from kozyr.text.templates import Template
from kozyr.text.wording import Value, Verbatim, Wording

_USERS_TEXT = ("word", "variant", "option", "bot", "user_id", "labels")


def error_text(wording: Wording, error: KozyrError) -> str:
    """Give the wording of the call's variant, if it is known: rules and options are its words."""
    values: dict[str, Value] = {**error.values}
    if error.reason is Reason.ILLEGAL_MOVE:
        text = _broken_rule(wording, error)
    elif error.reason in (Reason.INVALID_OPTION, Reason.INVALID_SEATS):
        text = _bad_options(wording, error)
    else:
        text = ""
        values |= {name: Verbatim(values[name]) for name in _USERS_TEXT if name in values}
        if error.reason is Reason.HOUSE_RULE_CONFLICT:
            values |= _conflict(wording, error)
    return text or wording.say(f"error.{error.reason.name}", values) or error.message


def _broken_rule(wording: Wording, error: KozyrError) -> str:
    key, own = f"rule.{error.values.get('rule')}", error.values.get("template", "")
    english = wording.variant.labels.get("en", {}) if wording.variant else {}
    reworded = wording.language == "en" and own and english.get(key, own) != own
    template = None if reworded else wording.find(key, error.values)
    return wording.fill(template or Template(key, own), error.values)


def _bad_options(wording: Wording, error: KozyrError) -> str:
    options = [name for name in error.values.get("options", "").split(",") if name]
    if not options:
        return ""
    titles = [wording.say("quoted", {"text": Verbatim(_title(wording, name))}) for name in options]
    values = {
        **error.values,
        "option": Verbatim(titles[0]),
        "options": Verbatim(wording.listed(titles)),
        "message": Verbatim(error.message),
    }
    problem = error.values.get("problem")
    if problem == "invalid_value":
        values |= _allowed(wording, options[0])
    elif problem == "seat_range" and values["low"] == values["high"]:
        values["exactly"] = "true"
    owner = wording.house_rules.get(options[0].partition(".")[0], wording)
    texts = (each.say(f"problem.{problem}", values) for each in (wording, owner))
    return next(filter(None, texts), "") or wording.say("problem.other", values)


def _title(wording: Wording, option: str) -> str:
    rule, _, name = option.rpartition(".")
    return option_title(wording.house_rules.get(rule, wording), name)


def _allowed(wording: Wording, option: str) -> dict[str, str]:
    """What the option's schema allows: its `choices`, or its `type` and its range."""
    schemas = options_schema(wording.variant.options)["properties"] if wording.variant else {}
    allowed: dict[str, str] = {}
    for schema in _parts(schemas.get(option, {})):
        if choices := schema.get("enum"):
            labels = [
                wording.labels.get(f"option.{option}.{choice}") or wording.write("", str(choice))
                for choice in choices
            ]
            allowed["choices"] = Verbatim("; ".join(labels))
        if schema.get("type") == "array":
            allowed["list"] = "true"
        elif not choices and schema.get("type") not in (None, "null"):
            allowed["type"] = schema.get("format", schema["type"])
        bounds = ("minimum", "maximum", "minItems", "maxItems")
        allowed |= {name: str(schema[name]) for name in bounds if name in schema}
    return allowed


def _parts(schema: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield schema
    for part in schema.get("anyOf", [schema["items"]] if schema.get("items") else []):
        yield from _parts(part)


def _conflict(wording: Wording, error: KozyrError) -> dict[str, Value]:
    def quoted(title: str) -> str:
        return wording.say("quoted", {"text": Verbatim(title)})

    rules = error.values.get("rules", "").split(",")
    titles = [
        wording.house_rules[id].label("title") if id in wording.house_rules else id for id in rules
    ]
    values: dict[str, Value] = {"rules": Verbatim(wording.listed([*map(quoted, titles)]))}
    if len(rules) == 1 and wording.variant:
        values["game"] = Verbatim(quoted(wording.label("title")))
    return values
