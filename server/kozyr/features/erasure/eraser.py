"""Taking a user's id, name and messages out of his tables and their changes.

Each step can be repeated, and only the last makes a table unfindable by the user's id. So an
erasure that was cut short is finished by the next.
"""

import hmac
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.features.erasure import sql
from kozyr.node.node import Node
from kozyr.storage.interface import Store
from kozyr.table import history, log
from kozyr.table.actions import Arrive, HandOver, Join, Rename, Say
from kozyr.table.log import Entry
from kozyr.table.model import Table
from kozyr.table.names import default_name
from kozyr.table.summary import read_summary, without_user, write_summary
from kozyr.table.users import EraseUser

_PERSONAL_EVENTS = {"table_joined", "table_handed_over", "table_renamed", "table_message"}


def replacement_for(store: Store, application: str, user_id: str) -> str:
    """The same on every retry, since the tables that were done already have it."""
    cause = f"erased {application} {user_id}".encode()
    return "erased-" + hmac.digest(store.id_secret, cause, "sha256")[:12].hex()


async def erase_user(node: Node, application: str, erase: EraseUser) -> int:
    """Returns how many tables named the user."""
    seen: set[str] = set()
    user_id, damaged = erase.user_id, []
    # A rematch may seat the user at a new table meanwhile, so the list is read until it is spent.
    while table_ids := set(await sql.tables_visited(node.store, application, user_id)) - seen:
        seen |= table_ids
        for table_id in sorted(table_ids):
            try:
                await _erase_from_table(node, table_id, erase)
            except KozyrError as error:
                if error.reason is not Reason.TABLE_DAMAGED:
                    raise
                damaged.append(table_id)
    if damaged:
        message = (
            f"The user was erased from all but {len(damaged)} damaged tables, such as "
            f"{damaged[0]}. Delete those, and call again."
        )
        raise KozyrError(Reason.TABLE_DAMAGED, message, table_id=damaged[0])
    return len(seen)


async def _erase_from_table(node: Node, table_id: str, erase: EraseUser) -> None:
    try:
        await _erase_from_log(node, table_id, erase)
    except KozyrError as error:
        if error.reason is not Reason.TABLE_NOT_FOUND:  # a deleted table's changes remain
            raise
    ids = erase.user_id, erase.replacement_id
    await sql.blank_changes(node.store, table_id, *ids, partial(_blanked, *ids))
    await sql.forget_visit(node.store, table_id, erase.user_id)


async def _erase_from_log(node: Node, table_id: str, erase: EraseUser) -> None:
    """The `Erase` entry makes every node forget the user. Only then can older entries change."""
    live = await node.get(table_id)
    await node.refresh(live)
    table = (await node.rounds.run(live, erase)).table
    entries = await live.log.read(0, table.seq)
    ids = set(_player_ids(entries, erase.user_id))
    blanked = _blanked_entries(table, entries, ids, erase.replacement_id)
    await sql.replace_entries(node.store, table_id, {e.seq: log.write(e) for e in blanked})


def _player_ids(entries: Sequence[Entry], user_id: str) -> Iterator[int]:
    for entry in entries:
        action = entry.action
        if isinstance(action, Join | HandOver) and action.user_id == user_id and action.id:
            yield action.id


def _blanked_entries(
    erased: Table, entries: Sequence[Entry], ids: Collection[int], replacement_id: str
) -> Iterator[Entry]:
    """The entries that name or quote these players, as they are to be stored."""
    was_dealt = any(event.kind == "table_started" for entry in entries for event in entry.events)
    # The game cannot be replayed or verified without the entropy that went into its shuffle.
    needed = erased.entropy if was_dealt and not erased.header.fork else ()
    table = Table.new(erased.header)
    for entry in entries:
        action, table = entry.action, history.replay_part(table, [entry], with_rules=False)
        if not isinstance(action, Join | Arrive | HandOver | Rename | Say):
            continue
        if not (player := table.player_at(action.seat)) or player.id not in ids:
            continue
        if isinstance(action, Join | Arrive) and action.entropy not in needed:
            action = replace(action, entropy="")
        if isinstance(action, Arrive):
            yield replace(entry, action=action)
            continue
        values = {"text": ""} if isinstance(action, Say) else {"name": default_name(action.seat)}
        action = replace(action, **values)
        if isinstance(action, Join | HandOver):
            action = replace(action, user_id=replacement_id)
        events = [
            replace(e, values=values) if e.kind in _PERSONAL_EVENTS else e for e in entry.events
        ]
        yield replace(entry, action=action, events=tuple(events))


def _blanked(user_id: str, replacement_id: str, stored: str) -> str | None:
    """A damaged summary is dropped, since it may name the user."""
    summary = read_summary(stored)
    return write_summary(without_user(summary, user_id, replacement_id)) if summary else None
