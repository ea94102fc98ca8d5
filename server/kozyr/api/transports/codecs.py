"""Messages as protobuf or JSON, for every transport. What cannot be read is refused by cause."""

import json
from functools import cache
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import DecodeError, Message
from google.rpc.error_details_pb2 import ErrorInfo, LocalizedMessage

from kozyr.errors import KozyrError, Reason, invalid
from kozyr.v1.game_service_pb2 import DESCRIPTOR, Error

M = TypeVar("M", bound=Message)


def from_binary(kind: type[M], data: bytes) -> M:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise invalid("", f"The request is not a valid {kind.__name__}.") from None


def from_json(kind: type[M], data: bytes, most_values: int) -> M:
    """Refuses an unknown field, since a misspelt `seenSeq` would otherwise do nothing."""
    if len(data) > most_values and _count_values(data) > most_values:
        message = f"A request in JSON may have at most {most_values} values."
        raise KozyrError(Reason.TOO_LARGE, message, field="", limit=most_values)
    try:
        text = data.decode("utf-8-sig") or "{}"
        _require_objects(json.loads(text, parse_constant=_refuse_constant), kind.DESCRIPTOR, "It")
        # protobuf-py's parser is faster, but deep nesting overflows its stack and ends the process.
        return json_format.Parse(text, kind())
    except (json_format.ParseError, ValueError, RecursionError) as error:
        cause = ascii(" ".join(str(error)[:1000].split()))[1:-1]
        raise invalid("", f"The request is not a valid {kind.__name__}. {cause}") from None


def to_json(kind: type[Message], data: bytes) -> str:
    """By protobuf-py, whose compiled code is four times as fast as `json_format`."""
    described = _registry().message(kind.DESCRIPTOR.full_name)
    assert described
    text: str = described.type.from_binary(data).to_json()
    return text


def message_to_json(message: Message) -> bytes:
    return to_json(type(message), message.SerializeToString()).encode()


def error_details(error: Error) -> list[Message]:
    """A refusal as the details of a status. Clients of 1.0 expect the reason to come first."""
    details = [ErrorInfo(domain="kozyr", reason=error.reason, metadata=error.values)]
    if error.localized_message:
        details.append(LocalizedMessage(locale=error.locale, message=error.localized_message))
    return details


def _count_values(data: bytes) -> int:
    """Without parsing, which takes a hundred times as long."""
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = b"0".join(unescaped.split(b'"')[::2]).translate(None, b" \t\r\n")
    opened = marks.count(b"{") + marks.count(b"[") - marks.count(b"{}") - marks.count(b"[]")
    return 1 + marks.count(b",") + opened


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON.")


def _require_objects(value: object, descriptor: Any, name: str) -> None:
    """protobuf's parser takes an empty list or string for an empty message."""
    if descriptor.file.package == "google.protobuf":
        return  # these have JSON forms of their own, which it does check
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a JSON object.")
    for key, content in value.items():
        field = descriptor.fields_by_camelcase_name.get(key) or descriptor.fields_by_name.get(key)
        if content is None or not field or not (inner := field.message_type):
            continue
        if not field.is_repeated:
            _require_objects(content, inner, key)
        elif isinstance(content, list) and not inner.GetOptions().map_entry:
            for item in content:
                _require_objects(item, inner, f"Each of {key}")


@cache
def _registry() -> Any:
    from protobuf import wkt  # slow to import, and a server for gRPC alone never needs it

    files = {file.name: file for file in _with_imports(DESCRIPTOR)}
    described = wkt.FileDescriptorSet.from_binary(
        FileDescriptorSet(file=files.values()).SerializeToString()
    )
    return described.to_registry()


def _with_imports(file: FileDescriptor) -> list[FileDescriptorProto]:
    described = FileDescriptorProto.FromString(file.serialized_pb)
    for message in described.message_type:
        known = file.message_types_by_name[message.name].fields_by_name
        for field in message.field:  # generated code leaves these out, and protobuf-py needs them
            field.json_name = known[field.name].json_name
    return [*(each for other in file.dependencies for each in _with_imports(other)), described]
