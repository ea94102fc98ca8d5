"""Making a table: its id, its invite code and its header."""

import hmac
import re
import secrets
from collections.abc import Callable, Sequence
from typing import Any

from kozyr.game import Variant
from kozyr.game.options import write_options, write_rule_options
from kozyr.game.seed import new_secret
from kozyr.storage.interface import ConflictError, Store
from kozyr.tables.actions import StoredAction
from kozyr.tables.clock import now
from kozyr.tables.dealing import set_up, try_rig
from kozyr.tables.header import Header, Json, Settings
from kozyr.tables.live_table import LiveTable
from kozyr.tables.log_cache import no_such_table
from kozyr.tables.writer import TableWriter

TABLE_ID = re.compile(r"[0-9a-f]{24}")

_INVITE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that is read as another
_INVITE_LENGTH = 8
_INVITE = re.compile(f"[{_INVITE_LETTERS}]{{{_INVITE_LENGTH}}}")


def table_id_for(store: Store, cause: bytes | None) -> str:
    """The same cause always names the same table, so the store's key settles repeats and races."""
    digest = hmac.digest(store.id_secret, b"table" + (cause or secrets.token_bytes()), "sha256")
    return digest[:12].hex()


def read_invite_code(typed: str) -> str | None:
    code = re.sub(r"[\s-]", "", typed[:100]).upper()
    return code if _INVITE.fullmatch(code) else None


def new_header(
    id: str,
    variant: Variant,
    seats: int,
    options: Json,
    settings: Settings,
    *,
    application: str | None,
    house_rules: dict[str, Json] | None = None,
    seed: str = "",
    **more: Any,
) -> Header:
    """Raises if the table could not be played. `more` are other fields of the header."""
    rules = set_up(variant, seats, options, house_rules or {}, id)
    header = Header(
        id=id,
        created=now(),
        application=application,
        invite_code="".join(secrets.choice(_INVITE_LETTERS) for _ in range(_INVITE_LENGTH)),
        variant=variant.id,
        version=variant.version,
        seats=seats,
        options=write_options(rules.options),
        house_rules=write_rule_options(rules),
        house_rule_versions={rule.id: rule.version for rule in variant.house_rules},
        settings=settings,
        seed=seed or new_secret(),
        rematch_seed=new_secret(),
        **more,
    )
    if header.rig is not None and not header.fork:
        try_rig(header, variant)
    return header


async def open_table(
    writer: TableWriter, id: str, draft: Callable[[], Header], actions: Sequence[StoredAction] = ()
) -> LiveTable:
    """The table with this id, made from `draft` and `actions` unless it exists."""
    while await writer.store.describe(id) is None:
        try:
            await writer.create(draft(), actions)
            break
        except ConflictError:  # by a repeat of this request, or by chance on the invite code
            if await writer.store.was_deleted(id):
                raise no_such_table() from None
    return await writer.registry.get(id)
