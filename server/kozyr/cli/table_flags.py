"""`--option`, `--rule` and `--rule-timeout`, for the commands that set a table up."""

import json
from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, Any

import typer

from kozyr.cli.common import fail
from kozyr.errors import quoted

_DEEPEST = 20  # protobuf cannot copy a Struct that is much deeper

OptionFlags = Annotated[
    list[str] | None,
    typer.Option(
        "--option", "-o", metavar="NAME=VALUE", help="A variant's option. May be repeated."
    ),
]
RuleFlags = Annotated[
    list[str] | None,
    typer.Option(
        "--rule",
        metavar="ID[:NAME=VALUE]",
        help="A house rule, with one of its options after a colon. May be repeated.",
    ),
]
RuleTimeoutFlag = Annotated[
    float,
    typer.Option(
        "--rule-timeout",
        envvar="KOZYR_RULE_TIMEOUT",
        metavar="SECONDS",
        min=0.01,
        max=86_400,
        help="How long a plugin may take to answer.",
    ),
]


def read_options(flags: Sequence[str] | None) -> dict[str, Any]:
    """A value is JSON if it can be, and text if not: `deck=52`, `teams=true`, `throwers=all`."""
    options = {}
    for flag in flags or ():
        name, equals, text = flag.partition("=")
        if not equals:
            fail(f"Write an option as NAME=VALUE, such as deck=52, not {quoted(flag)}.")
        if max(accumulate([(c in "[{") - (c in "]}") for c in text], initial=0)) > _DEEPEST:
            fail(f"The option {quoted(name)} is nested more than {_DEEPEST} deep.")
        try:
            value = json.loads(text, parse_constant=str, parse_int=_number)
        except ValueError:
            if text.lstrip().startswith(("[", "{")):
                fail(f"""The option {quoted(name)} is not JSON. Quote it, as 'jokers=["7S"]'.""")
            value = {"true": True, "false": False}.get(text.strip().lower(), text.strip())
        options[name.strip().replace("-", "_")] = value
    return options


def read_rules(flags: Sequence[str] | None) -> dict[str, dict[str, Any]]:
    """Each rule's options by its id, as `CreateTable.house_rules` takes them."""
    rules: dict[str, dict[str, Any]] = {}
    for flag in flags or ():
        id, colon, option = flag.partition(":")
        id = id.strip().lower().replace("_", "-")
        if not id or "=" in id or "," in id:
            fail(f"Write --rule ID or --rule ID:NAME=VALUE for each rule, not {quoted(flag)}.")
        rules.setdefault(id, {}).update(read_options([option] if colon else ()))
    return rules


def _number(digits: str) -> int | str:
    return int(digits) if len(digits) < 16 else digits  # more would not survive as a double
