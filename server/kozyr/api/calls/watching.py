"""Following a table."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

from kozyr.api.call import Call
from kozyr.api.node import Node, shutting_down
from kozyr.api.rendering import render
from kozyr.tables.feeds import Feed, Update, Watch
from kozyr.tables.moves import check_seq
from kozyr.v1 import game_service_pb2 as pb


async def watch_table(call: Call, request: pb.WatchTableRequest) -> AsyncGenerator[bytes]:
    with open_feed(call.node) as feed:
        await subscribe(call, request, new_watch(call, request, feed, 0))
        while True:
            for watch, news in await feed.take():
                if not isinstance(news, Update):
                    raise news
                yield watch.show(news)
                if news.table.ending:
                    return


@contextmanager
def open_feed(node: Node) -> Iterator[Feed]:
    if node.draining:
        raise shutting_down()
    feed = Feed(node.limits.stream_backlog)
    node.feeds.add(feed)
    try:
        yield feed
    finally:
        node.feeds.remove(feed)
        feed.close()


def new_watch(call: Call, request: pb.WatchTableRequest, feed: Feed, id: int) -> Watch:
    user_id = request.user_id

    def show(update: Update) -> bytes:
        seat = call.seat(update.table, user_id)
        return render(update).state_and_events(seat, user_ids=call.by_application)

    watch = feed.watches[id] = Watch(feed, id, show)
    return watch


async def subscribe(call: Call, request: pb.WatchTableRequest, watch: Watch) -> None:
    room = await call.read(request.table_id)
    await call.node.hall.ask_who_is_connected(room)
    player = call.viewer(room.table, request.user_id)
    watch.player_id = player.id if player else None
    watch.crowd = watch.player_id or call.credential.who  # so spectators lock nobody else out
    after_seq = request.after_seq if request.HasField("after_seq") else None
    check_seq(room.table, after_seq or 0, "after_seq")
    if after_seq is not None:
        call.charge_for(room.table.seq - after_seq)
    await call.node.hall.watch(room, watch, after_seq, call.node.limits.streams)
