"""Playing, and reading a table."""

from kozyr.api import messages
from kozyr.api.call import Call
from kozyr.api.credentials import Who
from kozyr.api.fields import invalid, read_page_size
from kozyr.api.rendering import render
from kozyr.game import read_move
from kozyr.game.seed import commitment_to
from kozyr.game.views import view_event
from kozyr.tables import export, history
from kozyr.tables.faults import PluginGuard
from kozyr.tables.live_table import LiveTable
from kozyr.tables.lobby import check_not_resigned
from kozyr.tables.moves import player_move
from kozyr.tables.registry import Decide
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import Event, Table


async def list_variants(call: Call, request: pb.ListVariantsRequest) -> bytes:
    return call.node.variants


async def make_move(call: Call, request: pb.MakeMoveRequest) -> bytes:
    live = await call.enter(request.table_id)
    update = await call.act(live, move_in(call, live, request), request)
    seat = call.seat_in(update, live, request.user_id)
    return render(update).state_and_events(seat, user_ids=call.by_application)


def move_in(call: Call, live: LiveTable, request: pb.MakeMoveRequest) -> Decide:
    seen_seq = request.seen_seq if request.HasField("seen_seq") else None
    return lambda table: player_move(
        live, call.player(table, request.user_id), read_move(request.move), seen_seq
    )


async def get_state(call: Call, request: pb.GetStateRequest) -> pb.GetStateResponse:
    live = await call.read(request.table_id)
    await call.node.registry.ask_who_is_connected(live)
    seat = call.seat(live.table, request.user_id)
    return pb.GetStateResponse(state=call.state(live.update(live.table), seat))


async def get_score_sheet(call: Call, request: pb.GetScoreSheetRequest) -> pb.GetScoreSheetResponse:
    table = (await call.read(request.table_id)).table
    with PluginGuard(table.header.variant):
        return pb.GetScoreSheetResponse(rows=map(messages.row, history.score_sheet(table)))


async def list_events(call: Call, request: pb.ListEventsRequest) -> pb.ListEventsResponse:
    live = await call.read(request.table_id)
    head, seat = live.table.seq, call.seat(live.table, request.user_id)
    size = read_page_size(request.page_size, usual=500, most=2000)
    last = _read_page_token(request.page_token, live) if request.page_token else request.after_seq
    events: list[Event] = []
    for entry in await live.entries(last, min(head, last + size)):
        if events and len(events) + len(entry.events) > size:
            break
        events += [messages.event(entry.seq, view_event(event, seat)) for event in entry.events]
        last = entry.seq
    call.charge_for(len(events))
    token = f"{live.id}.{last}" if last < head else ""
    return pb.ListEventsResponse(events=events, next_page_token=token)


async def get_table(call: Call, request: pb.GetTableRequest) -> pb.GetTableResponse:
    table = (await call.read(request.table_id)).table
    header = table.header
    return pb.GetTableResponse(
        table=Table(
            table_id=header.id,
            variant=header.variant,
            rules_version=header.version,
            options=messages.struct(header.options),
            settings=messages.settings(header.settings),
            create_time=messages.timestamp(header.created),
            invite_code="" if call.credential.who is Who.WATCH else header.invite_code,
            watch_token=call.node.credentials.watch_token(header.id),
            seed_commitment=commitment_to(header.seed),
            rematch_seed_commitment=commitment_to(header.rematch_seed),
            seed=header.seed if table.ending else "",
        )
    )


async def get_hint(call: Call, request: pb.GetHintRequest) -> pb.GetHintResponse:
    live = await call.read(request.table_id)
    table = live.table
    player = call.player(table, request.user_id)
    check_not_resigned(player)
    move = await call.node.turns.hint(live, table, player.seat)
    return pb.GetHintResponse(move=messages.move(move), seq=table.seq)


async def export_game(call: Call, request: pb.ExportGameRequest) -> pb.ExportGameResponse:
    live = await call.read(request.table_id)
    call.charge_for(live.table.seq)
    return pb.ExportGameResponse(scenario=await export.export_game(live))


def _read_page_token(token: str, live: LiveTable) -> int:
    table_id, _, seq = token.partition(".")
    if table_id != live.id or not seq.isdecimal() or len(seq) > 9:
        raise invalid("page_token", "page_token did not come from this table's ListEvents.")
    return int(seq)
