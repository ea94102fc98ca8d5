import asyncio
import sqlite3
from contextlib import closing

import pytest

from kozyr.storage import copying, schema
from kozyr.storage.interface import CannotOpenError, Key, Status, StoredTable, UnavailableError
from kozyr.storage.sqlite import SqliteStore
from tests.storage.samples import HEADER, change, claimed, entry, listed, table, write

pytestmark = pytest.mark.anyio

LOG = [entry(n) for n in range(6000)]
KEY = Key("k", "app", b"\0digest", 1, 2)


@pytest.fixture
async def source(tmp_path, open_):
    store = await open_(tmp_path / "source.db")
    await write(store, table("t", LOG, application="app", users=["Аня"], due=7))
    await write(store, table("gone", [entry(1)]))
    await store.delete("gone")
    await store.add_key(KEY)
    return store


async def assert_same(copy, source):
    assert copy.secret == source.secret
    assert await copy.load("t") == StoredTable(HEADER, LOG, due=7, summary="{}")
    assert await copy.was_deleted("gone")
    assert await copy.keys() == [KEY]
    assert await copy.find_invite("invite-t") == "t"
    assert await listed(copy, user_id="Аня", status=Status.WAITING) == ["t"]
    assert await claimed(copy, 7, 8, 9) == ["t"]
    await write(copy, change("t", len(LOG)))


async def test_a_copy_there_and_back_keeps_everything(source, location, tmp_path, open_):
    there = await copying.copy(source.name, location)
    back = await copying.copy(location, str(tmp_path / "back.db"))

    assert (there.rows["entries"], there.source_is_live, back.source_is_live) == (6000, True, False)
    await assert_same(await open_(location), source)
    await assert_same(await open_(tmp_path / "back.db"), source)


async def test_a_copy_knows_every_column(source):
    columns = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND t.name NOT IN ('leases', 'presence')"""
    copied = {(name, column) for name in schema.CONTENTS for column in schema.CONTENTS[name]}
    assert set(await source.fetch(columns)) == copied


async def test_a_target_in_use_or_not_empty_is_refused(source, store, location, open_):
    with pytest.raises(CannotOpenError, match="A server is running"):
        await copying.copy(source.name, location)
    await store.add_key(KEY)
    await store.close()
    tool = await open_(location, serving=False)
    while await tool.is_served():  # noqa: ASYNC110
        await asyncio.sleep(0.01)

    with pytest.raises(CannotOpenError, match="already holds"):
        await copying.copy(source.name, location)
    assert (await open_(location)).secret == store.secret


async def test_a_copy_that_breaks_off_leaves_nothing(source, location, open_, monkeypatch):
    dump = SqliteStore.dump

    async def all_then_fail(self):
        async for chunk in dump(self):
            yield chunk
        raise UnavailableError("the disk fell out")

    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(SqliteStore, "dump", all_then_fail)
        await copying.copy(source.name, location)

    target = await open_(location, serving=False)
    assert await target.load("t") is None
    assert target.secret != source.secret
    await copying.copy(source.name, location)
    await assert_same(await open_(location), source)


async def test_a_dump_is_of_one_moment(store, location, open_):
    await write(store, table("t", [entry(1)]))
    chunks = (await open_(location, serving=False)).dump()
    await anext(chunks)
    await write(store, change("t", 1))
    entries = dict([chunk async for chunk in chunks])["entries"]
    assert [row[:3] for row in entries] == [("t", 1, entry(1))]


async def test_a_backup_taken_during_writes_is_one_private_sound_file(source, tmp_path, open_):
    backup = tmp_path / "backups" / "monday.db"
    backup.parent.mkdir()
    await write(source, table("busy"))
    work = asyncio.create_task(asyncio.to_thread(copying.back_up, source.name, backup))
    written = 0
    while not work.done():
        await write(source, change("busy", written))
        written += 1
    await work

    assert list(backup.parent.iterdir()) == [backup]
    assert backup.stat().st_mode & 0o777 == 0o600
    restored = await open_(backup)
    await assert_same(restored, source)
    kept = await restored.read("busy", 0)
    assert kept == [entry(n + 1) for n in range(len(kept))]
    await write(restored, change("busy", len(kept)))


async def test_a_backup_does_not_upgrade_its_source(source, tmp_path, monkeypatch):
    await source.close()
    before = (tmp_path / "source.db").read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, ["DROP TABLE keys"]])
    copying.back_up(source.name, tmp_path / "backup.db")
    assert (tmp_path / "source.db").read_bytes() == before


async def test_a_backup_that_cannot_be_good_is_refused(source, tmp_path, monkeypatch):
    await source.close()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "damaged.db").write_bytes(
        (tmp_path / "source.db").read_bytes()[:-4096] + b"?" * 4096
    )
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    for location, target, says in [
        ("source.db", "source.db", "exists already"),
        ("source.db", ".", "is a folder"),
        ("source.db", "no/such.db", "could not be written"),
        ("typo.db", "new.db", "no database at"),
        ("damaged.db", "new.db", r"damaged\.db is corrupt"),
        ("postgresql://127.0.0.1/kozyr", "new.db", "pg_dump"),
    ]:
        with pytest.raises(CannotOpenError, match=says):
            copying.back_up(location, tmp_path / target)
    with pytest.raises(CannotOpenError, match="no database at"):
        await copying.copy("typo.db", "new.db")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


async def test_a_backup_has_no_scraps_of_rows_that_are_gone(source, tmp_path):
    await source.close()
    with closing(sqlite3.connect(source.name, isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = OFF")  # a page split leaves such scraps even with it on
        db.execute("INSERT INTO visits VALUES ('t', 'erased-user', 'app')")
        db.execute("DELETE FROM visits WHERE user_id = 'erased-user'")
    assert b"erased-user" in (tmp_path / "source.db").read_bytes()

    copying.back_up(source.name, tmp_path / "backup.db")

    assert b"erased-user" not in (tmp_path / "backup.db").read_bytes()
