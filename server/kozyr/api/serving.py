"""A server from start to stop."""

import asyncio
import signal
import socket
import ssl
import sys
from contextlib import AsyncExitStack

import structlog

from kozyr.api import metrics, process
from kozyr.api.access.addresses import host_and_port, is_loopback
from kozyr.api.config import Config, Tls
from kozyr.api.logs import log_repeat_counts
from kozyr.api.render import summaries
from kozyr.api.service import Service
from kozyr.api.transports import codecs
from kozyr.api.transports.grpc_server import GrpcServer
from kozyr.api.transports.http_server import HttpServer
from kozyr.features.feed.changes import Change
from kozyr.features.feed.webhooks import Webhooks
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.storage.interface import CannotOpenError, UnavailableError
from kozyr.storage.location import open_store

log = structlog.get_logger()

_GRACE = 5  # seconds for the last answers to reach their callers


class CannotStartError(Exception):
    """The message says why, and what to do about it."""


def serve(config: Config) -> None:
    """Until SIGTERM or SIGINT."""
    process.allow_many_connections()
    process.reduce_thread_switches()
    if sys.platform == "win32":
        asyncio.run(_serve(config))
    else:
        import uvloop

        uvloop.run(_serve(config))


async def _serve(config: Config) -> None:
    catalogue = _load_variants(config)
    if config.tls:
        _check_tls(config.tls)
    # Tried with a plain socket first, since gRPC does not say why it could not bind.
    _listen(config.host, config.port, "--port").close()

    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(config.host, config.http_port, "--http-port"))
        try:
            store = await open_store(config.db, serving=True)
            stack.push_async_callback(store.close)
            service = Service(config, store, catalogue)
            await _log_database(service)
            await service.start()
        except (CannotOpenError, UnavailableError) as error:
            raise CannotStartError(str(error)) from None
        try:
            grpc = GrpcServer(service)
        except RuntimeError:
            await service.drain()
            raise _cannot_listen(config.host, config.port, "--port", "it is in use") from None
        await _run(service, grpc, HttpServer(service, listener, _GRACE))


async def _run(service: Service, grpc: GrpcServer, http: HttpServer) -> None:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))

    metrics.observe(service)
    service.periodic.every(0.25, grpc.report_health)
    service.periodic.every(1, log_repeat_counts)
    webhooks = Webhooks(service.node.store, _webhook_body)
    service.periodic.every(1, webhooks.refresh)
    await grpc.start()
    http.start()
    process.tune_gc()
    _announce(service, grpc.port, http.port)

    await stopping.wait()
    log.info("stopping")
    service.node.draining = True
    await grpc.report_health()
    await service.drain()
    await asyncio.gather(grpc.stop(_GRACE), http.stop(), webhooks.stop())
    await service.node.tasks.finish()
    await log_repeat_counts()


def _webhook_body(application: str, change: Change) -> bytes:
    return codecs.message_to_json(summaries.change(application, change))


async def _log_database(service: Service) -> None:
    """A mistyped path opens a new database, which has no keys and so may take anyone's tables."""
    config, store = service.config, service.node.store
    is_private = is_loopback(config.host) and not await service.credentials.has_had_keys()
    anonymous = config.open or is_private
    log.info("database opened", database=store.name, new=store.is_new, anonymous_tables=anonymous)


def _announce(service: Service, grpc_port: int, http_port: int) -> None:
    config = service.config
    key = f" key={service.credentials.add_test_key()}" if config.test_key else ""
    grpc, http = host_and_port(config.host, grpc_port), host_and_port(config.host, http_port)
    print(f"kozyr listening grpc={grpc} http={http}{key}", flush=True)
    site = f"localhost:{http_port}" if config.host in ("0.0.0.0", "::") else http
    log.info(f"play at {'https' if config.tls else 'http'}://{site}/")


def _load_variants(config: Config) -> Catalogue:
    catalogue = load_catalogue(config.plugin_files, config.variants)
    for failure in catalogue.failures:
        log.error("plugin not loaded", origin=failure.origin, problem=failure.problem)
    if missing := sorted(set(config.variants) - set(catalogue.offered())):
        raise CannotStartError(
            f"--variant names {', '.join(missing)}, which is not loaded. See `kozyr variants`."
        )
    return catalogue


def _check_tls(tls: Tls) -> None:
    try:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(tls.certificate, tls.key, password="")
    except OSError as error:
        raise CannotStartError(
            f"{tls.certificate} and {tls.key} are not a PEM certificate and its unencrypted key: "
            f"{error.strerror}"
        ) from None


def _listen(host: str, port: int, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise _cannot_listen(host, port, flag, cause) from None


def _cannot_listen(host: str, port: int, flag: str, cause: str) -> CannotStartError:
    return CannotStartError(
        f"Cannot listen on {host_and_port(host, port)}: {cause}. "
        f"Choose another port with {flag}, or another address with --host."
    )
