"""Finding a game among strangers: playing now, or choosing an open table."""

from msgspec.structs import replace

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.api.calls.creating import check_may_create, read_header
from kozyr.api.calls.joining import read_join, seat_taken
from kozyr.api.calls.listing import page_token, read_page_token
from kozyr.api.render import messages
from kozyr.errors import invalid
from kozyr.features.finding.finder import Seeker, pool_id
from kozyr.node.creation import new_identity
from kozyr.node.periodic import isolated
from kozyr.storage.interface import Status
from kozyr.table import listing
from kozyr.table.header import Header
from kozyr.v1 import game_service_pb2 as pb


async def find_table(call: Call, request: pb.FindTableRequest) -> pb.FindTableResponse:
    if not call.by_application:
        await check_may_create(call, None)
    join = read_join(call, request)
    if request.HasField("bots_after"):
        join = replace(join, bots_after=fields.read_duration(request.bots_after, "bots_after"))
    seeker = Seeker(join, call.receipt(request, yields_token=True))
    if request.settings.manual_start:
        message = "settings.manual_start needs a host, and a table that is found has none."
        raise invalid("settings.manual_start", message)
    with call.metered():
        wanted = read_header(call, request, new_identity(""))
    pool = pool_id(wanted, fields.read_text(request.pool, "pool", fields.MAX_ID_BYTES))

    def draft(id: str) -> Header:
        call.service.new_tables.take(call.rate_limit_key, call.cost)
        return read_header(call, request, new_identity(id), pool=pool)

    live, update = await call.service.finder.find(replace(wanted, pool=pool), seeker, draft)
    call.table_id, call.variant = live.id, live.variant
    seat, token = seat_taken(call, live, update, join.user_id)
    state = call.state(update, seat)
    return pb.FindTableResponse(table_id=live.id, seat=seat, seat_token=token, state=state)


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
                answer.tables.append(messages.open_table(live.table, user_ids=call.by_application))
    answer.next_page_token = page_token(rows[size - 1]) if len(rows) > size else ""
    return answer
