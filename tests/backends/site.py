"""An application's backend, driven through the bare gRPC stub."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

from kozyr.api.access.credentials import new_key
from kozyr.storage.location import open_store
from tests.support.party import call, eventually, succeeds


def in_store(db, work):
    async def run():
        async with aclosing(await open_store(db, serving=False)) as store:
            return await work(store)

    with ThreadPoolExecutor(1) as thread:  # a browser's tests have a loop running in this one
        return thread.submit(asyncio.run, run()).result()


class Site:
    """A new application. Calling it calls its first node with its key."""

    def __init__(self, node, other=None, key=None, *, application="", read_only=False):
        self.node, self.other_node, self.key = node, other or node, key
        if not key:
            self.key, stored = new_key(application or secrets.token_hex(4), read_only=read_only)
            self.application, self.key_id = stored.application, stored.id
            in_store(node.db, lambda store: store.add_key(stored))
        for each in self.node, self.other_node:
            eventually(lambda: succeeds(each, "ListChanges", self.key))  # noqa: B023

    def __call__(self, method, /, **fields):
        return call(self.node, method, self.key, **fields)

    def reader(self):
        """The same application, with a read-only key."""
        return Site(self.node, self.other_node, application=self.application, read_only=True)

    def elsewhere(self, method, /, **fields):
        return call(self.other_node, method, self.key, **fields)

    def table(self, *users, seats=2, variant="durak", **request):
        if variant == "durak":
            request.setdefault("options", {"deck": 24, "first_attacker": 0})
        table_id = self("CreateTable", variant=variant, seats=seats, **request).table_id
        for user in users:
            self("JoinTable", table_id=table_id, user_id=user, name=f"Name of {user}")
        return table_id

    def move(self, table_id):
        """Make the first legal move of the first player awaited. False if the game is over."""
        state = self("GetState", table_id=table_id).state
        if state.waiting_for:
            user = {"table_id": table_id, "user_id": state.players[state.waiting_for[0]].user_id}
            self("MakeMove", move=self("GetState", **user).state.legal_moves[0].text, **user)
        return bool(state.waiting_for)

    def play_out(self, table_id):
        while self.move(table_id):
            pass

    def changes(self, cursor="", **request):
        found = []
        while (page := self.elsewhere("ListChanges", cursor=cursor, **request)).changes:
            found, cursor = [*found, *page.changes], page.next_cursor
        return found

    def listed(self, **filters):
        found, token = [], ""
        while True:
            page = self.elsewhere("ListTables", page_size=2, page_token=token, **filters)
            found += page.tables
            if not (token := page.next_page_token):
                return found

    def listed_ids(self, **filters):
        return {table.table_id for table in self.listed(**filters)}
