import asyncio
import itertools
from contextlib import suppress

import asyncpg
import pytest

from kozyr.storage import postgres_peers, postgres_pool
from kozyr.storage.interface import CannotOpenError, ConflictError, UnavailableError
from tests.faults.cable import Cable
from tests.storage.samples import change, claimed, entry, errors, outcomes, table, write
from tests.support.postgres import PASSWORD

pytestmark = pytest.mark.anyio


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def cable(postgres):
    with Cable(postgres.port) as cable:
        yield cable


def hints(store):
    heard = asyncio.Queue()
    store.peers.listen(heard.put_nowait)
    return heard


async def test_nodes_that_start_together_migrate_once(postgres, url, open_):
    nodes = await asyncio.gather(*(open_(url) for _ in range(8)))
    assert len({node.secret for node in nodes}) == 1
    assert postgres.sql(url, "SELECT count(*) FROM deployment") == "1"


async def test_a_foreign_schema_is_left_alone_and_another_can_be_named(postgres, open_):
    postgres.sql(postgres.url("postgres"), "CREATE DATABASE kitchen")
    url = postgres.url("kitchen")
    postgres.sql(url, "CREATE TABLE recipes (name text); CREATE SCHEMA cards")
    with pytest.raises(CannotOpenError, match=r"/kitchen is not a Kozyr database.*'recipes'"):
        await open_(url)

    await write(await open_(url + "&search_path=cards"), table("t"))
    assert postgres.sql(url, "SELECT id FROM cards.tables") == "t"
    public = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    assert postgres.sql(url, public) == "recipes"


async def test_commits_are_durable_even_if_the_database_says_otherwise(postgres, url, open_):
    store = await open_(url + "&synchronous_commit=off")
    await write(store, table("t"))
    with postgres.down(), pytest.raises(UnavailableError):
        await write(store, change("t", 0))
    await write(store, change("t", 0))
    assert await store.fetch("SHOW synchronous_commit") == [("on",)]


@pytest.mark.parametrize(
    ("shape", "says"),
    [
        ("postgresql://kozyr:hunter2@{at}/postgres", "password authentication failed"),
        ("postgres://kozyr@{at}/postgres?password=hunter2", "password authentication failed"),
        ("postgres://kozyr@{at}/postgres?password=x@hunter2", "password authentication failed"),
        ("postgres://kozyr:{password}@{at}/absent", '"absent" does not exist'),
        ("postgres://kozyr:{password}@{at}/postgres?search_path=absent", "CREATE SCHEMA"),
        ("postgres://kozyr:hunter2@{at}/x?sslmode=verify-ca&sslrootcert=absent", "sslrootcert"),
        ("postgres://kozyr:hunter2/x@{at}/postgres", "%2F"),
        ("postgres://kozyr:x@hunter2@{at}/postgres", "%40"),
        ("postgres://kozyr:hunter2?x@{at}/postgres", "%3F"),
        ("postgres://kozyr:12/hunter2@{at}/postgres", "%2F"),
        ("postgres://kozyr:12?hunter2@{at}/postgres", "%3F"),
        ("postgres://kozyr:[hunter2#x@{at}/postgres", "password authentication failed"),
        ("postgres://127.0.0.1:hunter2/postgres", "cannot be read"),
        ("postgres://kozyr:hunter2@{at}/postgres?sslmode=maybe", "sslmode"),
    ],
)
async def test_a_refusal_never_shows_the_password(postgres, open_, shape, says):
    with pytest.raises(CannotOpenError, match=says) as refusal:
        await open_(shape.format(at=f"127.0.0.1:{postgres.port}", password=PASSWORD))
    assert "hunter2" not in str(refusal.value)
    assert PASSWORD not in str(refusal.value)


async def test_racing_nodes_store_one_history_without_deadlock(url, open_):
    nodes = [await open_(url), await open_(url)]
    ids = [f"t{n}" for n in range(40)]
    await write(nodes[0], *(table(id) for id in ids))
    for after in range(5):
        first, second = await asyncio.gather(
            errors(nodes[0], (change(id, after, [entry(0)]) for id in ids)),
            errors(nodes[1], (change(id, after, [entry(1)]) for id in reversed(ids))),
        )
        for id, results in zip(ids, zip(first, reversed(second), strict=True), strict=True):
            assert set(results) == {None, ConflictError}
            assert await nodes[1].read(id, after) == [entry(results.index(None))]


async def test_racing_nodes_claim_each_table_once(url, open_):
    nodes = [await open_(url), await open_(url)]
    ids = [f"t{n:03}" for n in range(200)]
    await write(nodes[0], *(table(id, due=1) for id in ids))
    claims = await asyncio.gather(*(claimed(node, 1, 2, 30) for node in nodes * 5))
    assert sorted(itertools.chain(*claims)) == ids


async def test_a_row_held_by_a_stuck_node_fails_only_its_own_write(url, open_):
    store = await open_(url)
    await asyncio.gather(write(store, table("held")), write(store, table("free")))
    stuck = await asyncpg.connect(url)
    await stuck.execute("BEGIN; UPDATE tables SET due = 1 WHERE id = 'held'")
    held, free = await errors(store, [change("held", 0), change("free", 0)])
    await stuck.close()

    assert issubclass(held, UnavailableError)
    assert free is None


async def test_nodes_hear_of_each_others_changes_but_not_their_own(postgres, url, open_):
    here, there = await open_(url), await open_(url)
    heard, echoed = hints(there), hints(here)
    ids = {f"{n:040}" for n in range(500)}
    await write(here, *(table(id) for id in (*ids, "gone")))
    postgres.sql(url, "NOTIFY kozyr, 'nonsense'")
    await write(here, *(change(id, 0) for id in ids))
    assert {await heard.get() for _ in ids} == ids

    await there.delete("gone")
    assert await echoed.get() == "gone"


async def test_the_last_entrys_time_is_its_own_even_after_a_loss(postgres, url, open_):
    store = await open_(url)
    await asyncio.gather(write(store, table("t")), write(store, table("gone")))
    await store.delete("gone")
    await write(store, change("t", 0, at=500))
    await write(store, change("t", 1, at=600))
    assert await store.peers.last_entries(["t", "gone", "unknown"]) == {"t": (2, 600)}
    postgres.sql(url, "DELETE FROM entries WHERE seq = 2; UPDATE tables SET seq = 1 WHERE seq = 2")
    assert await store.peers.last_entries(["t"]) == {"t": (1, 500)}


@pytest.mark.parametrize("fault", ["cut", "silent"])
async def test_the_listener_comes_back(url, cable, open_, monkeypatch, fault):
    monkeypatch.setattr(postgres_peers, "PING_SECONDS", 0.1)
    here = await open_(url)
    heard = hints(await open_(cable.carry(url)))
    await write(here, table("t"))
    monkeypatch.setattr(postgres_pool, "CALL_SECONDS", 1)
    with cable.silent():
        if fault == "cut":
            cable.cut()

    while heard.empty():
        with suppress(UnavailableError):
            await write(here, change("t", 0, []))
        await asyncio.sleep(0.05)
    assert await heard.get() == "t"


async def test_behind_a_silent_cable_every_call_fails_and_none_hangs(
    url, cable, open_, monkeypatch
):
    store = await open_(cable.carry(url))
    await write(store, table("t"))
    await asyncio.gather(*(store.load("t") for _ in range(9)))

    with cable.silent(), monkeypatch.context() as patch:
        patch.setattr(postgres_pool, "CALL_SECONDS", 0.3)
        results = await outcomes(
            store.delete("t"),
            write(store, table("u")),
            write(store, change("t", 0)),
            store.claim(1, 2, 3),
            store.heartbeat(1, 2),
            store.peers.last_entries(["t"]),
            store.peers.lease_presence({}, 1, 2),
            *(store.load("t") for _ in range(20)),
        )
        assert set(results) == {UnavailableError}
        with pytest.raises(CannotOpenError, match="no answer"):
            await open_(cable.carry(url))

    await write(store, change("t", 0))
    assert await store.read("t", 0) == [entry(1)]


async def test_a_caller_who_hangs_up_does_not_cost_a_connection(url, open_):
    store = await open_(url)
    [(backend,)] = await store.fetch("SELECT pg_backend_pid()")
    with suppress(TimeoutError):
        async with asyncio.timeout(0.05):
            await store.fetch("SELECT pg_sleep(0.2)")

    state = "SELECT state FROM pg_stat_activity WHERE pid = $1"
    other = await open_(url, serving=False)
    while (found := await other.fetch(state, backend)) == [("active",)]:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert found == [("idle",)]


async def test_presence_is_a_lease(url, open_):
    first, second, third = stores = [await open_(url) for _ in range(3)]
    a, b, c = (store.peers.lease_presence for store in stores)
    watching = {"t": [], "u": []}

    assert await a({"t": [0, 1], "u": [5], "elsewhere": [2]}, 0, 10) == {}
    assert await b({"t": [1, 12]}, 0, 20) == {"t": {0, 1}}
    assert await c(watching, 9, 30) == {"t": {0, 1, 12}, "u": {5}}
    assert await c(watching, 10, 30) == {"t": {1, 12}}
    await a({"t": [3], "u": []}, 11, 40)
    assert await c(watching, 12, 30) == {"t": {1, 3, 12}}
    assert await second.peers.presence(["t", "u"], 12) == {"t": {3}}
    await second.close()
    assert await c(watching, 12, 30) == {"t": {3}}

    await c(watching, 10**9, 10**9 + 1)
    assert await third.fetch("SELECT * FROM presence") == []
    await a({"t": [3]}, 10**9, 10**9 + 1)
    assert await c(watching, 10**9, 10**9 + 1) == {"t": {3}}
    assert await first.is_served()
