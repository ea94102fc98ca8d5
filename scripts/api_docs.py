"""Writes the references that follow from the source. With --check, only says if they are current.

The API page comes from the comments and `Reason`, and the scenario format's JSON Schema from
its structs.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    MethodDescriptorProto,
)

from kozyr.errors import Reason
from kozyr.testing.scenarios import Scenario
from scripts.generated_files import write_or_check

ROOT = Path(__file__).resolve().parent.parent
COMMON = 10  # a field that this many messages describe alike is described once

Row = tuple[str, str, str]

INTRODUCTION = """\
<!-- Made by `make generate` from proto/ and server/kozyr/errors.py. Edit those. -->

# API reference

[Calls](#calls) · [Messages](#messages) · [Enums](#enums) · [Errors](#errors).
For how they fit together, see [Writing a frontend](../building/frontend.md).

The service is `kozyr.v1.GameService`. The gRPC port serves it with reflection. The HTTP port serves
each call at `/kozyr.v1.GameService/CALL`: `Play` over a
[WebSocket](../building/wire.md#websocket), and the others
over Connect and gRPC-Web. In JSON, answers name their fields in lowerCamelCase and leave out those
that are zero or empty, unless they are `optional` and set. Requests may use either spelling.
"""

ERRORS = """\
A refusal has a gRPC status, a sentence that a player can read, and a `google.rpc.ErrorInfo` with
the domain `kozyr`, one of these reasons, and the values named here as its metadata. New reasons may
be added, so fall back on the status. The proto has them as the enum `ErrorReason`, in
`error_reason.proto`.
"""


class Proto:
    """One compiled file. Its comments are found by the path of field numbers to an element."""

    def __init__(self, file: FileDescriptorProto) -> None:
        self.file = file
        self._comments = {
            tuple(place.path): place.leading_comments for place in file.source_code_info.location
        }

    def paragraphs(self, *path: int) -> list[str]:
        return [" ".join(part.split()) for part in self._comments[path].split("\n\n")]

    def comment(self, *path: int) -> str:
        return " ".join(self.paragraphs(*path))


def compile_protos() -> list[Proto]:
    with TemporaryDirectory() as folder:
        out = Path(folder) / "descriptors"
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}"]
        files = map(str, sorted((ROOT / "proto").rglob("*.proto")))
        subprocess.run([*protoc, "--include_source_info", f"-o{out}", *files], check=True)
        return [Proto(file) for file in FileDescriptorSet.FromString(out.read_bytes()).file]


def api_reference(protos: Sequence[Proto]) -> Iterator[str]:
    messages = {
        message.name: (message, proto, (FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, index))
        for proto in protos
        for index, message in enumerate(proto.file.message_type)
    }
    yield INTRODUCTION.rstrip()

    yield "## Calls"
    [home] = [proto for proto in protos if proto.file.service]
    service = (FileDescriptorProto.SERVICE_FIELD_NUMBER, 0)
    methods = home.file.service[0].method
    summaries = [home.comment(*service, 2, index) for index in range(len(methods))]
    yield from home.paragraphs(*service)
    calls = list(zip(methods, summaries, strict=True))
    yield ", ".join(link(call.name) for call in methods)
    counts = Counter(row for message in messages.values() for row in rows_of(*message))
    common = [row for row, count in counts.items() if count >= COMMON]
    yield from ("Many calls have these common fields:", *fields(common))
    for call, summary in calls:
        yield from (f"### {call.name}", summary)
        for side, name in sides(call):
            every = rows_of(*messages.pop(name))
            own = [row for row in every if row not in common]
            shared = ", ".join(row[0] for row in every if row in common)
            lead = f"{side} `{name}`" + (f", with {shared}" if shared else "")
            yield lead + (
                (" and:" if shared else ":") if own else "." if shared else ", which is empty."
            )
            yield from fields(own)

    yield "## Messages"
    for name, (message, proto, path) in sorted(messages.items()):
        yield from (f"### {name}", *proto.paragraphs(*path), *fields(rows_of(message, proto, path)))

    yield "## Enums"
    for proto in protos:
        for index, enum in enumerate(proto.file.enum_type):
            if enum.name == "ErrorReason":  # it has a section of its own
                continue
            path = (FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER, index)
            rows = [(f"`{v.name}`", proto.comment(*path, 2, n)) for n, v in enumerate(enum.value)]
            yield from (f"### {enum.name}", proto.comment(*path), table(["Value", "Meaning"], rows))

    yield from ("## Errors", ERRORS.rstrip())
    reasons = [(f"`{reason.name}`", reason.status, reason.meaning) for reason in Reason]
    yield table(["Reason", "Status", "Meaning"], reasons)


def sides(call: MethodDescriptorProto) -> Iterator[tuple[str, str]]:
    yield "Takes" + " a stream of" * call.client_streaming, call.input_type.rpartition(".")[2]
    yield "Gives" + " a stream of" * call.server_streaming, call.output_type.rpartition(".")[2]


def rows_of(message: DescriptorProto, proto: Proto, path: tuple[int, ...]) -> list[Row]:
    return [
        (f"`{field.name}`", type_of(field, message), proto.comment(*path, 2, index))
        for index, field in enumerate(message.field)
    ]


def fields(rows: Sequence[Row]) -> Iterator[str]:
    if rows:
        yield table(["Field", "Type", "Meaning"], rows)


def type_of(field: FieldDescriptorProto, message: DescriptorProto) -> str:
    short = field.type_name.rpartition(".")[2]
    for entry in message.nested_type:
        if entry.name == short and entry.options.map_entry:
            key, value = (type_of(part, entry) for part in entry.field)
            return f"map of {key} to {value}"
    if field.type_name.startswith(".kozyr."):
        name = link(short)
    else:
        name = field.type_name[1:] or FieldDescriptorProto.Type.Name(field.type)[5:].lower()
    if field.label == FieldDescriptorProto.LABEL_REPEATED:
        return f"repeated {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
    return name


def link(name: str) -> str:
    """A request is described under its call."""
    return f"[{name}](#{name.removesuffix('Request').lower()})"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


def scenario_schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(Scenario), indent=2, ensure_ascii=False) + "\n"


def main() -> None:
    fresh = {
        "docs/reference/api.md": "\n\n".join(api_reference(compile_protos())) + "\n",
        "docs/scenario.schema.json": scenario_schema(),
    }
    write_or_check({ROOT / name: text for name, text in fresh.items()})


if __name__ == "__main__":
    main()
