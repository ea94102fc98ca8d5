"""What a player can do with his seat."""

from collections.abc import Callable

from kozyr.api.call import Call
from kozyr.tables import lobby
from kozyr.tables.actions import StoredAction
from kozyr.tables.table import Player, Table
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import State


async def change_seat(call: Call, request: pb.ChangeSeatRequest) -> pb.ChangeSeatResponse:
    state = await _act(call, request, lambda table, me: lobby.change_seat(table, me, request.seat))
    return pb.ChangeSeatResponse(state=state)


async def resign(call: Call, request: pb.ResignRequest) -> pb.ResignResponse:
    return pb.ResignResponse(state=await _act(call, request, lobby.resign))


async def reclaim_seat(call: Call, request: pb.ReclaimSeatRequest) -> pb.ReclaimSeatResponse:
    return pb.ReclaimSeatResponse(state=await _act(call, request, lobby.reclaim))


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
    request: pb.ChangeSeatRequest | pb.ResignRequest | pb.ReclaimSeatRequest,
    decide: Callable[[Table, Player], StoredAction],
) -> State:
    live, user_id = await call.enter(request.table_id), request.user_id
    update = await call.act(live, lambda table: decide(table, call.player(table, user_id)), request)
    return call.state(update, call.seat_in(update, live, user_id))
