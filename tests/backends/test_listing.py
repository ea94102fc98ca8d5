import asyncio
import json
import sqlite3
from contextlib import closing

import asyncpg

from kozyr.storage import schema
from tests.backends.site import Site, in_store
from tests.release.release_fixture import STORED, restore
from tests.support.party import ABORTED, PLAYING, WAITING, eventually
from tests.support.server import run_kozyr


def test_filters_follow_the_tables_and_combine(site):
    anns = site.table("ann", "bob", metadata={"room": "1", "stake": "5"})
    bobs = site.table("bob", "ann", metadata={"room": "1"})
    lobby = site.table("ann", metadata={"room": "2"})
    poker = site.table(variant="georgian-poker", seats=4, metadata={"room1": ""})
    full = site.table("an", "cy", settings={"manual_start": True})

    assert site.listed_ids(variant="georgian-poker") == {poker}
    assert site.listed_ids(metadata={"room": "1"}) == {anns, bobs}
    assert site.listed_ids(metadata={"room": "1", "stake": "5"}) == {anns}
    assert site.listed_ids(has_free_seat=True) == {lobby, poker}
    assert site.listed_ids(has_free_seat=True, variant="durak", user_id="ann") == {lobby}
    assert site.listed_ids(status=WAITING) == {lobby, poker, full}
    assert site.listed_ids(waiting_for_user="ann") == {anns}
    assert site.listed_ids(waiting_for_user="bob", user_id="ann", status=PLAYING) == {bobs}
    for nothing in [
        {"has_free_seat": True, "status": PLAYING},
        {"waiting_for_user": "an"},
        {"waiting_for_user": "%"},
        {"variant": "\0"},
        {"metadata": {"room": "\0"}},
    ]:
        assert site.listed(**nothing) == []

    site.move(anns)
    site("UpdateMetadata", table_id=lobby, metadata={"room": "1"})
    site("AddBot", table_id=poker)
    site("LeaveTable", table_id=full, user_id="cy")
    site("AbortTable", table_id=bobs)

    assert site.listed_ids(waiting_for_user="bob") == {anns}
    assert site.listed_ids(metadata={"room": "2"}) == set()
    assert site.listed_ids(metadata={"room": "1"}) == {anns, bobs, lobby}
    assert site.listed_ids(metadata={"room": "1"}, status=ABORTED) == {bobs}
    assert site.listed_ids(has_free_seat=True) == {lobby, poker, full}


def test_a_summary_agrees_with_the_state_through_a_match(site):
    first = site.table("ann", "bob", match={"games": 2})
    site.play_out(first)
    second = site("Rematch", table_id=first, user_id="ann").table_id
    site("Rematch", table_id=first, user_id="bob")

    summaries = site.listed()
    assert [summary.table_id for summary in summaries] == [second, first]
    for summary in summaries:
        state = site("GetState", table_id=summary.table_id).state
        for player in state.players:
            player.ClearField("facts")
        for field in "seq", "status", "players", "waiting_for", "match", "result", "teams":
            assert getattr(summary, field) == getattr(state, field)


def test_a_summary_has_the_states_deadline_after_an_outage(start_server):
    site = Site(start_server("--testing"))
    clock = {"move_time": {"seconds": 600}}
    site.table("ann", "bob", settings=clock)
    site.table("ann", "bob", settings=clock, rig={"frozen_clock": True})
    match = {"games": 2, "auto_advance": {}}
    first = site.table("ann", "bob", match=match, settings={"end_on_forfeit": True})
    site("Resign", table_id=first, user_id="ann")  # the next game waits for players who are absent
    eventually(lambda: len(site.listed(status=PLAYING)) == 3)
    site.node.restart()

    for summary in site.listed(status=PLAYING):
        assert summary.deadline == site("GetState", table_id=summary.table_id).state.clock.deadline


def test_a_damaged_summary_is_never_served(site):
    table_id = site.table("ann", "bob")
    sound = site.listed()
    forge = "SET summary = replace(summary, 'ann', 'eve')"
    assert "ann" in str(site.changes())
    forgeries = [
        (f"UPDATE tables {forge} WHERE id = $1", table_id),
        (f"UPDATE changes {forge} WHERE table_id = $1", table_id),
    ]
    in_store(site.node.db, lambda store: store.transact(*forgeries))

    assert site.listed() == sound
    assert "eve" not in str(site.changes())
    assert {change.table.table_id for change in site.changes()} == {table_id}


def test_deleting_a_table_ends_the_report_of_its_damaged_changes(start_server, location):
    site = Site(start_server(db=location))
    table_id = site.table("ann", "bob")
    site.changes()
    forge = "SET summary = replace(summary, 'ann', 'eve')"
    forgeries = [(f"UPDATE {rows} {forge}",) for rows in ("tables", "changes")]
    in_store(location, lambda store: store.transact(*forgeries[1:]))
    assert f"{table_id} is damaged" in run_kozyr("db", "check", "--db", location).stdout

    in_store(location, lambda store: store.transact(*forgeries))
    site("DeleteTable", table_id=table_id)
    assert "eve" not in str(site.changes())
    assert run_kozyr("db", "check", "--db", location).returncode == 0


async def load_without_upgrading(path, url):
    """Make a PostgreSQL database of schema 1, which `kozyr db copy` cannot."""
    db = await asyncpg.connect(url)
    await db.execute("CREATE TABLE kozyr_schema AS SELECT 1 AS version")
    for statement in schema.MIGRATIONS[0]:
        await db.execute(schema.in_dialect(statement, postgres=True))
    with closing(sqlite3.connect(path)) as old:
        for name in "deployment", "keys", "tables", "seated", "entries":
            await db.copy_records_to_table(name, records=old.execute(f"SELECT * FROM {name}"))
    await db.close()


def test_the_tables_of_the_first_release_list_fully_and_gain_checksums(
    start_server, location, tmp_path
):
    known = json.loads((STORED / "1.0.0.json").read_text(encoding="utf-8"))
    if location.startswith("postgres"):
        restore(STORED / "1.0.0.sql", tmp_path / "old.db")
        asyncio.run(load_without_upgrading(tmp_path / "old.db", location))
    else:
        restore(STORED / "1.0.0.sql", location)
    site = Site(start_server(db=location), key=known["key"])

    [summary] = site.listed(variant="durak", user_id="u1")
    state = site("GetState", table_id=known["keyed_table"]).state
    assert [player.name for player in summary.players] == [player.name for player in state.players]
    assert (summary.seats, summary.waiting_for) == (2, state.waiting_for)
    assert site.listed(has_free_seat=True) == [summary]
    assert site.changes() == []

    unchecked = "SELECT 1 FROM entries WHERE checksum IS NULL"
    eventually(lambda: "stored tables upgraded" in site.node.log())
    assert in_store(location, lambda store: store.fetch(unchecked)) == []
    assert site("EraseUser", user_id="u1").table_count == 1
    assert run_kozyr("db", "check", "--db", location).returncode == 0
