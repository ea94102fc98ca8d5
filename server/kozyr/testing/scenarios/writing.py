"""Lays a scenario out as a person would: a step to a line, broken only when it is too long."""

import json

import msgspec

from kozyr.game.scenario import Scenario

WIDTH = 100


def write_scenario(scenario: Scenario) -> str:
    document = msgspec.to_builtins(scenario, str_keys=True)
    lines = [
        _lay_out(f"{_flat(key)}: ", value, "  ", broken=key == "steps")
        for key, value in document.items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _lay_out(label: str, value: object, indent: str, broken: bool = False) -> str:
    line = indent + label + _flat(value)
    if not value or (len(line) < WIDTH and not broken):
        return line
    match value:
        case dict():
            brackets, members = "{}", [(f"{_flat(key)}: ", item) for key, item in value.items()]
        case list() | tuple():
            brackets, members = "[]", [("", item) for item in value]
        case _:
            return line
    body = ",\n".join(_lay_out(key, item, indent + "  ") for key, item in members)
    return f"{indent}{label}{brackets[0]}\n{body}\n{indent}{brackets[1]}"


def _flat(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
