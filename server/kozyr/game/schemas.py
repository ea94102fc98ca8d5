"""Plain JSON values, and the JSON Schemas that describe them."""

from collections.abc import Callable, Mapping
from itertools import chain, repeat
from typing import Any

import msgspec

from kozyr.game.cards import Card
from kozyr.game.errors import UnreadableError

Schema = dict[str, Any]


def read_json(value: object, kind: Any) -> Any:
    """`value` as this type. Raises `msgspec.ValidationError`."""
    return msgspec.convert(_whole_numbers(value), kind, dec_hook=decode_card)


def write_json(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=encode_card))


def schema_of(kind: Any) -> Schema:
    """With every `$ref` resolved, so that a frontend can build a form without a schema library."""
    (schema,), definitions = msgspec.json.schema_components([kind], schema_hook=_card_schema)
    return dict(_inline(schema, definitions))


def map_values(change: Callable[[Any, Schema], Any], value: Any, schema: Any) -> Any:
    """`value` with each number and text in it passed through `change`, along with its schema."""
    if not isinstance(schema, dict):
        return value
    for choice in schema.get("anyOf", ()):
        value = map_values(change, value, choice)
    if isinstance(value, list | tuple):
        schemas = chain(schema.get("prefixItems", ()), repeat(schema.get("items")))
        return list(map(map_values, repeat(change), value, schemas))
    if isinstance(value, dict):
        fields, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {
            name: map_values(change, item, fields.get(name, other)) for name, item in value.items()
        }
    return value if value is None else change(_whole_numbers(value), schema)


def with_choices(schema: Any, added: Mapping[str, tuple[str, ...]]) -> Any:
    """A copy in which each list of choices named by `x-choices` has those `added` to it."""
    if isinstance(schema, list):
        return [with_choices(item, added) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: with_choices(value, added) for key, value in schema.items()}
    if "x-choices" in copy:
        copy["enum"] += added.get(copy["x-choices"], ())
    return copy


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


def _card_schema(kind: type) -> Schema:
    if kind is not Card:
        raise NotImplementedError(f"a {kind.__name__} has no JSON Schema")
    return {"type": "string", "format": "card"}


def _inline(schema: Any, definitions: Mapping[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_inline(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    own = {key: _inline(value, definitions) for key, value in schema.items() if key != "$ref"}
    if "$ref" not in schema:
        return own
    return {**_inline(definitions[schema["$ref"].rpartition("/")[2]], definitions), **own}
