"""A refusal as a player should read it."""

from collections.abc import Iterator
from typing import Any

from kozyr.errors import KozyrError, Reason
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
        if error.reason is Reason.HOUSE_RULE_CONFLICT and "rules" in values:
            values |= _conflict(wording, error)
    return text or wording.say(f"error.{error.reason.name}", values) or error.message


def _broken_rule(wording: Wording, error: KozyrError) -> str:
    key, own = f"rule.{error.values.get('rule')}", error.values.get("template", "")
    english = wording.variant.labels.get("en", {}) if wording.variant else {}
    reworded = wording.language == "en" and own and english.get(key, own) != own
    template = None if reworded else wording.find(key, error.values)
    return wording.fill(template or Template(key, own), error.values)


def _bad_options(wording: Wording, error: KozyrError) -> str:
    options = [_owned(wording, name) for name in error.values.get("options", "").split(",") if name]
    if not options:
        return ""
    titles = [_quoted(wording, option_title(*option)) for option in options]
    values = {
        **error.values,
        "option": titles[0],
        "options": Verbatim(wording.listed(titles)),
        "message": Verbatim(error.message),
    }
    problem = error.values.get("problem")
    if problem == "invalid_value":
        values |= _allowed(*options[0])
    elif problem == "seat_range" and values["low"] == values["high"]:
        values["exactly"] = "true"
    return wording.say(f"problem.{problem}", values) or wording.say("problem.other", values)


def _owned(wording: Wording, option: str) -> tuple[Wording, str]:
    """The words that label an option, and its name in them. A house rule's is `RULE.OPTION`."""
    rule, _, name = option.partition(".")
    if rule in wording.house_rules:
        return wording.house_rules[rule], name
    return wording, name or option


def _quoted(wording: Wording, title: str) -> Verbatim:
    return Verbatim(wording.say("quoted", {"text": Verbatim(title)}))


def _allowed(wording: Wording, option: str) -> dict[str, str]:
    """What the option's schema allows: its `choices`, or its `type` and its range."""
    schemas = wording.source.options_schema()["properties"] if wording.source else {}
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
    ids, known = error.values["rules"].split(","), wording.house_rules
    titles = [_quoted(wording, known[id].label("title") if id in known else id) for id in ids]
    values: dict[str, Value] = {"rules": Verbatim(wording.listed(titles))}
    if len(ids) == 1:
        game = wording.label("title") if wording.variant else error.values.get("variant", "")
        values["game"] = _quoted(wording, game)
    return values
