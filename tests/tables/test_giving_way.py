"""Work that nobody is waiting for leaves room for the rest."""

import asyncio

import pytest

from kozyr.errors import KozyrError
from kozyr.tables.actions import Join, Say
from kozyr.tables.creation import new_header, open_table
from kozyr.tables.header import Settings
from kozyr.tables.registry import TableRegistry
from kozyr.tables.turns import TurnScheduler
from kozyr.tasks import TaskSet

pytestmark = pytest.mark.anyio


async def playing(writer, number, **settings):
    id, durak = f"{number:024}", writer.registry.catalogue.newest("durak")
    header = new_header(id, durak, 2, {}, Settings(**settings), application=None)
    return await open_table(writer, id, lambda: header, [Join(0, "Ann", 1), Join(1, "Bob", 2)])


async def test_a_turn_that_a_player_watches_goes_before_those_that_none_does(writers):
    writer, tasks, played = writers[0], TaskSet(), asyncio.Queue()
    tables = [await playing(writer, number, move_time=1) for number in range(10)]
    tables[-1].watchers.set_connected_elsewhere([1])
    await asyncio.sleep(0.01)  # every clock has run out

    writer.registry.uptime.confirmed = 2**60  # no outage
    writer.after_commit.append(lambda live, _: played.put_nowait(live))
    turns = TurnScheduler(writer, bots=None, tasks=tasks)
    writer.after_commit.pop()  # one turn each
    for live in tables:
        turns.schedule(live)
    order = [await played.get() for _ in tables]
    await tasks.finish()
    assert order[0] is tables[-1]
    assert set(order) == set(tables)


async def test_a_table_can_be_deleted_while_its_long_log_is_replayed(writers, monkeypatch):
    writer = writers[0]
    live = await playing(writer, 0, chat=True)
    await writer.act(live, lambda _: [Say(0, "hello")] * 100)
    stored, read = await writer.store.load(live.id), asyncio.Event()

    async def load(_):
        read.set()
        return stored

    monkeypatch.setattr(writer.store, "load", load)
    restarted = TableRegistry(writer.store, writer.registry.catalogue, TaskSet(), cached=10)
    loading = asyncio.create_task(restarted.get(live.id))
    await read.wait()
    assert live.id not in restarted.tables
    restarted.mark_deleted(live.id)
    with pytest.raises(KozyrError) as refusal:
        await loading
    assert refusal.value.reason.name == "TABLE_NOT_FOUND"
