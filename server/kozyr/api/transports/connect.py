"""The service over Connect and gRPC-Web, as an ASGI application."""

from collections.abc import AsyncGenerator, Callable, Hashable
from contextlib import aclosing
from functools import lru_cache, partial
from typing import Any, NamedTuple, cast

from connectrpc.code import Code
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError, ErrorDetail
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from protobuf import wkt
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from kozyr.api.calls import reporting, routes
from kozyr.api.calls.call import Call
from kozyr.api.calls.faults import ConnectionCutError
from kozyr.api.service import Service
from kozyr.api.transports import codecs, grpc_web_text
from kozyr.api.transports.headers import new_call
from kozyr.errors import KozyrError

Context = RequestContext[Any, Any]

_GRPC_WEB_TYPES = [
    f"application/{mode}{codec}"
    for mode in ("grpc-web", "grpc-web-text")
    for codec in ("", "+proto", "+json")
]
_UNARY_TYPES = ["application/json", "application/proto", *_GRPC_WEB_TYPES]
_STREAM_TYPES = ["application/connect+json", "application/connect+proto", *_GRPC_WEB_TYPES]
_MOST_CONSTANTS = 64  # about one for each language


class _Request(NamedTuple):
    """Left unread by the codec, since the caller has not been admitted yet."""

    body: bytes
    decode: routes.Decode


class _Answer(NamedTuple):
    kind: type[Message]
    data: bytes


class _Constant(bytes):
    """An answer that is the same for everyone, so its JSON and its gzip may be kept."""


class ConnectApplication:
    """Serves `/SERVICE/{method}`, and explains what connectrpc would refuse with no body."""

    def __init__(self, service: Service) -> None:
        self._service: Any = _Service(service)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        content_type = Headers(scope=scope).get("content-type", "").partition(";")[0]
        content_type = content_type.strip().lower()
        method = routes.SERVICE.methods_by_name.get(scope["path_params"]["method"])
        if scope["method"] == "POST" and (refusal := _refuse_early(method, content_type)):
            await refusal(scope, receive, send)
            return
        # connectrpc fails on a header that is not UTF-8, and on parameters of gRPC-Web's types.
        scope["headers"] = [
            (name, content_type.encode() if name == b"content-type" else _as_utf8(value))
            for name, value in scope["headers"]
        ]
        if content_type.startswith(grpc_web_text.TEXT):
            await grpc_web_text.serve_as_text(self._service, scope, receive, send)
        else:
            await self._service(scope, receive, send)


def _as_utf8(value: bytes) -> bytes:
    return value.decode(errors="replace").encode()


def _refuse_early(method: MethodDescriptor | None, content_type: str) -> Response | None:
    if not method or method.client_streaming:
        message = "Play needs gRPC or a WebSocket." if method else "There is no such call."
        return JSONResponse({"code": "unimplemented", "message": message}, 404)
    accepted = _STREAM_TYPES if method.server_streaming else _UNARY_TYPES
    if content_type in accepted:
        return None
    message = f"{method.name} takes the content type {accepted[0]}, {accepted[1]} or gRPC-Web's."
    if content_type.partition("+")[0] == "application/grpc":
        message += " gRPC itself is served on the other port."
    elif method.server_streaming:
        message += " It is a stream: each message follows a zero byte and its length in four bytes."
    body = {"code": "invalid_argument", "message": message}
    return JSONResponse(body, 415, {"accept-post": ", ".join(accepted)})


class _Service(ConnectASGIApplication[Service]):
    def __init__(self, service: Service) -> None:
        methods = [method for method in routes.SERVICE.methods if not method.client_streaming]
        super().__init__(
            service=service,
            endpoints=lambda service: {
                f"{self.path}/{m.name}": _endpoint(service, m) for m in methods
            },
            read_max_bytes=service.limits.message_bytes,
            compressions=[_Gzip()],
            codecs=[
                _Codec("proto", codecs.from_binary, lambda answer: answer.data),
                _Codec(
                    "json",
                    partial(codecs.from_json, most_values=service.limits.json_values),
                    _to_json,
                ),
            ],
        )

    @property
    def path(self) -> str:
        return f"/{routes.SERVICE.full_name}"


def _endpoint(service: Service, method: MethodDescriptor) -> Any:
    response = GetMessageClass(method.output_type)

    constant = method.name == "ListVariants"

    def serialised(answer: routes.Answer) -> _Answer:
        data = answer if isinstance(answer, bytes) else answer.SerializeToString()
        return _Answer(response, _Constant(data) if constant else data)

    async def unary(request: _Request, context: Context) -> _Answer:
        call = _call(service, context)
        try:
            return serialised(await routes.answer(call, *request))
        except KozyrError as error:
            raise _connect_error(error, call) from None

    async def streaming(request: _Request, context: Context) -> AsyncGenerator[_Answer]:
        context.response_headers["x-accel-buffering"] = "no"  # or nginx holds updates back
        call = _call(service, context)
        try:
            async with aclosing(routes.stream(call, *request)) as messages:
                async for message in messages:
                    yield serialised(message)
        except KozyrError as error:
            raise _connect_error(error, call) from None

    info: MethodInfo[Any, Any] = MethodInfo(
        name=method.name,
        service_name=routes.SERVICE.full_name,
        input=GetMessageClass(method.input_type),
        output=response,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
    )
    if method.server_streaming:
        return Endpoint.server_stream(info, streaming)
    return Endpoint.unary(info, unary)


def _call(service: Service, context: Context) -> Call:
    headers = list(context.request_headers.allitems())
    return new_call(service, context.method.name, headers, lambda: context.client_address or "")


class _Codec:
    def __init__(
        self, name: str, decode: routes.Decode, encode: Callable[[_Answer], bytes]
    ) -> None:
        self._name, self._decode, self._encode = name, decode, encode

    def name(self) -> str:
        return self._name

    def encode(self, message: _Answer) -> bytes:
        return self._encode(message)

    def decode(self, data: bytes | bytearray, message_class: object) -> _Request:
        return _Request(bytes(data), self._decode)


def _to_json(answer: _Answer) -> bytes:
    is_constant = isinstance(answer.data, _Constant)
    return (
        _constant_json(cast(Hashable, answer)) if is_constant else codecs.to_json(*answer).encode()
    )


@lru_cache(maxsize=_MOST_CONSTANTS)
def _constant_json(answer: _Answer) -> bytes:
    return _Constant(codecs.to_json(*answer).encode())


class _Gzip(GzipCompression):
    def __init__(self) -> None:
        super().__init__()
        self._compress_once = lru_cache(maxsize=2 * _MOST_CONSTANTS)(super().compress)

    def compress(self, data: bytes | bytearray | memoryview) -> bytes:
        return self._compress_once(data) if isinstance(data, _Constant) else super().compress(data)


class _ReadableDetail(ErrorDetail):
    """Also shows as JSON under `debug`, for those who have `curl` and no protobuf."""

    def __init__(self, info: Message) -> None:
        url = f"type.googleapis.com/{info.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=url, value=info.SerializeToString()))
        self._readable = wkt.Struct.from_python(json_format.MessageToDict(info))

    def value(self, *_: Any) -> Any:
        return self._readable


def _connect_error(error: KozyrError, call: Call) -> ConnectError:
    if isinstance(error, ConnectionCutError):
        return ConnectError(Code.UNAVAILABLE, error.message)
    refusal = reporting.as_message(error, call)
    details = [_ReadableDetail(detail) for detail in codecs.error_details(refusal)]
    return ConnectError(Code[error.reason.status], refusal.message, details)
