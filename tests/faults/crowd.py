"""Real clients who keep 50 tables in play, and write down all that they are told."""

import asyncio
import random
from contextlib import aclosing
from dataclasses import dataclass, field

from kozyr.v1.table_pb2 import TABLE_STATUS_FINISHED, State
from kozyr_client import Access, AsyncClient, CallError
from tests.faults.ledger import Ledger

TABLES = 50
CONNECTIONS = 8
DURAK = {"deck": 24, "stall_bouts": 3}
POKER = {"schedule": [[{"cards": cards, "kind": "normal"} for cards in (1, 2, 3)]]}
SHORT_POKER = {"schedule": [[{"cards": 2, "kind": "normal"}]]}
STAKE = {"amount": 12}  # so that two or three can share a pot with nothing left over
MATCH = {"games": 3, "wins": 2}
AUTO_MATCH = {**MATCH, "auto_advance": 1}
# The variant, its options, the people, the bots, and the table's settings.
KINDS = [
    ("durak", DURAK, 2, 0, {}),
    ("durak", {**DURAK, "throw_order": "free"}, 3, 0, {}),
    ("durak", DURAK, 1, 1, {"bot_delay": 0.05}),
    ("raspisnoy", POKER, 3, 0, {}),
    ("raspisnoy", POKER, 2, 0, {"move_time": 1, "max_timeouts": 0}),
    ("raspisnoy", SHORT_POKER, 2, 0, {"stake": STAKE, "match": MATCH}),
    ("raspisnoy", SHORT_POKER, 3, 0, {"stake": STAKE, "match": AUTO_MATCH}),
    ("raspisnoy", SHORT_POKER, 1, 1, {"stake": STAKE, "match": AUTO_MATCH, "bot_delay": 0.05}),
    ("raspisnoy", SHORT_POKER, 2, 0, {"stake": {**STAKE, "per_point": 1}, "match": MATCH}),
]
LEAVING = 0.15  # the chance that the first player gives a match up after a game


def lasting(state):
    """All in a state that its `seq` settles, as bytes, which take little memory."""
    settled = State()
    settled.CopyFrom(state)
    for name in "clock", "rematch_table_id":
        settled.ClearField(name)
    if settled.HasField("match"):
        settled.match.ClearField("deadline")  # a restart winds it up, like the clock
    for player in settled.players:
        player.connected = False
    return settled.SerializeToString()


@dataclass
class Viewer:
    who: object
    events: list = field(default_factory=list)
    state: object = None
    merged: dict = field(default_factory=dict)  # by seq, the state that his patches gave
    answered: dict = field(default_factory=dict)  # by seq, the whole state after his move


@dataclass
class Game:
    table_id: str
    users: list  # of an application's table
    viewers: list = field(default_factory=list)
    acknowledged: list = field(default_factory=list)  # of (seq, seat, move)


@dataclass
class Match:
    games: list
    advances_itself: bool
    leaver: str = ""


class Crowd:
    def __init__(self, address, key, seed, pause):
        self._application = AsyncClient(address, key=key, patience=240)
        self._clients = [AsyncClient(address, patience=240) for _ in range(CONNECTIONS)]
        self._seed = seed
        self._pause = pause
        self._last_games = False
        self.games = {}
        self.matches = {}  # each with a stake
        self.moves = 0
        self.changes = []
        self.ledger = Ledger()

    async def play(self):
        try:
            async with asyncio.TaskGroup() as tasks:
                readers = [tasks.create_task(self._read_changes()), tasks.create_task(self._pay())]
                await asyncio.gather(*(self._keep_a_table(number) for number in range(TABLES)))
                readers[1].cancel()
                await self.ledger.catch_up(self._application)
                async with asyncio.timeout(120):
                    while self.changes[-1].cursor != self.ledger.cursor:  # noqa: ASYNC110
                        await asyncio.sleep(0.05)
                readers[0].cancel()
        finally:
            for client in (*self._clients, self._application):
                await client.close()

    def finish(self):
        """Play the running games out at full speed, and start no more."""
        self._last_games, self._pause = True, 0

    async def _pay(self):
        while True:
            await self.ledger.catch_up(self._application)
            await asyncio.sleep(0.5)

    async def _read_changes(self):
        async with aclosing(self._application.watch_changes()) as changes:
            async for change in changes:
                self.changes.append(change)

    async def _keep_a_table(self, number):
        seeds = random.Random(f"{self._seed} {number}")
        *kind, settings = KINDS[number % len(KINDS)]
        while True:
            rng, has_key = random.Random(seeds.random()), number % 2 or "stake" in settings
            await self._play_a_table(rng, has_key, *kind, settings)
            if self._last_games:
                return

    async def _play_a_table(self, rng, has_key, variant, options, people, bots, settings):
        client = self._application if has_key else rng.choice(self._clients)
        rig = {"seed": str(rng.random())}
        table = await client.create_table(variant, people + bots, options, rig=rig, **settings)
        users = [f"user-{seat}" for seat in range(people)] if has_key else []
        game = self.games[table.table_id] = Game(table.table_id, users)
        if follow := "match" in settings:
            self.matches[table.table_id] = Match([game], settings["match"] is AUTO_MATCH)
        host = Access(table.table_id) if has_key else table
        for _ in range(bots):
            await client.add_bot(host, "random")
        seats = [
            await client.join_table(table.invite_code, user_id=u) for u in users or [""] * people
        ]
        async with asyncio.TaskGroup() as tasks:
            for who in Access(table.table_id, table.watch_token), *seats:
                seen = asyncio.Queue()
                tasks.create_task(self._watch(rng.choice(self._clients), game, who, follow, seen))
                tasks.create_task(self._act(random.Random(rng.random()), seen))

    async def _watch(self, client, game, who, follow, seen):
        try:
            await self._note_updates(client, game, who, follow, seen)
        except CallError as refusal:
            match = self.matches.get(game.table_id)
            if not (refusal.reason == "TOKEN_REVOKED" and match and match.leaver):
                raise
        seen.put_nowait(None)

    async def _note_updates(self, client, game, who, follow, seen):
        game.viewers.append(viewer := Viewer(who))
        async with aclosing(client.watch_table(who, after_seq=0, follow=follow)) as updates:
            async for update in updates:
                state = update.state
                if state.table_id != game.table_id:
                    assert state.match.previous_table_id == game.table_id
                    game = self._next_game(game, state)
                    game.viewers.append(viewer := Viewer(Access.after(viewer.who, update)))
                assert not viewer.state or state.seq >= viewer.state.seq
                viewer.events += update.events
                viewer.state = state
                viewer.merged[state.seq] = lasting(state)
                seen.put_nowait((game, viewer))
                if state.match.over:
                    return

    def _next_game(self, game, state):
        if state.table_id not in self.games:
            self.games[state.table_id] = Game(state.table_id, game.users)
            self.matches[state.match.id].games.append(self.games[state.table_id])
        return self.games[state.table_id]

    async def _act(self, rng, seen):
        answered = {}
        while news := await seen.get():
            game, player = news
            state = player.state
            if not state.HasField("seat") or state.seq <= answered.get(game.table_id, 0):
                continue
            answered[game.table_id] = state.seq
            if state.legal_moves:
                await self._move(rng, game, player, state)
            elif (
                state.status == TABLE_STATUS_FINISHED and state.match.games and not state.match.over
            ):
                answered[game.table_id] = float("inf")
                await self._between_games(rng, game, player, state)

    async def _between_games(self, rng, game, player, state):
        match = self.matches[state.match.id]
        if match.advances_itself:
            return
        client = rng.choice(self._clients)
        await asyncio.sleep(rng.uniform(0, 2 * self._pause))
        if state.seat == 0 and rng.random() < LEAVING:
            match.leaver = game.users[0]
            await client.leave_table(player.who)
            return
        try:
            await client.rematch(player.who)
        except CallError as refusal:
            # The match is over, and only the key may begin another.
            if not (match.leaver and refusal.reason == "KEY_ONLY"):
                raise

    async def _move(self, rng, game, player, state):
        await asyncio.sleep(rng.uniform(0, 2 * self._pause))
        move = rng.choice(state.legal_moves).text
        try:
            answer = await rng.choice(self._clients).make_move(player.who, move, seen=state)
        except CallError as refusal:
            # Only a move that another has overtaken may be refused.
            if refusal.reason not in ("STALE_MOVE", "NOT_YOUR_TURN", "ILLEGAL_MOVE", "GAME_OVER"):
                raise
        else:
            game.acknowledged.append((answer.state.seq, state.seat, move))
            player.answered[answer.state.seq] = lasting(answer.state)
            self.moves += 1
