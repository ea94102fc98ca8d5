"""Sends one webhook its application's changes in order, signed as Standard Webhooks specifies."""

import asyncio
import hmac
import random
import secrets
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import httpx
import structlog
from prometheus_client import Counter, Gauge

from kozyr.features.feed.changes import POLL_SECONDS, Change, ChangeFeed, CursorExpiredError, Page
from kozyr.features.feed.webhook_sql import Webhook
from kozyr.node.uptime import now
from kozyr.storage.interface import Sql, UnavailableError

log = structlog.get_logger()

_SECRET_PREFIX = "whsec_"
_SECONDS_TO_ANSWER = 15
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60
_PAGE_SIZE = 100
_MOST_ANSWER_BYTES = 65_536

_LABELS = "application", "webhook"
_lag = Gauge("kozyr_webhook_lag_seconds", "The age of the oldest undelivered change.", _LABELS)
_attempts = Counter("kozyr_webhook_attempts", "Requests to the endpoint.", [*_LABELS, "outcome"])
_gaps = Counter("kozyr_webhook_gaps", "Times that changes expired undelivered.", _LABELS)
_ssl_context = cache(httpx.create_ssl_context)


def new_secret() -> str:
    return _SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


class _NotAcceptedError(Exception):
    """The message is for the log, so it holds nothing of the URL, which may be a secret."""


class Delivery:
    """Runs from when it is made until `stop`, but sends only before `leased_until`."""

    def __init__(self, hook: Webhook, store: Sql, body: Callable[[str, Change], bytes]) -> None:
        self.position = hook.position
        self.leased_until = 0
        self._hook = hook
        self._feed = ChangeFeed(store, hook.application)
        self._body = body
        self._key = b64decode(hook.secret.removeprefix(_SECRET_PREFIX))
        self._pause = _FIRST_PAUSE
        self._oldest_waiting: int | None = None  # the time of the change being delivered
        self._gap_reported_at: int | None = None

        self._labels = labels = hook.application, hook.id
        self._delivered = _attempts.labels(*labels, "delivered")
        self._failed = _attempts.labels(*labels, "failed")
        self._gaps = _gaps.labels(*labels)
        _lag.labels(*labels).set_function(self._lag_seconds)

        self._client = httpx.AsyncClient(
            verify=_ssl_context(),
            follow_redirects=False,
            timeout=None,  # httpx limits each read, and `_send` the whole
            headers={"content-type": "application/json", "user-agent": "kozyr"},
        )
        self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        _lag.remove(*self._labels)
        self._task.cancel()
        await asyncio.wait([self._task])
        await self._client.aclose()

    async def _run(self) -> None:
        while True:
            try:
                await self._deliver_page()
                continue
            except UnavailableError:
                await asyncio.sleep(1)  # the node's heartbeat reports it
                continue
            except _NotAcceptedError as error:
                log.warning("webhook failed", webhook=self._hook.id, cause=str(error))
            except Exception as error:
                log.error("webhook failed", webhook=self._hook.id, exc_info=error)
            # The page is read again afterwards, so that a user erased meanwhile is not sent.
            self._failed.inc()
            await asyncio.sleep(self._pause * random.uniform(0.8, 1))
            self._pause = min(self._pause * 2, _LONGEST_PAUSE)

    async def _deliver_page(self) -> None:
        page = await self._read()
        for change in page.changes:
            self._oldest_waiting = change.at
            if now() >= self.leased_until:
                raise UnavailableError("the lease was not renewed")
            await self._send(change)
            self._delivered.inc()
            self.position, self._pause = change.position, _FIRST_PAUSE
        self.position = page.position
        if len(page.changes) < _PAGE_SIZE:
            self._oldest_waiting = None
            await asyncio.sleep(POLL_SECONDS)

    async def _read(self) -> Page:
        try:
            return await self._feed.read(self.position, limit=_PAGE_SIZE)
        except CursorExpiredError:
            if self._gap_reported_at != self.position:
                self._gap_reported_at = self.position
                self._gaps.inc()
                log.error("webhook missed changes that expired", webhook=self._hook.id)
            return await self._feed.read(None, limit=_PAGE_SIZE)

    async def _send(self, change: Change) -> None:
        body = self._body(self._hook.application, change)
        id, timestamp = f"change_{change.position}", str(now() // 1000)
        signature = hmac.digest(self._key, f"{id}.{timestamp}.".encode() + body, "sha256")
        headers = {
            "webhook-id": id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }
        request = self._client.build_request("POST", self._hook.url, content=body, headers=headers)
        try:
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                response = await self._client.send(request, stream=True)
        except (httpx.HTTPError, TimeoutError) as error:
            raise _NotAcceptedError(_cause(error)) from None
        await _discard_body(response)
        if not response.is_success:
            raise _NotAcceptedError(f"HTTP {response.status_code}")

    def _lag_seconds(self) -> float:
        return max(now() - self._oldest_waiting, 0) / 1000 if self._oldest_waiting else 0


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"no answer in {_SECONDS_TO_ANSWER} s"
    return f"{type(error).__name__}: {str(error)[:200]}"


async def _discard_body(response: httpx.Response) -> None:
    """Only the status counts, but a connection can be used again only once its body is read."""
    try:
        with suppress(httpx.HTTPError, TimeoutError):
            async with asyncio.timeout(1):
                async for _ in response.aiter_raw():
                    if response.num_bytes_downloaded > _MOST_ANSWER_BYTES:
                        break
    finally:
        await response.aclose()
