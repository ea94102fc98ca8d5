"""What a player can do with his seat."""

from collections.abc import Callable

from kozyr.api import fields
from kozyr.api.call import Call
from kozyr.tables import lobby, midgame
from kozyr.tables.actions import Say, StoredAction
from kozyr.tables.table import Player, Table
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import State


async def change_seat(call: Call, request: pb.ChangeSeatRequest) -> pb.ChangeSeatResponse:
    state = await _act(call, request, lambda table, me: lobby.change_seat(table, me, request.seat))
    return pb.ChangeSeatResponse(state=state)


async def rename_player(call: Call, request: pb.RenamePlayerRequest) -> pb.RenamePlayerResponse:
    name = fields.read_name(request.name, call.node.limits)
    state = await _act(call, request, lambda table, me: lobby.rename(table, me, name))
    return pb.RenamePlayerResponse(state=state)


async def send_message(call: Call, request: pb.SendMessageRequest) -> pb.SendMessageResponse:
    def say(table: Table) -> Say:
        player = call.player(table, request.user_id)
        action = midgame.say(table, player, fields.read_message(request.text))
        call.node.messages.take((table.header.id, player.id))
        return action

    update = await call.act(await call.enter(request.table_id), say, request)
    return pb.SendMessageResponse(seq=update.table.seq)


async def resign(call: Call, request: pb.ResignRequest) -> pb.ResignResponse:
    return pb.ResignResponse(state=await _act(call, request, midgame.resign))


async def reclaim_seat(call: Call, request: pb.ReclaimSeatRequest) -> pb.ReclaimSeatResponse:
    return pb.ReclaimSeatResponse(state=await _act(call, request, midgame.reclaim))


async def leave_table(call: Call, request: pb.LeaveTableRequest) -> pb.LeaveTableResponse:
    # The answer is empty, so a retry may have it even though the token is dead by then.
    await call.act(
        await call.enter(request.table_id),
        lambda table: lobby.leave(table, call.player(table, request.user_id)),
        request,
    )
    return pb.LeaveTableResponse()


async def _act(
    call: Call,
    request: pb.ChangeSeatRequest
    | pb.ResignRequest
    | pb.ReclaimSeatRequest
    | pb.RenamePlayerRequest,
    decide: Callable[[Table, Player], StoredAction],
) -> State:
    live, user_id = await call.enter(request.table_id), request.user_id
    update = await call.act(live, lambda table: decide(table, call.player(table, user_id)), request)
    return call.state(update, call.seat_in(update, live, user_id))
