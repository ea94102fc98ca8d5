"""The service over Connect and gRPC-Web, as an ASGI application."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from protobuf import wkt

from kozyr.api import outcomes, routes
from kozyr.api.addresses import origin_of
from kozyr.api.call import Call, bearer_token
from kozyr.api.fields import invalid
from kozyr.api.node import Node
from kozyr.errors import KozyrError

Context = RequestContext[Any, Any]


class ConnectApplication(ConnectASGIApplication[Node]):
    def __init__(self, node: Node) -> None:
        methods = [method for method in routes.SERVICE.methods if not method.client_streaming]
        super().__init__(
            service=node,
            endpoints=lambda node: {f"{self.path}/{m.name}": _endpoint(node, m) for m in methods},
            read_max_bytes=node.limits.message_bytes,
            codecs=[_Binary(), _Json()],
        )

    @property
    def path(self) -> str:
        return f"/{routes.SERVICE.full_name}"


def _endpoint(node: Node, method: MethodDescriptor) -> Any:
    response = GetMessageClass(method.output_type)

    def as_message(answer: routes.Answer) -> Message:
        return response.FromString(answer) if isinstance(answer, bytes) else answer

    async def unary(request: Message, context: Context) -> Message:
        try:
            return as_message(await routes.answer(_call(node, context), request))
        except KozyrError as error:
            raise _connect_error(error) from None

    async def streaming(request: Message, context: Context) -> AsyncGenerator[Message]:
        context.response_headers["x-accel-buffering"] = "no"  # or nginx holds updates back
        try:
            async with aclosing(routes.stream(_call(node, context), request)) as messages:
                async for message in messages:
                    yield as_message(message)
        except KozyrError as error:
            raise _connect_error(error) from None

    info = MethodInfo(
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


def _call(node: Node, context: Context) -> Call:
    headers = context.request_headers

    def origin() -> str:
        forwarded_for = ",".join(headers.getall("x-forwarded-for"))
        return origin_of(context.client_address or "", forwarded_for, node.config.trusted_proxies)

    return Call(node, context.method.name, bearer_token(headers.get("authorization", "")), origin)


class _Binary:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message:
        try:
            return message_class.FromString(bytes(data))
        except DecodeError:
            problem = f"The request is not a valid {message_class.__name__}."
            raise _connect_error(invalid("", problem)) from None


class _Json:
    """Refuses an unknown field, since a misspelt `seenSeq` would otherwise do nothing."""

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        return json_format.MessageToJson(message, indent=None, ensure_ascii=False).encode()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message:
        try:
            return json_format.Parse(data.decode("utf-8-sig") or "{}", message_class())
        except (json_format.ParseError, ValueError, RecursionError) as error:
            cause = ascii(" ".join(str(error).split()))[1:-1]
            problem = f"The request is not a valid {message_class.__name__}. {cause}"
            raise _connect_error(invalid("", problem)) from None


class _ReadableDetail(ErrorDetail):
    """Also shows as JSON under `debug`, for those who have `curl` and no protobuf."""

    def __init__(self, info: Message) -> None:
        url = f"type.googleapis.com/{info.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=url, value=info.SerializeToString()))
        self._readable = wkt.Struct.from_python(json_format.MessageToDict(info))

    def value(self, *_: Any) -> Any:
        return self._readable


def _connect_error(error: KozyrError) -> ConnectError:
    refusal = outcomes.as_message(error)
    detail = _ReadableDetail(outcomes.as_error_info(refusal))
    return ConnectError(Code[error.reason.status], refusal.message, [detail])
