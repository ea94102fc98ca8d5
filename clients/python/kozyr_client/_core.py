"""What the blocking and asyncio clients share: settings, and calls written as plans.

A plan is a generator that yields what to do next, a `Send` or seconds to sleep, and is given each
answer or thrown each error. So a call, its retries and its paging are written once.
"""

import math
import time
from collections.abc import Callable, Collection, Coroutine, Generator
from dataclasses import dataclass
from functools import partial, update_wrapper
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload
from urllib.parse import urlsplit

import grpc
from google.protobuf.message import Message

from kozyr_client._access import Who, access_of
from kozyr_client._errors import CallError
from kozyr_client._retries import Retries

if TYPE_CHECKING:
    from kozyr_client._asyncio import AsyncClient
    from kozyr_client._blocking import Client

P = ParamSpec("P")
T = TypeVar("T")
Answer = TypeVar("Answer", bound=Message)
Metadata = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Send:
    rpc: str
    request: Message
    metadata: Metadata


Plan = Generator[Send | float, Any, T]


class Core:
    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        key: str = "",
        tls: bool | str | PathLike[str] | grpc.ChannelCredentials = False,
        timeout: float = 10,
        patience: float = 60,
        silence: float = 40,
    ) -> None:
        """A client for the server at `address`, which is `HOST:PORT`. It connects when first used.

        `key` is an application's key. `tls` is True for public authorities, the path of a PEM
        file for your own, or gRPC credentials. One try gets `timeout` seconds, and retries go on
        for `patience`. A stream that says nothing for `silence` is opened again.
        """
        self.address = address
        self._key = key
        self._credentials = _credentials(tls)
        self._timeout = timeout
        self._patience = patience
        self._silence = silence
        self._closed = False
        self._heard_at = -math.inf

    def _ask(
        self,
        answer: type[Answer],
        request: Message,
        who: Who | None = None,
        *,
        anonymous: bool = False,
        done_if: Collection[str] = (),
    ) -> Plan[Answer]:
        """One call and its retries. A refusal in `done_if` shows that a lost try has acted."""
        metadata = () if anonymous else self._metadata(who)
        send = Send(answer.__name__.removesuffix("Response"), request, metadata)
        retries = Retries(self.address, self._patience, getattr(request, "request_id", ""))
        while True:
            try:
                response: Answer = yield send
            except CallError as error:
                if retries.may_have_acted and error.reason in done_if:
                    return answer()
                self._check_open()
                yield retries.pause_after(error)
            else:
                return response

    def _metadata(self, who: Who | None) -> Metadata:
        token = ((access_of(who).token if who is not None else "") or self._key).strip()
        if not (token.isascii() and token.isprintable()):
            message = "The token or key has characters that none has. Copy it again."
            raise CallError(message, grpc.StatusCode.UNAUTHENTICATED, "INVALID_TOKEN")
        return (("authorization", f"Bearer {token}"),) if token else ()

    def _check_open(self) -> None:
        if self._closed:
            raise CallError("The client is closed.", grpc.StatusCode.CANCELLED)

    def _seems_dead(self, error: CallError, waited: float) -> bool:
        """Whether the whole connection went quiet. gRPC would keep using it for many minutes."""
        quiet_for = time.monotonic() - self._heard_at
        return error.code is grpc.StatusCode.DEADLINE_EXCEEDED and quiet_for >= waited

    def _channel_options(self) -> list[tuple[str, int]]:
        local = _host(self.address) in ("127.0.0.1", "::1", "localhost")
        return [
            # A new channel must mean a new connection, or a dead one would be picked up again.
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 2000),
            ("grpc.max_receive_message_length", 64 << 20),  # a long game's history is one message
            ("grpc.enable_http_proxy", not local),
        ]


class call(Generic[P, T]):
    """Makes a plan a method, which blocks on a `Client` and is awaited on an `AsyncClient`."""

    def __init__(self, plan: Callable[Concatenate[Any, P], Plan[T]]) -> None:
        self._plan = plan
        self.__doc__ = plan.__doc__

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(self, client: "Client", owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(
        self, client: "AsyncClient", owner: type
    ) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        if client is None:
            return self
        plan = self._plan.__get__(client)
        return update_wrapper(partial(client._run, plan), plan)


def _credentials(
    tls: bool | str | PathLike[str] | grpc.ChannelCredentials,
) -> grpc.ChannelCredentials | None:
    if isinstance(tls, bool):
        return grpc.ssl_channel_credentials() if tls else None
    if isinstance(tls, grpc.ChannelCredentials):
        return tls
    return grpc.ssl_channel_credentials(Path(tls).read_bytes())


def _host(address: str) -> str | None:
    try:
        return urlsplit(f"//{address}").hostname
    except ValueError:
        return None
