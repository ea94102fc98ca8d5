"""What a player can do with his seat."""

from collections.abc import Callable
from functools import partial

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.table import lobby, midgame
from kozyr.table.commands import Command, Who
from kozyr.table.model import Table
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import State


async def change_seat(call: Call, request: pb.ChangeSeatRequest) -> pb.ChangeSeatResponse:
    command = partial(lobby.ChangeSeat, seat=request.seat)
    return pb.ChangeSeatResponse(state=await _state_after(call, command, request))


async def rename_player(call: Call, request: pb.RenamePlayerRequest) -> pb.RenamePlayerResponse:
    name = fields.read_name(request.name, call.service.limits)
    command = partial(lobby.RenamePlayer, name=name)
    return pb.RenamePlayerResponse(state=await _state_after(call, command, request))


async def send_message(call: Call, request: pb.SendMessageRequest) -> pb.SendMessageResponse:
    live = await call.enter(request.table_id)

    def charged(table: Table) -> Command:
        """In the table's turn, so that a retry costs nothing."""
        who = call.who(request.user_id)
        sender, text = who.at(table), fields.read_message(request.text)
        call.service.messages.take((live.id, sender.id))
        return midgame.SendMessage(who, text)

    update = await call.act(live, charged, request)
    return pb.SendMessageResponse(seq=update.table.seq)


async def resign(call: Call, request: pb.ResignRequest) -> pb.ResignResponse:
    return pb.ResignResponse(state=await _state_after(call, midgame.Resign, request))


async def reclaim_seat(call: Call, request: pb.ReclaimSeatRequest) -> pb.ReclaimSeatResponse:
    return pb.ReclaimSeatResponse(state=await _state_after(call, midgame.ReclaimSeat, request))


async def leave_table(call: Call, request: pb.LeaveTableRequest) -> pb.LeaveTableResponse:
    # The answer is empty, so a retry may have it even though the token is dead by then.
    live = await call.enter(request.table_id)
    await call.act(live, lobby.LeaveTable(call.who(request.user_id)), request)
    return pb.LeaveTableResponse()


async def _state_after(
    call: Call,
    command: Callable[[Who], Command],
    request: pb.ChangeSeatRequest
    | pb.ResignRequest
    | pb.ReclaimSeatRequest
    | pb.RenamePlayerRequest,
) -> State:
    live = await call.enter(request.table_id)
    update = await call.act(live, command(call.who(request.user_id)), request)
    return call.state(update, call.seat_in(update, live, request.user_id))
