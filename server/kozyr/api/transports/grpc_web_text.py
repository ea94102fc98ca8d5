"""gRPC-Web's text mode, which is its binary mode in base64. connectrpc has only the binary one."""

import binascii
import re
from base64 import b64decode, b64encode

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TEXT = "application/grpc-web-text"
_BINARY = "application/grpc-web"
_AFTER_PADDING = re.compile(rb"(?<==)(?!=)")


async def serve_as_text(binary: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    unread = b""

    async def receive_decoded() -> Message:
        nonlocal unread
        message = await receive()
        if message["type"] != "http.request":
            return message
        text = unread + b"".join(message.get("body", b"").split())
        whole = len(text) - len(text) % 4 if message.get("more_body") else len(text)
        unread = text[whole:]
        return {**message, "body": _decode(text[:whole])}

    async def send_encoded(message: Message) -> None:
        if message["type"] == "http.response.start":
            _rename_content_type(MutableHeaders(scope=message), _BINARY, TEXT)
        else:
            message["body"] = b64encode(message["body"])
        await send(message)

    _rename_content_type(MutableHeaders(scope=scope), TEXT, _BINARY)
    await binary(scope, receive_decoded, send_encoded)


def _decode(text: bytes) -> bytes:
    """A sender may pad wherever it flushes, so the text can be several pieces of base64."""
    try:
        return b"".join(b64decode(piece, validate=True) for piece in _AFTER_PADDING.split(text))
    except binascii.Error:
        raise ConnectError(Code.INVALID_ARGUMENT, f"The body of {TEXT} must be base64.") from None


def _rename_content_type(headers: MutableHeaders, old: str, new: str) -> None:
    if "content-type" in headers:
        headers["content-type"] = headers["content-type"].replace(old, new)
