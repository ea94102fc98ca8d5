"""An application's change feed."""

from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.api.render import summaries
from kozyr.errors import KozyrError, Reason, invalid, quoted
from kozyr.features.feed.changes import ChangeFeed, CursorExpiredError, Page
from kozyr.node.node import shutting_down
from kozyr.node.uptime import now
from kozyr.storage.interface import ChangeKind
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import Change

_STREAM_PAGE = 100


async def list_changes(call: Call, request: pb.ListChangesRequest) -> pb.ListChangesResponse:
    feed = call.service.feeds.of(call.application)
    size = fields.read_page_size(request.page_size, usual=100, most=1000)
    with _expiry_explained():
        page = await feed.read(await _start(feed, request.cursor), _kinds(request.kinds), size)
    call.charge_for(len(page.changes))
    changes, cursor = _written(feed, page)
    return pb.ListChangesResponse(changes=changes, next_cursor=cursor)


async def watch_changes(call: Call, request: pb.WatchChangesRequest) -> AsyncGenerator[bytes]:
    node = call.node
    feed = call.service.feeds.of(call.application)
    after, kinds = await _start(feed, request.cursor), _kinds(request.kinds)
    most = call.service.limits.streams
    if call.credential.read_only:
        most //= 2  # so that consoles cannot lock the backend out of its feed
    if feed.followers >= most:
        message = f"This application already has {most} streams of changes open on this node."
        raise KozyrError(Reason.TOO_MANY_STREAMS, message, limit=most)
    heartbeat_at = 0  # the first message goes at once, so that the caller has a cursor
    with _expiry_explained():
        async with aclosing(feed.follow(after, kinds, _STREAM_PAGE)) as pages:
            async for page in pages:
                if node.draining:
                    raise shutting_down()
                call.service.credentials.check(call.credential)
                while page.changes or now() >= heartbeat_at:
                    changes, cursor = _written(feed, page)
                    response = pb.WatchChangesResponse(changes=changes, next_cursor=cursor)
                    yield response.SerializeToString()
                    heartbeat_at = now() + call.service.config.periods.heartbeat
                    if len(changes) == len(page.changes):
                        break
                    del page.changes[: len(changes)]


async def _start(feed: ChangeFeed, cursor: str) -> int | None:
    if not (cursor := cursor.strip()):
        return None
    return await feed.head() if cursor == "now" else summaries.read_cursor(feed.application, cursor)


def _kinds(kinds: Sequence[str]) -> set[ChangeKind]:
    for kind in kinds:
        if kind not in list(ChangeKind):
            message = f"{quoted(kind)} is no kind of change. They are {', '.join(ChangeKind)}."
            raise invalid("kinds", message)
    return set(map(ChangeKind, kinds))


def _written(feed: ChangeFeed, page: Page) -> tuple[list[Change], str]:
    """As many of a page's changes as one response takes, and the cursor after them."""
    changes = summaries.as_many_as_fit(summaries.change(feed.application, c) for c in page.changes)
    if len(changes) < len(page.changes):
        return changes, changes[-1].cursor
    return changes, summaries.cursor(feed.application, page.position)


@contextmanager
def _expiry_explained() -> Iterator[None]:
    try:
        yield
    except CursorExpiredError:
        message = (
            "Changes that came after this cursor are no longer kept. Take the cursor `now`, catch "
            "up with ListTables, and read on from that cursor."
        )
        raise KozyrError(Reason.CURSOR_EXPIRED, message) from None
