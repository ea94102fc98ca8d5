"""What the host can do. His answers are a spectator's."""

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.api.calls.rematching import act_at_latest
from kozyr.errors import KozyrError, Reason
from kozyr.node.live_table import LiveTable
from kozyr.table import lobby
from kozyr.table.actions import Join
from kozyr.table.match_outcomes import is_over
from kozyr.table.turns import AdvanceClock
from kozyr.v1 import game_service_pb2 as pb


async def add_bot(call: Call, request: pb.AddBotRequest) -> pb.AddBotResponse:
    live = await call.enter(request.table_id)
    call.check_key_only(live.table, "seat a bot")
    name = fields.read_name(request.name, call.service.limits)
    seat = request.seat if request.HasField("seat") else None
    update = await call.act(live, lobby.AddBot(request.bot, name, seat), request)
    join = update.entries[0].action
    assert isinstance(join, Join)
    return pb.AddBotResponse(seat=join.seat, state=call.state(update))


async def remove_player(call: Call, request: pb.RemovePlayerRequest) -> pb.RemovePlayerResponse:
    live = await call.enter(request.table_id)
    who = call.who(request.user_id) if request.user_id else None
    seen_seq = request.seen_seq if request.HasField("seen_seq") else None

    def removal(at: LiveTable) -> lobby.RemovePlayer:
        return lobby.RemovePlayer(request.seat, seen_seq if at is live else None, who)

    if live.table.header.match.games and not is_over(live.table):
        _, update = await act_at_latest(call, live, request, removal)
    else:
        update = await call.act(live, removal(live), request)
    return pb.RemovePlayerResponse(state=call.state(update))


async def start_table(call: Call, request: pb.StartTableRequest) -> pb.StartTableResponse:
    live = await call.enter(request.table_id)
    update = await call.act(live, lobby.StartTable(), request)
    return pb.StartTableResponse(state=call.state(update))


async def abort_table(call: Call, request: pb.AbortTableRequest) -> pb.AbortTableResponse:
    live = await call.enter(request.table_id)
    update = await call.act(live, lobby.AbortTable(), request)
    return pb.AbortTableResponse(state=call.state(update))


async def delete_table(call: Call, request: pb.DeleteTableRequest) -> pb.DeleteTableResponse:
    try:
        await call.read(request.table_id)
    except KozyrError as error:
        if error.reason is not Reason.TABLE_DAMAGED:
            raise
    assert call.table_id
    await call.node.delete(call.table_id)
    return pb.DeleteTableResponse()


async def advance_clock(call: Call, request: pb.AdvanceClockRequest) -> pb.AdvanceClockResponse:
    call.require_testing("AdvanceClock")
    live = await call.enter(request.table_id)
    by = fields.read_duration(request.duration, "duration")
    await call.act(live, AdvanceClock(by), request)
    await call.node.timers.settle(live)
    return pb.AdvanceClockResponse(state=call.state(live.update(live.table)))
