"""The HTTP port: the service, the web table, health and metrics."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import prometheus_client
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from kozyr.api.connect import ConnectApplication
from kozyr.api.node import Node

_PAGE_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",  # so that an upgrade never mixes old scripts with new
}


class HttpServer:
    def __init__(self, node: Node, listener: socket.socket, grace: int) -> None:
        tls = node.config.tls
        config = uvicorn.Config(
            _application(node),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=grace,
            ssl_certfile=tls.certificate if tls else None,
            ssl_keyfile=tls.key if tls else None,
        )
        self._server = _Guest(config)
        self._listener = listener
        self.port: int = listener.getsockname()[1]

    def start(self) -> None:
        # The socket is listening already, so a caller who comes early only waits.
        self._serving = asyncio.create_task(self._server.serve([self._listener]))

    async def stop(self) -> None:
        self._server.should_exit = True
        await self._serving


class _Guest(uvicorn.Server):
    """Shares the event loop, and leaves signals to its owner."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


class _WebTable(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(_PAGE_HEADERS)
        return response


def _application(node: Node) -> Starlette:
    async def livez(request: Request) -> Response:
        return PlainTextResponse("ok\n")

    async def healthz(request: Request) -> Response:
        if node.healthy:
            return PlainTextResponse("ok\n")
        return PlainTextResponse("stopping\n" if node.draining else "database unavailable\n", 503)

    async def metrics(request: Request) -> Response:
        text = prometheus_client.generate_latest()
        return Response(text, media_type=prometheus_client.CONTENT_TYPE_LATEST)

    service = ConnectApplication(node)
    cors = Middleware(
        CORSMiddleware,
        allow_origins=node.config.cors_origins,
        allow_methods=["POST"],
        allow_headers=["*"],
        expose_headers=["grpc-status", "grpc-message", "grpc-status-details-bin"],
        max_age=7200,
    )
    return Starlette(
        routes=[
            Route(service.path + "/{method}", service),
            Route("/livez", livez),
            Route("/healthz", healthz),
            Route("/metrics", metrics),
            Mount("/", _WebTable(directory=str(files("kozyr_web") / "static"), html=True)),
        ],
        middleware=[cors],
    )
