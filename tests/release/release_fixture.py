"""A small database as a release stores it, and what its clients knew of each table."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from kozyr.storage.schema import CONTENTS
from tests.release.sample_tables import fill
from tests.support.server import Server

STORED = Path(__file__).with_name("stored")
FILLED_BY_TIME = {"feeds", "seat_leases"}


def known_of(now, then):
    """`now` without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: known_of(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [known_of(*pair) for pair in zip(now, then, strict=True)]
    return now


def restore(dump, db):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))


def write(version):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, "--testing", "--open")
        try:
            known = fill(server)
        finally:
            server.stop()
        with closing(sqlite3.connect(server.db)) as db:
            empty = {
                name for name in CONTENTS if not db.execute(f"SELECT 1 FROM {name}").fetchone()
            }
            assert empty <= FILLED_BY_TIME, f"sample_tables.py stores nothing in {empty}"
            pragmas = [
                f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};"
                for name in ("application_id", "user_version")
            ]
            dump = "\n".join([*pragmas, *db.iterdump(), ""])
    tables = ",\n".join(json.dumps(table, ensure_ascii=False) for table in known.pop("tables"))
    (STORED / f"{version}.sql").write_text(dump, encoding="utf-8")
    (STORED / f"{version}.json").write_text(
        f'{json.dumps(known)[:-1]}, "tables": [\n{tables}\n]}}\n', encoding="utf-8"
    )
