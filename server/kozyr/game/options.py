"""A variant's options: read from JSON, written back, and described as a JSON Schema."""

from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from itertools import chain, repeat
from typing import Annotated, Any, ClassVar, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import FieldInfo

from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game.cards import Card
from kozyr.game.errors import OptionError, UnreadableError

Seat = Annotated[int, Meta(ge=0, extra_json_schema={"format": "seat"})]
"""An option's value that is a seat. It follows its player when the seats are renumbered."""


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this, giving each option a type, a default and a `Meta(description=...)`."""

    withdrawn: ClassVar[frozenset[str]] = frozenset()
    """Inherited options that this variant does not offer. They keep their defaults."""

    first_dealer: Annotated[
        Seat | None, Meta(description="The seat that deals first; null draws lots.")
    ] = None


OptionsT = TypeVar("OptionsT", bound=Options)


def read_options(kind: type[OptionsT], given: Mapping[str, object]) -> OptionsT:
    offered = _offered(kind)
    values = {}
    for name, value in given.items():
        if name not in offered:
            raise _unknown(name, list(offered))
        values[name] = _read_option(offered[name], value)
    return kind(**values)


def write_options(options: Options) -> dict[str, Any]:
    """Every option on offer, defaults included, as plain JSON values."""
    return {name: _plain(getattr(options, name)) for name in _offered(type(options))}


def options_schema(kind: type[Options]) -> dict[str, Any]:
    """`x-order` numbers the properties, since a protobuf Struct does not keep their order."""
    offered = _offered(kind)
    defaults = write_options(kind())
    schemas, definitions = msgspec.json.schema_components(
        [field.type for field in offered.values()], schema_hook=_card_schema
    )
    properties = {
        name: {**_inline(schema, definitions), "default": defaults[name], "x-order": order}
        for order, (name, schema) in enumerate(zip(offered, schemas, strict=True))
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def renumber_seats(
    kind: type[Options], options: Mapping[str, Any], new_seats: Mapping[int, int]
) -> dict[str, Any]:
    """Written options with each `Seat` changed by `new_seats`, which maps old seats to new.

    An option that names a seat missing from `new_seats` returns to its default.
    """
    schemas = options_schema(kind)["properties"]
    renumbered = dict(options)
    for name in options.keys() & schemas.keys():
        try:
            renumbered[name] = _renumbered(_whole_numbers(options[name]), schemas[name], new_seats)
        except KeyError:
            renumbered[name] = schemas[name]["default"]
    return renumbered


def still_offered(kind: type[Options], options: Mapping[str, Any]) -> dict[str, Any]:
    """Another version's written options, less those whose name or value `kind` does not take."""
    kept = {}
    for name, value in options.items():
        with suppress(KozyrError):
            read_options(kind, {name: value})
            kept[name] = value
    return kept


def encode_card(card: object) -> str:
    """msgspec's `enc_hook` for anything that holds cards."""
    if isinstance(card, Card):
        return card.text
    raise NotImplementedError(f"a {type(card).__name__} cannot be written as JSON")


def decode_card(kind: type, text: object) -> Card:
    """msgspec's `dec_hook` for anything that holds cards."""
    if kind is not Card:
        raise NotImplementedError(f"a {kind.__name__} cannot be read from JSON")
    if not isinstance(text, str):
        raise TypeError("Expected a card such as '7S'")
    try:
        return Card(text)
    except UnreadableError as error:
        raise ValueError(error.message.removesuffix(".")) from None


def _offered(kind: type[Options]) -> dict[str, FieldInfo]:
    if kind not in _FIELDS:
        fields = msgspec.structs.fields(kind)
        _FIELDS[kind] = {field.name: field for field in fields if field.name not in kind.withdrawn}
    return _FIELDS[kind]


_FIELDS: dict[type[Options], dict[str, FieldInfo]] = {}


def _read_option(field: FieldInfo, value: object) -> Any:
    try:
        return msgspec.convert(_whole_numbers(value), field.type, dec_hook=decode_card)
    except (msgspec.ValidationError, RecursionError) as error:
        problem = str(error).replace("`$", f"`{field.name}")[:200]
        if choices := _choices(field.type):
            problem += f". Choose from {', '.join(map(str, choices))}"
        raise OptionError(f"The option {field.name} is not valid. {problem}.", field.name) from None


def _choices(kind: object) -> list[object]:
    schemas, definitions = msgspec.json.schema_components([kind], schema_hook=_card_schema)
    return list(_inline(schemas[0], definitions).get("enum", ()))


def _whole_numbers(value: object) -> object:
    """A protobuf Struct has only floats, so 36 arrives as 36.0."""
    match value:
        case float() if value.is_integer():
            return int(value)
        case list() | tuple():
            return [_whole_numbers(item) for item in value]
        case dict():
            return {name: _whole_numbers(item) for name, item in value.items()}
    return value


def _renumbered(value: Any, schema: Any, new_seats: Mapping[int, int]) -> Any:
    if not isinstance(schema, dict):
        return value
    for choice in schema.get("anyOf", ()):
        value = _renumbered(value, choice, new_seats)
    if isinstance(value, list):
        schemas = chain(schema.get("prefixItems", ()), repeat(schema.get("items")))
        return list(map(_renumbered, value, schemas, repeat(new_seats)))
    if isinstance(value, dict):
        fields, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {
            name: _renumbered(item, fields.get(name, other), new_seats)
            for name, item in value.items()
        }
    return new_seats[value] if type(value) is int and schema.get("format") == "seat" else value


def _unknown(name: str, offered: list[str]) -> KozyrError:
    close = get_close_matches(name[:40], offered, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"It has {', '.join(offered)}."
    message = f"This variant has no option {quoted(name)}. {advice}"
    return KozyrError(Reason.UNKNOWN_OPTION, message, option=name[:40])


def _plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=encode_card))


def _card_schema(kind: type) -> dict[str, Any]:
    if kind is not Card:
        raise NotImplementedError(f"a {kind.__name__} has no JSON Schema")
    return {"type": "string", "format": "card"}


def _inline(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """Resolve every `$ref`, so that a frontend can build a form without a schema library."""
    if isinstance(schema, list):
        return [_inline(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    own = {key: _inline(value, definitions) for key, value in schema.items() if key != "$ref"}
    if "$ref" not in schema:
        return own
    return {**_inline(definitions[schema["$ref"].rpartition("/")[2]], definitions), **own}
