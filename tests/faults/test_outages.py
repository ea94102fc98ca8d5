"""A full disk, a database that is down, and a node that is told to stop."""

import asyncio
import resource
import sqlite3
import sys
from contextlib import closing, contextmanager

import grpc
import pytest

from kozyr.storage.location import open_store
from kozyr_client import CallError
from tests.faults.cable import Cable
from tests.faults.playing import Table, health, http_get, outcome, wait_for
from tests.support.needs import need
from tests.support.server import run_kozyr

UP, DOWN = ("SERVING", 200, 200), ("NOT_SERVING", 503, 200)
FLAGS = "--testing", "--heartbeat", "100ms"


@contextmanager
def full_disk(node):
    """No file of the node's can be written to, its log included."""
    need(sys.platform == "linux", "prlimit")
    soft, hard = resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, (1, hard))
    yield
    resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, (soft, hard))


def stored_entries(location, table):
    async def read():
        store = await open_store(location, serving=False)
        entries = await store.read(table.id, 0)
        await store.close()
        return entries

    return asyncio.run(read())


@pytest.fixture(
    params=[
        "disk full",
        pytest.param("database down", marks=pytest.mark.postgres),
        pytest.param("database silent", marks=pytest.mark.postgres),
    ]
)
def outage(request, start_server, cleanup):
    """A node, and the context in which it cannot write."""
    if request.param == "disk full":
        node = start_server(*FLAGS)
        return node, full_disk(node)
    postgres = request.getfixturevalue("postgres")
    cable = cleanup.enter_context(Cable(postgres.port))
    node = start_server(*FLAGS, db=cable.carry(postgres.new_database()))
    return node, postgres.down() if request.param == "database down" else cable.silent()


def test_a_move_in_an_outage_is_not_published_and_its_retry_acts_once(outage):
    node, broken = outage
    table = Table(node)
    stream = table.watch(node)
    seq = stream.state.seq
    bots = Table(node, bots=2, bot_delay=0.3)
    assert health(node) == UP

    with broken:
        refusal = table.move(node, 0, "attack 6S", "first")
        assert (refusal.code, refusal.reason) == (
            grpc.StatusCode.UNAVAILABLE,
            "STORAGE_UNAVAILABLE",
        )
        wait_for(lambda: health(node) == DOWN)
        metrics = http_get(node.http_url + "/metrics")[1].splitlines()
        assert {"kozyr_database_up 0.0", "kozyr_games_in_play NaN"} <= set(metrics)
        assert stream.after_heartbeats(2).seq == seq

    wait_for(lambda: health(node) == UP)
    first = wait_for(lambda: answered(table.move(node, 0, "attack 6S", "first")))
    again = table.move(node, 0, "attack 6S", "first")
    assert first.state.seq == again.state.seq == len(stored_entries(node.db, table)) == seq + 1
    stream.until_seq(seq + 1)
    assert stream.events == table.events(node)
    # Nobody has touched the bots' table since the outage.
    reached = len(stored_entries(node.db, bots))
    wait_for(lambda: len(stored_entries(node.db, bots)) > reached)


def answered(answer):
    return None if isinstance(answer, CallError) else answer


def test_a_move_stored_without_an_answer_is_published_once(start_server, postgres, cleanup):
    url = postgres.new_database()
    cable = cleanup.enter_context(Cable(postgres.port))
    node = start_server(*FLAGS, db=cable.carry(url))
    table = Table(node)
    stream = table.watch(node)
    seq = stream.state.seq

    with cable.answers_lost():
        lost = table.start_move(node, 0, "attack 6S", "first")
        wait_for(lambda: len(stored_entries(url, table)) == seq + 1)
    assert outcome(lost).reason == "STORAGE_UNAVAILABLE"

    stream.until_seq(seq + 1)
    assert (
        wait_for(lambda: answered(table.move(node, 0, "attack 6S", "first"))).state.seq == seq + 1
    )
    assert len(stored_entries(url, table)) == seq + 1
    assert stream.events == table.events(node)


def test_sigterm_finishes_commits_and_tells_streams_to_resume(start_server):
    node = start_server(*FLAGS)
    table = Table(node)
    stream = table.watch(node)
    seq = stream.state.seq

    with closing(sqlite3.connect(node.db)) as obstacle:
        obstacle.execute("BEGIN IMMEDIATE")  # holds the commit up until the drain has begun
        request = table.start_move(node, 0, "attack 6S")
        table.state(node)  # on one connection, so the move has arrived
        table.state(node)
        node.process.terminate()
        wait_for(lambda: health(node) == DOWN)
        late = table.move(node, 1, "take")
        obstacle.rollback()

    assert request.result().state.seq == seq + 1
    assert late.reason == "SHUTTING_DOWN"
    ending = stream.failure()
    assert (ending.code, ending.reason) == (grpc.StatusCode.UNAVAILABLE, "SHUTTING_DOWN")
    assert node.process.wait(60) == 0

    node.restart()
    resumed = table.watch(node, after_seq=stream.state.seq)
    assert resumed.state.seq == seq + 1
    assert stream.events + resumed.events == table.events(node)


def test_a_server_does_not_start_on_a_database_it_cannot_use(tmp_path, postgres):
    foreign = tmp_path / "notes.db"
    foreign.write_text("Not a database.\n" * 100)
    for db, says in [
        (foreign, "notes.db is not a Kozyr database"),
        (postgres.url("absent"), f"postgresql://kozyr@127.0.0.1:{postgres.port}/absent: database"),
    ]:
        result = run_kozyr("serve", "--port", 0, "--db", db)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
        assert says in result.stderr
    assert foreign.read_text() == "Not a database.\n" * 100
