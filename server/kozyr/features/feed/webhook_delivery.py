"""Sends one webhook its application's changes in order, signed as Standard Webhooks specifies."""

import asyncio
import hmac
import random
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import httpx
import structlog
from prometheus_client import Counter, Gauge

from kozyr.features.feed.changes import POLL_SECONDS, Change, ChangeFeed, CursorExpiredError, Page
from kozyr.features.feed.webhook_client import BadEnvironmentError, new_client
from kozyr.features.feed.webhook_sql import StoredWebhooks, Webhook
from kozyr.node.uptime import now
from kozyr.storage.interface import Sql, UnavailableError

log = structlog.get_logger()

_SECRET_PREFIX = "whsec_"
_SECONDS_TO_ANSWER = 15
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60
_PAUSE_UNDER_LOAD, _LONGEST_RETRY_AFTER = 5, 86_400
_UNDER_LOAD = HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT
_PAGE_SIZE = 100
_MOST_ANSWER_BYTES = 65_536

_LABELS = "application", "webhook"
_lag = Gauge("kozyr_webhook_lag_seconds", "The age of the oldest undelivered change.", _LABELS)
_attempts = Counter("kozyr_webhook_attempts", "Requests to the endpoint.", [*_LABELS, "outcome"])
_gaps = Counter("kozyr_webhook_gaps", "Times that changes expired undelivered.", _LABELS)


def new_secret() -> str:
    return _SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


class _NotAcceptedError(Exception):
    """The message is for the log, so it holds nothing of the URL, which may be a secret."""

    def __init__(self, cause: str, least_pause: float = 0) -> None:
        super().__init__(cause)
        self.least_pause = least_pause


class Delivery:
    """Runs from when it is made until `stop`, but sends only before `leased_until`."""

    def __init__(self, hook: Webhook, store: Sql, body: Callable[[str, Change], bytes]) -> None:
        self.position = hook.position
        self.leased_until = 0
        self._hook = hook
        self._stored = StoredWebhooks(store)
        self._is_gone = bool(hook.gone)
        self.environment_is_bad = False
        self._feed = ChangeFeed(store, hook.application)
        self._body = body
        self._pause = _FIRST_PAUSE
        self._oldest_waiting: int | None = None  # the time of the change being delivered
        self._gap_reported_at: int | None = None

        self._labels = labels = hook.application, hook.id
        self._delivered = _attempts.labels(*labels, "delivered")
        self._failed = _attempts.labels(*labels, "failed")
        self._gaps = _gaps.labels(*labels)
        _lag.labels(*labels).set_function(self._lag_seconds)

        self._client: httpx.AsyncClient | None = None
        self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        _lag.remove(*self._labels)
        self._task.cancel()
        await asyncio.wait([self._task])
        if self._client:
            await self._client.aclose()

    async def _run(self) -> None:
        while True:
            least_pause = 0.0
            try:
                await self._deliver_page()
                continue
            except UnavailableError:
                await asyncio.sleep(1)  # the node's heartbeat reports it
                continue
            except _NotAcceptedError as error:
                least_pause = error.least_pause
                log.warning("webhook failed", webhook=self._hook.id, cause=str(error))
            except Exception as error:
                log.error("webhook failed", webhook=self._hook.id, exc_info=error)
            # The page is read again afterwards, so that a user erased meanwhile is not sent.
            self._failed.inc()
            await asyncio.sleep(max(self._pause * random.uniform(0.8, 1), least_pause))
            self._pause = min(self._pause * 2, _LONGEST_PAUSE)

    async def _deliver_page(self) -> None:
        try:
            page = await self._read()
        except Exception:
            self._oldest_waiting = self._oldest_waiting or now()  # one may be waiting unseen
            raise
        self._oldest_waiting = page.changes[0].at if page.changes else None
        if self._is_gone:
            await asyncio.sleep(1)
            self._is_gone = await self._stored.is_gone(self._hook.id)
            return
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
        id, timestamp = f"change_{change.position}", str(int(time.time()))  # the endpoint checks it
        key = b64decode(self._hook.secret.removeprefix(_SECRET_PREFIX))
        signature = hmac.digest(key, f"{id}.{timestamp}.".encode() + body, "sha256")
        headers = {
            "webhook-id": id,
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }
        client = self._open_client()
        request = client.build_request("POST", self._hook.url, content=body, headers=headers)
        try:
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                response = await client.send(request, stream=True)
        except (httpx.HTTPError, TimeoutError) as error:
            raise _NotAcceptedError(_cause(error)) from None
        await _discard_body(response)
        if response.status_code == HTTPStatus.GONE:
            await self._stored.set_gone(self._hook.id, now())
            self._is_gone = True
            raise _NotAcceptedError("HTTP 410, so it is stopped until `kozyr webhooks resume`")
        if not response.is_success:
            raise _NotAcceptedError(f"HTTP {response.status_code}", least_pause_after(response))

    def _open_client(self) -> httpx.AsyncClient:
        try:
            self._client = self._client or new_client(self._hook.url)
        except BadEnvironmentError as error:
            raise _NotAcceptedError(str(error)) from None
        finally:
            self.environment_is_bad = not self._client
        return self._client

    def _lag_seconds(self) -> float:
        return max(now() - self._oldest_waiting, 0) / 1000 if self._oldest_waiting else 0


def least_pause_after(response: httpx.Response) -> float:
    """In seconds. `Retry-After` holds either a number of them or a date."""
    asked = response.headers.get("retry-after", "").strip()
    with suppress(ValueError, OverflowError):
        is_number = asked.isdecimal()
        seconds = (
            float(asked) if is_number else parsedate_to_datetime(asked).timestamp() - time.time()
        )
        return min(max(seconds, 0), _LONGEST_RETRY_AFTER)
    return _PAUSE_UNDER_LOAD if response.status_code in _UNDER_LOAD else 0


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
