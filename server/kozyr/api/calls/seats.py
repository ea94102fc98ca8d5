"""What a player can do with his seat."""

from collections.abc import Callable
from contextlib import suppress

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.api.calls.rematching import act_at_latest
from kozyr.errors import KozyrError
from kozyr.node.live_table import LiveTable
from kozyr.node.rounds import Source
from kozyr.node.streams import Update
from kozyr.table import lobby, midgame
from kozyr.table.commands import Command, Successor, Who
from kozyr.table.model import Table
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import State


async def change_seat(call: Call, request: pb.ChangeSeatRequest) -> pb.ChangeSeatResponse:
    live = await call.enter(request.table_id)
    call.check_key_only(live.table, "move a player")
    command = lobby.ChangeSeat(call.who(request.user_id), request.seat)
    return pb.ChangeSeatResponse(state=await _state_after(call, live, command, request))


async def rename_player(call: Call, request: pb.RenamePlayerRequest) -> pb.RenamePlayerResponse:
    live = await call.enter(request.table_id)
    call.check_key_only(live.table, "rename a player")
    name = fields.read_name(request.name, call.service.limits)
    command = lobby.RenamePlayer(call.who(request.user_id), name)
    return pb.RenamePlayerResponse(state=await _state_after(call, live, command, request))


async def reclaim_seat(call: Call, request: pb.ReclaimSeatRequest) -> pb.ReclaimSeatResponse:
    live = await call.enter(request.table_id)
    command = midgame.ReclaimSeat(call.who(request.user_id))
    return pb.ReclaimSeatResponse(state=await _state_after(call, live, command, request))


async def send_message(call: Call, request: pb.SendMessageRequest) -> pb.SendMessageResponse:
    def message_by(who: Who) -> Source:
        def charged(table: Table) -> Command:
            """In the table's turn, so that a retry costs nothing."""
            sender, text = who.at(table), fields.read_message(request.text)
            call.service.messages.take((table.header.id, sender.id))
            return midgame.SendMessage(who, text)

        return charged

    _, _, update = await _act_in_latest_seat(call, request, message_by)
    return pb.SendMessageResponse(seq=update.table.seq)


async def resign(call: Call, request: pb.ResignRequest) -> pb.ResignResponse:
    live, who, update = await _act_in_latest_seat(call, request, midgame.Resign)
    seat = None
    with suppress(KozyrError):  # between games, a resignation frees the seat
        who.at(live.table)
        seat = who.at(update.table).seat
    return pb.ResignResponse(state=call.state(update, seat))


async def leave_table(call: Call, request: pb.LeaveTableRequest) -> pb.LeaveTableResponse:
    # The answer is empty, so a retry may have it even though the token is dead by then.
    await _act_in_latest_seat(call, request, lobby.LeaveTable)
    return pb.LeaveTableResponse()


async def _act_in_latest_seat(
    call: Call,
    request: pb.SendMessageRequest | pb.ResignRequest | pb.LeaveTableRequest,
    source_for: Callable[[Who], Source],
) -> tuple[LiveTable, Who, Update]:
    live = await call.enter(request.table_id)
    who: Who = call.who(request.user_id)

    def source_at(latest: LiveTable) -> Source:
        nonlocal who
        if latest is not live:
            player = who.at(live.table)
            if isinstance(request, pb.ResignRequest):
                midgame.check_not_resigned(player)
            who = Successor(player.id or 0, call.by_application)
        return source_for(who)

    latest, update = await act_at_latest(call, live, request, source_at)
    return latest, who, update


async def _state_after(
    call: Call,
    live: LiveTable,
    command: Command,
    request: pb.ChangeSeatRequest | pb.ReclaimSeatRequest | pb.RenamePlayerRequest,
) -> State:
    update = await call.act(live, command, request)
    return call.state(update, call.seat_in(update, live, request.user_id))
