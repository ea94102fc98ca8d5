"""What the client raises."""

from collections.abc import Mapping
from typing import Any, cast

import grpc
from google.rpc.error_details_pb2 import ErrorInfo, LocalizedMessage
from google.rpc.status_pb2 import Status

from kozyr.v1.game_service_pb2 import Error

_CODES = {code.value[0]: code for code in grpc.StatusCode}


class CallError(Exception):
    """A call that failed: a `reason` for programs, a `message` in English, and its `values`.

    `localized_message` is for players: it is in the client's language, or else is `message`.
    A failure that did not come from Kozyr has the name of its gRPC `code` as its reason.
    """

    def __init__(
        self,
        message: str,
        code: grpc.StatusCode = grpc.StatusCode.UNKNOWN,
        reason: str = "",
        values: Mapping[str, str] | None = None,
        localized_message: str = "",
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.reason = reason or code.name
        self.values = dict(values or {})
        self.localized_message = localized_message or message

    @staticmethod
    def from_play(error: Error) -> "CallError":
        """The refusal in an answer or an update of the Play stream."""
        code = _CODES[error.code]
        return CallError(error.message, code, error.reason, error.values, error.localized_message)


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
    info, localized = ErrorInfo(), LocalizedMessage()
    for key, value in cast(Any, error.trailing_metadata()) or ():
        if key == "grpc-status-details-bin":
            for detail in Status.FromString(value).details:
                detail.Unpack(info)  # each does nothing for a detail of another type
                detail.Unpack(localized)
    if info.domain == "kozyr":
        return CallError(message, code, info.reason, info.metadata, localized.message)
    if code in (grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL):
        return BrokenStreamError(message, code)
    return CallError(message, code)
