"""Making a move, checking one, and asking for one."""

from collections.abc import Awaitable

from kozyr.api import messages
from kozyr.api.call import Call
from kozyr.api.texts import Texts
from kozyr.errors import KozyrError, Reason
from kozyr.game import Move, read_move
from kozyr.tables.actions import PlayerMove
from kozyr.tables.live_table import LiveTable
from kozyr.tables.midgame import check_not_resigned
from kozyr.tables.moves import legal_move
from kozyr.tables.table import Player, Table
from kozyr.tables.writer import Decide
from kozyr.text import Wording
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1 import table_pb2


async def make_move(call: Call, request: pb.MakeMoveRequest) -> bytes:
    live = await call.enter(request.table_id)
    update = await call.act(live, move_in(call, live, request), request)
    return call.state_and_events(update, call.seat_in(update, live, request.user_id))


def move_in(call: Call, live: LiveTable, request: pb.MakeMoveRequest) -> Decide:
    async def decide(table: Table) -> PlayerMove:
        player = call.player(table, request.user_id)
        return PlayerMove(player.seat, (await _legal(call, live, table, player, request)).text)

    return decide


async def check_move(call: Call, request: pb.CheckMoveRequest) -> pb.CheckMoveResponse:
    live = await call.read(request.table_id)
    table = live.table
    move = await _legal(call, live, table, call.player(table, request.user_id), request)
    return pb.CheckMoveResponse(move=_labelled(call, table, move), seq=table.seq)


async def get_hint(call: Call, request: pb.GetHintRequest) -> pb.GetHintResponse:
    live = await call.read(request.table_id)
    table = live.table
    player = call.player(table, request.user_id)
    check_not_resigned(player)
    move = await call.node.bot_moves.hint(live, table, player.seat)
    return pb.GetHintResponse(move=_labelled(call, table, move), seq=table.seq)


def _legal(
    call: Call,
    live: LiveTable,
    table: Table,
    player: Player,
    request: pb.MakeMoveRequest | pb.CheckMoveRequest,
) -> Awaitable[Move]:
    seen_seq = request.seen_seq if request.HasField("seen_seq") else None
    if not (wording := call.wording):
        move = read_move(request.move)
    elif seen_seq is None or seen_seq >= table.turn_seq:
        move = Texts(table, wording).read_move(player.seat, request.move)
    else:
        move = _read_late(table, wording, player.seat, request.move)
    return legal_move(live, table, player, move, seen_seq)


def _read_late(table: Table, wording: Wording, seat: int, text: str) -> Move:
    """Only the wire's own form is sure to mean what it meant in the position that he saw."""
    try:
        if (move := Texts(table, wording).read_move(seat, text)) == read_move(text):
            return move
    except KozyrError as error:
        if error.reason not in (Reason.UNREADABLE_MOVE, Reason.AMBIGUOUS_MOVE):
            raise
    message = "The game moved on before your move arrived. Look again."
    raise KozyrError(Reason.STALE_MOVE, message, seq=table.seq)


def _labelled(call: Call, table: Table, move: Move) -> table_pb2.Move:
    wording = call.wording
    return messages.move(move, Texts(table, wording).label(move) if wording else "")
