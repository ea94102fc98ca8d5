"""What `kozyr.storage.interface` promises, checked on every store."""

import json

import pytest

from kozyr.storage import schema
from kozyr.storage.interface import (
    CannotOpenError,
    Claim,
    ConflictError,
    DamagedError,
    HistoryLostError,
    Key,
    Listing,
    Status,
    StoredTable,
    TableRow,
    UnavailableError,
)
from tests.storage.samples import (
    HEADER,
    change,
    claimed,
    entry,
    errors,
    listed,
    outcomes,
    table,
    write,
)

pytestmark = pytest.mark.anyio

ODD_TEXT = [
    "Ники 🂡",
    "'; DROP TABLE tables; --",
    '"\\u0000\\',
    "007",
    "1e3",
    "$1?",
    "\x1e\n ",
    "null",
]


async def test_a_log_reads_back_in_order(store):
    await write(store, table("t", [entry(1)]))
    await write(store, change("t", 1, [entry(n) for n in range(2, 3001)]))
    await write(store, table("empty"))

    assert await store.load("t") == StoredTable(HEADER, [entry(n) for n in range(1, 3001)])
    assert await store.read("t", 2998) == [entry(2999), entry(3000)]
    assert await store.read("t", 8, 3) == [entry(9), entry(10), entry(11)]
    assert await store.read("t", 3000) == await store.read("t", 0, 0) == []
    assert await store.load("empty") == StoredTable(HEADER, [])
    assert await store.find_invite("invite-t") == "t"


async def test_what_was_never_stored_is_not_found(store):
    for name in ("nothing", "", "\0", "t\0", *ODD_TEXT):
        assert await store.load(name) is None
        assert await store.read(name, 0) is None
        assert await store.find_invite(name) is None
        assert not await store.was_deleted(name)
        assert not await store.revoke_key(name, 1)
        assert await listed(store, name, user_id=name, before=(1, name)) == []


async def test_any_text_is_kept_exactly(store):
    entries = [json.dumps({"name": text + "\0"}, ensure_ascii=False).encode() for text in ODD_TEXT]
    entries += [b'{ "a" :\n1.50 }', b"12", b'"' + b"x" * 1_000_000 + b'"']
    await write(store, table("t", entries, header=entries[0], application="app", users=ODD_TEXT))

    assert await store.load("t") == StoredTable(entries[0], entries, summary="{}")
    for user_id in ODD_TEXT:
        assert await listed(store, user_id=user_id) == ["t"]
    assert await listed(store, user_id="7") == []


async def test_an_id_or_an_invite_code_is_given_out_once(store):
    await write(store, table("t", invite="code"))
    for rival in table("t", [entry(1)], invite="other"), table("u", [entry(1)], invite="code"):
        with pytest.raises(ConflictError):
            await write(store, rival)

    assert await store.read("t", 0) == []
    assert await store.load("u") is None
    assert await store.find_invite("other") is None


async def test_an_append_anywhere_but_at_the_end_changes_nothing(store):
    await write(store, table("t", [entry(1)], application="app", users=["ann"], at=5))
    for table_id, after in ("t", 0), ("t", 2), ("missing", 0):
        with pytest.raises(ConflictError):
            await write(store, change(table_id, after, [b"1", b"2"], due=1, users=["bob"]))

    assert await store.read("t", 0) == [entry(1)]
    assert await claimed(store, 9, 9, 9) == []
    assert await store.search(["app user ann"], limit=9) == [
        TableRow("t", "durak", Status.WAITING, 1, 5, 5, "app", "{}")
    ]


async def test_one_of_many_racing_writes_wins(store):
    creates = await errors(store, (table("t", invite=str(n)) for n in range(10)))
    appends = await errors(store, (change("t", 0, [entry(n)]) for n in range(10)))

    assert creates.count(ConflictError) == appends.count(ConflictError) == 9
    assert await store.find_invite(str(creates.index(None))) == "t"
    assert await store.read("t", 0) == [entry(appends.index(None))]


async def test_one_round_can_make_a_table_and_add_to_another(store):
    await write(store, table("old"), table("taken"))
    writes = table("new", [entry(1)]), change("old", 0), table("taken"), change("unknown", 0)
    assert await errors(store, writes) == [None, None, ConflictError, ConflictError]
    found = [await store.read(id, 0) for id in ("new", "old", "taken", "unknown")]
    assert found == [[entry(1)], [entry(1)], [], None]


async def test_a_failing_write_does_not_fail_its_batch(store):
    ids = [f"t{n}" for n in range(20)]
    await write(store, *(table(id) for id in ids))
    changes = [change(id, 0) for id in ids]
    changes[3] = change("t3", 7)
    changes[11] = change("t11", 0, users=["\ud800"])  # no database can encode it

    results = await errors(store, changes)

    assert [n for n, result in enumerate(results) if result] == [3, 11]
    assert results[3] is ConflictError
    for n, id in enumerate(ids):
        assert await store.read(id, 0) == ([] if n in (3, 11) else [entry(1)])


async def test_a_closed_store_is_unavailable(store):
    await store.close()
    with pytest.raises(UnavailableError):
        await write(store, change("t0", 0))
    with pytest.raises(UnavailableError):
        await store.load("t0")


async def test_deleting_leaves_only_a_taken_id(store):
    await write(store, table("t", [entry(1)], invite="code", application="app", users=["a"], due=1))
    await write(store, table("other", [entry(1)]))
    await store.delete("t")
    await store.delete("t")

    assert await store.was_deleted("t")
    assert not await store.was_deleted("other")
    assert (
        await store.load("t") is await store.read("t", 0) is await store.find_invite("code") is None
    )
    assert await listed(store) == await listed(store, user_id="a") == []
    assert await claimed(store, 9, 9, 9) == []
    assert await store.idle(list(Status), 999, 9) == ["other"]
    late = write(store, table("t")), write(store, change("t", 0)), write(store, change("t", 1))
    assert await outcomes(*late) == [ConflictError] * 3
    await write(store, table("new", invite="code"))
    kept = {
        row[0] async for name, rows in store.dump() for row in rows if name in ("entries", "terms")
    }
    assert kept == {"other"}


async def test_tables_are_listed_newest_first_in_pages(store):
    for id, at in ("a", 1), ("B", 2), ("b", 2), ("_", 2), ("c", 3):
        await write(store, table(id, application="app", at=at, users=["ann"]))
    await write(store, table("theirs", application="other", users=["ann"]))
    await write(store, table("anonymous"))

    for user_id in None, "ann":
        assert await listed(store, user_id=user_id) == ["c", "b", "_", "B", "a"]
        assert await listed(store, user_id=user_id, before=(2, "b"), limit=2) == ["_", "B"]
        assert await listed(store, user_id=user_id, before=(2, "B")) == ["a"]


async def test_listing_follows_the_status_and_who_is_seated(store):
    await write(store, table("t", application="app", at=1, users=["ann", "bob"]))
    await write(store, table("u", application="app", at=2, users=["bob"]))
    await write(store, change("t", 0, users=["bob", "cy"]))
    await write(store, change("t", 1, at=7, listing=Listing("[]")))

    assert await listed(store, user_id="ann") == []
    assert await listed(store, user_id="bob") == ["u", "t"]
    assert await listed(store, user_id="bob", status=Status.WAITING) == ["u"]
    assert await store.search(["app user cy"], statuses=[Status.PLAYING], limit=9) == [
        TableRow("t", "durak", Status.PLAYING, 2, 1, 7, "app", "[]")
    ]
    await write(store, change("t", 2, users=[]))
    assert await listed(store, user_id="cy") == []


async def test_what_is_due_is_claimed_once_and_oldest_first(store):
    for id, due in ("a", 30), ("b", 10), ("c", 20), ("later", 31), ("never", None):
        await write(store, table(id, due=due))

    assert await claimed(store, 30, 50, 2) == ["b", "c"]
    assert await claimed(store, 30, 51, 2) == ["a"]
    assert await claimed(store, 30, 50, 2) == []
    await write(store, change("b", 0, due=None))
    await write(store, change("never", 0, [], due=5))
    assert await claimed(store, 51, 99, 9) == ["never", "later", "c", "a"]


async def test_a_table_is_idle_since_its_last_entry(store):
    for id in "waiting", "old", "busy", "done":
        await write(store, table(id, at=1))
    await write(store, change("old", 0, at=10))
    await write(store, change("old", 1, [], at=99))
    await write(store, change("busy", 0, at=11))
    await write(store, change("done", 0, at=2, status=Status.FINISHED))

    running = [Status.WAITING, Status.PLAYING]
    assert sorted(await store.idle(running, 10, 9)) == ["old", "waiting"]
    assert len(await store.idle(running, 10, 1)) == 1
    assert await store.idle([Status.FINISHED], 1, 9) == []


async def test_a_kept_table_is_idle_only_from_then_on(store):
    for id in "kept", "other":
        await write(store, table(id, at=1))
    await store.keep(["kept", "missing"], 20)

    assert await store.idle([Status.WAITING], 19, 9) == ["other"]
    assert len(await store.idle([Status.WAITING], 20, 9)) == 2
    assert (await store.describe("kept")).updated == 1


async def test_failures_are_counted_until_the_next_entry(store):
    await write(store, table("t", [entry(1)], due=5))
    await store.postpone("t", 1, 50, 2)
    await store.postpone("t", 0, 99, 7)

    assert await store.load("t") == StoredTable(HEADER, [entry(1)], due=50, failures=2)
    assert await store.claim(50, 60, 9) == [Claim("t", 1, 2)]
    await write(store, change("t", 1, due=70))
    assert await store.claim(70, 80, 9) == [Claim("t", 2, 0)]


async def test_a_lost_entry_is_told_from_the_one_that_took_its_seq(store):
    await write(store, table("t", [entry(1)], at=10))
    await write(store, change("t", 1, at=20, after_at=10))
    await store.transact(("DELETE FROM entries WHERE seq = 2",), ("UPDATE tables SET seq = 1",))
    with pytest.raises(HistoryLostError):
        await store.read("t", 2, after_at=20)

    await write(store, change("t", 1, at=30, after_at=10))
    with pytest.raises(HistoryLostError):
        await store.read("t", 2, after_at=20)
    with pytest.raises(ConflictError):
        await write(store, change("t", 2, after_at=20))
    assert await store.read("t", 2, after_at=30) == []


async def test_a_delete_can_depend_on_the_seq(store):
    await write(store, table("t", [entry(1)]))
    assert [await store.delete("t", if_seq=seq) for seq in (0, 1, 1)] == [False, True, False]


async def test_only_time_served_counts(store):
    assert await store.served_since(0) == 0
    for now in 100, 110, 500, 1000, 1005, 1010, 2000, 2003:
        await store.heartbeat(now, 10)

    back = [await store.served_since(duration) for duration in (0, 3, 4, 13, 14, 23, 24)]
    assert back == [2003, 2000, 1009, 1000, 109, 100, 0]


DAMAGE = {
    "UPDATE entries SET entry = (SELECT header FROM tables) WHERE seq = 2": "entry 2 fails",
    "UPDATE entries SET at = 7 WHERE seq = 3": "entry 3 fails",
    "UPDATE entries SET seq = 4 WHERE seq = 1": "entry 1 fails",
    "DELETE FROM entries WHERE seq = 2": "has 2 entries where 3 belong",
    "DELETE FROM entries WHERE seq = 3": "has 2 entries where 3 belong",
    "UPDATE tables SET header = (SELECT entry FROM entries WHERE seq = 1)": "header fails",
    "UPDATE tables SET header = NULL": "header fails",
}


async def test_damage_is_named_and_can_be_deleted(store):
    for n, (damage, named) in enumerate(DAMAGE.items()):
        await write(store, table(f"t{n}", [entry(1), entry(2), entry(3)]))
        await store.transact((damage,))
        with pytest.raises(DamagedError, match=f"Table t{n} is damaged: .*{named}"):
            await store.load(f"t{n}")
        assert await store.delete(f"t{n}")
        await store.transact(("DELETE FROM tables",))


async def test_heartbeats_tell_since_when_there_was_no_break(store, location, open_):
    beats = [await store.heartbeat(now, 10) for now in (100, 110, 105, 120, 131, 132)]
    assert beats == [100, 100, 100, 100, 131, 131]

    await store.close()
    reopened = await open_(location)
    assert await reopened.heartbeat(133, 10) == (131 if reopened.peers else 133)


async def test_keys_are_seen_by_a_running_server(store, location, open_):
    tool = await open_(location, serving=False)
    await tool.add_key(Key("new", "app", b"\0\xff", 2))
    await tool.add_key(Key("old", "Приложение", b"1", 1))
    assert await tool.revoke_key("old", 5)
    assert await tool.revoke_key("old", 6)

    assert await store.keys() == [
        Key("old", "Приложение", b"1", 1, 5),
        Key("new", "app", b"\0\xff", 2),
    ]
    assert tool.secret == store.secret


async def test_an_upgrade_is_whole_or_nothing_and_cannot_be_undone(location, open_, monkeypatch):
    store = await open_(location)
    await write(store, table("t", [entry(1)]))
    await store.close()
    today = schema.MIGRATIONS
    step = ["CREATE TABLE notes (note {text})", "UPDATE tables SET invite_code = 'upgraded'"]

    monkeypatch.setattr(schema, "MIGRATIONS", [*today, step, ["DROP TABLE missing"]])
    with pytest.raises(CannotOpenError, match=f"could not be upgraded from schema {len(today)}"):
        await open_(location)

    monkeypatch.setattr(schema, "MIGRATIONS", [*today, step, ["DELETE FROM notes"]])
    for _ in range(2):  # a step that ran twice would fail
        upgraded = await open_(location)
        assert await upgraded.find_invite("upgraded") == "t"
        assert await upgraded.read("t", 0) == [entry(1)]
        assert upgraded.secret == store.secret
        await upgraded.close()

    monkeypatch.setattr(schema, "MIGRATIONS", today)
    with pytest.raises(CannotOpenError, match="written by a newer Kozyr"):
        await open_(location)


async def test_the_schema_is_not_changed_under_a_running_server(
    store, location, open_, monkeypatch
):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, ["DROP TABLE keys"]])
    with pytest.raises(CannotOpenError, match=r"in use|an older Kozyr is serving it"):
        await open_(location, serving=False)
    assert await store.keys() == []
