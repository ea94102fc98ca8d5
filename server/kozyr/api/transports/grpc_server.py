"""The service over gRPC."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Any, NoReturn
from urllib.parse import unquote

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from google.rpc.status_pb2 import Status

from kozyr.api import process
from kozyr.api.access.addresses import host_and_port
from kozyr.api.calls import reporting, routes
from kozyr.api.calls.call import Call
from kozyr.api.calls.faults import ConnectionCutError
from kozyr.api.service import Service
from kozyr.api.transports.codecs import error_details, from_binary
from kozyr.api.transports.connections import REQUEST_SECONDS
from kozyr.api.transports.grpc_standard import StandardServices
from kozyr.api.transports.headers import new_call
from kozyr.errors import KozyrError, invalid

Context = grpc.aio.ServicerContext[bytes, bytes]

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second server would share the port in silence
    ("grpc.server_handshake_timeout_ms", REQUEST_SECONDS * 1000),
    # A phone that has dropped off the network is noticed within 30 s.
    ("grpc.keepalive_time_ms", 18_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    # Clients may ping as eagerly.
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    # Requests are small, so a fixed window does, and saves a ping for each one.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 1 << 18),
    ("grpc.enable_channelz", 0),
    # Calls that arrive in a burst wait their turn, rather than being cancelled at random.
    ("grpc.server.max_pending_requests", 50_000),
    ("grpc.server.max_pending_requests_hard_limit", 100_000),
)


class GrpcServer:
    def __init__(self, service: Service) -> None:
        self._service = service
        config = service.config
        size_limit = ("grpc.max_receive_message_length", service.limits.message_bytes)
        connections = ("grpc.max_allowed_incoming_connections", process.most_connections())
        self._server = server = grpc.aio.server(options=[*_OPTIONS, size_limit, connections])

        handlers = {method.name: self._handler(method) for method in routes.SERVICE.methods}
        generic = grpc.method_handlers_generic_handler(routes.SERVICE.full_name, handlers)
        server.add_generic_rpc_handlers([generic])
        self._standard = StandardServices(server)

        address = host_and_port(config.host, config.port)
        if config.tls:
            pair = config.tls.key.read_bytes(), config.tls.certificate.read_bytes()
            self.port = server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
        else:
            self.port = server.add_insecure_port(address)

    async def start(self) -> None:
        await self.report_health()
        await self._server.start()

    async def report_health(self) -> None:
        await self._standard.report_health(self._service.healthy)

    async def stop(self, grace: float) -> None:
        self._standard.end_streams()
        await self._server.stop(grace)

    def _handler(self, method: MethodDescriptor) -> "grpc.RpcMethodHandler[Any, Any]":
        # Handlers take and give bytes: a state is serialised in pieces, and a request that cannot
        # be parsed deserves a proper refusal.
        name, kind = method.name, GetMessageClass(method.input_type)

        async def unary(_: object, context: Context) -> bytes:
            call = self._call(name, context)
            try:
                answer = await routes.answer(call, await _only_request(context), from_binary)
            except KozyrError as error:
                await _abort(context, error, call)
            return answer if isinstance(answer, bytes) else answer.SerializeToString()

        async def streaming(requests: AsyncIterator[bytes], context: Context) -> None:
            call = self._call(name, context)
            try:
                body = (
                    (from_binary(kind, each) async for each in requests)
                    if method.client_streaming
                    else await _only_request(context)
                )
                async with aclosing(routes.stream(call, body, from_binary)) as messages:
                    async for message in messages:
                        await context.write(message)
            except KozyrError as error:
                await _abort(context, error, call)

        # Declared as taking streams, since gRPC itself would wait for a single request for ever.
        if method.server_streaming:
            return grpc.stream_stream_rpc_method_handler(streaming)
        return grpc.stream_unary_rpc_method_handler(unary)

    def _call(self, method: str, context: Context) -> Call:
        def peer() -> str:
            return unquote(context.peer().partition(":")[2])

        headers: Any = context.invocation_metadata() or ()
        return new_call(self._service, method, headers, peer)


async def _only_request(context: Context) -> bytes:
    with suppress(TimeoutError):
        async with asyncio.timeout(REQUEST_SECONDS):
            if isinstance(request := await context.read(), bytes):
                return request
    raise invalid("", f"The call sent no request within {REQUEST_SECONDS} s.")


async def _abort(context: Context, error: KozyrError, call: Call) -> NoReturn:
    if isinstance(error, ConnectionCutError):
        await context.abort(grpc.StatusCode.UNAVAILABLE, error.message)
    refusal = reporting.as_message(error, call)
    status = Status(code=refusal.code, message=refusal.message)
    for detail in error_details(refusal):
        status.details.add().Pack(detail)
    details = (("grpc-status-details-bin", status.SerializeToString()),)
    await context.abort(reporting.status_code(error), refusal.message, details)
