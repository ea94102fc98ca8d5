"""The seeded fault test. It has each kind of fault once; `make faults` has 200 on each store."""

import asyncio
import os
import random
from collections import defaultdict

import pytest

from kozyr.storage.location import open_store
from kozyr.table.actions import PlayerMove
from kozyr.table.log import read_entries
from kozyr.v1.table_pb2 import TABLE_STATUS_FINISHED
from kozyr_client import Client
from tests.faults.cluster import Cluster
from tests.faults.crowd import TABLES, Crowd
from tests.support.party import add_key

FAULTS = int(os.environ.get("FAULTS", 0))
SEED = os.environ.get("SEED", "storm")
PAUSE = float(os.environ.get("PAUSE", 0.5))  # a player's mean seconds to think


@pytest.mark.timeout(300 + 30 * FAULTS)
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_no_fault_loses_or_repeats_a_move(start_server, cleanup, tmp_path, store):
    rng = random.Random(SEED)
    sqlite_file = str(tmp_path / "kozyr.db") if store == "sqlite" else None
    cluster = Cluster(start_server, cleanup, sqlite_file, rng)
    plan = cluster.plan(FAULTS or len(cluster.faults))

    key = add_key(cluster.nodes[0], "crowd")
    crowd = asyncio.run(play_through(plan, cluster, key, rng))

    cluster.kill_every_node()  # so that the answers below come from the database alone
    logs = asyncio.run(read_logs(cluster.location, crowd.games))
    with Client(cluster.nodes[0].address) as client:
        for game, log in zip(crowd.games, logs, strict=True):
            check(game, log, client)
    check_feed(crowd, logs)
    assert len(crowd.games) >= TABLES
    for node in cluster.nodes:
        lines = node.log().splitlines()
        assert not [line for line in lines if '"frames"' in line or "Traceback" in line]
    print(f"seed {SEED!r}: {len(plan)} faults, {len(crowd.games)} games, {crowd.moves} moves")


async def play_through(plan, cluster, key, rng):
    crowd = Crowd(cluster.address, key, SEED, PAUSE)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(crowd.play())
        for number, fault in enumerate(plan, 1):
            # Each fault must meet play in full swing, which also shows that the last one healed.
            goal = crowd.moves + rng.randrange(40, 80)
            async with asyncio.timeout(120):
                while crowd.moves < goal:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
            print(f"fault {number}, after {crowd.moves} moves: {fault.__name__}", flush=True)
            await asyncio.to_thread(fault)
        crowd.finish()
    return crowd


async def read_logs(location, games):
    store = await open_store(location, serving=False)
    try:
        return [read_entries(await store.read(game.table_id, 0)) for game in games]
    finally:
        await store.close()


def check(game, log, client):
    assert [entry.seq for entry in log] == list(range(1, len(log) + 1))
    # The clients retry until they are answered, so the log has these moves and no others.
    stored = [
        (e.seq, e.action.seat, e.action.text) for e in log if isinstance(e.action, PlayerMove)
    ]
    assert sorted(game.acknowledged) == stored

    history = [(entry.seq, event.kind) for entry in log for event in entry.events]
    for viewer in game.viewers:
        assert [(event.seq, event.kind) for event in viewer.events] == history
        assert viewer.events == client.list_events(viewer.who)
        final = client.get_state(viewer.who)
        assert viewer.state.status == final.status == TABLE_STATUS_FINISHED
        assert (viewer.state.seq, viewer.state.result) == (len(log), final.result)


def check_feed(crowd, logs):
    by_table = defaultdict(list)
    for change in crowd.changes:
        by_table[change.table.table_id].append(change)
    assert len({change.cursor for change in crowd.changes}) == len(crowd.changes)
    assert by_table.keys() == {game.table_id for game in crowd.games if game.users}
    for game, log in zip(crowd.games, logs, strict=True):
        if changes := by_table.get(game.table_id):
            seats = changes[-1].table.seats
            kinds = [change.kind for change in changes if change.kind != "turn"]
            assert kinds == ["created", *["joined"] * seats, "started", "finished"]
            assert [change.user_id for change in changes if change.user_id] == game.users
            seqs = [change.table.seq for change in changes]
            assert (seqs, seqs[-1]) == (sorted(seqs), len(log))
            turns = [change.table.seq for change in changes if change.kind == "turn"]
            assert len(set(turns)) == len(turns)
