import asyncio
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from kozyr.features.feed.changes import ChangeFeed, trim
from kozyr.storage import location, sqlite_file
from kozyr.storage.interface import CannotOpenError, Status, UnavailableError
from tests.storage.samples import change, entry, listed, table, write

pytestmark = pytest.mark.anyio


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def foreign(path, journal="DELETE"):
    path.unlink()
    run_sql(path, f"PRAGMA journal_mode = {journal}; CREATE TABLE recipes (name)")


def overwrite(path, start):
    data = bytearray(path.read_bytes())
    data[start : start + 4000] = random.Random(1).randbytes(4000)
    path.write_bytes(data)


DAMAGE = {
    "text": (lambda path: path.write_text("Dear diary\n" * 99), "is not a Kozyr database"),
    "one byte": (lambda path: path.write_text("\n"), "is not a Kozyr database"),
    "foreign": (foreign, "is not a Kozyr database"),
    "foreign with a WAL": (lambda path: foreign(path, "WAL"), "is not a Kozyr database"),
    "newer": (lambda path: run_sql(path, "PRAGMA user_version = 99"), "by a newer Kozyr"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:50_000]), "is corrupt"),
    "bad schema page": (lambda path: overwrite(path, 100), "is corrupt"),
    "bad last page": (lambda path: overwrite(path, path.stat().st_size - 4096), "is corrupt"),
    "no secret": (lambda path: run_sql(path, "DELETE FROM deployment"), "is corrupt"),
    "no entries": (lambda path: run_sql(path, "DROP TABLE entries"), "is corrupt"),
}


@pytest.mark.parametrize("kind", DAMAGE)
async def test_a_bad_file_is_refused_by_name_and_left_alone(path, open_, kind):
    store = await open_(path)
    await write(store, table("t", [entry(n) for n in range(3000)]))
    await store.close()
    path.with_suffix(".db.lock").unlink(missing_ok=True)
    damage, verdict = DAMAGE[kind]
    damage(path)
    before = path.read_bytes()

    with pytest.raises(CannotOpenError, match=verdict) as refusal:
        await open_(path)

    assert str(path) in str(refusal.value)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: before}


async def test_a_newer_schema_is_seen_while_it_is_still_in_the_wal(path, open_):
    await (await open_(path)).close()
    crash = "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); "
    crash += "db.execute('PRAGMA user_version = 99'); os._exit(0)"
    await asyncio.to_thread(subprocess.run, [sys.executable, "-c", crash, path], check=True)
    files = path, path.with_suffix(".db-wal")
    before = [file.read_bytes() for file in files]

    with pytest.raises(CannotOpenError, match="newer"):
        await open_(path)
    assert [file.read_bytes() for file in files] == before


async def test_a_file_is_served_once_however_it_is_spelt(path, open_, monkeypatch):
    first = await open_(path)
    monkeypatch.chdir(path.parent)
    (path.parent / "link").symlink_to(path)

    for spelling in f"../{path.parent.name}/./kozyr.db", "link":
        with pytest.raises(CannotOpenError, match=r"kozyr\.db is in use by another Kozyr server"):
            await open_(spelling)
    await first.close()
    assert (await open_("link")).secret == first.secret


async def test_a_server_and_tools_can_make_the_file_together(tmp_path, open_):
    for n in range(10):
        path = tmp_path / f"{n}.db"
        stores = await asyncio.gather(*(open_(path, serving=k == 0) for k in range(4)))
        assert len({store.secret for store in stores}) == 1


@pytest.mark.parametrize("start", ["absent", "empty", "half made"])
async def test_the_files_are_private_and_synced(tmp_path, open_, start):
    path = tmp_path / "my игры?#%41.db"
    if start != "absent":
        path.touch(mode=0o644)
    if start == "half made":
        run_sql(path, "PRAGMA journal_mode = WAL")
    store = await open_(path)
    await write(store, table("t"))

    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}
    assert path.with_suffix(".db-wal").stat().st_size > 0
    full = 2
    assert await store._writer.run(lambda db: db.execute("PRAGMA synchronous").fetchone()) == (
        full,
    )


async def test_a_deleted_table_leaves_no_trace_in_the_file(path, open_):
    store = await open_(path)
    await write(store, table("t", [b'"Zinaida"'] * 500, header=b'"Zinaida"', users=["Zinaida"]))
    await store.delete("t")
    await store.close()
    assert b"Zinaida" not in path.read_bytes()


async def test_reads_go_on_while_writes_wait_and_fail(path, open_, monkeypatch):
    monkeypatch.setattr(sqlite_file, "BUSY_SECONDS", 0.2)
    store = await open_(path)
    await write(store, table("t"))
    with closing(sqlite3.connect(path)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(write(store, change("t", 0)))
        assert await store.read("t", 0) == []
        with pytest.raises(UnavailableError, match="locked"):
            await writing
    await write(store, change("t", 0))


async def test_no_call_does_more_work_as_tables_pile_up(path, open_):
    store = await open_(path)
    steps = []
    for worker in store._reader, store._writer:
        await worker.run(lambda db: db.set_progress_handler(lambda: steps.append(1), 10))

    async def work(id):
        steps.clear()
        await write(store, table(id, application="app", users=[id], due=1, at=500))
        await write(store, change(id, 0, users=[id, "x"], due=2, at=500))
        await store.load(id)
        await store.find_invite("none")
        await store.claim(5, 9, 9)
        await store.idle(list(Status), 50, 9)
        await listed(store, limit=1)
        await listed(store, status=Status.ABORTED)
        await listed(store, user_id=id, status=Status.PLAYING)
        await listed(store, user_id="ann", before=(100, "1"), limit=1)
        feed = ChangeFeed(store, "app")
        await feed.read(await feed.head() - 1)
        await feed.read(None, limit=1)
        await ChangeFeed(store, "quiet").read(None)
        await trim(store, 50)
        await store.search(["app user " + id, "app all "], awaited="x", limit=1)
        await store.delete(id)
        return len(steps)

    few = await work("first")
    old = (table(str(n), [entry(1)], application="app", users=["ann"], due=99) for n in range(3000))
    await write(store, *old)
    assert await work("last") < 2 * few


@pytest.mark.parametrize(
    ("location", "says"),
    [
        (".", "is a folder"),
        ("no/such/kozyr.db", "there is no folder"),
        ("", "on disk"),
        (":memory:", "on disk"),
        ("mysql://ann:hunter2@127.0.0.1/db", "cannot use a mysql:// database"),
        ("sqlite:///kozyr.db", "Give the path"),
        ("host=127.0.0.1 password=hunter2", "mistyped"),
        ("postgresql:/ann:hunter2@127.0.0.1/db", "mistyped"),
    ],
)
async def test_a_location_that_is_no_database_is_explained(
    tmp_path, open_, monkeypatch, location, says
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CannotOpenError, match=says) as refusal:
        await open_(location)
    assert "hunter2" not in str(refusal.value)
    assert not list(tmp_path.iterdir())


async def test_postgres_without_its_driver_says_what_to_install(open_, monkeypatch):
    monkeypatch.setattr(location, "find_spec", lambda name: None)
    with pytest.raises(CannotOpenError, match="`postgres` extra: pip install asyncpg"):
        await open_("postgres://127.0.0.1/db")
