"""Who is calling. A table's tokens are signed, not stored; a key is stored hashed."""

import hmac
import re
import secrets
from enum import StrEnum
from functools import lru_cache
from hashlib import sha256

from msgspec import Struct

from kozyr.errors import KozyrError, Reason, revoked
from kozyr.node.lock import FailFastLock
from kozyr.node.uptime import now
from kozyr.storage.interface import Key, Store

_KEY_PREFIX = "key_"
_KEY_CACHE_AGE = 100  # how long, in milliseconds, a revoked key may still work
_TOKEN = re.compile(r"(seat|host|watch)_([0-9a-f]+)_([0-9]{1,9})_([0-9]{1,9})_[0-9a-f]{32}")


class Who(StrEnum):
    ANONYMOUS = "anonymous"
    SEAT = "seat"
    HOST = "host"
    WATCH = "watch"
    APPLICATION = "application"


Access = frozenset[Who]

APPLICATIONS = frozenset({Who.APPLICATION})
PLAYERS = APPLICATIONS | {Who.SEAT}
HOSTS = APPLICATIONS | {Who.HOST}
VIEWERS = PLAYERS | HOSTS | {Who.WATCH}
ANYONE = frozenset(Who)

READS = frozenset(
    {
        *("ListVariants", "CheckOptions", "GetKey", "ListTables", "ListOpenTables"),
        *("GetTable", "GetState", "GetScoreSheet", "ListEvents", "ExportGame"),
        *("WatchTable", "Play", "Play.watch", "ListChanges", "WatchChanges"),
        *("ListRatings", "GetRating"),
    }
)
"""The only calls that a read-only key may make, so a new call is closed to it until it is added."""


class Credential(Struct, frozen=True, cache_hash=True):
    who: Who
    table_id: str = ""
    player_id: int = 0
    generation: int = 0
    application: str | None = None
    key_id: str = ""
    signed_with: bytes = b""
    read_only: bool = False


ANONYMOUS = Credential(Who.ANONYMOUS)


def new_key(application: str, *, read_only: bool = False) -> tuple[str, Key]:
    """A key to hand out once, and what is stored of it."""
    id = secrets.token_hex(4)
    text = f"{_KEY_PREFIX}{id}_{secrets.token_hex(24)}"
    return text, Key(id, application, sha256(text.encode()).digest(), now(), read_only=read_only)


def table_named_by(token: str) -> str:
    """What a token claims, unverified. A key names no table."""
    parts = token.split("_", 2)
    return parts[1] if len(parts) == 3 and not token.startswith(_KEY_PREFIX) else ""


class Credentials:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._keys: dict[bytes, Key] = {}
        self._revoked_keys: set[str] = set()
        self._has_stored_keys = False
        self._keys_read_at = 0
        self._reading_keys = FailFastLock()
        self._read_token = lru_cache(maxsize=32_768)(self._verify_token)

    def host_token(self, table_id: str) -> str:
        return self._sign("host", table_id, 0, 0)

    def watch_token(self, table_id: str) -> str:
        return self._sign("watch", table_id, 0, 0)

    def seat_token(self, table_id: str, player_id: int, generation: int = 0) -> str:
        return self._sign("seat", table_id, player_id, generation)

    def must_read(self, token: str) -> bool:
        """Whether `read_keys` has to come before `read`."""
        return token.startswith(_KEY_PREFIX) and now() - self._keys_read_at > _KEY_CACHE_AGE

    async def read_keys(self, token: str) -> None:
        """One caller reads for all, and they go on in the order they came."""
        async with self._reading_keys:
            if self.must_read(token):
                await self.reread_keys()

    def read(self, token: str) -> Credential:
        """Whether a seat token is still alive is for its table to say."""
        if not token:
            return ANONYMOUS
        if not token.startswith(_KEY_PREFIX):
            return self._read_token(token, self._store.secret)
        key = self._keys.get(sha256(token.encode(errors="replace")).digest())
        if key is None:
            raise _not_ours()
        credential = Credential(
            Who.APPLICATION, application=key.application, key_id=key.id, read_only=key.read_only
        )
        self.check(credential)
        return credential

    def check(self, credential: Credential) -> None:
        """Raises if its key has been revoked, or the secret replaced, since it was read."""
        if credential.key_id in self._revoked_keys:
            raise revoked("key")
        if credential.signed_with and credential.signed_with != self._store.secret:
            raise _not_ours()

    def add_test_key(self) -> str:
        """It is not stored, since a stored key would shut anonymous tables out for good."""
        text, key = new_key("test")
        self._keys[key.digest] = key
        return text

    async def has_had_keys(self) -> bool:
        if not self._has_stored_keys:
            await self.reread_keys()
        return self._has_stored_keys

    async def has_live_key(self, application: str) -> bool:
        """One that may make tables."""
        await self.reread_keys()
        return any(
            key.application == application and not (key.revoked or key.read_only)
            for key in self._keys.values()
        )

    async def reread_keys(self) -> None:
        keys = await self._store.keys()
        self._keys.update({key.digest: key for key in keys})
        self._revoked_keys.update(key.id for key in keys if key.revoked)
        self._has_stored_keys |= bool(keys)
        self._keys_read_at = now()

    def _sign(self, kind: str, table_id: str, player_id: int, generation: int) -> str:
        claim = f"{kind}_{table_id}_{player_id}_{generation}"
        return f"{claim}_{hmac.digest(self._store.secret, claim.encode(), 'sha256')[:16].hex()}"

    def _verify_token(self, token: str, secret: bytes) -> Credential:
        if parts := _TOKEN.fullmatch(token):
            kind, table_id, player_id, generation = parts.groups()
            claim = table_id, int(player_id), int(generation)
            if hmac.compare_digest(token, self._sign(kind, *claim)):
                return Credential(Who(kind), *claim, signed_with=secret)
        raise _not_ours()


def _not_ours() -> KozyrError:
    return KozyrError(Reason.INVALID_TOKEN, "This token was not issued by this server.")
