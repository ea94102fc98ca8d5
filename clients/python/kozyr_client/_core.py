"""What the blocking and asyncio clients share: settings, and calls written as plans.

A plan is a generator that yields what to do next, a `Send` or seconds to sleep, and is given each
answer or thrown each error. So a call, its retries and its paging are written once.
"""

import copy
import math
import threading
import time
from collections.abc import Callable, Coroutine, Generator, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from dataclasses import dataclass, field
from functools import partial, update_wrapper
from os import PathLike
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload
from urllib.parse import urlsplit

import grpc
from google.protobuf.message import Message

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.game_service_pb2_grpc import GameServiceStub
from kozyr_client._access import Who, access_of
from kozyr_client._defaults import SeenStates, add_defaults
from kozyr_client._errors import BrokenStreamError, CallError
from kozyr_client._retries import Retries

P = ParamSpec("P")
T = TypeVar("T")
Answer = TypeVar("Answer", bound=Message)
Metadata = tuple[tuple[str, str], ...]

# A repeat of these calls is refused because the first try has acted, so that refusal is success.
_DONE_IF = {
    "LeaveTable": ("TOKEN_REVOKED", "USER_NOT_SEATED"),
    "DeleteTable": ("TABLE_NOT_FOUND",),
}


@dataclass(frozen=True)
class Send:
    rpc: str
    request: Message
    metadata: Metadata


Plan = Generator[Send | float, Any, T]


@dataclass
class Connection:
    """What a client shares with its copies in other languages."""

    channel: Any = None
    stub: Any = None
    turn: int = 0  # how many channels were given up, each for one to the next address
    closed: bool = False
    heard_at: float = -math.inf
    lock: threading.Lock = field(default_factory=threading.Lock)


class Core:
    def __init__(
        self,
        address: str | Sequence[str] = "127.0.0.1:50051",
        *,
        key: str = "",
        tls: bool | str | PathLike[str] | grpc.ChannelCredentials = False,
        timeout: float = 10,
        patience: float = 60,
        silence: float = 40,
        language: str = "",
    ) -> None:
        """A client for the server at `address`, which is `HOST:PORT`. It connects when first used.

        Several nodes' addresses, as a list or with commas between, are tried in turn.
        `key` is an application's key. `tls` is True for public authorities, the path of a PEM
        file for your own, or gRPC credentials. One try gets `timeout` seconds, and retries go on
        for `patience`. A stream that says nothing for `silence` is opened again. With a
        `language`, such as `ru`, answers and refusals carry finished text.
        """
        self._addresses = _addresses(address)
        self._key = key
        self._credentials = _credentials(tls)
        self._timeout = timeout
        self._patience = patience
        self._silence = silence
        self._language = _language_header(language)
        self._connection = Connection()
        self._seen = SeenStates()

    @property
    def address(self) -> str:
        """The address in use."""
        return self._addresses[self._connection.turn % len(self._addresses)]

    def with_language(self, language: str) -> Self:
        """This client in another language. Both use one connection, and close together."""
        other = copy.copy(self)
        other._language = _language_header(language)
        return other

    def _ask(
        self, answer: type[Answer], request: Any, who: Who | None = None, *, anonymous: bool = False
    ) -> Plan[Answer]:
        """One call and its retries."""
        token = self._token(who)
        add_defaults(request, token, self._seen)
        metadata = self._language if anonymous else self._metadata(who)
        send = Send(answer.__name__.removesuffix("Response"), request, metadata)
        retries = self._retries(getattr(request, "request_id", ""))
        while True:
            try:
                response: Answer = yield send
            except CallError as error:
                if retries.may_have_acted and error.reason in _DONE_IF.get(send.rpc, ()):
                    return answer()
                self._check_open()
                yield retries.pause_after(error)
            else:
                if hasattr(response, "state") and not _asks_for_past(request):
                    token = getattr(response, "seat_token", token)
                    self._seen.remember(token, getattr(request, "user_id", ""), response.state)
                return response

    def _retries(self, request_id: str = "") -> Retries:
        return Retries(", ".join(self._addresses), self._patience, request_id)

    def _token(self, who: Who | None) -> str:
        return ((access_of(who).token if who is not None else "") or self._key).strip()

    def _metadata(self, who: Who | None) -> Metadata:
        token = self._token(who)
        if not (token.isascii() and token.isprintable()):
            message = "The token or key has characters that none has. Copy it again."
            raise CallError(message, grpc.StatusCode.UNAUTHENTICATED, "INVALID_TOKEN")
        return (("authorization", f"Bearer {token}"), *self._language) if token else self._language

    def _check_open(self) -> None:
        if self._connection.closed:
            raise CallError("The client is closed.", grpc.StatusCode.CANCELLED)

    def _heard(self) -> None:
        self._connection.heard_at = time.monotonic()

    def _seems_dead(self, error: CallError, waited: float) -> bool:
        """Whether to give the channel up. gRPC would keep using a quiet one for many minutes."""
        unavailable = error.code is grpc.StatusCode.UNAVAILABLE and error.reason != "SLOW_READER"
        if len(self._addresses) > 1 and (unavailable or isinstance(error, BrokenStreamError)):
            return True
        quiet_for = time.monotonic() - self._connection.heard_at
        return error.code is grpc.StatusCode.DEADLINE_EXCEEDED and quiet_for >= waited

    def _connect(self, api: Any) -> Any:
        """The stub of the channel in use, which `grpc` or `grpc.aio` makes if there is none."""
        connection, options = self._connection, self._channel_options
        with connection.lock:
            self._check_open()
            if connection.channel is None:
                connection.channel = (
                    api.secure_channel(self.address, self._credentials, options())
                    if self._credentials
                    else api.insecure_channel(self.address, options())
                )
                connection.stub = GameServiceStub(connection.channel)  # type: ignore[no-untyped-call]
            return connection.stub

    def _release_channel(self, turn: int | None) -> Any:
        """The channel in use, if any, for the caller to close. The next call makes another.

        Many calls fail together, so only the first that names a `turn` ends it.
        """
        connection = self._connection
        with connection.lock:
            if turn is not None:
                if turn != connection.turn:
                    return None
                connection.turn += 1
            channel, connection.channel, connection.stub = connection.channel, None, None
        return channel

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
    def __get__(self, client: AbstractContextManager[Any], owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(
        self, client: AbstractAsyncContextManager[Any], owner: type
    ) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        if client is None:
            return self
        plan = self._plan.__get__(client)
        return update_wrapper(partial(client._run, plan), plan)


def _addresses(given: str | Sequence[str]) -> list[str]:
    addresses = [each.strip() for each in (given.split(",") if isinstance(given, str) else given)]
    if not (addresses and all(addresses)):
        raise ValueError(f"Give one HOST:PORT, or several with commas between, not {given!r}.")
    return addresses


def _asks_for_past(request: Message) -> bool:
    return isinstance(request, pb.GetStateRequest) and request.HasField("at_seq")


def _credentials(
    tls: bool | str | PathLike[str] | grpc.ChannelCredentials,
) -> grpc.ChannelCredentials | None:
    if isinstance(tls, bool):
        return grpc.ssl_channel_credentials() if tls else None
    if isinstance(tls, grpc.ChannelCredentials):
        return tls
    return grpc.ssl_channel_credentials(Path(tls).read_bytes())


def _language_header(language: str) -> Metadata:
    language = language.strip()
    if not (language.isascii() and language.isprintable()):
        raise ValueError(f"A language is a code such as 'ru' or 'en-GB', not {language!r}.")
    return (("accept-language", language),) if language else ()


def _host(address: str) -> str | None:
    try:
        return urlsplit(f"//{address}").hostname
    except ValueError:
        return None
