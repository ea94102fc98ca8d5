"""Making a move, checking one, and asking for one."""

from msgspec.structs import replace

from kozyr.api.calls.call import Call
from kozyr.api.render import messages
from kozyr.bots import best_bot, default_bot
from kozyr.errors import KozyrError, Reason
from kozyr.game import Move, OutOfTurnError
from kozyr.node.live_table import LiveTable
from kozyr.node.rounds import Source
from kozyr.plugins.gateway import PluginCall
from kozyr.table.midgame import check_not_resigned
from kozyr.table.model import Table
from kozyr.table.moves import MakeMove, table_text
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1 import table_pb2


async def make_move(call: Call, request: pb.MakeMoveRequest) -> bytes:
    live = await call.enter(request.table_id)
    update = await call.act(live, move_at(call, live, request), request)
    return call.state_and_events(update, call.seat_in(update, live, request.user_id))


def move_at(call: Call, live: LiveTable, request: pb.MakeMoveRequest) -> Source:
    move = _command(call, request)
    return lambda table: _with_missed(live, table, move) if move.is_late(table) else move


async def check_move(call: Call, request: pb.CheckMoveRequest) -> pb.CheckMoveResponse:
    live = await call.read(request.table_id)
    table, command = live.table, _command(call, request)
    if command.is_late(table):
        command = await _with_missed(live, table, command)
    with live.backoff.attempt(command.kind):
        move = command.legal_move(table, command.who.at(table).seat)
    return pb.CheckMoveResponse(move=_labelled(call, table, move), seq=table.seq)


async def get_hint(call: Call, request: pb.GetHintRequest) -> pb.GetHintResponse:
    live = await call.read(request.table_id)
    table = live.table
    player = call.who(request.user_id).at(table)
    check_not_resigned(player)
    game = table.game_in_play()
    if not table.header.settings.hints:
        raise KozyrError(Reason.HINTS_OFF, "This table does not allow hints.")
    seat, variant = player.seat, game.setup.variant
    with live.backoff.attempt("hint"):
        with PluginCall(variant.id, live.id):
            legal = game.legal_moves(seat)
            only_side_moves = all(map(game.is_side_move, legal))
            move = (game.bot_side_move(seat) or legal[0]) if legal and only_side_moves else None
        if not legal:
            raise OutOfTurnError("You have no move just now, so there is nothing to advise.")
        # A search starts from the seat that is waited for.
        bot = best_bot(variant) if seat in game.waiting_for else default_bot(variant)
        move = move or await call.node.timers.choose(live, table, seat, bot)
    return pb.GetHintResponse(move=_labelled(call, table, move), seq=table.seq)


def _command(call: Call, request: pb.MakeMoveRequest | pb.CheckMoveRequest) -> MakeMove:
    seen_seq = request.seen_seq if request.HasField("seen_seq") else None
    return MakeMove(call.who(request.user_id), request.move, seen_seq, call.wording)


async def _with_missed(live: LiveTable, table: Table, move: MakeMove) -> MakeMove:
    return replace(move, missed=await live.log.entries(move.seen_seq or 0, table.seq))


def _labelled(call: Call, table: Table, move: Move) -> table_pb2.Move:
    wording = call.wording
    return messages.move(move, table_text(table, wording).move(move) if wording else "")
