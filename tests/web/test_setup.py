"""The home page: the form that makes a table, and the lists of tables."""

import re

from playwright.sync_api import expect

from kozyr.v1 import game_service_pb2 as api
from tests.web.tables import bearer, durak, endgame
from tests.web.visitor import PHONE


def table_made_by(host):
    host.button("Invite friends").click()
    expect(host.find(".lobby")).to_be_visible()
    request = api.GetTableRequest(table_id=host.stored("tableId"))
    return host.server.stub.GetTable(request, metadata=bearer(host.stored("hostToken"))).table


def test_the_form_sends_every_kind_of_option_and_setting(visit):
    anna = visit().fill_in(
        "raspisnoy",
        seats=3,
        first_dealer=2,
        deck=52,
        max_hand="",
        low_call_forces_lowest=True,
        move_time="30s",
        bot_delay="1.5s",
        hints=False,
        games=3,
    )
    anna.find("[data-key=jokers] [data-key=add]").click()
    anna.find("[name=jokers]").last.select_option("X1")
    anna.find("[name=specials][value=misere]").check()
    anna.find("[name=specials][value=dark]").check()

    table = table_made_by(anna)
    options = table.options
    assert (options["first_dealer"], options["deck"], options["max_hand"]) == (2, 52, None)
    assert list(options["jokers"]) == ["7S", "X1"]
    assert list(options["specials"]) == ["misere", "dark"]
    assert options["low_call_forces_lowest"] is True
    assert table.settings.move_time.seconds == 30
    assert table.settings.bot_delay.ToMilliseconds() == 1500
    assert not table.settings.hints
    assert table.match.games == 3
    expect(anna.find(".lobby .terms")).to_contain_text("30 s a move")


def test_a_schedule_is_made_with_controls_and_its_error_stands_beside_it(visit):
    anna = visit().fill_in("raspisnoy", seats=2)
    schedule = anna.find(".option[data-key=schedule]")
    anna.button("Add a group").click()
    schedule.locator("[name=cards]").fill("30")
    expect(schedule.locator(".problem")).to_contain_text("30")
    schedule.locator("[name=cards]").fill("3")
    schedule.locator("[name=kind]").select_option("misere")
    expect(anna.find(".problem")).to_have_count(0)
    anna.button("Play against bots").click()
    expect(anna.find(".own .card")).to_have_count(3)
    expect(anna.find(".special")).to_have_text("Misère: no bids, each trick costs 10")
    anna.excuse_failed_requests()


def test_seats_that_cannot_work_are_not_offered(visit):
    anna = visit().fill_in("durak", seats=4, teams=True)
    expect(anna.find("[name=seats] option")).to_have_text(["4", "6"])
    expect(anna.find("[name=first_attacker] option")).to_have_text(
        ["Not set", "Seat 1", "Seat 2", "Seat 3", "Seat 4"]
    )


def test_switching_language_keeps_the_form_and_explains_every_option(visit):
    anna = visit().fill_in("durak", "Аня", seats=3, deck=24, auto_pass=True)
    anna.find("#language").click()
    options = anna.find("details[data-key=options] .option")
    expect(options.locator("> small")).to_have_text([re.compile("[а-я]")] * options.count())
    assert not re.search("[A-Za-z]", anna.find(".setup").inner_text())
    for name, value in ("name", "Аня"), ("seats", "3"), ("deck", "24"):
        expect(anna.find(f"[name={name}]")).to_have_value(value)
    expect(anna.find("[name=auto_pass]")).to_be_checked()


def test_house_rules_are_switches(visit):
    anna = visit().fill_in("durak", seats=2)
    anna.find("[role=switch][name=rule-trump-swap]").check()
    anna.find("[role=switch][name=rule-epaulettes]").check()
    assert set(table_made_by(anna).house_rules) == {"trump-swap", "epaulettes"}
    expect(anna.find(".lobby .terms")).to_contain_text("Epaulettes")


def test_a_live_game_stays_at_the_top_of_your_tables(visit, site):
    anna = durak(site).seat(visit(**PHONE), 0)
    for _ in range(6):
        table = endgame(site)
        table.moves("attack 6H", "take")
        table.seat(anna, 0)
        expect(anna.find(".result")).to_be_visible()
    live = anna.open().find(".yourTables .entry")
    expect(live).to_have_text([re.compile("Durak.*Your turn.*Anna.*Boris")])
    expect(live).to_be_in_viewport(ratio=1)


def test_two_who_press_play_now_meet(visit):
    anna, boris = visit(), visit(**PHONE)
    for player, name in (anna, "Anna"), (boris, "Boris"):
        player.fill_in("durak", name, seats=2, stall_bouts=77).button("Play now").click()
        expect(player.find(".room")).to_be_visible()
    expect(anna.find(".others .name")).to_have_text("Boris")
    expect(boris.find(".others .name")).to_have_text("Anna")


def test_a_public_table_is_joined_from_the_open_tables(visit):
    host, guest = visit(), visit(**PHONE)
    host.invite("transfer-durak", "Vera", seats=3, public=True)
    guest.open().find(".openTables .entry", has_text="Vera").click()
    guest.find(".narrow [name=name]").fill("Boris")
    guest.button("Take a seat").click()
    expect(host.find(".chairs")).to_contain_text("Boris")
