"""An application's tables, from their stored summaries."""

import re
from contextlib import suppress

from msgspec.structs import replace

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.api.render import messages, summaries
from kozyr.errors import invalid
from kozyr.storage.interface import DamagedError, Status, TableRow
from kozyr.table import clock, listing
from kozyr.table.summary import Summary, read_summary
from kozyr.v1 import game_service_pb2 as pb

_STORED_STATUSES = {wire: status for status, wire in messages.STATUSES.items()}
_OPEN = {Status.WAITING, Status.PLAYING}
_PAGE_TOKEN = re.compile(r"([0-9]{1,15})\.([0-9a-f]{24})")


async def list_tables(call: Call, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
    node, awaited = call.node, request.waiting_for_user
    size = fields.read_page_size(request.page_size, usual=50, most=500)
    terms, statuses = _terms(call.application, request), _statuses(request)
    since, past = _span(request)
    if awaited or request.has_free_seat or request.user_id or request.other_user_id:
        await call.service.upgrade.wait(open_tables_only=statuses <= _OPEN)
    rows = await node.store.search(
        terms,
        statuses=statuses,
        awaited=awaited and listing.awaited_mark(awaited),
        since=since,
        past=past,
        limit=size + 1,
    )
    found = [summaries.summary(row.table_id, await _summary(call, row)) for row in rows[:size]]
    page = summaries.as_many_as_fit(found)
    if len(rows) == len(page):
        return pb.ListTablesResponse(tables=page)
    return pb.ListTablesResponse(tables=page, next_page_token=page_token(rows[len(page) - 1]))


def page_token(last: TableRow) -> str:
    return f"{last.created}.{last.table_id}"


def read_page_token(token: str) -> tuple[int, str] | None:
    if not token:
        return None
    if not (parts := _PAGE_TOKEN.fullmatch(token)):
        raise invalid("page_token", "page_token did not come from an earlier page.")
    return int(parts[1]), parts[2]


def _terms(application: str, request: pb.ListTablesRequest) -> list[str]:
    """The one that is likely to find the fewest tables comes first."""
    if len(request.metadata) > fields.MAX_METADATA_PAIRS:
        raise fields.too_large("metadata", fields.MAX_METADATA_PAIRS, "pairs")
    awaited = fields.read_text(request.waiting_for_user, "waiting_for_user", fields.MAX_ID_BYTES)
    other = fields.read_user_id(request.other_user_id, "other_user_id")
    users = filter(None, (awaited, fields.read_user_id(request.user_id), other))
    terms = [listing.term(application, "user", user) for user in users]
    terms += [listing.metadata_term(application, *pair) for pair in request.metadata.items()]
    if request.has_free_seat:
        terms.append(listing.term(application, "free"))
    if request.variant:
        terms.append(listing.term(application, "variant", request.variant))
    return terms or [listing.term(application, "all")]


def _span(request: pb.ListTablesRequest) -> tuple[int | None, tuple[int, str] | None]:
    """The oldest time wanted, and the place in the index below which the page starts."""
    since, past = None, read_page_token(request.page_token)
    if request.HasField("start_time"):
        since = fields.read_time(request.start_time, "start_time")
    if request.HasField("end_time"):
        end = fields.read_time(request.end_time, "end_time"), ""
        if since is not None and end[0] < since:
            raise invalid("end_time", "end_time may not be before start_time.")
        past = min(past or end, end)
    return since, past


def _statuses(request: pb.ListTablesRequest) -> set[Status]:
    if request.status and request.status not in _STORED_STATUSES:
        raise invalid("status", "status must be waiting, playing, finished or aborted.")
    statuses = {_STORED_STATUSES[request.status]} if request.status else set(Status)
    if request.has_free_seat:
        statuses &= {Status.WAITING}
    if request.waiting_for_user:
        statuses &= {Status.PLAYING}
    return statuses


async def _summary(call: Call, row: TableRow) -> Summary:
    summary = read_summary(row.summary)
    if summary is None:
        with suppress(DamagedError):
            await call.service.upgrade.relist(row.table_id)
        row = await call.node.store.describe(row.table_id) or row
        bare = Summary(row.variant, row.status, row.seq, row.created, row.updated)
        summary = read_summary(row.summary) or bare
    if summary.deadline is None or summary.frozen_clock:
        return summary
    since = call.node.registry.uptime.since
    deadline = clock.after_outage(summary.deadline, summary.updated, summary.settings, since)
    return replace(summary, deadline=deadline)
