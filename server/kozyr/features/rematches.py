"""Opening the table that follows one that has ended."""

from collections.abc import Callable
from contextlib import suppress

from kozyr.errors import KozyrError, Reason
from kozyr.features.finding.presence import opening_leases
from kozyr.features.finding.sql import set_leases
from kozyr.node.creation import new_identity, table_id_for
from kozyr.node.live_table import LiveTable
from kozyr.node.log_cache import no_such_table
from kozyr.node.node import Node
from kozyr.node.rounds import Job, attempts, if_unchanged
from kozyr.storage.interface import ConflictError, Statement
from kozyr.table.commands import OpenNextGame
from kozyr.table.matches import NameNextTable, next_table
from kozyr.table.model import Table


def open_next_games(node: Node) -> None:
    async def open_next(old: LiveTable) -> None:
        await rematch(node, old, is_due=True)

    node.rounds.on(OpenNextGame, lambda old, _: node.timers.take_turn(old, open_next))


async def rematch(
    node: Node,
    old: LiveTable,
    *,
    is_due: bool = False,
    check: Callable[[Table], None] = lambda _: None,
) -> None:
    """Unless the old table names a next one, make it and name it in one transaction.

    `check` may refuse, and sees the very table that the next one is made from.
    """
    for _ in attempts():
        ended = await node.refresh(old)
        if old.deleted:
            raise no_such_table()
        if not ended.ending:
            raise KozyrError(Reason.NOT_FINISHED, "A rematch must wait until this game is over.")
        if ended.rematch_id or (is_due and ended.next_game_time is None):
            return
        check(ended)
        with suppress(ConflictError):
            await _open(node, old, ended)
            return


async def _open(node: Node, old: LiveTable, ended: Table) -> None:
    id = table_id_for(node.store, b"rematch" + old.id.encode())
    jobs = [Job(old, if_unchanged(ended, NameNextTable(id)))]
    leases: list[Statement] = []
    if await node.store.was_deleted(id):
        raise no_such_table()
    if not await node.store.describe(id):  # 1.1 could stop between making it and naming it
        header, seating = next_table(ended, node.catalogue, new_identity(id))
        jobs.append(node.rounds.job_to_create(header, seating))
        leases = set_leases(opening_leases(header, ended.players))
    await node.rounds.together(jobs, leases)
