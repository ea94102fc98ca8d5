"""Keeping, losing and giving up a seat, and the form that leads to one."""

import re

from playwright.sync_api import expect

from kozyr.v1 import game_service_pb2 as api
from tests.web.tables import RiggedTable, bearer, endgame


def lobby(server, seats=3):
    return RiggedTable(server, "durak", {}, ["Anna"], {"seats": seats})


def test_play_now_takes_the_form_and_going_back_cancels_it(visit, site):
    anna = visit().fill_in("durak", seats=3, move_time="20s", chat=False, bot="easy", deck=32)
    searches = anna.calls("FindTable")
    anna.button("Play now").click()
    expect(anna.find(".countdown")).to_contain_text("Bots take the free seats")
    table_id, token = anna.stored("tableId"), anna.stored("seatToken")
    request = api.GetTableRequest(table_id=table_id)
    table = site.stub.GetTable(request, metadata=bearer(token)).table
    settings = table.settings
    assert (settings.move_time.seconds, settings.chat, settings.hints) == (20, False, True)
    assert settings.bot == "easy"

    anna.page.go_back()
    expect(anna.find("[name=deck]")).to_have_value("32")
    request = api.GetStateRequest(table_id=table_id)
    assert not site.stub.GetState(request, metadata=bearer(table.watch_token)).state.players

    anna.page.reload()
    anna.button("Play now").click()
    anna.button("Stop searching").click()
    expect(anna.find(".home")).to_be_visible()
    assert searches[0]["playerKey"] == searches[1]["playerKey"]


def test_a_player_who_was_removed_while_away_is_told_and_can_sit_again(visit, site):
    table, boris = lobby(site), visit(locale="ru-RU")
    link = f"{site.http_url}/#invite={table.made.invite_code}"
    boris.join(link, "Boris").page.goto("about:blank")
    table.call("RemovePlayer", seat=1)
    boris.page.goto(link)
    expect(boris.find(".problem")).to_have_text("Хозяин убрал вас из-за стола.")
    boris.find("[name=name]").fill("")
    expect(boris.find("[name=name]")).to_have_attribute("placeholder", "Игрок 2")
    boris.button("Сесть за стол").click()
    expect(boris.find(".chair bdi")).to_have_text(["Anna", "Игрок 2"])

    boris.page = boris.context.new_page()
    boris.open(f"table={table.id}").button("Сменить имя").click()
    expect(boris.find("dialog input")).to_have_value("")
    expect(boris.find("dialog input")).to_have_attribute("placeholder", "Игрок 2")
    boris.excuse_failed_requests()


def test_a_pasted_invite_is_taken_and_an_ended_table_says_so(visit, site):
    table = endgame(site)
    table.moves("attack 6H", "take")
    guest = visit().open()
    guest.find("[name=code]").fill(f"Come & play #2: {table.made.invite_code}, see you!")
    guest.button("Join").click()
    expect(guest.find(".problem")).to_have_text("The game at this table has ended.")
    expect(guest.find("[name=name]")).to_have_count(0)


def test_enter_starts_nothing_and_a_refused_name_leaves_no_table(visit):
    anna = visit().fill_in("durak", "A" * 500, public=True, stall_bouts=91)
    made = anna.calls("CreateTable")
    anna.find("[name=name]").press("Enter")
    anna.button("Invite friends").click()
    expect(anna.find("[data-key=name] .problem")).to_contain_text("at most")
    assert [request["settings"]["public"] for request in made] == [True]
    listed = anna.server.stub.ListOpenTables(api.ListOpenTablesRequest()).tables
    assert [table for table in listed if table.options["stall_bouts"] == 91] == []
    anna.excuse_failed_requests()


def test_starting_early_is_offered_when_the_options_allow_it(visit, site):
    def host(bots, request, **options):
        table = RiggedTable(site, "durak", {}, ["Anna"], request, deck=52, **options)
        for _ in range(bots):
            table.call("AddBot")
        anna.sit(table.id, table.made.host_token)
        return table

    anna = visit()
    host(6, {"seats": 8})
    expect(anna.button("Start with 7")).to_be_visible()
    table = host(3, {"seats": 6}, teams=True)
    expect(anna.button("Start with 4")).to_be_visible()
    table.call("AddBot")
    expect(anna.find(".lobby .status")).to_contain_text("5 of 6")
    expect(anna.find("[data-key=start]")).to_have_count(0)


def test_the_form_and_the_menu_are_true_of_the_table(visit):
    anna = visit().fill_in("raspisnoy", seats=2, undertrick="hard")
    anna.find("[name=rule-forehead]").check()
    expect(anna.find("[name=specials][value=forehead]")).to_be_checked()
    anna.button("Invite friends").click()
    expect(anna.find(".lobby .terms")).to_contain_text(re.compile("Special deals: Forehead"))
    anna.find("#tools [data-key=menu]").click()
    expect(anna.find("dialog .rules")).to_contain_text("10 for each one bid")
