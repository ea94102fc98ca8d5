"""Changes to who sits where. Each function returns the table afterwards, and checks nothing."""

from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from kozyr.storage.interface import Status
from kozyr.table.model import Departure, Player, Table
from kozyr.table.names import default_name, display_name


def seat(table: Table, player: Player) -> Table:
    left = tuple(other for other in table.left if other.previous_id != player.previous_id)
    table = replace(table, left=left, last_player_id=max(table.last_player_id, player.id or 0))
    return _with_players(table, (*table.players, player))


def change(table: Table, seat: int, **changes: Any) -> Table:
    players = [replace(p, **changes) if p.seat == seat else p for p in table.players]
    return replace(table, players=tuple(players))


def move(table: Table, new_seats: Mapping[int, int]) -> Table:
    players = [
        replace(player, seat=new_seats[player.seat], seated_at=table.seq + 1)
        if new_seats.get(player.seat, player.seat) != player.seat
        else player
        for player in table.players
    ]
    return _with_players(table, players)


def closed_up(table: Table) -> dict[int, int]:
    """Each taken seat's number once the free ones are dropped."""
    return {player.seat: number for number, player in enumerate(table.players)}


def renumbers(table: Table) -> bool:
    return any(old != new for old, new in closed_up(table).items())


def note_departure(
    table: Table, seat: int, cause: str, moved_to: tuple[str, int] | None = None
) -> Table:
    if not (player := table.player_at(seat)) or not player.id:
        return table
    return replace(table, departures=(*table.departures, Departure(player, cause, moved_to)))


def vacate(table: Table, seat: int) -> Table:
    return _with_players(table, [player for player in table.players if player.seat != seat])


def remove(table: Table, seat: int, bot: str) -> Table:
    """Free the seat or, in mid-game, give it to `bot`."""
    if table.status is Status.WAITING:
        return vacate(table, seat)
    if not (player := table.players[seat]).removed:
        table = replace(table, former=(*table.former, replace(player, removed=True)))
    gone = {"id": None, "user_id": "", "away": False, "expected": False}
    removed_id = player.id or player.removed_id
    return change(table, seat, bot=bot, removed=True, removed_id=removed_id, **gone)


def erase(table: Table, ids: Collection[int], replacement_id: str) -> Table:
    def blank(players: tuple[Player, ...]) -> tuple[Player, ...]:
        return tuple(
            replace(
                player,
                name=default_name(player.seat),
                display_name=display_name("", player.seat, _other_names(players, player.seat)),
                user_id=player.user_id and replacement_id,
                generation=player.generation + 1,
                erased=True,
            )
            if (player.id or player.removed_id) in ids
            else player
            for player in players
        )

    return replace(
        table,
        players=blank(table.players),
        former=blank(table.former),
        dropouts=blank(table.dropouts),
        departures=tuple(replace(d, player=blank((d.player,))[0]) for d in table.departures),
        left=tuple(player for player in table.left if player.id not in ids),
        rosters=tuple((seq, blank(players)) for seq, players in table.rosters),
    )


def name_at(table: Table, seat: int, name: str) -> str:
    """The display name for someone called `name` in this seat."""
    former = [player.display_name for player in table.former]
    return display_name(name, seat, [*_other_names(table.players, seat), *former])


def start(table: Table) -> Table:
    return replace(table, status=Status.PLAYING, was_dealt=True, start_time=None, left=())


def start_if_full(table: Table) -> Table:
    header = table.header
    by_itself = header.previous_id or not header.settings.manual_start
    present = sum(not player.expected for player in table.players)
    if table.status is Status.WAITING and present == table.seats and by_itself:
        return start(table)
    return table


def _other_names(players: Iterable[Player], seat: int) -> list[str]:
    return [player.display_name for player in players if player.seat != seat]


def _with_players(table: Table, players: Iterable[Player]) -> Table:
    table = replace(table, players=tuple(sorted(players, key=attrgetter("seat"))))
    if table.header.pool and table.status is Status.WAITING:
        times = [player.bots_at for player in table.players if player.bots_at is not None]
        return replace(table, start_time=min(times, default=None))
    return table
