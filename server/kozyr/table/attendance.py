"""Who is still there, at a waiting table that strangers can come to."""

from kozyr.storage.interface import Status
from kozyr.table import actions
from kozyr.table.actions import ABANDONED, REGROUPED, StoredAction
from kozyr.table.commands import Command, Decision, Record
from kozyr.table.lobby import MAX_LOBBY_ENTRIES
from kozyr.table.model import Player, Table
from kozyr.table.names import default_name

HOST = -1
"""In place of a player's id, for whoever watches with the host's token."""


class NoticeAbsence(Command, frozen=True):
    """At a found table the seat is freed. At any other it is kept, since its host can free it."""

    player_id: int

    def decide(self, table: Table, now: int) -> Decision:
        player = table.player_with(self.player_id)
        if table.status is not Status.WAITING or not (player or self.player_id == HOST):
            return None
        if table.header.pool:
            return actions.Remove(player.seat, away=True) if player else None
        return None if self.player_id in table.absent else actions.Absent(self.player_id)


class NoticeReturn(Command, frozen=True):
    player_id: int

    def decide(self, table: Table, now: int) -> Decision:
        has_room = table.status is Status.WAITING and table.seq < MAX_LOBBY_ENTRIES // 2
        return (
            actions.Present(self.player_id) if has_room and self.player_id in table.absent else None
        )


def regroup(player: Player, target: Table) -> tuple[Command, Command]:
    """What takes a waiting player from his table, and what seats him at `target`."""
    id, seat = target.last_player_id + 1, target.free_seats[0]
    join = actions.Join(
        seat,
        default_name(seat) if player.name == default_name(player.seat) else player.name,
        id,
        player.user_id,
        entropy=player.entropy,
        bots_at=player.bots_at,
        person=player.person,
        avoids=player.avoids,
        searched_at=player.searched_at,
    )
    return Record([actions.Regroup(player.seat, target.header.id, id)]), Record([join])


def is_attended(table: Table) -> bool:
    """An application may open tables for its users ahead of them."""
    is_unused = bool(table.header.application) and not table.last_player_id
    people = any(player.id and player.id not in table.absent for player in table.players)
    return people or is_unused or _has_host_watching(table)


def consequences(table: Table) -> list[StoredAction]:
    """What a waiting table does by itself, for want of a host."""
    header = table.header
    if table.status is not Status.WAITING:
        return []
    if header.pool and table.departures and not any(player.id for player in table.players):
        return [actions.Abort(REGROUPED if table.departures[-1].moved_to else ABANDONED)]
    if not header.settings.public or header.settings.key_only or header.previous_id:
        return []
    is_host_seated = table.host_id not in table.absent and table.player_with(table.host_id or HOST)
    # An application that has not sat a user down at once is the host itself.
    has_host = (
        is_host_seated or _has_host_watching(table) or (header.application and not table.host_id)
    )
    return [] if has_host or table.free_seats or table.suspension else [actions.Start()]


def _has_host_watching(table: Table) -> bool:
    return not table.header.application and not table.header.pool and HOST not in table.absent
