"""The seeded fault test. It has each kind of fault once; `make faults` has 200 on each store."""

import asyncio
import os
import random
import time
from collections import Counter, defaultdict
from difflib import unified_diff

import pytest

from kozyr.storage.location import open_store
from kozyr.table.actions import PlayerMove
from kozyr.table.log import read_entries
from kozyr.v1.table_pb2 import TABLE_STATUS_ABORTED, TABLE_STATUS_FINISHED, State
from kozyr_client import Client
from tests.faults.cluster import Cluster
from tests.faults.crowd import STAKE, TABLES, Crowd, lasting
from tests.support.party import add_key

FAULTS = int(os.environ.get("FAULTS", 0))
MINUTES = float(os.environ.get("MINUTES", "inf"))  # after which no fault begins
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
    crowd, faults = asyncio.run(play_through(plan, cluster, key, rng))

    cluster.kill_every_node()  # so that the answers below come from the database alone
    logs = asyncio.run(read_logs(cluster.location, crowd.games.values()))
    left = {g.table_id for match in crowd.matches.values() if match.leaver for g in match.games}
    with Client(cluster.nodes[0].address) as client:
        for game, log in zip(crowd.games.values(), logs, strict=True):
            check(game, log, client, game.table_id in left)
    check_feed(crowd, logs)
    check_coins(crowd)
    merged = check_patches(crowd)
    assert len(crowd.games) >= TABLES
    for node in cluster.nodes:
        lines = node.log().splitlines()
        assert not [line for line in lines if '"frames"' in line or "Traceback" in line]
    print(
        f"seed {SEED!r}: {faults} faults, {len(crowd.games)} tables, {crowd.moves} moves, "
        f"{len(crowd.matches)} staked matches, {merged} merged states compared"
    )


async def play_through(plan, cluster, key, rng):
    crowd = Crowd(cluster.address, key, SEED, PAUSE)
    end = time.monotonic() + 60 * MINUTES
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
            if time.monotonic() > end:
                break
        crowd.finish()
    return crowd, number


async def read_logs(location, games):
    store = await open_store(location, serving=False)
    try:
        return [read_entries(await store.read(game.table_id, 0)) for game in games]
    finally:
        await store.close()


def check(game, log, client, was_left):
    assert [entry.seq for entry in log] == list(range(1, len(log) + 1))
    # The clients retry until they are answered, so the log has these moves and no others.
    stored = [
        (e.seq, e.action.seat, e.action.text) for e in log if isinstance(e.action, PlayerMove)
    ]
    assert sorted(game.acknowledged) == stored

    history = [(entry.seq, event.kind) for entry in log for event in entry.events]
    for viewer in game.viewers:
        if viewer.state.HasField("seat") and viewer.state.seat == 0 and was_left:
            continue  # his token died
        assert [(event.seq, event.kind) for event in viewer.events] == history
        assert viewer.events == client.list_events(viewer.who)
        final = client.get_state(viewer.who)
        assert final.status == TABLE_STATUS_FINISHED or final.abort_reason == "forfeit"
        assert (viewer.state.seq, viewer.state.result) == (len(log), final.result)
        assert_alike(lasting(viewer.state), lasting(final))


def check_feed(crowd, logs):
    by_table = defaultdict(list)
    for change in crowd.changes:
        by_table[change.table.table_id].append(change)
    assert len({change.cursor for change in crowd.changes}) == len(crowd.changes)
    assert by_table.keys() == {game.table_id for game in crowd.games.values() if game.users}
    for game, log in zip(crowd.games.values(), logs, strict=True):
        if changes := by_table.get(game.table_id):
            table = changes[-1].table
            users = game.users if table.match.game <= 1 else []
            joined = ["joined"] * (table.seats if users else 0)
            end = ["aborted"] if table.status == TABLE_STATUS_ABORTED else ["started", "finished"]
            kinds = [change.kind for change in changes if change.kind != "turn"]
            assert kinds == ["created", *joined, *end, *["settled"] * table.match.over]
            assert [change.user_id for change in changes if change.user_id] == users
            seqs = [change.table.seq for change in changes]
            names_the_next = bool(table.match.games and not table.match.over)
            assert (seqs, seqs[-1]) == (sorted(seqs), len(log) - names_the_next)
            turns = [change.table.seq for change in changes if change.kind == "turn"]
            assert len(set(turns)) == len(turns)


def check_coins(crowd):
    ledger, owed = crowd.ledger, Counter()
    assert ledger.settled.keys() == crowd.matches.keys()
    assert not ledger.holds
    for id, match in crowd.matches.items():
        settled = ledger.settled[id]
        assert settled.table.table_id == match.games[-1].table_id
        users = {payout.seat: payout.user_id for payout in settled.payouts}
        assert sorted(filter(None, users.values())) == match.games[0].users
        results = [game.viewers[-1].state.result for game in match.games]
        for seat, amount in payouts(results, users, match.leaver, settled.table.stake).items():
            owed[users[seat]] += amount
    assert ledger.coins == owed
    assert sum(ledger.coins.values()) == 0


def payouts(results, users, leaver, stake):
    """By seat, as the manual has them. Only matches for two are left, or played for points."""
    amount = STAKE["amount"]
    if leaver:
        return {seat: -amount if user == leaver else amount for seat, user in users.items()}
    merits = {}
    for seat in users:
        played = [each for result in results for each in result.participants if each.seat == seat]
        wins, losses = sum(each.won for each in played), sum(each.lost for each in played)
        merits[seat] = wins, -losses, sum(each.settlement for each in played)
    if stake.per_point:
        return {seat: max(-amount, min(merit[2], amount)) for seat, merit in merits.items()}
    winners = [seat for seat in users if merits[seat] == max(merits.values())]
    share = amount * len(users) // len(winners)
    return {seat: share * (seat in winners) - amount for seat in users}


def check_patches(crowd):
    """A state that was merged from patches is the whole state that a move's answer held."""
    compared = 0
    for game in crowd.games.values():
        for viewer in game.viewers:
            for seq in viewer.merged.keys() & viewer.answered.keys():
                assert_alike(viewer.merged[seq], viewer.answered[seq])
                compared += 1
    assert compared
    return compared


def assert_alike(one, other):
    one, other = State.FromString(one), State.FromString(other)
    assert one == other, "\n".join(unified_diff(str(one).splitlines(), str(other).splitlines()))
