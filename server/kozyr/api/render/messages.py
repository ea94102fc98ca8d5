"""The engine's values as protobuf messages. Cards come here only as views, already filtered."""

from datetime import timedelta
from typing import Any

from google.protobuf.struct_pb2 import Struct
from google.protobuf.timestamp_pb2 import Timestamp
from msgspec.structs import asdict

from kozyr.api.render import names
from kozyr.game import Facts, Move, Row
from kozyr.game.scene import write_facts
from kozyr.storage.interface import Status
from kozyr.table.header import Header, MatchSettings, Settings, Stake
from kozyr.table.model import Player, Table
from kozyr.table.outcomes import Participant
from kozyr.text import Wording
from kozyr.v1 import table_pb2 as pb

STATUSES = {
    Status.WAITING: pb.TABLE_STATUS_WAITING,
    Status.PLAYING: pb.TABLE_STATUS_PLAYING,
    Status.FINISHED: pb.TABLE_STATUS_FINISHED,
    Status.ABORTED: pb.TABLE_STATUS_ABORTED,
}


def player(
    player: Player | Participant,
    facts: Facts | None = None,
    *,
    connected: bool = False,
    user_ids: bool = False,
) -> pb.Player:
    """`user_ids`, here and below, is for an application's key."""
    return pb.Player(
        seat=player.seat,
        name=player.name,
        display_name=player.display_name,
        user_id=player.user_id if user_ids else "",
        facts=write_facts(facts),
        bot=player.bot,
        connected=connected,
        resigned=player.resigned,
        away=player.away,
        expected=player.expected,
        declined=player.declined,
    )


def move(move: Move, label: str = "") -> pb.Move:
    return pb.Move(
        text=move.text,
        verb=move.verb,
        cards=[card.text for card in move.cards],
        target=move.target.text if move.target else "",
        words=move.words,
        label=label,
    )


def teams(table: Table) -> list[pb.Team]:
    """This calls the plugin while the game is on."""
    ended = table.ending.teams if table.ending else ()
    return [pb.Team(seats=t) for t in (table.game.rules.seats_by_team() if table.game else ended)]


def fork(header: Header) -> pb.Fork | None:
    return pb.Fork(table_id=header.fork.table_id, seq=header.fork.seq) if header.fork else None


def row(row: Row) -> pb.Row:
    cells = [
        pb.Cell(
            bid=cell.bid,
            tricks=cell.tricks,
            points=cell.points,
            total=cell.total,
            values=write_facts(cell.values),
        )
        for cell in row.cells
    ]
    return pb.Row(cells=cells, facts=write_facts(row.facts))


def settings(settings: Settings) -> pb.TableSettings:
    return pb.TableSettings(
        **{
            **asdict(settings),
            "move_time": timedelta(milliseconds=settings.move_time) or None,
            "bot_delay": timedelta(milliseconds=settings.bot_delay) or None,
        }
    )


def match_settings(match: MatchSettings) -> pb.MatchSettings | None:
    if not match.games:
        return None
    message = pb.MatchSettings(games=match.games, wins=match.wins, losses=match.losses)
    if match.auto_advance is not None:
        message.auto_advance.FromMilliseconds(match.auto_advance)
    return message


def stake(stake: Stake | None) -> pb.Stake | None:
    return pb.Stake(**asdict(stake)) if stake else None


def open_table(table: Table, wording: Wording | None, *, user_ids: bool) -> pb.OpenTable:
    header = table.header
    players = [player(each, user_ids=user_ids) for each in table.players]
    if wording:
        names.translate(players, wording)
    return pb.OpenTable(
        table_id=header.id,
        invite_code=header.invite_code,
        variant=header.variant,
        options=struct(table.options),
        house_rules=struct(table.house_rules),
        settings=settings(header.settings),
        match=match_settings(header.match),
        stake=stake(header.stake),
        seats=table.seats,
        players=players,
        status=status(table),
        full=not (table.free_seats or table.ending),
        create_time=timestamp(header.created),
    )


def status(table: Table) -> pb.TableStatus:
    return pb.TABLE_STATUS_SUSPENDED if table.suspension else STATUSES[table.status]


def timestamp(milliseconds: int) -> Timestamp:
    return Timestamp(seconds=milliseconds // 1000, nanos=milliseconds % 1000 * 10**6)


def struct(values: dict[str, Any]) -> Struct:
    message = Struct()
    message.update(values)
    return message
