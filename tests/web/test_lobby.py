"""Making a table, and coming and going before the start."""

from playwright.sync_api import expect

from kozyr.v1 import game_service_pb2 as api
from tests.web.tables import bearer
from tests.web.visitor import PHONE


def chair(visitor, number):
    return visitor.page.get_by_role("region", name=f"Seat {number}")


def test_the_form_sends_every_kind_of_option_and_setting(visit, site):
    anna = visit().fill_in(
        "raspisnoy",
        seats=3,
        first_dealer=2,
        deck=52,
        jokers="x1,  X2",
        max_hand="",
        low_call_forces_lowest=True,
        move_time="30s",
        bot_delay="1.5s",
        hints=False,
    )
    anna.find("[name=specials][value=misere]").check()
    anna.find("[name=specials][value=dark]").check()
    anna.button("Invite friends").click()
    expect(anna.find(".lobby")).to_contain_text("1 of 3 seats taken")

    request = api.GetTableRequest(table_id=anna.stored("tableId"))
    table = site.stub.GetTable(request, metadata=bearer(anna.stored("hostToken"))).table
    options = table.options
    assert (options["first_dealer"], options["deck"], options["max_hand"]) == (2, 52, None)
    assert list(options["jokers"]) == ["X1", "X2"]
    assert list(options["specials"]) == ["misere", "dark"]
    assert options["low_call_forces_lowest"] is True
    assert table.settings.move_time.seconds == 30
    assert table.settings.bot_delay.ToMilliseconds() == 1500
    assert not table.settings.hints

    anna.button("Rules").click()
    expect(anna.find("dialog")).to_contain_text("Say how many tricks")
    expect(anna.find("dialog dl")).to_contain_text("Misere, Dark")


def test_a_refused_form_says_why_and_keeps_what_was_typed(visit):
    anna = visit().fill_in("raspisnoy", seats=2, schedule="[[{")
    anna.button("Play against bots").click()
    expect(anna.find("[name=schedule]:invalid")).to_be_focused()
    anna.find("[name=schedule]").fill('[[{"cards": 3}]]')
    anna.find("[name=jokers]").fill("7Z")
    anna.button("Play against bots").click()
    expect(anna.find(".setup .problem")).to_contain_text("'7Z' is not a card")
    anna.find("[name=jokers]").fill("")
    anna.button("Play against bots").click()
    expect(anna.find(".own .card")).to_have_count(3)
    anna.excuse_failed_requests()


def test_players_change_and_leave_seats_and_the_host_removes_and_starts_early(visit):
    anna, boris = visit(), visit(**PHONE)
    link = anna.invite("durak", seats=5)
    boris.open().find("[name=code]").fill(f" {anna.find('.code').inner_text().lower()} ")
    boris.button("Join").click()
    boris.find(".narrow [name=name]").fill("Boris")
    boris.button("Take a seat").click()
    chair(boris, 4).get_by_text("Sit here").click()
    expect(chair(anna, 4)).to_contain_text("Boris")
    expect(boris.button("Add a bot")).to_have_count(0)

    anna.button("Remove Boris").click()
    expect(boris.find("main")).to_contain_text("You no longer have a seat here.")
    boris.join(link, "Boris").button("Leave the seat").click()
    expect(boris.find(".home")).to_be_visible()
    expect(anna.find(".lobby")).to_contain_text("1 of 5")

    anna.button("Leave the seat").click()
    expect(anna.find(".lobby")).to_contain_text("0 of 5")
    chair(anna, 3).get_by_text("Sit here").click()
    expect(chair(anna, 3)).to_contain_text("Anna")
    chair(anna, 5).get_by_text("Add a bot").click()
    anna.button("Start with 2").click()
    expect(anna.find(".own .card")).to_have_count(6)
    expect(anna.find(".seat")).to_have_count(2)

    anna.button("Abort").click()
    anna.find("dialog .danger").click()
    expect(anna.find(".result")).to_contain_text("The host aborted the game")


def test_a_spectator_sees_no_hand_and_follows_a_rematch(visit):
    anna, watcher = visit(), visit()
    anna.play_bots("durak", seats=2).button("Rules").click()
    watcher.page.goto(anna.page.get_by_label("Link for spectators").input_value())
    anna.button("Close").click()
    expect(watcher.find(".flags")).to_have_text("You are watching")
    expect(watcher.find("[data-zone=hand]")).to_have_count(2)
    assert watcher.cards("[data-zone=hand]") == []
    expect(watcher.button("Abort")).to_have_count(0)

    anna.button("Abort").click()
    anna.find("dialog .danger").click()
    anna.button("Rematch").click()
    watcher.button("Watch the rematch").click()
    expect(watcher.find(".board")).to_be_visible()
    assert watcher.page.url == anna.page.url


def test_bad_links_are_explained(visit):
    stranger = visit().open("invite=NOSUCHCODE")
    stranger.button("Take a seat").click()
    expect(stranger.find(".problem")).to_contain_text("invite code")
    stranger.open("table=nowhere")
    expect(stranger.find("main")).to_contain_text("Ask for an invite link")
    stranger.open("table=nowhere&token=ключ")
    expect(stranger.find("main")).to_contain_text("This link is not valid.")
    stranger.excuse_failed_requests()


def test_eight_seats_fit_a_phone(visit):
    anna = visit(**PHONE).play_bots("durak", "W" * 30, seats=8, deck=52, first_attacker=0)
    expect(anna.find(".turn")).to_have_text("Your turn")
    for part in [*anna.find(".plate").all(), anna.find(".own")]:
        expect(part).to_be_in_viewport(ratio=0.99)
