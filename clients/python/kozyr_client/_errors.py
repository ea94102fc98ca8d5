"""What the client raises."""

from collections.abc import Mapping
from typing import Any, cast

import grpc
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status


class CallError(Exception):
    """A call that failed: a `reason` for programs, a `message` for players, and its `values`.

    A failure that did not come from Kozyr has the name of its gRPC `code` as its reason.
    """

    def __init__(
        self,
        message: str,
        code: grpc.StatusCode = grpc.StatusCode.UNKNOWN,
        reason: str = "",
        values: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.reason = reason or code.name
        self.values = dict(values or {})


class UnavailableError(CallError):
    """The client's patience ran out, and the call may or may not have acted.

    To find out without acting twice, repeat it with this `request_id`.
    """

    request_id = ""


class BrokenStreamError(CallError):
    """UNKNOWN or INTERNAL that Kozyr did not send: how a proxy reports a node that has died."""


class ServerStartError(Exception):
    """A private server did not start."""


def read_error(error: grpc.RpcError) -> CallError:
    message, code = error.details() or error.code().name, error.code()
    for key, value in cast(Any, error.trailing_metadata()) or ():
        if key != "grpc-status-details-bin":
            continue
        for detail in Status.FromString(value).details:
            info = ErrorInfo()
            if detail.Unpack(info) and info.domain == "kozyr":
                return CallError(message, code, info.reason, info.metadata)
    if code in (grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL):
        return BrokenStreamError(message, code)
    return CallError(message, code)
