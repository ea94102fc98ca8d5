"""Taking a user's id, name and messages out of one table and its changes.

Each step can be repeated, and only the last makes the table unfindable by his id. So an erasure
that was cut short is finished by the next.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from kozyr.bots import default_bot
from kozyr.bots.roster import RANDOM
from kozyr.errors import KozyrError, Reason
from kozyr.storage import erasing
from kozyr.tables import history, log
from kozyr.tables.actions import Erase, HandOver, Join, Rename, Say
from kozyr.tables.header import Header
from kozyr.tables.log import Entry
from kozyr.tables.names import default_name
from kozyr.tables.summary import read_summary, without_user, write_summary
from kozyr.tables.table import Table
from kozyr.tables.writer import TableWriter

_PERSONAL_EVENTS = {"table_joined", "table_handed_over", "table_renamed", "table_message"}


async def erase_from_table(writer: TableWriter, table_id: str, user_id: str) -> None:
    try:
        await _erase_from_log(writer, table_id, user_id)
    except KozyrError as error:
        if error.reason is not Reason.TABLE_NOT_FOUND:  # its changes outlive it
            raise
    await erasing.blank_changes(writer.store, table_id, user_id, partial(_blanked, user_id))
    await erasing.forget_visit(writer.store, table_id, user_id)


async def _erase_from_log(writer: TableWriter, table_id: str, user_id: str) -> None:
    """The new entry tells every node to forget him. After it, the older entries can change."""
    live = await writer.registry.get(table_id)
    await writer.refresh(live)
    ids: set[int] = set()

    async def decide(table: Table) -> Erase | None:
        entries = await live.log.entries(0, table.seq)
        ids.update(_player_ids(entries, user_id))
        done = {id for e in entries if isinstance(e.action, Erase) for id in e.action.player_ids}
        bot = default_bot(live.variant) if live.variant else RANDOM
        return Erase(tuple(sorted(ids - done)), bot) if ids - done else None

    table = (await writer.act(live, decide)).table
    blanked = _blanked_entries(table.header, await live.log.entries(0, table.seq), ids)
    await erasing.replace_entries(writer.store, table_id, {e.seq: log.write(e) for e in blanked})


def _player_ids(entries: Sequence[Entry], user_id: str) -> Iterator[int]:
    """He has one for each time that he sat down."""
    for entry in entries:
        action = entry.action
        if isinstance(action, Join | HandOver) and action.user_id == user_id and action.id:
            yield action.id


def _blanked_entries(
    header: Header, entries: Sequence[Entry], ids: Collection[int]
) -> Iterator[Entry]:
    """Those that name or quote these players, as they are to be stored."""
    table = Table.new(header)
    for entry in entries:
        action, table = entry.action, history.replay(table, [entry], None)
        if not isinstance(action, Join | HandOver | Rename | Say):
            continue
        if not (player := table.player_at(action.seat)) or player.id not in ids:
            continue
        values = {"text": ""} if isinstance(action, Say) else {"name": default_name(action.seat)}
        action = replace(action, **values)
        if isinstance(action, Join | HandOver):
            action = replace(action, user_id="")
        events = [
            replace(e, values=values) if e.kind in _PERSONAL_EVENTS else e for e in entry.events
        ]
        yield replace(entry, action=action, events=tuple(events))


def _blanked(user_id: str, stored: str) -> str | None:
    """A damaged summary is dropped, since it cannot be told whom it names."""
    summary = read_summary(stored)
    return write_summary(without_user(summary, user_id)) if summary else None
