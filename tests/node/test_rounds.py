import asyncio

import pytest

from kozyr.errors import KozyrError
from kozyr.node.rounds import Job
from kozyr.node.streams import StreamQueue, Watch
from kozyr.storage.interface import UnavailableError
from kozyr.table.actions import Say
from kozyr.table.commands import User
from kozyr.table.log import Receipt
from kozyr.table.midgame import SendMessage
from kozyr.table.moves import MakeMove
from tests.node.tables import playing, record

pytestmark = pytest.mark.anyio

HELLO = SendMessage(User("bob"), "Hello")


def count_commits(node, monkeypatch):
    sizes, write = [], node.store.write

    def counted(writes):
        sizes.append(len(writes))
        return write(writes)

    monkeypatch.setattr(node.store, "write", counted)
    return sizes


async def test_a_round_takes_one_command_of_each_table_and_commits_once(nodes, monkeypatch):
    node = nodes[0]
    tables = [await playing(node, number) for number in range(5)]
    commits = count_commits(node, monkeypatch)
    updates = await asyncio.gather(*(node.rounds.run(t, HELLO) for t in [*tables, tables[0]]))
    assert commits == [5, 1]
    assert [update.table.seq for update in updates] == [3, 3, 3, 3, 3, 4]


async def test_commands_in_a_round_make_no_task_or_future_of_their_own(nodes, monkeypatch):
    node, loop, made = nodes[0], asyncio.get_running_loop(), []
    tables, done = [await playing(node, number) for number in range(41)], asyncio.Queue()
    for name in "create_task", "create_future":
        create = getattr(loop, name)
        monkeypatch.setattr(loop, name, lambda *a, _f=create, **k: made.append(1) or _f(*a, **k))

    async def cost_of(tables):
        made.clear()
        for live in tables:
            node.rounds.submit(Job(live, HELLO, done=done.put_nowait))
        assert [(await done.get()).table.seq for _ in tables] == [3] * len(tables)
        return len(made)

    assert await cost_of(tables[:1]) + 10 > await cost_of(tables[1:])


async def test_a_refusal_a_fault_and_a_lost_race_harm_no_other_table(nodes, monkeypatch):
    here, there = nodes
    refusing, faulty, unrenderable, raced, well = [await playing(here, n) for n in range(5)]
    await record(there, await there.get(raced.id), Say(0, "First"))
    game = faulty.table.game
    legal = MakeMove(
        User(["zina", "bob"][game.waiting_for[0]]), game.legal_moves(game.waiting_for[0])[0].text
    )
    monkeypatch.setattr(game.rules, "apply", lambda *_: 1 / 0)
    monkeypatch.setattr(
        here.rounds, "_render", lambda u: 1 / (u.table.header.id != unrenderable.id)
    )

    outcomes = await asyncio.gather(
        here.rounds.run(refusing, SendMessage(User("nobody"), "Hello")),
        here.rounds.run(faulty, legal),
        *(here.rounds.run(live, HELLO) for live in (unrenderable, raced, well)),
        return_exceptions=True,
    )
    found = [o.reason.name if isinstance(o, KozyrError) else o.table.seq for o in outcomes]
    assert found == ["USER_NOT_SEATED", "PLUGIN_FAILED", "PLUGIN_FAILED", 4, 3]
    tables = refusing, faulty, unrenderable, raced, well
    assert [(await here.store.describe(live.id)).seq for live in tables] == [2, 2, 2, 4, 3]


async def test_a_commit_that_was_stored_but_failed_is_not_made_twice(nodes, monkeypatch):
    node, receipt = nodes[0], Receipt.of("bob", "once", b"")
    live, write = await playing(node), node.store.write

    async def store_and_fail(writes):
        await write(writes)
        return [UnavailableError()] * len(writes)

    with monkeypatch.context() as patch:
        patch.setattr(node.store, "write", store_and_fail)
        first, behind = node.rounds.run(live, HELLO, receipt), record(node, live, Say(0, "Hi"))
        outcomes = await asyncio.gather(first, behind, return_exceptions=True)
    assert list(map(type, outcomes)) == [UnavailableError] * 2
    assert (await node.rounds.run(live, HELLO, receipt)).table.seq == live.table.seq == 3


async def test_a_stopping_node_finishes_a_command_whose_caller_has_hung_up(nodes):
    node = nodes[0]
    live = await playing(node)
    caller = asyncio.create_task(node.rounds.run(live, HELLO))
    await asyncio.sleep(0)
    caller.cancel()
    await node.drain()
    assert (await node.store.describe(live.id)).seq == 3


async def test_a_stream_that_is_cut_off_has_no_gap_in_any_of_its_watches():
    stream = StreamQueue(2, lambda: None)
    watches = [Watch(stream, id) for id in range(3)]
    for update in range(3):
        for watch in watches:
            stream.put(watch, update)
    assert (list(stream.news), stream.error.reason.name) == ([], "SLOW_READER")
