import asyncio
import random

import pytest

from kozyr.features.feed.changes import ChangeFeed, CursorExpiredError, trim
from kozyr.storage import copying
from kozyr.storage.interface import ChangeKind, ConflictError
from tests.storage.samples import change, listing, table, write

pytestmark = pytest.mark.anyio


async def tell(store, table_id, after, kind, at=100):
    told = listing("app", ["ann"], [(ChangeKind(kind), "")], summary=f"{table_id}{after + 1}")
    await write(store, change(table_id, after, at=at, listing=told))


def heard(page):
    return [f"{each.table_id} {each.kind}" for each in page.changes]


async def test_only_a_turn_is_superseded_and_only_by_its_own_tables(store):
    feed = ChangeFeed(store, "app")
    for id, application in ("t", "app"), ("u", "app"), ("x", "rival"), ("y", None):
        await write(store, table(id, application=application))
    await tell(store, "u", 0, "turn")
    await tell(store, "t", 0, "turn")
    first = await feed.read(None)
    for after, kind in enumerate(["left", "turn", "turn", "finished"], 1):
        await tell(store, "t", after, kind)
    with pytest.raises(ConflictError):
        await tell(store, "t", 0, "aborted")
    await store.delete("t")
    await store.delete("t")

    later = await feed.read(first.position)
    assert heard(first) == ["t created", "u created", "u turn", "t turn"]
    assert heard(later) == ["t left", "t turn", "t finished", "t deleted"]
    assert [each.summary for each in later.changes] == ["t2", "t4", "t5", "t5"]
    assert heard(await feed.read(None)) == heard(first)[:3] + heard(later)
    assert (await feed.read(None, [ChangeKind.ABORTED])).position == later.position


async def test_a_change_that_commits_late_is_not_skipped(postgres, open_):
    store = await open_(postgres.new_database())
    feed = ChangeFeed(store, "app")
    async with store._pool.borrow(patient=True) as slow:
        await slow.execute(
            """BEGIN; INSERT INTO new_changes (application, table_id, kind, user_id, at)
            VALUES ('app', 'slow', 'finished', '', 1)"""
        )
        await write(store, table("quick", application="app"))
        first = await feed.read(None)
        await slow.execute("COMMIT")

    assert heard(first) == ["quick created"]
    assert heard(await feed.read(first.position)) == ["slow finished"]


async def test_readers_among_racing_writers_get_each_change_once_and_in_order(location, open_):
    nodes = [await open_(location, serving=False) for _ in range(2)]
    ids, pick = "abcdefgh", random.Random(1).choice

    async def play(id):
        await write(pick(nodes), table(id, application="app"))
        for after in range(20):
            await tell(pick(nodes), id, after, "joined")

    async def read(node):
        found, position = [], None
        while len(found) < 20 * len(ids):
            page = await ChangeFeed(node, "app").read(position, [ChangeKind.JOINED], limit=7)
            found, position = found + [each.summary for each in page.changes], page.position
        return found

    async with asyncio.timeout(120):
        one, other, *_ = await asyncio.gather(*map(read, nodes), *map(play, ids))

    assert one == other
    for id in ids:
        assert [each for each in one if each[0] == id] == [f"{id}{n}" for n in range(1, 21)]


async def test_a_cursor_expires_exactly_when_it_would_miss_something(store):
    feed, quiet = ChangeFeed(store, "app"), ChangeFeed(store, "quiet")
    await write(store, table("q", application="quiet", at=5))
    await write(store, table("t", application="app", users=["ann"], at=10))
    caught_up = await quiet.head()
    await tell(store, "t", 0, "joined", at=20)
    await feed.head()
    await tell(store, "t", 1, "left", at=30)
    created, joined, _ = (await feed.read(None)).changes

    await trim(store, 25)

    with pytest.raises(CursorExpiredError):
        await feed.read(created.position)
    assert heard(await feed.read(joined.position)) == heard(await feed.read(None)) == ["t left"]
    assert heard(await quiet.read(caught_up)) == []

    await store.delete("t")
    last = await feed.head()
    await trim(store, 2**50)
    assert await store.fetch("SELECT * FROM visits") == []
    await write(store, table("behind", application="app", at=1))  # by a clock that was set back
    assert heard(await feed.read(last)) == ["behind created"]


async def test_cursors_hold_in_a_copy_and_after_a_restore(store, location, tmp_path, open_):
    await write(store, table("t", application="app", at=10))
    position = await ChangeFeed(store, "app").head()
    await tell(store, "t", 0, "joined", at=20)
    await copying.copy(location, str(tmp_path / "copy.db"))
    for after in 1, 2, 3:
        await tell(store, "t", after, "left", at=30)
    ahead = await ChangeFeed(store, "app").head()

    copy = await open_(tmp_path / "copy.db")
    await tell(copy, "t", 1, "aborted", at=40)
    assert heard(await ChangeFeed(copy, "app").read(position)) == ["t joined", "t aborted"]
    assert heard(await ChangeFeed(copy, "app").read(ahead)) == ["t aborted"]
