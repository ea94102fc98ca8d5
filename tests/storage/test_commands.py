"""`kozyr db`, as an operator runs it."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from kozyr.storage import copying
from kozyr.storage.interface import Status
from tests.release.release_fixture import STORED, restore
from tests.support.party import Party
from tests.support.server import KOZYR, Server, clean_environment, run_kozyr

pytestmark = [pytest.mark.anyio, pytest.mark.slow]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A database with two finished games and one that is running, and their ids."""
    server = Server(tmp_path_factory.mktemp("played"), "--testing")
    try:
        parties = [Party(server, options={"deck": 24}) for _ in range(3)]
        for party in parties[:2]:
            party.play_out()
    finally:
        server.stop()
    return server.db, [party.id for party in parties]


def as_an_ordinary_user(*args):
    """Root may write to any file, unless it gives that right up."""
    rights = "-dac_override,-dac_read_search"
    drop = ["setpriv", "--bounding-set", rights, "--inh-caps", rights] if os.getuid() == 0 else []
    command = [*drop, *KOZYR, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, env=clean_environment())


async def test_check_names_a_changed_result_and_no_other_table(played, location, open_):
    source, (damaged, *sound) = played
    await copying.copy(source, location)
    assert run_kozyr("db", "check", "--db", location).returncode == 0

    store = await open_(location, serving=False)
    *earlier, last = (await store.load(damaged)).entries
    forged = last.replace(b'"places":[1', b'"places":[3').replace(b'"places":[2', b'"places":[1')
    forge = "UPDATE entries SET entry = $1 WHERE table_id = $2 AND seq = $3"
    await store.transact((forge, forged, damaged, len(earlier) + 1))
    checked = run_kozyr("db", "check", "--db", location)

    assert checked.returncode == 1
    assert f"{damaged} is damaged: entry {len(earlier) + 1} fails" in checked.stdout
    assert "Tables 3," in checked.stdout
    assert not any(id in checked.stdout for id in sound)


def test_a_release_is_checked_and_backed_up_without_being_upgraded(path, tmp_path):
    restore(STORED / "1.0.0.sql", path)
    with closing(sqlite3.connect(path)) as db, db:
        running = db.execute("SELECT id FROM tables WHERE status = ?", [Status.PLAYING])
        suspended, damaged, *_ = (id for (id,) in running.fetchall())
        [(header,)] = db.execute("SELECT header FROM tables WHERE id = ?", [suspended])
        header = json.dumps({**json.loads(header), "version": 99}).encode()
        db.execute("UPDATE tables SET header = ? WHERE id = ?", [header, suspended])
    before = path.read_bytes()
    checked = run_kozyr("db", "check", "--db", path)

    assert (checked.returncode, path.read_bytes()) == (0, before)
    assert f"{suspended} is suspended. Version 99" in checked.stdout
    assert "0 damaged, 1 suspended" in checked.stdout

    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE entries SET entry = x'ff' WHERE table_id = ? AND seq = 1", [damaged])
    backup = run_kozyr("db", "backup", tmp_path / "backup.db", "--db", path)

    assert backup.returncode == 0
    assert f"warning: Table {damaged} is damaged" in backup.stderr
    assert f"warning: Table {suspended} is suspended" in backup.stderr


async def test_a_read_only_file_is_named_and_works_after_chmod(played, path):
    await copying.copy(played[0], str(path))
    path.chmod(0o400)
    refused = as_an_ordinary_user("keys", "add", "app", "--db", path)

    assert f"{path} is read-only" in refused.stderr
    assert list(path.parent.iterdir()) == [path]

    # What an older Kozyr, or any other reader of the read-only file, leaves behind.
    path.chmod(0o600)
    for suffix in ".db-wal", ".db-shm":
        path.with_suffix(suffix).touch(mode=0o400)
    assert as_an_ordinary_user("keys", "add", "app", "--db", path).returncode == 0


async def test_a_backup_is_taken_from_a_read_only_folder(played, tmp_path):
    source = tmp_path / "mounted" / "kozyr.db"
    source.parent.mkdir()
    await copying.copy(played[0], str(source))
    source.parent.chmod(0o500)
    backup = as_an_ordinary_user("db", "backup", tmp_path / "backup.db", "--db", source)

    assert (backup.returncode, backup.stderr) == (0, "")
    assert "Tables 3," in run_kozyr("db", "check", "--db", tmp_path / "backup.db").stdout


async def test_check_names_the_table_on_a_corrupt_page(played, path):
    source, (damaged, *_) = played
    await copying.copy(source, str(path))
    with closing(sqlite3.connect(path)) as db:
        [(entry,)] = db.execute(
            "SELECT entry FROM entries WHERE table_id = ? AND seq = 1", [damaged]
        )
    data = bytearray(path.read_bytes())
    page = data.rindex(entry) // 4096 * 4096
    data[page : page + 4096] = b"?" * 4096
    path.write_bytes(data)
    checked = run_kozyr("db", "check", "--db", path)

    assert checked.returncode == 1
    assert "The file is corrupt" in checked.stdout
    assert f"Table {damaged} is damaged" in checked.stdout
