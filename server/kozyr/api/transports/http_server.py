"""The HTTP port: the service, the web table, health and metrics."""

import asyncio
import mimetypes
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from importlib.resources import files
from typing import Any, cast

import prometheus_client
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from kozyr.api import process
from kozyr.api.access import waste
from kozyr.api.access.addresses import Origin
from kozyr.api.access.throttle import Throttle
from kozyr.api.calls.routes import SERVICE
from kozyr.api.metrics import scrape
from kozyr.api.service import Service
from kozyr.api.transports.connections import Connections, HttpConnection
from kozyr.api.transports.websocket import PlaySocket

_HANDSHAKE_SECONDS = 10
_MOST_HEADER_BYTES = 65_536
_PAGES_PER_SECOND = 500  # for an address; the web table has a few dozen files
_METRICS_COST, _OPENAPI_COST = 25, 5  # in pages
_PAGE_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",  # so that an upgrade never mixes old scripts with new
}
# Python takes these from the system, and the Windows registry can call a script text/plain.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
# A peer that acknowledges nothing is dropped after 14 s of probes or of unacknowledged data. A
# write just before the probes run out starts the count again, so it takes 28 s at the most.
_TCP_OPTIONS = {
    "TCP_KEEPIDLE": 10,
    "TCP_KEEPALIVE": 10,  # macOS's name for it
    "TCP_KEEPINTVL": 2,
    "TCP_KEEPCNT": 2,
    "TCP_USER_TIMEOUT": 14_000,  # Linux only
}


class HttpServer:
    def __init__(self, service: Service, listener: socket.socket, grace: int) -> None:
        tls = service.config.tls
        connections = Connections(process.most_connections(), service.config.trusted_proxies)
        service.periodic.every(1, connections.drop_stalled)
        config = uvicorn.Config(
            _application(service),
            lifespan="off",
            ws=cast(Any, partial(PlaySocket, service, connections)),
            h11_max_incomplete_event_size=_MOST_HEADER_BYTES,
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=grace,
            ssl_certfile=tls.certificate if tls else None,
            ssl_keyfile=tls.key if tls else None,
        )
        self._server = _EmbeddedServer(config, connections)
        _notice_dead_peers(listener)
        self._listener = listener
        self.port: int = listener.getsockname()[1]

    def start(self) -> None:
        # The socket is listening already, so a caller who comes early only waits.
        self._serving = asyncio.create_task(self._server.serve([self._listener]))

    async def stop(self) -> None:
        self._server.should_exit = True
        await self._serving


def _notice_dead_peers(listener: socket.socket) -> None:
    """Accepted connections inherit the listener's options."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _TCP_OPTIONS.items():
        if hasattr(socket, name):
            with suppress(OSError):  # a sandbox may lack the option
                listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


class _EmbeddedServer(uvicorn.Server):
    """Shares the event loop, and leaves signals to its owner."""

    def __init__(self, config: uvicorn.Config, connections: Connections) -> None:
        super().__init__(config)
        self._new_connection = partial(
            HttpConnection, connections, config=config, server_state=self.server_state, app_state={}
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn has no setting for the time that a TLS handshake may take."""
        await super().startup([])
        for listener in sockets or ():
            server = await asyncio.get_running_loop().create_server(
                self._new_connection,
                sock=listener,
                backlog=self.config.backlog,
                ssl=self.config.ssl,
                ssl_handshake_timeout=_HANDSHAKE_SECONDS if self.config.ssl else None,
            )
            self.servers.append(server)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


class _Calls:
    """Connect and gRPC-Web, imported at the first call, since that is a tenth of a start."""

    def __init__(self, service: Service) -> None:
        self._service = service

    @cached_property
    def _application(self) -> ASGIApp:
        from kozyr.api.transports.connect import ConnectApplication

        return ConnectApplication(self._service)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._application(scope, receive, send)


class _WebTable(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=str(files("kozyr_web") / "static"), html=True)
        for extension, media_type in _MEDIA_TYPES.items():
            mimetypes.add_type(media_type, extension)

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(_PAGE_HEADERS)
        return response


def _application(service: Service) -> Starlette:
    rate = _PAGES_PER_SECOND if service.limits.calls_per_second else 0
    pages = Throttle(rate, burst_seconds=2, what="pages", longest_wait=10)
    static = _WebTable()

    async def admit(request: Request, cost: int = 1) -> Origin:
        """A browser does not ask again for a page's file, so it is delayed and never refused."""
        peer = "{}:{}".format(*request.client or ("", 0))
        origin = Origin(lambda: peer, request.headers.items(), service.config.trusted_proxies)
        pages.charge(origin.address, cost)
        await waste.hold(pages, origin)
        return origin

    async def web_table(scope: Scope, receive: Receive, send: Send) -> None:
        await admit(Request(scope))
        await static(scope, receive, send)

    async def openapi(request: Request) -> Response:
        await admit(request, _OPENAPI_COST)
        path = str(files("kozyr.api") / "openapi.json")
        return FileResponse(path, headers=_PAGE_HEADERS, media_type="application/json")

    async def console(request: Request) -> Response:
        """The web table's page, whose script goes by the path."""
        await admit(request)
        page = await static.get_response("index.html", request.scope)
        page.headers["content-security-policy"] += "; frame-ancestors 'none'"
        return page

    async def livez(request: Request) -> Response:
        return PlainTextResponse("ok\n")

    async def healthz(request: Request) -> Response:
        if service.healthy:
            return PlainTextResponse("ok\n")
        return PlainTextResponse(
            "stopping\n" if service.node.draining else "database unavailable\n", 503
        )

    async def metrics(request: Request) -> Response:
        if (await admit(request, _METRICS_COST)).was_forwarded:
            return PlainTextResponse("Metrics are not served through a proxy. Ask the node.\n", 403)
        return Response(await scrape(service), media_type=prometheus_client.CONTENT_TYPE_LATEST)

    cors = Middleware(
        CORSMiddleware,
        allow_origins=service.config.cors_origins,
        allow_methods=["POST"],
        allow_headers=["*"],
        expose_headers=["grpc-status", "grpc-message", "grpc-status-details-bin"],
        max_age=7200,
    )
    return Starlette(
        routes=[
            Route(f"/{SERVICE.full_name}/{{method}}", _Calls(service)),
            Route("/openapi.json", openapi),
            Route("/console", console),
            Route("/console/", RedirectResponse("../console")),
            Route("/livez", livez),
            Route("/healthz", healthz),
            Route("/metrics", metrics),
            Mount("/", web_table),
        ],
        middleware=[cors],
    )
