"""Following a table, and a player from table to table."""

import asyncio
from collections.abc import AsyncGenerator

from kozyr.api.access.credentials import Who
from kozyr.api.calls import reporting
from kozyr.api.calls.call import Call
from kozyr.api.render.parts import Parts
from kozyr.api.render.states import render
from kozyr.errors import KozyrError, Reason
from kozyr.node.live_table import LiveTable
from kozyr.node.rounds import Job
from kozyr.node.streams import StreamQueue, Update, Watch
from kozyr.table.attendance import HOST, NoticeReturn
from kozyr.table.commands import Command, MovedError, Successor, TokenHolder
from kozyr.table.matches import AcceptSeat
from kozyr.table.model import Player, Table
from kozyr.table.moves import check_seq
from kozyr.text import Wording
from kozyr.v1 import game_service_pb2 as pb

_MOST_COPIES = 32  # of a table's updates for one stream or person, since each slows every move


async def watch_table(call: Call, request: pb.WatchTableRequest) -> AsyncGenerator[bytes]:
    woken = asyncio.Event()
    stream = call.node.open_stream(call.service.limits.stream_backlog, woken.set)
    try:
        watch = TableWatch(call, request, stream, 0)
        await watch.start(request)
        while True:
            while stream.news:
                _, news = stream.news.popleft()
                if not isinstance(news, Update):
                    raise news
                if shown := watch.show(news):
                    yield shown
                    if watch.ends_with(news):
                        return
            if stream.error:
                raise stream.error
            woken.clear()
            await woken.wait()
    finally:
        call.node.close_stream(stream)


class TableWatch(Watch):
    __slots__ = (
        "_follows",
        "_live",
        "_new_token",
        "_patches",
        "_sent",
        "_user_id",
        "_wording",
        "call",
    )

    def __init__(
        self, call: Call, request: pb.WatchTableRequest, stream: StreamQueue, id: int
    ) -> None:
        super().__init__(stream, id)
        self.call = call
        self._user_id, self._follows = request.user_id, request.follow
        self._live: LiveTable | None = None  # None on the way to another table
        self._new_token = b""
        self._patches = request.patches
        self._sent: Parts | None = None  # of the last state, if the next may be a patch
        self._wording: Wording | None = None

    async def start(self, request: pb.WatchTableRequest) -> None:
        if self._user_id and self.call.credential.read_only:
            # Even at an ended table, a player's watch shows him as present and accepts his seat.
            raise KozyrError(Reason.NOT_ALLOWED, "A read-only key watches only as a spectator.")
        await self._open(
            request.table_id, request.after_seq if request.HasField("after_seq") else None
        )

    def show(self, update: Update, *, repeats: bool = True) -> bytes:
        """The viewer's copy. Empty if there is nothing to send. Raises once he may not watch."""
        table, live, call = update.table, self._live, self.call
        if not live or table.header.id != live.id:
            return b""
        try:
            player = call.viewer(table, self._user_id)
        except MovedError as moved:
            self._go_on(moved.table_id, TokenHolder(moved.player_id))
            return b""
        if update.is_heartbeat and not repeats:
            return b""
        rendering, seat = render(update), player.seat if player else None
        if self._sent:
            shown = rendering.patch_and_events(self._sent, seat, call.by_application, self._wording)
        else:
            shown = rendering.state_and_events(seat, call.by_application, self._wording)
        if self._patches:
            self._sent = rendering.parts
        if self._new_token:
            shown, self._new_token = shown + self._new_token, b""
        if not table.game or (player and player.expected):
            self._notice(live, table, player)
        return shown

    def ends_with(self, update: Update) -> bool:
        """Unless it follows, a watch outlasts the game only until a match names its next table."""
        table = update.table
        return table.ending is not None and table.next_game_time is None and not self._follows

    async def _open(self, table_id: str, after_seq: int | None) -> None:
        call = self.call
        while True:
            try:
                live = await call.read(table_id)
                await call.node.registry.read_presence(live)
                player = call.viewer(live.table, self._user_id)
                break
            except MovedError as moved:
                self._take_token(moved.table_id, TokenHolder(moved.player_id))
                after_seq = after_seq and 0
        hosts_strangers = call.credential.who is Who.HOST and live.table.header.settings.public
        self.player_id = player.id if player else HOST if hosts_strangers else None
        # So that spectators lock no player out, nor read-only keys the backend.
        self.limit_group = self.player_id or (call.credential.who, call.credential.read_only)
        check_seq(live.table, after_seq or 0, "after_seq")
        if after_seq is not None:
            call.charge_for(live.table.seq - after_seq)
        if sum(other.stream is self.stream for other in live.watchers.watches) >= _MOST_COPIES:
            message = f"One stream can have at most {_MOST_COPIES} watches of one table."
            raise KozyrError(Reason.TOO_MANY_STREAMS, message, limit=_MOST_COPIES)
        most, is_one_person = call.service.limits.streams, player or call.credential.who is Who.HOST
        self._live, self._sent, self._wording = live, None, call.wording
        await live.watch(self, after_seq, min(most, _MOST_COPIES) if is_one_person else most)

    def _notice(self, live: LiveTable, table: Table, player: Player | None) -> None:
        """What follows from the viewer's being here."""
        command: Command | None = None
        if self._follows and table.rematch_id:
            who = Successor(player.id or 0, self.call.by_application) if player else None
            self._go_on(table.rematch_id, who)
        elif self.player_id and self.player_id in table.absent and not table.ending:
            command = NoticeReturn(self.player_id)
        elif player and table.game and table.header.match.games and not player.resigned:
            command = AcceptSeat(self.call.who(self._user_id))
        if command:
            self.call.node.rounds.submit(Job(live, command))

    def _go_on(self, table_id: str, who: Successor | TokenHolder | None) -> None:
        async def go() -> None:
            node = self.call.node
            try:
                holder = who
                if isinstance(holder, Successor):
                    player = holder.at(await node.refresh(await node.get(table_id)))
                    holder = TokenHolder(player.id or 0, player.generation)
                self._take_token(table_id, holder)
                await self._open(table_id, 0)
            except Exception as error:
                self.stream.put(self, reporting.refusal_for(self.call, error))

        self.unsubscribe()
        self._live = None
        self.call.node.tasks.spawn(go())

    def _take_token(self, table_id: str, holder: TokenHolder | None) -> None:
        token = self.call.go_to(table_id, holder)
        self._new_token = pb.WatchTableResponse(token=token).SerializeToString()
