"""Following a table."""

import asyncio
from collections.abc import AsyncGenerator

from kozyr.api.access.credentials import Who
from kozyr.api.calls.call import Call
from kozyr.errors import KozyrError, Reason
from kozyr.node.streams import StreamQueue, Update, Watch
from kozyr.table.moves import check_seq
from kozyr.v1 import game_service_pb2 as pb

_MOST_COPIES = 32  # of a table's updates for one stream or person, since each slows every move


async def watch_table(call: Call, request: pb.WatchTableRequest) -> AsyncGenerator[bytes]:
    woken = asyncio.Event()
    stream = call.node.open_stream(call.service.limits.stream_backlog, woken.set)
    try:
        await subscribe(call, request, new_watch(call, request, stream, 0))
        while True:
            while stream.news:
                watch, news = stream.news.popleft()
                if not isinstance(news, Update):
                    raise news
                yield watch.show(news)
                if news.is_last:
                    return
            if stream.error:
                raise stream.error
            woken.clear()
            await woken.wait()
    finally:
        call.node.close_stream(stream)


def new_watch(call: Call, request: pb.WatchTableRequest, stream: StreamQueue, id: int) -> Watch:
    user_id = request.user_id

    def show(update: Update) -> bytes:
        return call.state_and_events(update, call.seat(update.table, user_id))

    watch = stream.watches[id] = Watch(stream, id, show)
    return watch


async def subscribe(call: Call, request: pb.WatchTableRequest, watch: Watch) -> None:
    live = await call.read(request.table_id)
    await call.node.registry.read_presence(live)
    player = call.viewer(live.table, request.user_id)
    watch.player_id = player.id if player else None
    watch.limit_group = watch.player_id or call.credential.who  # so spectators lock nobody else out
    after_seq = request.after_seq if request.HasField("after_seq") else None
    check_seq(live.table, after_seq or 0, "after_seq")
    if after_seq is not None:
        call.charge_for(live.table.seq - after_seq)
    if sum(other.stream is watch.stream for other in live.watchers.watches) >= _MOST_COPIES:
        message = f"One stream can have at most {_MOST_COPIES} watches of one table."
        raise KozyrError(Reason.TOO_MANY_STREAMS, message, limit=_MOST_COPIES)
    most = call.service.limits.streams
    is_one_person = player or call.credential.who is Who.HOST
    await live.watch(watch, after_seq, min(most, _MOST_COPIES) if is_one_person else most)
