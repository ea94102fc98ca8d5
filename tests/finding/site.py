"""Nodes that take calls in turn, for one application or for anonymous callers."""

import asyncio
import itertools

from kozyr.api.access.credentials import new_key
from kozyr.storage.location import open_store
from tests.support.party import FINISHED, call, eventually, new_id, succeeds
from tests.support.server import Server

RATED = {"rated": True, "end_on_forfeit": True}


class Site:
    def __init__(self, folders, url):
        self.nodes = [
            Server(folders.mktemp("node"), "--testing", "--open", db=url)
            for _ in range(2 if url else 1)
        ]
        self._turns = itertools.cycle(self.nodes)

    def begin_test(self):
        self.key, self.pool = self.new_application(), new_id()

    def new_application(self):
        text, key = new_key(f"app-{new_id()[:8]}")
        self.on_store(lambda store: store.add_key(key))
        eventually(lambda: all(succeeds(node, "ListTables", text) for node in self.nodes))
        return text

    def on_store(self, work):
        async def run():
            store = await open_store(self.nodes[0].db, serving=False)
            try:
                return await work(store)
            finally:
                await store.close()

        return asyncio.run(run())

    def call(self, method, token=None, /, **fields):
        return call(next(self._turns), method, token, **fields)

    def find(self, user_id="", *, key=None, **fields):
        """Anonymous, unless a user is named."""
        fields = {"variant": "durak", "pool": self.pool, **fields}
        token = key or (self.key if user_id else None)
        return self.call("FindTable", token, user_id=user_id, **fields)

    def state(self, found):
        return self.call("GetState", self.key, table_id=found.table_id).state

    def users(self, found):
        return [player.user_id for player in self.state(found).players]

    def watch(self, found):
        stream = self.call("WatchTable", found.seat_token)
        next(stream)
        return stream

    def seat(self, *users, settings=RATED, bots=0, **request):
        """A table of the application's, with these users in this order."""
        request = {"variant": "durak", "seats": len(users) + bots, **request}
        table = self.call("CreateTable", self.key, settings=settings, **request)
        for user_id in users:
            self.call("JoinTable", self.key, table_id=table.table_id, user_id=user_id)
        for _ in range(bots):
            self.call("AddBot", self.key, table_id=table.table_id, bot="random")
        return table

    def resign(self, table, user_id):
        return self.call("Resign", self.key, table_id=table.table_id, user_id=user_id)

    def play(self, winner, loser, **request):
        table = self.seat(winner, loser, **request)
        assert self.resign(table, loser).state.status == FINISHED
        return table

    def ratings(self, variant="durak"):
        return list(self.call("ListRatings", self.key, variant=variant, page_size=500).ratings)
