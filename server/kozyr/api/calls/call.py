"""One call: who makes it, and what that lets him see and do at a table."""

import secrets
import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Protocol

from kozyr.api.access.addresses import Origin
from kozyr.api.access.credentials import (
    ANONYMOUS,
    APPLICATIONS,
    HOSTS,
    PLAYERS,
    READS,
    VIEWERS,
    Access,
    Credential,
    Who,
)
from kozyr.api.calls.fields import MAX_ID_BYTES, MIN_SECRET_ID_BYTES, read_text
from kozyr.api.render.states import render
from kozyr.api.service import Service
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.game import Variant
from kozyr.game.house_rules import AnyHouseRule
from kozyr.node.creation import TABLE_ID
from kozyr.node.live_table import LiveTable
from kozyr.node.log_cache import no_such_table
from kozyr.node.node import shutting_down
from kozyr.node.rounds import Source
from kozyr.node.streams import Update
from kozyr.table.commands import MovedError, TokenHolder, User
from kozyr.table.log import Receipt
from kozyr.table.model import Player, Table
from kozyr.text import Wording
from kozyr.v1.table_pb2 import State

_PROCESS = secrets.token_hex(4)
_numbers = count(1)

_ONE_HOLDER = Who.SEAT, Who.HOST
_NEEDS = {
    PLAYERS: "a seat token, or an application's key",
    HOSTS: "the host token, or an application's key",
    VIEWERS: "a seat, host or watch token, or an application's key",
    APPLICATIONS: "an application's key",
}


def bearer_token(authorization: str) -> str:
    """A header in any other form counts as a token that nobody issued."""
    scheme, _, token = authorization.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else authorization and "?"


class Retriable(Protocol):
    @property
    def request_id(self) -> str: ...

    def SerializeToString(self, *, deterministic: bool) -> bytes: ...


class Call:
    __slots__ = (
        *("moved_to", "credential", "_number", "language", "method", "node", "service"),
        *("origin", "table_id", "token", "variant", "house_rules"),
    )

    def __init__(
        self,
        service: Service,
        method: str,
        token: str,
        origin: Origin,
        language: str = "",
    ) -> None:
        self.service = service
        self.node = service.node
        self._number = next(_numbers)
        self.method = method
        self.token = token
        self.origin = origin
        self.language = language  # as `accept-language` has it
        self.variant: Variant | None = None  # whose words the answer is in, once that is known
        self.house_rules: Sequence[AnyHouseRule] = ()  # on offer, for a table that is being made
        self.credential: Credential = ANONYMOUS
        self.moved_to = ""  # in place of the table that the request names
        self.table_id: str | None = None  # for the log, once it is known to be an id

    @property
    def id(self) -> str:
        return f"{_PROCESS}-{self._number}"

    @property
    def by_application(self) -> bool:
        return self.credential.application is not None

    @property
    def application(self) -> str:
        """For a call that only a key may make."""
        assert self.credential.application is not None
        return self.credential.application

    @property
    def rate_limit_key(self) -> Hashable:
        """Whom to charge for what needs no token: the application, or else the address."""
        application = self.credential.application
        # Read-only keys pay apart, so that support's reading never holds up the backend.
        return (
            self.origin.address if application is None else (application, self.credential.read_only)
        )

    @property
    def cost(self) -> float:
        """An application speaks for many players, so its rate limits are twenty times theirs."""
        return 1 / 20 if self.by_application else 1

    @property
    def wording(self) -> Wording | None:
        """None unless the caller asked for a language."""
        if not self.language:
            return None
        return self.service.config.languages.wording(self.language, self.variant, self.house_rules)

    def inner(self, method: str, token: str) -> "Call":
        """A command within this stream."""
        return Call(self.service, method, token or self.token, self.origin, self.language)

    async def admit(self, access: Access) -> None:
        if self.service.credentials.must_read(self.token) and not self.node.draining:
            await self.service.credentials.read_keys(self.token)
        self.admit_now(access)

    def admit_now(self, access: Access) -> None:
        if self.node.draining:
            raise shutting_down()
        try:
            self.credential = credential = self.service.credentials.read(self.token)
        except KozyrError:
            self._limit_bad_credentials()
            raise
        if credential.who not in access:
            self._limit_bad_credentials()
            needs = f"This call needs {_NEEDS[access]}"
            if credential is ANONYMOUS:
                raise KozyrError(
                    Reason.MISSING_TOKEN, f"{needs}, as `authorization: Bearer TOKEN`."
                )
            raise KozyrError(Reason.NOT_ALLOWED, f"{needs}.")
        if credential.read_only and self.method not in READS:
            self.service.waste.check(self.origin.address)
            raise KozyrError(Reason.NOT_ALLOWED, "This key is read-only.")
        self.service.calls.take(self._payer, self.cost)

    def _limit_bad_credentials(self) -> None:
        """Apart from the address's other calls, so that they cannot lock its neighbours out."""
        self.service.waste.check(self.origin.address)
        self.service.calls.take(("refused", self.origin.address))

    def charge_for(self, entries: int) -> None:
        """Reading or replaying ten entries costs the server about as much as a call does."""
        self.service.calls.charge(self._payer, self.cost * entries / 10)

    @contextmanager
    def metered(self) -> Iterator[None]:
        """Around work that awaits nothing, and whose cost depends on what the caller sent.

        At the usual rate limit, or a lower one, a caller gets a tenth of the core for such work.
        """
        started = time.thread_time()
        try:
            yield
        finally:
            calls = (
                (time.thread_time() - started)
                * 10
                * min(self.service.limits.calls_per_second, 1000)
            )
            self.service.calls.charge(self._payer, self.cost * calls)

    async def act(self, live: LiveTable, source: Source, request: Retriable) -> Update:
        return await self.node.rounds.run(live, source, self.receipt(request), self.charge_for)

    @property
    def _payer(self) -> Hashable:
        # Spectators share one token, so each is known by his address.
        return self.credential if self.credential.who in _ONE_HOLDER else self.rate_limit_key

    async def enter(self, table_id: str) -> LiveTable:
        """The table, if the caller's credential is for it."""
        own = self.credential.table_id
        if self.credential.who is Who.SEAT and table_id not in ("", own) and not self.moved_to:
            await self._check_not_moved(own)
        table_id = self.name_table(table_id)
        try:
            return self.check_table(await self.node.get(table_id))
        except KozyrError as error:
            if error.reason is Reason.TABLE_DAMAGED and not self.credential.table_id:
                row = await self.node.store.describe(table_id)
                if not row or row.application != self.credential.application:
                    raise no_such_table() from None
            raise

    async def _check_not_moved(self, table_id: str) -> None:
        """A regrouped player may name his new table, and still send his old token."""
        try:
            self.viewer(await self.node.refresh(await self.node.get(table_id)))
        except KozyrError as error:
            if isinstance(error, MovedError):
                raise

    def go_to(self, table_id: str, holder: TokenHolder | None) -> str:
        """From now on the call is for another table. Returns the caller's token there, if any."""
        tokens, who, token = self.service.credentials, self.credential.who, ""
        if holder:
            token = tokens.seat_token(table_id, holder.player_id, holder.generation)
        elif not self.by_application:
            token = tokens.host_token(table_id) if who is Who.HOST else tokens.watch_token(table_id)
        if not self.by_application:
            self.token, self.credential = token, tokens.read(token)
        self.moved_to = table_id
        return token

    def name_table(self, table_id: str) -> str:
        """The id of the table that the call is for. With a token it may be left out."""
        own, table_id = self.credential.table_id, self.moved_to or table_id
        if own and table_id and table_id != own:
            raise KozyrError(Reason.WRONG_TABLE, "This token is for another table.")
        if not own and not table_id:
            raise invalid("table_id", "table_id is missing.")
        if not own and not TABLE_ID.fullmatch(table_id):
            raise no_such_table()
        self.table_id = own or table_id
        return self.table_id

    def check_table(self, live: LiveTable) -> LiveTable:
        credential = self.credential
        if not credential.table_id and live.table.header.application != credential.application:
            raise no_such_table()
        self.variant = live.variant
        return live

    async def read(self, table_id: str) -> LiveTable:
        """`enter`, with the table up to date and the credential known to be alive."""
        live = await self.enter(table_id)
        self.viewer(await self.node.refresh(live))
        return live

    def who(self, user_id: str) -> TokenHolder | User:
        """The player for whom the caller acts. This is the only way to a seat in play."""
        credential = self.credential
        if credential.application is None and user_id:
            raise KozyrError(Reason.NOT_ALLOWED, "Only an application's key may name a user_id.")
        if credential.read_only:
            message = "A read-only key may name a user_id only to read a game that has ended."
            raise KozyrError(Reason.NOT_ALLOWED, message)
        if credential.who is Who.SEAT:
            return TokenHolder(credential.player_id, credential.generation)
        if not user_id:
            raise invalid("user_id", "user_id is missing: name the user to act for.")
        return User(user_id)

    def viewer(self, table: Table, user_id: str = "") -> Player | None:
        """Whose cards the caller may see."""
        self.service.credentials.check(self.credential)
        if user_id and table.ending and self.credential.read_only:
            return User(user_id).at(table)
        return self.who(user_id).at(table) if user_id or self.credential.who is Who.SEAT else None

    def seat(self, table: Table, user_id: str = "") -> int | None:
        player = self.viewer(table, user_id)
        return player.seat if player else None

    def seat_in(self, update: Update, live: LiveTable, user_id: str = "") -> int | None:
        """The caller's seat in an update, which may be an old answer. He must still be seated."""
        player = self.viewer(live.table, user_id)
        then = update.table.player_with(player.id) if player and player.id else None
        return then.seat if then else None

    def state(self, update: Update, seat: int | None = None) -> State:
        state = render(update).state(seat, self.by_application, self.wording)
        return State.FromString(state)

    def state_and_events(self, update: Update, seat: int | None) -> bytes:
        return render(update).state_and_events(seat, self.by_application, self.wording)

    def check_key_only(self, table: Table, what: str) -> None:
        if table.header.settings.key_only and not self.by_application:
            message = f"At this table only its application can {what}."
            raise KozyrError(Reason.KEY_ONLY, message)

    def receipt(self, request: Retriable, *, yields_token: bool = False) -> Receipt | None:
        if not request.request_id:
            return None
        request_id = read_text(request.request_id, "request_id", MAX_ID_BYTES)
        credential = self.credential
        if self.by_application:
            scope = f"application {credential.application}"
        elif not yields_token:
            scope = f"{credential.who} {credential.player_id}"
        elif len(request_id.encode()) >= MIN_SECRET_ID_BYTES:
            scope = "anonymous"
        else:
            message = (
                f"request_id must be random and at least {MIN_SECRET_ID_BYTES} bytes, such as a "
                "UUID, since whoever repeats it gets the token."
            )
            raise invalid("request_id", message)
        content = type(request).__name__.encode() + request.SerializeToString(deterministic=True)
        return Receipt.of(scope, request_id, content)

    def require_testing(self, what: str) -> None:
        if not self.service.config.testing:
            message = f"{what} needs a server that was started with --testing."
            raise KozyrError(Reason.TESTING_ONLY, message)
