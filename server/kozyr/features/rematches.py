"""Opening the table that follows one that has ended."""

from functools import partial

from kozyr.errors import KozyrError, Reason
from kozyr.features.erasure.eraser import erase_from_table
from kozyr.node.creation import open_table, table_id_for
from kozyr.node.live_table import LiveTable
from kozyr.node.log_cache import no_such_table
from kozyr.node.node import Node
from kozyr.node.uptime import now
from kozyr.storage.interface import Status
from kozyr.table.actions import Join
from kozyr.table.commands import OpenNextGame
from kozyr.table.matches import NameNextTable, next_table
from kozyr.table.model import Table
from kozyr.table.turns import Tick


def open_next_games(node: Node) -> None:
    node.rounds.on(OpenNextGame, lambda old, _: node.timers.take_turn(old, partial(rematch, node)))


async def rematch(node: Node, old: LiveTable) -> LiveTable:
    """Make the next table, or find it, and name it in the old one's log."""
    ended = await node.refresh(old)
    if old.deleted:
        raise no_such_table()
    if not ended.ending:
        raise KozyrError(Reason.NOT_FINISHED, "A rematch must wait until this game is over.")
    if ended.rematch_id:
        return await node.get(ended.rematch_id)
    id = table_id_for(node.store, b"rematch" + old.id.encode())
    live = await open_table(node, id, partial(next_table, ended, node.catalogue))
    if ended.next_game_time is not None and ended.next_game_time <= (ended.frozen_time or now()):
        # Before the old table names it, so that those who follow find it playing.
        await node.rounds.run(live, lambda new: Tick() if new.status is Status.WAITING else None)

    async def name_it(table: Table) -> NameNextTable:
        # EraseUser may have listed the user's tables before the new one existed.
        erased = {player.id for player in table.players if player.erased}
        for entry in await live.log.read(0, table.seats) if erased else ():
            join = entry.action
            if isinstance(join, Join) and join.expected and join.user_id and join.id in erased:
                await erase_from_table(node, id, join.user_id)
        return NameNextTable(id)

    await node.rounds.run(old, name_it)
    return live
