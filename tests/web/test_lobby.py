"""Invitations, and coming and going before the start."""

from playwright.sync_api import expect

from kozyr.v1 import game_service_pb2 as api
from tests.web.tables import bearer
from tests.web.visitor import PHONE


def chair(visitor, number):
    return visitor.find(f".chair[aria-label='Seat {number}']")


def state_of(player):
    request = api.GetStateRequest(table_id=player.stored("tableId"))
    return player.server.stub.GetState(request, metadata=bearer(player.stored("seatToken"))).state


def test_an_invite_tells_of_the_table_and_seats_a_person_once(visit):
    anna, boris = visit(), visit(**PHONE)
    link = anna.invite("durak", seats=3, deck=24)
    boris.page.goto(link)
    expect(boris.find("main h1")).to_have_text("Durak")
    expect(boris.find(".company")).to_contain_text("Anna")
    expect(boris.find(".terms li")).to_contain_text(["60 s a move", "24"])
    boris.join(link, "Boris")

    boris.page.goto(link)
    expect(boris.find("main")).to_contain_text("You already have a seat here.")
    boris.page.keyboard.press("Enter")
    assert len(state_of(anna).players) == 2


def test_two_tabs_of_one_browser_hold_two_seats_if_asked(visit):
    anna = visit()
    link, first = anna.invite("durak", seats=2), anna.page
    anna.page = anna.context.new_page()
    anna.page.goto(link)
    anna.button("Seat another player").click()
    anna.find("[name=name]").fill("Boris")
    anna.button("Take a seat").click()
    first.get_by_role("button", name="Start the game").click()
    expect(anna.find(".mine .name")).to_have_text("Boris")
    first.reload()
    expect(first.locator(".mine .name")).to_have_text("Anna")


def test_a_full_table_waits_for_its_host_and_has_a_clock(visit):
    anna, boris, clara = visit(), visit(), visit()
    link = anna.invite("durak", seats=2)
    boris.join(link, "Boris")
    expect(boris.find(".lobby .status")).to_have_text("Waiting for the host to start")
    clara.page.goto(link)
    expect(clara.find(".problem")).to_have_text("Every seat at this table is taken.")
    anna.button("Start the game").click()
    expect(boris.find(".turn .clock")).to_be_visible()


def test_a_player_renames_himself_and_a_bot_has_the_chosen_level(visit):
    anna = visit()
    anna.invite("durak", seats=3, bot="strong")
    anna.button("Rename").click()
    anna.page.keyboard.type("Anya\n")
    expect(chair(anna, 1)).to_contain_text("Anya")
    chair(anna, 2).get_by_text("Add a bot").click()
    expect(chair(anna, 2)).to_contain_text("Bot 2")
    anna.find("[name=bot]").select_option("easy")
    chair(anna, 3).get_by_text("Add a bot").click()
    expect(chair(anna, 3)).to_contain_text("Bot 3")
    assert [player.bot for player in state_of(anna).players] == ["", "strong", "easy"]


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
    anna.find("dialog .danger").click()
    expect(boris.find("main")).to_contain_text("The host has removed you")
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

    # The seats have been numbered anew since then.
    expect(anna.find(".log p", has_text="removes")).to_have_text(["The host removes Boris"])

    anna.from_menu("Abort")
    expect(anna.find(".result")).to_contain_text("The host ends the game")


def test_a_spectator_sees_no_hand_and_follows_a_rematch(visit):
    anna, watcher = visit(), visit()
    anna.play_bots("durak", seats=2).find("#tools [data-key=menu]").click()
    link = anna.page.get_by_label("Link for spectators").input_value()
    anna.button("Close").click()
    watcher.page.goto(link)
    expect(watcher.find(".fact[data-key=watching]")).to_have_text("You are watching")
    expect(watcher.find("[data-zone=hand]")).to_have_count(2)
    assert watcher.cards("[data-zone=hand]") == []

    # Her own link for spectators leaves Anna her seat.
    anna.open().page.goto(link)
    expect(anna.find(".own .card")).to_have_count(6)

    anna.from_menu("Abort")
    anna.button("Rematch").click()
    expect(anna.find(".board")).to_be_visible()
    expect(watcher.page).to_have_url(anna.page.url)
    expect(watcher.find(".board")).to_be_visible()


def test_bad_links_are_explained(visit):
    stranger = visit().open("invite=NOSUCHCODE")
    expect(stranger.find("main")).to_contain_text("invite code")
    expect(stranger.find("[name=name]")).to_have_count(0)
    stranger.open("table=nowhere")
    expect(stranger.find("main")).to_contain_text("Ask for an invite link")
    stranger.open("table=nowhere&token=ключ")
    expect(stranger.find("main")).to_contain_text("This link is not valid.")
    stranger.excuse_failed_requests()
