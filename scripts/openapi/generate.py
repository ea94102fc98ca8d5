"""Writes the OpenAPI description of the JSON calls. With --check, only says whether it is current.

grpc-gateway's plugin makes it from the proto, at the version that go.mod pins. This adds what the
proto does not hold: each call's path, the credential, and the body of a refusal.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from google.api.annotations_pb2 import http
from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from kozyr.errors import Reason
from scripts.generated_files import write_or_check

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
OUTPUT = "server/kozyr/api/openapi.json"
SERVICE_FILE = "kozyr/v1/game_service.proto"

Json = dict[str, Any]

INFO = {
    "title": "Kozyr",
    "version": "v1",
    "description": "Every call but the streams, which are WatchTable, WatchChanges and Play. An "
    "answer leaves out the fields that are zero or empty. A duration is written as `1.5s`.",
}


def text(description: str) -> Json:
    return {"type": "string", "description": description}


def record(description: str, **properties: Json) -> Json:
    return {"type": "object", "description": description, "properties": properties}


def schema(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


REFUSAL_SCHEMAS = {
    "Refusal": record(
        "Why a call failed. With `unavailable` its outcome is unknown: send the request again.",
        code=text("The gRPC status in lower case, such as `not_found`."),
        message=text("A sentence that a player can read."),
        details={"type": "array", "items": schema("RefusalDetail")},
    ),
    "RefusalDetail": record(
        "The first is the reason. A second has the sentence in the language that was asked for.",
        type=text("`google.rpc.ErrorInfo` or `google.rpc.LocalizedMessage`."),
        value=text("The detail as protobuf, in base64."),
        debug=schema("RefusalInfo"),
    ),
    "RefusalInfo": record(
        "A detail as JSON.",
        reason=text("One of ErrorReason, unless the server is newer than this description."),
        domain=text("`kozyr`."),
        metadata={"type": "object", "additionalProperties": {"type": "string"}},
        locale=text("The language of `message`."),
        message=text("The refusal in a player's words."),
    ),
    "ErrorReason": {
        **text("\n".join(f"- `{reason.name}`: {reason.meaning}" for reason in Reason)),
        "enum": [reason.name for reason in Reason],
    },
}
REFUSED = {
    "description": "A refusal.",
    "content": {"application/json": {"schema": schema("Refusal")}},
}
LANGUAGE = {"name": "accept-language", "in": "header", "schema": text("Asks for finished text.")}
BEARER = {"type": "http", "scheme": "bearer", "description": "A token, or an application's key."}


def plugin_request() -> CodeGeneratorRequest:
    """The paths are added here, so that nobody who compiles the proto needs Google's imports."""
    with TemporaryDirectory() as folder:
        out = Path(folder) / "descriptors"
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", f"-o{out}"]
        flags = "--include_imports", "--include_source_info"
        subprocess.run([*protoc, *flags, f"proto/{SERVICE_FILE}"], cwd=ROOT, check=True)
        files = FileDescriptorSet.FromString(out.read_bytes()).file
    [service] = files[-1].service
    for method in service.method:
        if not method.server_streaming:
            rule = method.options.Extensions[http]
            rule.post, rule.body = f"/{files[-1].package}.{service.name}/{method.name}", "*"
    return CodeGeneratorRequest(
        file_to_generate=[SERVICE_FILE], proto_file=files, parameter="disable_default_errors"
    )


def generated() -> str:
    request = plugin_request().SerializeToString()
    output = subprocess.check_output(
        ["go", "tool", "protoc-gen-openapiv3"], input=request, cwd=HERE
    )
    response = CodeGeneratorResponse.FromString(output)
    if response.error:
        sys.exit(response.error)
    [file] = response.file
    return file.content


def description() -> Json:
    # A generated client names its classes and methods after these, so the prefixes go.
    short = generated().replace('"kozyr.v1.', '"').replace("schemas/kozyr.v1.", "schemas/")
    document: Json = json.loads(short.replace('"GameService_', '"'))
    components = document["components"]
    for call in (path["post"] for path in document["paths"].values()):
        call["parameters"] = [{"$ref": "#/components/parameters/Language"}]
        call["responses"]["default"] = {"$ref": "#/components/responses/Refused"}
        # The plugin leaves a request unnamed, and each generator would invent a name of its own.
        body, name = call["requestBody"]["content"]["application/json"], call["operationId"]
        components["schemas"][f"{name}Request"] = body["schema"]
        body["schema"] = schema(f"{name}Request")
    components["schemas"] |= REFUSAL_SCHEMAS
    components["parameters"] = {"Language": LANGUAGE}
    components["responses"] = {"Refused": REFUSED}
    components["securitySchemes"] = {"bearer": BEARER}
    return document | {"info": INFO, "security": [{"bearer": []}, {}]}


def main() -> None:
    write_or_check({ROOT / OUTPUT: json.dumps(description(), indent=1, ensure_ascii=False) + "\n"})


if __name__ == "__main__":
    main()
