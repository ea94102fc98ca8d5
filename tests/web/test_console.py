import re
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.backends.site import Site, in_store
from tests.support.party import ABORTED, HANDS, eventually
from tests.support.server import Server

MARKUP = "<img src=x onerror=alert(1)>"
RIG = {"deals": [{"hands": HANDS[:3], "stock": "AH"}], "frozen_clock": True}
OPTIONS = {"first_attacker": 0, "first_dealer": 1}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("console"), "--testing")
    yield server
    server.kill()


@pytest.fixture
def backend(site):
    return Site(site)


def sign_in(visitor, key, fragment=""):
    visitor.page.goto(f"{visitor.url}/console#{fragment}")
    visitor.page.get_by_label("Application key").fill(key)
    visitor.button("Open").click()
    return visitor


def search(visitor, **filters):
    for name, value in filters.items():
        control = visitor.find(f"[name={name}]")
        control.select_option(value) if name in ("status", "variant") else control.fill(value)
    visitor.button("Find").click()


def expect_tables(visitor, *table_ids):
    expect(visitor.find(".found td:nth-child(2) small")).to_have_text(list(table_ids))


def test_it_lists_tables_by_filter_and_keeps_them_live(visit, backend):
    first = backend.table("ann", "bob", metadata={"room": MARKUP})
    second = backend.table("ann", MARKUP, seats=3)
    staff = sign_in(visit(), backend.reader().key)
    expect_tables(staff, second, first)
    expect(staff.find("nav")).to_contain_text("read-only")
    expect(staff.find(".found")).to_contain_text(f"room={MARKUP}")
    assert staff.find("main img").count() == 0

    staff.find("[name=other]").fill("half typed")
    backend("AbortTable", table_id=first)
    third = backend.table("bob", "cy")
    expect_tables(staff, third, second, first)
    expect(staff.find(".found tr").last).to_contain_text("Aborted")
    expect(staff.find("[name=other]")).to_have_value("half typed")

    search(staff, user="ann", other="bob")
    expect_tables(staff, first)
    search(staff, user="", other="", status="playing")
    expect_tables(staff, third)
    search(staff, status="", note=f"room={MARKUP}", **{"from": "2001-01-01T00:00"})
    expect_tables(staff, first)
    search(staff, to="2002-01-01T00:00")
    expect(staff.find(".found")).to_have_text("Nothing was found.")
    staff.excuse_failed_requests()


def test_it_turns_pages(visit, backend):
    made = [backend.table() for _ in range(51)]
    newest_first = [table.table_id for table in backend("ListTables", page_size=51).tables]
    assert sorted(made) == sorted(newest_first)
    staff = sign_in(visit(), backend.key)
    staff.button("Next page").click()
    expect_tables(staff, newest_first[50])
    staff.button("Previous page").click()
    expect_tables(staff, *newest_first[:50])


def test_it_shows_the_leaderboard_and_a_users_games_and_rating(visit, backend):
    rated = backend.table("ann", "bob", settings={"rated": True})
    backend("RemovePlayer", table_id=rated, user_id="ann")
    backend.table("bob", "cy")
    staff = sign_in(visit(), backend.reader().key, "ratings=durak")
    expect(staff.find(".found td:first-child")).to_have_text(["bob", "ann"])

    staff.page.get_by_role("link", name="ann").click()
    expect_tables(staff, rated)
    expect(staff.find(".found .person", has_text="forfeit")).to_contain_text("ann")
    figures = ["Durak", "2", re.compile(r"\d ± \d"), "1", "0", "1"]
    expect(staff.find("header .grid td")).to_contain_text(figures)
    staff.excuse_failed_requests()


def test_a_read_only_key_watches_and_then_replays_with_marks(visit, backend):
    settings = {"move_time": {"seconds": 60}}
    table_id = backend.table(
        "ann", "bob", "cy", seats=3, options=OPTIONS, rig=RIG, settings=settings, match={"games": 2}
    )
    staff = sign_in(visit(), backend.reader().key, f"table={table_id}")
    expect(staff.find(".room[data-status=playing]")).to_be_visible()
    assert staff.cards(".seat") == []
    assert staff.find(".strip button").count() == 0

    backend("AdvanceClock", table_id=table_id, duration={"seconds": 60})  # ann's attack times out
    seq = backend("Resign", table_id=table_id, user_id="bob").state.seq  # a bot defends for him
    eventually(lambda: backend("GetState", table_id=table_id).state.seq > seq)
    backend("AbortTable", table_id=table_id)
    for user in "ann", "bob", "cy":
        backend("Rematch", table_id=table_id, user_id=user)
    expect(staff.find(".room[data-status=aborted]")).to_be_visible()

    staff.page.reload()
    expect(staff.find(".room[data-status=replay]")).to_be_visible()
    assert sorted(staff.cards(".seat")) == sorted(" ".join(HANDS[:3]).split())
    expect(staff.find(".replay [data-key=fork]")).to_be_hidden()
    expect(staff.find(".marks button")).to_contain_text(["2: Name of ann", "2: Name of bob"])
    staff.find(".marks button").first.click()
    expect(staff.find(".marks mark")).to_have_text("timeout")
    staff.find(".replay [data-key=on]").click()
    expect(staff.find(".marks mark")).to_have_text("bot's move")
    lines = ["[timeout] Name of ann", "[forfeit] Name of bob", "[bot's move] Name of bob"]
    expect(staff.find(".log p", has_text="[")).to_contain_text(lines)

    staff.find(".replay [data-key=leave]").click()
    with staff.page.expect_download() as saved:
        staff.find(".marks [data-key=download]").click()
    assert '"aborted": true' in saved.value.path().read_text()
    staff.page.get_by_role("link", name="Next game").click()
    expect(staff.find(".room[data-status=playing]")).to_be_visible()
    assert staff.cards(".seat") == []


def test_a_full_key_removes_and_aborts_after_asking(visit, backend):
    table_id = backend.table("ann", "bob", "cy", seats=3)
    staff = sign_in(visit(), backend.key)
    search(staff, table=table_id)

    staff.find("[data-key='remove ann']").click()
    staff.find("dialog [data-key=no]").click()
    staff.find("[data-key='remove bob']").click()
    expect(staff.find("dialog")).to_contain_text("Name of bob (bob)")
    staff.find("dialog .danger").click()
    expect(staff.find("[data-key='remove bob']")).to_have_count(0)
    staff.find("[data-key=abort]").click()
    assert backend("GetState", table_id=table_id).state.status != ABORTED
    staff.find("dialog .danger").click()
    expect(staff.find(".room[data-status=aborted]")).to_be_visible()

    state = backend("GetState", table_id=table_id).state
    assert [player.user_id for player in state.players] == ["ann", "", "cy"]
    assert backend.key not in staff.page.evaluate("JSON.stringify(localStorage) + location.href")


def test_the_key_stays_in_its_tab_until_it_is_forgotten_or_revoked(visit, backend):
    staff = sign_in(visit(), "key_wrong")
    expect(staff.find(".problem")).to_contain_text("no live key")
    staff.page.get_by_label("Application key").fill(backend.key)
    staff.button("Open").click()
    expect(staff.find(".found")).to_be_visible()
    staff.page.reload()
    expect(staff.find(".found")).to_be_visible()

    other_tab = staff.context.new_page()
    other_tab.goto(f"{staff.url}/console/")
    expect(other_tab.get_by_label("Application key")).to_be_visible()
    other_tab.close()

    staff.button("Forget the key").click()
    expect(staff.page.get_by_label("Application key")).to_be_visible()
    assert backend.key not in staff.page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    sign_in(staff, backend.key)
    expect(staff.find(".found")).to_be_visible()
    in_store(backend.node.db, lambda store: store.revoke_key(backend.key_id, 1))
    expect(staff.find(".problem")).to_contain_text("no live key")
    staff.excuse_failed_requests()


def test_no_other_site_can_frame_it(site):
    with urlopen(f"{site.http_url}/console") as page:
        assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
