import time
from itertools import islice

from tests.api.test_faulty_plugins import QUICK
from tests.backends.site import Site, in_store
from tests.support.party import FINISHED, PLAYING, call, eventually, refused


def kinds(changes):
    return [change.kind for change in changes]


def test_a_tables_life_is_told_in_order_and_outlives_it(site):
    table_id = site.table("cy", metadata={"room": "7"}, settings={"move_time": {"seconds": 600}})
    site("LeaveTable", table_id=table_id, user_id="cy")
    for user in "ann", "bob":
        site.elsewhere("JoinTable", table_id=table_id, user_id=user)

    opening = site.changes(page_size=2)
    turn = opening[-1].table
    assert [(change.kind, change.user_id) for change in opening] == [
        *[("created", ""), ("joined", "cy"), ("left", "cy"), ("joined", "ann")],
        *[("joined", "bob"), ("started", ""), ("turn", "")],
    ]
    assert (turn.status, turn.waiting_for, turn.waiting_for_users) == (PLAYING, [0], ["ann"])
    assert turn.deadline.ToMilliseconds() == opening[-1].time.ToMilliseconds() + 600_000

    site.move(table_id)
    [turn] = site.changes(opening[-1].cursor)
    assert "bob" in turn.table.waiting_for_users

    site.play_out(table_id)
    result = site("GetState", table_id=table_id).state.result
    site("DeleteTable", table_id=table_id)
    _, finished, deleted = ending = site.changes(turn.cursor)
    assert kinds(ending) == ["turn", "finished", "deleted"]
    assert (finished.table.status, finished.table.result) == (FINISHED, result)
    assert [each.user_id for each in finished.table.result.participants] == ["ann", "bob"]
    assert deleted.table == finished.table
    assert all(change.table.metadata == {"room": "7"} for change in opening + ending)
    assert site.changes(kinds=["finished", "aborted"]) == [finished]


def test_a_watch_starts_from_now_has_heartbeats_and_resumes(site):
    site.table()
    stream = site.elsewhere("WatchChanges", cursor="now", kinds=["created", "aborted"])
    assert [list(message.changes) for message in islice(stream, 2)] == [[], []]

    table_id = site.table("ann")
    told = next(message for message in stream if message.changes)
    stream.cancel()
    site("AbortTable", table_id=table_id)
    resumed = site("WatchChanges", cursor=told.next_cursor, kinds=["created", "aborted"])

    [created], [aborted] = told.changes, next(resumed).changes
    assert (created.kind, created.table.table_id) == ("created", table_id)
    assert (aborted.kind, aborted.table.abort_reason) == ("aborted", "host")
    key_id = site.key.split("_")[1]
    in_store(site.node.db, lambda store: store.revoke_key(key_id, 1))
    with refused("TOKEN_REVOKED"):
        list(resumed)


def test_bad_requests_are_refused_and_applications_are_apart(site, nodes):
    made, rival = site("CreateTable", variant="durak"), Site(*nodes)
    cursor = site("ListChanges").next_cursor

    assert rival.changes() == []
    for application, request in [
        (rival, {"cursor": cursor}),
        (site, {"cursor": cursor[:-1]}),
        (site, {"cursor": f"f{cursor[1:]}"}),
        (site, {"kinds": ["finish"]}),
        (site, {"page_size": -1}),
    ]:
        with refused("INVALID_REQUEST") as refusal:
            application("ListChanges", **request)
        assert [refusal.values["field"]] == list(request)
    with refused("NOT_ALLOWED"):
        call(site.node, "ListChanges", made.host_token)


def test_a_cursor_that_has_missed_changes_is_refused(start_server):
    site = Site(start_server("--keep-changes", "200ms"))
    cursor = site("ListChanges", cursor="now").next_cursor
    site.table()
    eventually(lambda: not site.changes())

    with refused("CURSOR_EXPIRED"):
        site("ListChanges", cursor=cursor)
    with refused("CURSOR_EXPIRED"):
        next(site("WatchChanges", cursor=cursor))
    stream = site("WatchChanges")
    next(stream)
    assert site.node.stop() == 0


PLUGIN = """
from msgspec.structs import replace
from kozyr.game import hookimpl
from kozyr_variants.durak import DURAK

@hookimpl
def register_variants():
    return [replace(DURAK, id="ours")]
"""


def test_a_suspension_is_told_once_and_so_is_its_end(start_server, location, tmp_path):
    (plugin := tmp_path / "ours.py").write_text(PLUGIN)
    site = Site(server := start_server("--plugin", plugin, db=location))
    table_id = site.table("ann", "bob", variant="ours", options={"first_attacker": 0})
    cursor = site("ListChanges", cursor="now").next_cursor

    server.restart("--testing")
    eventually(lambda: site.changes(cursor))  # though nobody has asked for the table
    server.restart()
    site("GetState", table_id=table_id)
    assert kinds(site.changes(cursor)) == ["suspended"]
    assert site.listed(waiting_for_user="ann") == []

    server.restart("--plugin", plugin)
    eventually(lambda: site.listed(waiting_for_user="ann"))
    assert kinds(site.changes(cursor)) == ["suspended", "turn"]

    # The same version with other rules, which only a replay can tell.
    plugin.write_text(PLUGIN.replace("DURAK", "GEORGIAN_POKER").replace(".durak", ".poker"))
    server.restart()
    site("GetState", table_id=table_id)
    assert kinds(site.changes(cursor)) == ["suspended", "turn", "suspended"]


def test_the_end_of_a_slow_replay_is_told_though_nobody_asks(start_server, location, tmp_path):
    gate = tmp_path / "gate"
    site = Site(server := start_server(*QUICK, db=location, env={"GATE": str(gate)}))
    options = {"fault": "hang_once_told", "first_attacker": 0}
    table_id = site.table("ann", "bob", variant="faulty", options=options)
    site.move(table_id)
    site("MakeMove", table_id=table_id, user_id="bob", move="take")
    cursor = site("ListChanges", cursor="now").next_cursor
    gate.touch()
    server.restart()
    time.sleep(2)  # past the check that a starting node makes, which would tell of it too
    assert "too long" in site("GetState", table_id=table_id).state.suspension
    gate.unlink()

    eventually(lambda: site.listed(waiting_for_user="ann"))
    assert kinds(site.changes(cursor)) == ["suspended", "turn"]


def test_a_page_that_is_cut_for_its_size_skips_no_change(site):
    """Each summary holds 16 KiB of metadata, so 2 MiB is about 128 changes."""
    table_id = site.table(seats=3, metadata={f"key {n}": "x" * 512 for n in range(32)})
    users = [f"user {n}" for n in range(80)]
    for user in users:
        site("JoinTable", table_id=table_id, user_id=user)
        site("LeaveTable", table_id=table_id, user_id=user)

    assert len(site("ListChanges", page_size=1000).changes) < 161
    told = [change.user_id for change in site.changes(page_size=1000)]
    assert told == ["", *(user for user in users for _ in ("joined", "left"))]
