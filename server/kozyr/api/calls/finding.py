"""Finding a game among strangers: playing now, or choosing an open table."""

from msgspec.structs import replace

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.api.calls.creating import check_may_create, read_header
from kozyr.api.calls.joining import read_join
from kozyr.api.calls.listing import page_token, read_page_token
from kozyr.api.render import messages
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.features.finding.finder import Request
from kozyr.features.finding.pools import pool_id
from kozyr.node.creation import new_identity
from kozyr.node.periodic import isolated
from kozyr.storage.interface import Status
from kozyr.table import listing
from kozyr.table.commands import MovedError, TokenHolder
from kozyr.table.header import Header
from kozyr.table.lobby import JoinTable
from kozyr.v1 import game_service_pb2 as pb

_MOST_AVOIDED = 1000


async def find_table(call: Call, request: pb.FindTableRequest) -> pb.FindTableResponse:
    if not call.by_application:
        await check_may_create(call, None)
    join = _read_seeker(call, request)
    receipt = call.receipt(request, yields_token=True)
    if request.settings.manual_start:
        message = "settings.manual_start needs a host, and a table that is found has none."
        raise invalid("settings.manual_start", message)
    with call.metered():
        wanted = read_header(call, request, new_identity(""))
    # As they were asked for, since 1.1's rated pools are named by settings that it did not protect.
    asked = replace(wanted, settings=fields.read_settings(request.settings))
    pool = pool_id(asked, fields.read_text(request.pool, "pool", fields.MAX_ID_BYTES))

    def draft(id: str) -> Header:
        call.service.new_tables.take(call.rate_limit_key, call.cost)
        return read_header(call, request, new_identity(id), pool=pool)

    search = Request(replace(wanted, pool=pool), draft, join, receipt, request.another_game)
    live, holder = await call.service.finder.find(search)
    while True:
        try:
            seat = holder.at(live.table).seat
            break
        except MovedError as moved:
            live, holder = await call.node.get(moved.table_id), TokenHolder(moved.player_id)
            await call.node.refresh(live)
    call.table_id, call.variant = live.id, live.variant
    token = call.service.credentials.seat_token(live.id, holder.player_id, holder.generation)
    state = call.state(live.update(live.table), seat)
    return pb.FindTableResponse(table_id=live.id, seat=seat, seat_token=token, state=state)


def _read_seeker(call: Call, request: pb.FindTableRequest) -> JoinTable:
    join, digest = read_join(call, request), call.service.pools.digest
    if request.HasField("bots_after"):
        join = replace(join, bots_after=fields.read_duration(request.bots_after, "bots_after"))
    if key := fields.read_text(request.player_key, "player_key", fields.MAX_ID_BYTES):
        if call.by_application:
            raise invalid(
                "player_key", "player_key is for anonymous callers: user_id names a user."
            )
        if len(key.encode()) < fields.MIN_SECRET_ID_BYTES:
            raise invalid("player_key", "player_key must be random and at least 16 bytes.")
        join = replace(join, person=digest(key))
    if avoided := request.avoid_user_ids:
        if not call.by_application:
            raise KozyrError(Reason.NOT_ALLOWED, "Only an application's key may name a user_id.")
        if len(avoided) > _MOST_AVOIDED:
            raise fields.too_large("avoid_user_ids", _MOST_AVOIDED, "ids")
        ids = [fields.read_user_id(each, "avoid_user_ids") for each in avoided]
        join = replace(join, avoids=tuple(map(digest, ids)))
    return join


async def list_open_tables(
    call: Call, request: pb.ListOpenTablesRequest
) -> pb.ListOpenTablesResponse:
    node, application = call.node, call.credential.application
    size = fields.read_page_size(request.page_size, usual=50, most=500)
    terms = [listing.term(application, "open")]
    if request.variant:
        terms.append(
            listing.term(application, "variant", node.catalogue.newest(request.variant).id)
        )
    past = read_page_token(request.page_token)
    rows = await node.store.search(terms, statuses=[Status.WAITING], past=past, limit=size + 1)
    call.charge_for(10 * len(rows))

    answer = pb.ListOpenTablesResponse()
    for row in rows[:size]:
        with isolated(row.table_id):
            live = await node.as_listed(row)
            if live.table.free_seats and not live.table.suspension:
                answer.tables.append(
                    messages.open_table(live.table, call.wording, user_ids=call.by_application)
                )
    for table in answer.tables if call.credential.read_only else ():
        table.ClearField("invite_code")
    answer.next_page_token = page_token(rows[size - 1]) if len(rows) > size else ""
    return answer
