"""Making a table: its id, its invite code and its first write."""

import hmac
import re
import secrets
import unicodedata
from collections.abc import Callable

from kozyr.game.seed import new_secret
from kozyr.node.live_table import LiveTable
from kozyr.node.log_cache import no_such_table
from kozyr.node.node import Node
from kozyr.node.uptime import now
from kozyr.storage.interface import ConflictError, Store
from kozyr.table.commands import Command
from kozyr.table.creation import Identity
from kozyr.table.header import Header

TABLE_ID = re.compile(r"[0-9a-f]{24}")

_INVITE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that is read as another
_INVITE_LENGTH = 8
_INVITE = re.compile(f"[{_INVITE_LETTERS}]{{{_INVITE_LENGTH}}}")
_GAPS = re.compile(r"[\s\u200b-\u200f\u2010-\u2015-]")
_CODE_IN_TEXT = re.compile(rf"(?<![^\W_])(?=([^\W_]{{4}}{_GAPS.pattern}?[^\W_]{{4}})(?![^\W_]))")
_LOOKALIKES = str.maketrans("АВЕЗКМНРСТУХавезкмнрстух", "ABE3KMHPCTYXabe3kmhpctyx")
_LONGEST_PASTE = 1000
_MOST_GUESSES = 3

Draft = Callable[[Identity], tuple[Header, Command]]
"""Gives a new table's header, and its first command."""


def table_id_for(store: Store, cause: bytes | None) -> str:
    """The same cause always names the same table, so the store's key settles repeats and races."""
    digest = hmac.digest(store.id_secret, b"table" + (cause or secrets.token_bytes()), "sha256")
    return digest[:12].hex()


def new_identity(id: str) -> Identity:
    invite_code = "".join(secrets.choice(_INVITE_LETTERS) for _ in range(_INVITE_LENGTH))
    return Identity(id, now(), invite_code, new_secret(), new_secret())


def read_invite_codes(typed: str) -> list[str]:
    """What could be a code in this text, the likeliest first."""
    text = unicodedata.normalize("NFKC", typed[:_LONGEST_PASTE]).translate(_LOOKALIKES)
    found = [_GAPS.sub("", text), *_CODE_IN_TEXT.findall(text)]
    # A word of the text around a code may have a code's letters, but seldom a digit or capitals.
    found.sort(key=lambda each: (not any(map(str.isdigit, each)), not each.isupper()))
    codes = [_GAPS.sub("", each).upper() for each in found]
    return list(dict.fromkeys(filter(_INVITE.fullmatch, codes)))[:_MOST_GUESSES]


async def open_table(node: Node, id: str, draft: Draft) -> LiveTable:
    """The table with this id, made from `draft` unless it exists."""
    while await node.store.describe(id) is None:
        try:
            await node.rounds.create(*draft(new_identity(id)))
            break
        except ConflictError:  # with a repeat of this request, or by chance on the invite code
            if await node.store.was_deleted(id):
                raise no_such_table() from None
    return await node.get(id)
