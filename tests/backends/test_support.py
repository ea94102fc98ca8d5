"""Looking into a dispute: histories, aborted games, calls by user, and who did what."""

import json
from datetime import timedelta

import pytest

from kozyr.plugins import load_catalogue
from kozyr.storage.interface import Status
from kozyr.testing.scenarios import ScenarioError, run_scenario
from kozyr.testing.scenarios.reading import parse_scenario
from kozyr.testing.scenarios.verifying import verify_export
from tests.backends.site import Site, in_store
from tests.support.history import FIRST_RELEASE, SECOND_RELEASE, kozyr_at, need_history
from tests.support.party import ABORTED, HANDS, PLAYING, call, eventually, hand, new_id, refused
from tests.support.server import run_kozyr

RIGGED = {
    "options": {"first_attacker": 0, "first_dealer": 1},
    "rig": {"deals": [{"hands": HANDS[:2], "stock": "AH"}]},
}


def test_a_history_has_every_table_where_the_user_played(site):
    removed = site.table("ann", "bob", "cy", seats=3)
    site("RemovePlayer", table_id=removed, user_id="ann")
    replaced = site.table("bob", "ann", "di", seats=3)
    site("Resign", table_id=replaced, user_id="ann")
    site("HandOverSeat", table_id=replaced, replaced_user_id="ann", user_id="eve")
    site("RemovePlayer", table_id=site.table("ann", "bob", seats=3), user_id="ann")  # never dealt

    assert site.listed_ids(user_id="ann") == {removed, replaced}
    assert site.listed_ids(user_id="ann", other_user_id="cy") == {removed}
    assert site.listed_ids(user_id="eve", other_user_id="ann") == {replaced}
    assert site.listed_ids(user_id="cy", other_user_id="di") == set()
    assert site.listed_ids(waiting_for_user="ann") == set()
    site("AbortTable", table_id=removed)
    assert site.listed_ids(user_id="ann", status=ABORTED) == {removed}

    site("EraseUser", user_id="ann", replacement_id="gone")
    assert site.listed_ids(user_id="ann") == set()
    assert site.listed_ids(user_id="gone") == {removed, replaced}


def test_a_span_of_time_has_its_start_and_not_its_end(site):
    for _ in range(6):
        site.table("ann", "bob")
    made = [(table.create_time.ToDatetime(), table.table_id) for table in site.listed()]
    start, end = made[4][0], made[0][0]

    for filters in {}, {"user_id": "ann", "other_user_id": "bob"}:
        found = site.listed(start_time=start, end_time=end, **filters)
        assert [t.table_id for t in found] == [id for time, id in made if start <= time < end]
    assert site.listed(start_time=end + timedelta(microseconds=1)) == []
    assert site.listed(end_time={}) == []
    for bad in (
        {"start_time": end, "end_time": end - timedelta(1)},
        {"end_time": {"seconds": 2**62}},
    ):
        with refused("INVALID_REQUEST") as refusal:
            site("ListTables", **bad)
        assert refusal.values == {"field": "end_time"}


def test_two_users_and_a_span_are_read_from_indexes(location):
    rows = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)"
    fill = [
        f"""INSERT INTO tables (id, status, seq, created) {rows}
            SELECT 't' || i, 'finished', 0, i FROM n""",
        f"""INSERT INTO terms {rows}
            SELECT 't' || i, 'a user ' || ((i + column1) % 50), 'finished', i
            FROM n, (VALUES (0), (1)) AS seats""",
    ]

    async def plan(store):
        await store.transact(*[(statement,) for statement in fill])
        explain, fetch, lines = "EXPLAIN" if store.peers else "EXPLAIN QUERY PLAN", store.fetch, []
        if store.peers:
            await store.transact(("ANALYZE",))

        async def explained(query, *values):
            lines.extend(row[-1] for row in await fetch(f"{explain} {query}", *values))
            return await fetch(query, *values)

        store.fetch = explained
        span = {"since": 1000, "past": (1200, ""), "statuses": [Status.FINISHED]}
        found = await store.search(["a user 7", "a user 8"], limit=50, **span)
        assert [row.created for row in found] == [1157, 1107, 1057, 1007]
        return "\n".join(lines)

    steps = in_store(location, plan)
    if location.startswith("postgres"):
        assert "Seq Scan" not in steps, steps
        (walk,) = [line for line in steps.splitlines() if "Index Cond: ((term" in line]
        assert "terms_by_term" in steps and "terms_pkey" in steps, steps
        assert "created >=" in walk and "ROW(created, table_id) <" in walk
    else:
        walk = "terms_by_term (term=? AND status=? AND created>? AND (created,table_id)<(?,?))"
        assert walk in steps and "terms USING PRIMARY KEY (table_id=? AND term=?)" in steps, steps
        assert not {"SCAN x", "SCAN t", "SCAN terms"} & set(steps.splitlines()), steps


@pytest.mark.parametrize("release", [FIRST_RELEASE, SECOND_RELEASE])
def test_what_a_release_stored_gains_its_removed_players(release, location, start_server):
    need_history()
    with kozyr_at(release) as old:
        key = run_kozyr("keys", "add", "site", "--db", location, **old.env).stdout.strip()
        site = Site.__new__(Site)  # 1.0 has no ListChanges, by which a new one waits for its key
        site.node = site.other_node = start_server("--testing", db=location, env=old.env)
        site.key = key
        running, aborted = site.table("ann", "bob", "cy", seats=3), site.table("ann", "bob")
        left = site.table("ann")
        for table_id in running, aborted, left:
            site("RemovePlayer", table_id=table_id, seat=0)
        site.move(aborted)
        site("AbortTable", table_id=aborted)
        for user in "bob", "cy":
            site("JoinTable", table_id=left, user_id=user)
        assert site.listed(user_id="ann") == []
        site.node.stop()
    site.node.env = {}
    site.node.start()

    assert site.listed_ids(user_id="ann") == {running, aborted}
    assert site.listed_ids(user_id="bob") == {running, aborted, left}
    stale = "SELECT 1 FROM terms WHERE term = ' stale '"
    assert not in_store(location, lambda store: store.fetch(stale))
    export = parse_scenario(site("ExportGame", table_id=aborted).scenario.encode())
    assert verify_export(export, load_catalogue(())).result is None


def test_an_application_reveals_and_exports_an_aborted_game_and_nobody_else(site):
    table_id = site.table("ann", "bob", **RIGGED)
    token = site("MintSeatToken", table_id=table_id, user_id="ann").seat_token
    shows_all = [
        ("GetState", {"reveal": True}),
        ("ListEvents", {"reveal": True}),
        ("ExportGame", {}),
    ]
    for method, request in shows_all:
        with refused("NOT_FINISHED"):
            site(method, table_id=table_id, **request)
    site("AbortTable", table_id=table_id)
    for method, request in [*shows_all, ("ForkTable", {"seq": 2})]:
        with refused("NOT_FINISHED"):
            call(site.node, method, token, **request)

    hands = [set(cards.split()) for cards in HANDS[:2]]
    for at in {}, {"at_seq": 2}:
        state = site("GetState", table_id=table_id, reveal=True, **at).state
        assert [set(hand(state, seat).cards) for seat in (0, 1)] == hands
    for reveal, seen in (True, hands), (False, [set(), set()]):
        events = site("ListEvents", table_id=table_id, reveal=reveal).events
        dealt = {event.seat: set(event.cards) for event in events if event.kind == "dealt"}
        assert [dealt[0], dealt[1]] == seen

    never_dealt = site.table("ann")
    site("AbortTable", table_id=never_dealt)
    with refused("NOT_STARTED"):
        site("ExportGame", table_id=never_dealt)


def test_a_whole_game_with_every_card_is_one_call(site):
    table_id = site.table("ann", "bob")
    site.play_out(table_id)
    page = site("ListEvents", table_id=table_id, reveal=True)
    assert page.next_page_token == ""
    assert all(len(event.cards) == event.count for event in page.events)
    assert len({card for event in page.events for card in event.cards}) == 24


def test_the_history_says_which_moves_were_a_bots(site):
    table_id = site.table("ann", **RIGGED)
    site("AddBot", table_id=table_id)
    seq = site("MakeMove", table_id=table_id, user_id="ann", move="attack 7S").state.seq
    eventually(lambda: site("GetState", table_id=table_id).state.seq > seq)
    assert site("ListEvents", table_id=table_id).bot_move_seqs == [seq + 1]


def test_an_aborted_games_export_verifies_and_tells_nothing_of_the_game_played_again(site):
    first = site.table("ann", "bob", "cy", seats=3, match={"games": 2})
    site.move(first)
    site("Resign", table_id=first, user_id="cy")
    site("AbortTable", table_id=first)
    for user in "ann", "bob", "cy":
        again = site("Rematch", table_id=first, user_id=user).state
    assert again.status == PLAYING
    text = site("ExportGame", table_id=first).scenario
    export, catalogue = parse_scenario(text.encode()), load_catalogue(())

    verdict = verify_export(export, catalogue)
    assert (verdict.result, verdict.deals, export.proof.aborted) == (None, 1, True)
    assert "resigned" in [step.event for step in export.steps]
    run_scenario(export, catalogue)
    with pytest.raises(ScenarioError, match="stop before the game is over"):
        verify_export(
            parse_scenario(text.replace('"aborted": true', '"aborted": false').encode()), catalogue
        )

    site("AbortTable", table_id=again.table_id)
    assert site("GetTable", table_id=again.table_id).table.seed not in text


def test_a_seat_is_named_by_its_user(site):
    made = site("CreateTable", variant="durak", seats=3)
    table = {"table_id": made.table_id}
    for user in "ann", "bob", "cy":
        site("JoinTable", user_id=user, **table)
    with refused("NOT_ALLOWED"):
        call(site.node, "RemovePlayer", made.host_token, user_id="bob")
    with refused("USER_NOT_SEATED"):
        site("RemovePlayer", user_id="di", **table)
    with refused("INVALID_REQUEST"):
        site("RemovePlayer", user_id="bob", seat=2, **table)
    with refused("SEAT_TAKEN"):
        site("HandOverSeat", replaced_user_id="bob", user_id="di", **table)

    once = {"user_id": "bob", "request_id": new_id(), **table}
    first = site("RemovePlayer", **once).state
    assert [player.user_id for player in first.players] == ["ann", "", "cy"]
    assert site("RemovePlayer", **once).state.seq == first.seq
    assert site("HandOverSeat", replaced_user_id="bob", user_id="di", **table).state.seat == 1


def test_the_log_says_whose_key_ended_something(site):
    table_id = site.table("ann", "bob", "cy", seats=3)
    site("RemovePlayer", table_id=table_id, user_id="cy")
    site("AbortTable", table_id=table_id)
    site("DeleteTable", table_id=table_id)
    site("EraseUser", user_id="ann")

    def logged():
        lines = [json.loads(line) for line in site.node.log().splitlines() if site.key_id in line]
        return {(line["method"], line["application"], line["key_id"]) for line in lines}

    methods = "RemovePlayer", "AbortTable", "DeleteTable", "EraseUser"
    eventually(lambda: {(each, site.application, site.key_id) for each in methods} <= logged())
    assert site.key not in site.node.log()
