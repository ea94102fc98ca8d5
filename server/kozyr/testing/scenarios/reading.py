"""Reads scenario files as people write and save them."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec.inspect import CollectionType, StructType, Type, UnionType, type_info

from kozyr.errors import advice, quoted
from kozyr.game.scenario import Scenario, ScenarioError

MAX_BYTES = 8 * 2**20
MAX_DEPTH = 32
MAX_NUMBER = 2**53  # past it, JSON readers disagree

_TOO_DEEP = f"It is nested more than {MAX_DEPTH} deep."


def read_scenario(path: str | Path) -> Scenario:
    """The scenario in a file, or a `ScenarioError` that says what is wrong and where."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ScenarioError(f"It cannot be read: {error.strerror}.") from None
    return parse_scenario(content)


def parse_scenario(content: bytes) -> Scenario:
    if len(content) > MAX_BYTES:
        raise ScenarioError(f"It is larger than {MAX_BYTES // 2**20} MB.")
    document = _parse(content)
    _check_values(document, MAX_DEPTH)
    try:
        return msgspec.convert(document, Scenario, str_keys=True)
    except msgspec.ValidationError as error:
        raise ScenarioError(_reword(str(error))) from None


def _parse(content: bytes) -> object:
    if not content.strip():
        raise ScenarioError("It is empty.")
    try:
        return json.loads(
            content,
            object_pairs_hook=_object,
            parse_int=_number,
            parse_float=_number,
            parse_constant=_number,
        )
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ScenarioError(f"Line {line} is not Unicode text. Save the file as UTF-8.") from None
    except json.JSONDecodeError as error:
        fault, rest = error.msg.removesuffix(" at"), error.doc[error.pos :].splitlines()
        found = quoted(rest[0] or "\n", 20) if rest else "the end of the file"
        place = f"Line {error.lineno}, column {error.colno}"
        raise ScenarioError(f"{place} is not JSON: {fault} at {found}.") from None
    except RecursionError:
        raise ScenarioError(_TOO_DEEP) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            near = quoted(json.dumps(dict(pairs[:2]), ensure_ascii=False)[:-1], 60)
            raise ScenarioError(f"The key {quoted(key)} is repeated in the object {near}.")
        members[key] = value
    return members


def _number(text: str) -> int | float:
    number = float(text)
    if not abs(number) < MAX_NUMBER:
        raise ScenarioError(f"The number {quoted(text)} is out of range.")
    return int(number) if number.is_integer() else number


def _check_values(value: object, depth: int) -> None:
    if depth < 0:
        raise ScenarioError(_TOO_DEEP)
    match value:
        case str() if re.search("[\ud800-\udfff]", value):
            raise ScenarioError(f"The text {quoted(value)} has half of a surrogate pair.")
        case list():
            for item in value:
                _check_values(item, depth - 1)
        case dict():
            for item in (*value, *value.values()):
                _check_values(item, depth - 1)


def _reword(complaint: str) -> str:
    """msgspec's complaint, with the place first and steps counted from 1."""
    fault, path = complaint, ""
    if placed := re.fullmatch(r"(.*) - at (`key` in )?`\$\.?([^`]*)`", complaint, re.DOTALL):
        fault, path = placed[1], placed[3]
        if placed[2]:
            fault = "Each key must be a seat's number"
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", fault, re.DOTALL):
        fault = f"There is no key {quoted(unknown[1])}. {advice(unknown[1], _keys_at(path))}"
    else:
        fault = fault.replace("Object missing required field", "It needs the key") + "."
    if step := re.fullmatch(r"steps\[(\d+)\]\.?(.*)", path):
        path = ", ".join(filter(None, [f"step {int(step[1]) + 1}", step[2]]))
    return f"In {path}: {fault}" if path else fault


def _keys_at(path: str) -> dict[str, Type]:
    keys = _keys_of(type_info(Scenario))
    for key in re.findall("[a-z_]+", path):
        keys = _keys_of(keys[key]) if key in keys else {}
    return keys


def _keys_of(kind: Type) -> dict[str, Type]:
    match kind:
        case StructType():
            return {field.encode_name: field.type for field in kind.fields}
        case CollectionType():
            return _keys_of(kind.item_type)
        case UnionType():
            return {key: inner for one in kind.types for key, inner in _keys_of(one).items()}
    return {}
