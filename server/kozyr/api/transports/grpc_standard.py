"""gRPC's standard services: health, and reflection in both of its versions."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from importlib import import_module
from typing import Any

import grpc
from google.protobuf import descriptor_pool, text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2

from kozyr.api.calls import routes
from kozyr.node.node import shutting_down

Context = grpc.aio.ServicerContext[Any, Any]

_REFLECTION = "grpc.reflection.v1.ServerReflection", reflection.SERVICE_NAME


class StandardServices(health_pb2_grpc.HealthServicer):
    """The libraries' servicers, with streams that can be ended: they would outlast the server."""

    def __init__(self, server: grpc.aio.Server) -> None:
        self._streams: set[asyncio.Timeout] = set()
        self._health: Any = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self, server)

        _describe_reflection_v1()
        names = routes.SERVICE.full_name, health.SERVICE_NAME, *_REFLECTION
        self._reflection: Any = reflection.aio.ReflectionServicer(names)
        handler = grpc.stream_stream_rpc_method_handler(
            self._reflect,
            reflection_pb2.ServerReflectionRequest.FromString,
            reflection_pb2.ServerReflectionResponse.SerializeToString,
        )
        server.add_generic_rpc_handlers(
            [
                grpc.method_handlers_generic_handler(name, {"ServerReflectionInfo": handler})
                for name in _REFLECTION
            ]
        )

    async def report_health(self, healthy: bool) -> None:
        statuses = health_pb2.HealthCheckResponse
        for service in ("", routes.SERVICE.full_name):
            await self._health.set(service, statuses.SERVING if healthy else statuses.NOT_SERVING)

    def end_streams(self) -> None:
        for lifetime in self._streams:
            lifetime.reschedule(0)

    async def Check(self, request: health_pb2.HealthCheckRequest, context: Context) -> Any:
        return await self._health.Check(request, context)

    async def Watch(self, request: health_pb2.HealthCheckRequest, context: Context) -> Any:
        await self._until_ended(self._health.Watch(request, context), context)

    async def _reflect(self, requests: AsyncIterator[Any], context: Context) -> None:
        import_module("kozyr.v1.error_reason_pb2")  # no file of the service imports it

        async def answer() -> None:
            async for response in self._reflection.ServerReflectionInfo(requests, context):
                await context.write(response)

        await self._until_ended(answer(), context)

    async def _until_ended(self, stream: Awaitable[None], context: Context) -> None:
        lifetime = asyncio.timeout(None)
        try:
            async with lifetime:
                self._streams.add(lifetime)
                await stream
        except TimeoutError:
            await context.abort(grpc.StatusCode.UNAVAILABLE, shutting_down().message)
        finally:
            self._streams.discard(lifetime)


def _describe_reflection_v1() -> None:
    """The library has only v1alpha. v1 differs in name alone, and tools describe all they list."""
    alpha = FileDescriptorProto.FromString(reflection_pb2.DESCRIPTOR.serialized_pb)
    renamed = text_format.MessageToString(alpha).replace("v1alpha", "v1")
    descriptor_pool.Default().Add(text_format.Parse(renamed, FileDescriptorProto()))
