from functools import partial

from tests.backends.site import Site, in_store
from tests.support.party import FINISHED, at_once, call, eventually, reasons, refused
from tests.support.server import run_kozyr

ZINA = "zina:42"  # her name is "Name of zina:42"


def stored_text(site):
    async def everything(store):
        await store.number_changes()
        return repr([chunk async for chunk in store.dump()])

    return in_store(site.node.db, everything)


def test_a_user_is_erased_from_all_that_is_stored_and_served(site, tmp_path):
    finished = site.table(ZINA, seats=2, settings={"chat": True, "rated": True}, match={"games": 3})
    site("RenamePlayer", table_id=finished, user_id=ZINA, name="zina the bold")
    site("JoinTable", table_id=finished, user_id="bob", name="Bob")
    site("SendMessage", table_id=finished, user_id=ZINA, text="zina was here")
    site("SendMessage", table_id=finished, user_id="bob", text="Good luck")
    site.play_out(finished)
    places = site("GetState", table_id=finished).state.result.places
    rematch = site("Rematch", table_id=finished, user_id="bob").table_id
    left, deleted = site.table(ZINA), site.table(ZINA, "bob")
    site("LeaveTable", table_id=left, user_id=ZINA)
    site("DeleteTable", table_id=deleted)
    removed = site.table("bob", ZINA)
    site("RemovePlayer", table_id=removed, seat=1)
    running = site.table(ZINA, "bob", settings={"end_on_forfeit": True})
    token = site("MintSeatToken", table_id=running, user_id=ZINA).seat_token
    tables = finished, rematch, left, removed, running

    def served():
        asked = [
            site.elsewhere(m, table_id=id) for id in tables for m in ("GetState", "ListEvents")
        ]
        asked.append(site.elsewhere("GetState", table_id=finished, at_seq=3))
        asked.append(site.elsewhere("ExportGame", table_id=finished))
        return str([asked, site.listed(), site.changes()])

    assert "zina" in served()  # which the other node now has in memory
    earlier = [change.cursor for change in site.changes() if change.kind != "turn"]

    assert site("EraseUser", user_id=ZINA, replacement_id="gone").table_count == 6

    assert "zina" not in served()
    assert "zina" not in stored_text(site)
    assert ZINA.encode().hex() not in stored_text(site)
    assert site("EraseUser", user_id=ZINA).table_count == 0
    with refused("TOKEN_REVOKED"):
        call(site.other_node, "GetState", token)

    assert "Good luck" in served()
    assert set(earlier) < {change.cursor for change in site.changes()}
    assert site("GetState", table_id=finished).state.result.places == places
    state = site("GetState", table_id=running).state
    assert state.status == FINISHED
    outcome = [(each.user_id, each.place, each.forfeited) for each in state.result.participants]
    assert outcome == [("gone", 2, True), ("bob", 1, False)]
    (export := tmp_path / "game.json").write_text(site("ExportGame", table_id=finished).scenario)
    assert run_kozyr("verify", export).returncode == 0


def test_the_others_play_on_after_a_restart(start_server):
    site = Site(start_server())
    table_id = site.table("bob", ZINA, "carl", seats=3, settings={"bot_delay": {"seconds": 600}})
    site("EraseUser", user_id=ZINA)
    site.node.restart()
    site("Resign", table_id=table_id, user_id="bob")

    eventually(lambda: site.changes(kinds=["finished"]))
    assert site.node.stop() == 0
    assert run_kozyr("db", "check", "--db", site.node.db).returncode == 0
    assert b"zina" not in (site.node.folder / "kozyr.db").read_bytes()


def test_two_users_of_one_table_are_erased_at_once_and_no_other_applications(site, nodes):
    rival = Site(*nodes)
    rival.table("gone:1")
    for _ in range(3):
        site.table("gone:1", "gone:2", seats=3)

    erasures = [partial(ask, "EraseUser") for ask in (site, site.elsewhere)]
    answers = at_once(
        partial(erasures[0], user_id="gone:1"), partial(erasures[1], user_id="gone:2")
    )

    assert reasons(answers) == ["OK", "OK"]
    assert "gone" not in str([site.changes(), site.listed()])
    assert rival.listed()[0].players[0].user_id == "gone:1"
    with refused("INVALID_REQUEST"):
        site("EraseUser")


def test_a_damaged_table_is_named_and_holds_up_no_other(start_server):
    site = Site(start_server())
    damaged, _ = site.table(ZINA), site.table(ZINA)
    damage = "UPDATE entries SET checksum = 0 WHERE table_id = $1", damaged
    in_store(site.node.db, lambda store: store.transact(damage))
    site.node.restart()

    with refused("TABLE_DAMAGED") as refusal:
        site("EraseUser", user_id=ZINA)
    assert site.listed_ids(user_id=ZINA) == {damaged} == {refusal.values["table_id"]}
    site("DeleteTable", table_id=damaged)
    site("EraseUser", user_id=ZINA)
    assert "zina" not in stored_text(site)


def test_entropy_is_erased_unless_it_dealt_cards(site):
    left, waiting, played = (site.table(seats=2) for _ in range(3))
    for table, entropy in (left, "unused-1"), (waiting, "unused-2"), (played, "in-the-shuffle"):
        site("JoinTable", table_id=table, user_id=ZINA, entropy=entropy)
    site("LeaveTable", table_id=left, user_id=ZINA)
    for table, user in (left, "bob"), (left, "cleo"), (played, "bob"):
        site("JoinTable", table_id=table, user_id=user)
    site.play_out(played)
    site("Rematch", table_id=played, user_id="bob")
    site("Rematch", table_id=played, user_id=ZINA, decline=True, entropy="unused-3")

    site("EraseUser", user_id=ZINA)

    assert "unused-" not in stored_text(site)
    assert "in-the-shuffle" in str(site.elsewhere("ExportGame", table_id=played))
    assert site.elsewhere("GetState", table_id=left).state.waiting_for
