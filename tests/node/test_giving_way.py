"""Work that nobody is waiting for leaves room for the rest."""

import asyncio

import pytest

from kozyr.errors import KozyrError
from kozyr.node.registry import TableRegistry
from kozyr.node.timers import Timers
from kozyr.table.actions import Say
from kozyr.table.commands import WakeAt
from kozyr.tasks import TaskSet
from tests.node.tables import playing, record

pytestmark = pytest.mark.anyio


async def test_a_turn_that_a_player_watches_goes_before_those_that_none_does(nodes):
    node, played = nodes[0], asyncio.Queue()
    tables = [await playing(node, number, {"move_time": 1}) for number in range(10)]
    tables[-1].watchers.set_connected_elsewhere([1])
    await asyncio.sleep(0.01)  # every clock has run out

    node.registry.uptime.confirmed = 2**60  # no outage
    timers = Timers(node.registry, node.rounds, bots=None, tasks=node.tasks)
    node.rounds.on(WakeAt, lambda live, _: played.put_nowait(live))  # one turn each
    for live in tables:
        await timers.take_over(live, failures=0)
    order = [await played.get() for _ in tables]
    assert order == [tables[-1], *tables[:-1]]


async def test_a_table_can_be_deleted_while_its_long_log_is_replayed(nodes, monkeypatch):
    node = nodes[0]
    live = await playing(node)
    await record(node, live, *[Say(0, "hello")] * 100)
    stored, read = await node.store.load(live.id), asyncio.Event()

    async def load(_):
        read.set()
        return stored

    monkeypatch.setattr(node.store, "load", load)
    restarted = TableRegistry(node.store, node.registry.catalogue, TaskSet(), cached=10)
    loading = asyncio.create_task(restarted.get(live.id))
    await read.wait()
    assert live.id not in restarted.tables
    restarted.mark_deleted(live.id)
    with pytest.raises(KozyrError) as refusal:
        await loading
    assert refusal.value.reason.name == "TABLE_NOT_FOUND"
