"""Reading a table: its state now or earlier, its sheet, its history and what it was made with."""

from msgspec.structs import replace

from kozyr.api.access.credentials import HOSTS, Who
from kozyr.api.calls.call import Call
from kozyr.api.calls.fields import read_page_size
from kozyr.api.render import messages, pieces
from kozyr.api.render.states import render, render_revealed
from kozyr.api.render.texts import Texts
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.game.seed import commitment_to
from kozyr.game.views import revealed, view_event
from kozyr.node.live_table import LiveTable
from kozyr.node.streams import Update
from kozyr.table import export
from kozyr.table.actions import BotMove
from kozyr.table.moves import check_seq
from kozyr.table.sheets import score_sheet
from kozyr.text import rules_text
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import Column, Event, Table


async def get_state(call: Call, request: pb.GetStateRequest) -> bytes:
    live = await call.read(request.table_id)
    if request.reveal:
        _check_ended(call, live, "revealed")
    if request.HasField("at_seq"):
        update = await _update_at(call, live, request.at_seq)
    else:
        await call.node.registry.read_presence(live)
        update = live.update(live.table)
    seat = call.seat_in(update, live, request.user_id)
    rendering = render_revealed(update) if request.reveal else render(update)
    if request.as_text and not call.wording:
        call.language = "en"
    wording = call.wording
    answer = rendering.state_and_events(seat, call.by_application, wording)
    return answer + rendering.as_text(seat, wording) if request.as_text and wording else answer


async def get_score_sheet(call: Call, request: pb.GetScoreSheetRequest) -> pb.GetScoreSheetResponse:
    live, wording = await call.read(request.table_id), call.wording
    with live.backoff.attempt("score sheet"):
        sheet = score_sheet(live.table)
    columns = [Column(name=column.name, numeric=column.numeric) for column in sheet.columns]
    for column in columns:
        column.title = wording.label(f"column.{column.name}") if wording else ""
    rows = map(messages.row, sheet.rows)
    return pb.GetScoreSheetResponse(rows=rows, columns=columns, low_scores_win=sheet.low_scores_win)


async def list_events(call: Call, request: pb.ListEventsRequest) -> pb.ListEventsResponse:
    live = await call.read(request.table_id)
    if request.reveal:
        _check_ended(call, live, "revealed")
    head, seat = live.table.seq, call.seat(live.table, request.user_id)
    size = read_page_size(request.page_size, usual=2000 if request.reveal else 500, most=2000)
    last = _read_page_token(request.page_token, live) if request.page_token else request.after_seq
    texts = Texts(live.table, wording) if (wording := call.wording) else None
    events, by_bots = list[Event](), list[int]()
    for entry in await live.log.entries(last, min(head, last + size)):
        if events and len(events) + len(entry.events) > size:
            break
        for event in entry.events:
            view = view_event(revealed(event) if request.reveal else event, seat)
            text = texts.event(entry.seq, view) if texts else ""
            events.append(Event.FromString(pieces.event(entry, view) + pieces.text(text)))
        if isinstance(entry.action, BotMove):
            by_bots.append(entry.seq)
        last = entry.seq
    call.charge_for(len(events))
    token = f"{live.id}.{last}" if last < head else ""
    return pb.ListEventsResponse(events=events, next_page_token=token, bot_move_seqs=by_bots)


async def get_table(call: Call, request: pb.GetTableRequest) -> pb.GetTableResponse:
    table = (await call.read(request.table_id)).table
    header = table.header
    who, may_act = call.credential.who, not call.credential.read_only
    may_invite = who in HOSTS or (who is Who.SEAT and not header.application)
    return pb.GetTableResponse(
        table=Table(
            table_id=header.id,
            variant=header.variant,
            rules_version=header.version,
            options=messages.struct(table.options),
            house_rules=messages.struct(table.house_rules) if table.house_rules else None,
            house_rule_versions=header.house_rule_versions,
            settings=messages.settings(header.settings),
            match=messages.match_settings(header.match),
            stake=messages.stake(header.stake),
            metadata=table.metadata if call.by_application else None,
            create_time=messages.timestamp(header.created),
            invite_code=header.invite_code if may_invite and may_act else "",
            watch_token=call.service.credentials.watch_token(header.id) if may_act else "",
            seed_commitment=commitment_to(header.seed),
            rematch_seed_commitment=commitment_to(header.rematch_seed),
            seed=header.seed if table.ending else "",
            rules_text=rules_text(wording, table.options) if (wording := call.wording) else "",
        )
    )


async def export_game(call: Call, request: pb.ExportGameRequest) -> pb.ExportGameResponse:
    live = await call.read(request.table_id)
    _check_ended(call, live, "exported")
    table = live.table
    call.charge_for(table.seq)
    entries = await live.log.entries(0, table.seq)
    return pb.ExportGameResponse(scenario=export.export_game(table, entries))


def _check_ended(call: Call, live: LiveTable, done: str) -> None:
    """Before every card is shown."""
    if not (live.table.ending if call.by_application else live.table.result):
        ended = "ended" if call.by_application else "finished"
        raise KozyrError(Reason.NOT_FINISHED, f"Only a game that has {ended} can be {done}.")


async def _update_at(call: Call, live: LiveTable, seq: int) -> Update:
    check_seq(live.table, seq, "at_seq")
    call.charge_for(live.entries_to_replay(seq))
    then = await live.table_at(seq)
    if then.suspension:
        then.check_open()
    entries = await live.log.entries(max(seq - 1, 0), seq)
    return Update(replace(then, deadline=None), entries, frozenset(), then.at, {})


def _read_page_token(token: str, live: LiveTable) -> int:
    table_id, _, seq = token.partition(".")
    if table_id != live.id or not seq.isdecimal() or len(seq) > 9:
        raise invalid("page_token", "page_token did not come from this table's ListEvents.")
    return int(seq)
