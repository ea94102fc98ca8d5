"""The options of a variant or a house rule: read from JSON, written back, and described."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from kozyr.errors import KozyrError, Reason, advice, quoted
from kozyr.game.errors import OptionError
from kozyr.game.rules import Options, Rules
from kozyr.game.schemas import (
    Schema,
    map_values,
    read_json,
    schema_of,
    with_choices,
    write_json,
)

Choices = Mapping[str, tuple[str, ...]]
"""Values that house rules add to open choices, by the name given to `open_choice`."""


StructT = TypeVar("StructT", bound=Struct)


def open_choice(name: str, choices: Iterable[str]) -> Meta:
    """For `Annotated[str, ...]`: one of `choices`, or of those that a house rule adds to `name`."""
    return Meta(extra_json_schema={"enum": list(map(str, choices)), "x-choices": name})


def read_options(kind: type[StructT], given: Mapping[str, object], rule: str = "") -> StructT:
    """`rule` is the id of the house rule whose options these are, if they are not a variant's."""
    offered = _offered(kind)
    values = {}
    for name, value in given.items():
        if name not in offered:
            raise _unknown(name, list(offered), rule)
        values[name] = _read_option(_full_name(name, rule), offered[name], value)
    return kind(**values)


def write_options(options: Struct) -> dict[str, Any]:
    """Every option on offer, defaults included, as plain JSON values."""
    return {name: write_json(getattr(options, name)) for name in _offered(type(options))}


def write_rule_options(rules: Rules[Any, Any]) -> dict[str, dict[str, Any]]:
    """The written options of each house rule of one table."""
    return {id: write_options(options) for id, options in rules.house_setup.options.items()}


def options_schema(kind: type[Struct], added: Choices | None = None) -> Schema:
    """`x-order` numbers the properties, since a protobuf Struct does not keep their order."""
    properties = with_choices(_schemas(kind), added or {})
    return {"type": "object", "properties": properties, "additionalProperties": False}


def check_choices(
    kind: type[Struct], given: Mapping[str, object], added: Choices, rule: str = ""
) -> None:
    """Refuse a value of an open choice that neither the variant nor a house rule offers."""
    for name, value, schema in _values(kind, given):
        if "x-choices" in schema:
            choices = [*schema["enum"], *added.get(schema["x-choices"], ())]
            if value not in choices:
                name = _full_name(name, rule)
                message = (
                    f"The option {name} is not valid: {quoted(str(value))} is not a choice. "
                    f"Choose from {', '.join(choices)}, or add the house rule that offers it."
                )
                raise OptionError(message, name, problem="invalid_value")


def lists_with_choices(kind: type[Struct], added: Choices) -> dict[str, list[str]]:
    """Each list of an open choice that house rules add to: its default, and then what they add."""
    return {
        name: [*schema["default"], *added[choice]]
        for name, schema in _schemas(kind).items()
        if (choice := schema.get("items", {}).get("x-choices")) in added
    }


def check_seats(kind: type[Struct], given: Mapping[str, object], seats: int, rule: str) -> None:
    """Refuse a house rule's option that names a seat past the last."""
    for name, value, schema in _values(kind, given):
        if _is_seat(value, schema):
            check_seat(_full_name(name, rule), value, seats)


def check_seat(option: str, seat: int | None, seats: int) -> None:
    """Raise `OptionError` if this option names a seat past the last."""
    if seat is not None and seat >= seats:
        message = f"{option} is {seat}, but the seats are 0 to {seats - 1}."
        raise OptionError(message, option, "seats", problem="no_such_seat", seat=seat, seats=seats)


def renumber_seats(
    kind: type[Struct], options: Mapping[str, Any], new_seats: Mapping[int, int]
) -> dict[str, Any]:
    """Written options with each `Seat` changed by `new_seats`, which maps old seats to new.

    An option that names a seat missing from `new_seats` returns to its default.
    """

    def renumber(value: Any, schema: Schema) -> Any:
        return new_seats[value] if _is_seat(value, schema) else value

    schemas = _schemas(kind)
    renumbered = dict(options)
    for name in options.keys() & schemas.keys():
        try:
            renumbered[name] = map_values(renumber, options[name], schemas[name])
        except KeyError:
            renumbered[name] = write_options(kind())[name]
    return renumbered


def still_offered(kind: type[Struct], options: Mapping[str, Any]) -> dict[str, Any]:
    """Another version's written options, less those whose name or value `kind` does not take."""
    kept = {}
    for name, value in options.items():
        with suppress(KozyrError):
            read_options(kind, {name: value})
            kept[name] = value
    return kept


@cache
def _offered(kind: Any) -> dict[str, Any]:
    """Each option's type, by name."""
    withdrawn = kind.withdrawn if issubclass(kind, Options) else ()
    fields = msgspec.structs.fields(kind)
    return {field.name: field.type for field in fields if field.name not in withdrawn}


@cache
def _schemas(kind: Any) -> dict[str, Schema]:
    defaults = write_options(kind())
    return {
        name: {**schema_of(option), "default": defaults[name], "x-order": order}
        for order, (name, option) in enumerate(_offered(kind).items())
    }


def _values(kind: type[Struct], given: Mapping[str, object]) -> list[tuple[str, Any, Schema]]:
    """Each number and text in options that have been read, with its option's name and schema."""
    found: list[tuple[str, Any, Schema]] = []
    for name, option in given.items():

        def note(value: Any, schema: Schema, name: str = name) -> Any:
            found.append((name, value, schema))
            return value

        map_values(note, option, _schemas(kind)[name])
    return found


def _is_seat(value: object, schema: Schema) -> bool:
    return type(value) is int and schema.get("format") == "seat"


def _read_option(name: str, kind: Any, value: object) -> Any:
    try:
        return read_json(value, kind)
    except (msgspec.ValidationError, RecursionError) as error:
        cause = str(error).replace("`$", f"`{name}")[:200]
        if choices := schema_of(kind).get("enum"):
            cause += f". Choose from {', '.join(map(str, choices))}"
        message = f"The option {name} is not valid. {cause}."
        raise OptionError(message, name, problem="invalid_value") from None


def _unknown(name: str, offered: list[str], rule: str) -> KozyrError:
    hint = advice(name, offered, f"It has {', '.join(offered) or 'none'}.")
    owner = f"The house rule {rule}" if rule else "This variant"
    message = f"{owner} has no option {quoted(name)}. {hint}"
    return KozyrError(Reason.UNKNOWN_OPTION, message, option=_full_name(name[:40], rule))


def _full_name(option: str, rule: str) -> str:
    return f"{rule}.{option}" if rule else option
