"""Real clients who keep 50 tables in play, and write down all that they are told."""

import asyncio
import random
from contextlib import aclosing
from dataclasses import dataclass, field

from kozyr.v1.table_pb2 import TABLE_STATUS_PLAYING
from kozyr_client import Access, AsyncClient, CallError

TABLES = 50
CONNECTIONS = 8
DURAK = {"deck": 24, "stall_bouts": 3}
POKER = {"schedule": [[{"cards": cards, "kind": "normal"} for cards in (1, 2, 3)]]}
# The variant, its options, the people, the bots, and the table's settings.
KINDS = [
    ("durak", DURAK, 2, 0, {}),
    ("durak", {**DURAK, "throw_order": "free"}, 3, 0, {}),
    ("durak", DURAK, 1, 1, {"bot_delay": 0.05}),
    ("raspisnoy", POKER, 3, 0, {}),
    ("raspisnoy", POKER, 2, 0, {"move_time": 1, "max_timeouts": 0}),
]


@dataclass
class Viewer:
    who: object
    events: list = field(default_factory=list)
    state: object = None
    news: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Game:
    table_id: str
    viewers: list = field(default_factory=list)
    users: list = field(default_factory=list)  # of an application's table
    acknowledged: list = field(default_factory=list)  # of (seq, seat, move)


class Crowd:
    def __init__(self, address, key, seed, pause):
        self._application = AsyncClient(address, key=key, patience=240)
        self._clients = [AsyncClient(address, patience=240) for _ in range(CONNECTIONS)]
        self._seed = seed
        self._pause = pause
        self._last_games = False
        self.games = []
        self.moves = 0
        self.changes = []

    async def play(self):
        try:
            async with asyncio.TaskGroup() as tasks:
                reading = tasks.create_task(self._read_changes())
                await asyncio.gather(*(self._keep_a_table(number) for number in range(TABLES)))
                ended = sum(bool(game.users) for game in self.games)
                async with asyncio.timeout(120):
                    while sum(c.kind == "finished" for c in self.changes) < ended:  # noqa: ASYNC110
                        await asyncio.sleep(0.05)
                reading.cancel()
        finally:
            for client in (*self._clients, self._application):
                await client.close()

    def finish(self):
        """Play the running games out at full speed, and start no more."""
        self._last_games, self._pause = True, 0

    async def _read_changes(self):
        async with aclosing(self._application.watch_changes()) as changes:
            async for change in changes:
                self.changes.append(change)

    async def _keep_a_table(self, number):
        seeds = random.Random(f"{self._seed} {number}")
        while True:
            rng, has_key = random.Random(seeds.random()), number % 2
            await self._play_a_game(rng, has_key, *KINDS[number % len(KINDS)])
            if self._last_games:
                return

    async def _play_a_game(self, rng, has_key, variant, options, people, bots, settings):
        client = self._application if has_key else rng.choice(self._clients)
        rig = {"seed": str(rng.random())}
        table = await client.create_table(variant, people + bots, options, rig=rig, **settings)
        game = Game(table.table_id, [Viewer(Access(table.table_id, table.watch_token))])
        self.games.append(game)
        for _ in range(bots):
            await client.add_bot(table, "random")
        game.users = [f"user-{seat}" for seat in range(people)] if has_key else []
        for user in game.users or [""] * people:
            game.viewers.append(Viewer(await client.join_table(table.invite_code, user_id=user)))
        async with asyncio.TaskGroup() as tasks:
            for viewer in game.viewers:
                tasks.create_task(self._watch(rng.choice(self._clients), viewer))
            for player in game.viewers[1:]:
                tasks.create_task(self._move(random.Random(rng.random()), game, player))

    async def _watch(self, client, viewer):
        async with aclosing(client.watch_table(viewer.who, after_seq=0)) as updates:
            async for update in updates:
                assert not viewer.state or update.state.seq >= viewer.state.seq
                viewer.events += update.events
                viewer.state = update.state
                viewer.news.set()

    async def _move(self, rng, game, player):
        answered = 0
        while True:
            await player.news.wait()
            player.news.clear()
            state = player.state
            if state.status != TABLE_STATUS_PLAYING:
                return
            if state.seq <= answered or not state.legal_moves:
                continue
            answered = state.seq
            await asyncio.sleep(rng.uniform(0, 2 * self._pause))
            move = rng.choice(state.legal_moves).text
            try:
                answer = await rng.choice(self._clients).make_move(player.who, move, seen=state)
            except CallError as refusal:
                # Only a move that another has overtaken may be refused.
                if refusal.reason not in (
                    "STALE_MOVE",
                    "NOT_YOUR_TURN",
                    "ILLEGAL_MOVE",
                    "GAME_OVER",
                ):
                    raise
            else:
                game.acknowledged.append((answer.state.seq, state.seat, move))
                self.moves += 1
