"""What applications cost: a move with its change, a page of tables, and upgrading from 1.0."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from tests.backends.site import Site
from tests.bench.growth import COST
from tests.bench.medians import interleaved, ratio
from tests.bench.sides import kozyr_server, load, scratch
from tests.release.release_fixture import STORED, restore
from tests.support.postgres import throwaway_postgres

PAGE = 50
FILTERS = {
    "variant": {"variant": "transfer-durak"},
    "metadata": {"metadata": {"room": "old"}},
    "has_free_seat": {"has_free_seat": True},
    "waiting_for_user": {"waiting_for_user": "ann"},
}


def measure(runs, tables=1000):
    figures = {}
    with throwaway_postgres(fsync=True) as postgres:
        for store, new_db in ("sqlite", lambda: None), ("postgres", postgres.new_database):
            figures[store] = _moves(new_db, runs) | _pages(new_db, runs, tables)
    return figures


def _moves(new_db, runs):
    def play(keyed):
        with kozyr_server("--open", db=new_db()) as server:
            return load(server, mode="stream", key=Site(server).key if keyed else "")

    medians = interleaved({"keyed": lambda: play(True), "anonymous": lambda: play(False)}, runs)
    return {"keyed_move_vs_anonymous": ratio(medians, "keyed", "anonymous", COST)}


def _pages(new_db, runs, tables):
    with ExitStack() as stack:
        few, many = (
            _filled(Site(stack.enter_context(kozyr_server("--testing", db=new_db()))), count)
            for count in (tables, 10 * tables)
        )
        figures = {}
        for name, filters in FILTERS.items():
            times = [[_page_ms(site, filters) for site in (few, many)] for _ in range(50 * runs)]
            small, large = map(median, zip(*times, strict=True))
            print(f"{name}: {small:.2f} ms a page, and {large:.2f} with ten times the tables")
            figures[f"{name}_page_10x_vs_1x"] = round(large / small, 2)
        return figures


def _filled(site, count):
    """The tables that the filters find are the oldest, so a scan would pass all the others."""
    for _ in range(PAGE):
        site.table("ann", "bob", metadata={"room": "old"})
        site.table("bob", variant="transfer-durak")
    with ThreadPoolExecutor(8) as pool:
        others = range(count - 2 * PAGE)
        list(pool.map(lambda n: site.table(f"a{n}", f"b{n}", metadata={"room": "new"}), others))
    return site


def _page_ms(site, filters):
    began = time.perf_counter()
    assert len(site("ListTables", page_size=PAGE, **filters).tables) == PAGE
    return (time.perf_counter() - began) * 1000


def measure_upgrade(runs, tables=100_000):
    """One run, on copies of a finished game of Durak from 1.0, as an application's with 2 users."""
    with scratch() as folder:
        _first_release(db := Path(folder, "old.db"), tables)
        began = time.perf_counter()
        with kozyr_server(db=db) as server:
            serving = time.perf_counter()
            while "stored tables upgraded" not in server.log():
                time.sleep(1)
            done = time.perf_counter()
    return {"serving_after_s": round(serving - began, 1), "upgraded_after_s": round(done - began)}


def _first_release(path, count):
    restore(STORED / "1.0.0.sql", path)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"""
            CREATE TEMP TABLE game AS SELECT * FROM tables
                WHERE status = 'finished' AND variant = 'durak' ORDER BY seq DESC LIMIT 1;
            CREATE TEMP TABLE ids AS
                WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
                SELECT i, lower(hex(randomblob(12))) AS new FROM n;
            INSERT INTO tables
                SELECT new, new, 'site', variant, status, seq, created + i, updated + i, NULL, CAST(
                    json_set(CAST(header AS TEXT), '$.id', new, '$.application', 'site') AS BLOB)
                FROM ids, game;
            INSERT INTO entries SELECT new, entries.seq, entry
                FROM ids CROSS JOIN game CROSS JOIN entries ON table_id = game.id;
            INSERT INTO seated SELECT new, column1 || (i % 5000), created + i
                FROM ids, game, (VALUES ('a'), ('b'));
        """)
