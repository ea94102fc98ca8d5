"""Writes the proto's `ErrorReason` from `Reason`. With --check, only says whether it is current."""

from itertools import count
from pathlib import Path
from textwrap import fill

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from kozyr.errors import Reason
from scripts.generated_files import write_or_check

PROTO = Path(__file__).resolve().parent.parent / "proto"
FILE = "kozyr/v1/error_reason.proto"

HEAD = """\
// Made by `make generate` from server/kozyr/errors.py. Edit that.

syntax = "proto3";

package kozyr.v1;

option go_package = "kozyr/gen/kozyr/v1;kozyrv1";
option java_multiple_files = true;
option java_outer_classname = "ErrorReasonProto";
option java_package = "kozyr.v1";

// Why a call was refused. A value's name is the `reason` of a `google.rpc.ErrorInfo` or an `Error`,
// and its number is never sent. A newer server may send other names, so fall back on the status.
//
// Each comment gives the gRPC status, and names the values that come with the reason.
enum ErrorReason {
  // Never sent.
  ERROR_REASON_UNSPECIFIED = 0;
"""


def released_numbers() -> dict[str, int]:
    files = FileDescriptorSet.FromString((PROTO / "released.binpb").read_bytes()).file
    enums = (enum for file in files if file.name == FILE for enum in file.enum_type)
    return {value.name: value.number for enum in enums for value in enum.value}


def proto(released: dict[str, int]) -> str:
    """A released number never changes, wherever a new reason is put in `Reason`."""
    unused, values = count(max(released.values(), default=0) + 1), ""
    for reason in Reason:
        meaning = f"{reason.status}: {reason.meaning}"
        comment = fill(meaning, 100, initial_indent="  // ", subsequent_indent="  // ")
        values += f"{comment}\n  {reason.name} = {released.get(reason.name) or next(unused)};\n"
    return f"{HEAD}{values}}}\n"


def main() -> None:
    write_or_check({PROTO / FILE: proto(released_numbers())})


if __name__ == "__main__":
    main()
