"""Whole games, from the home page to the result."""

import json
import re

from playwright.sync_api import expect

from kozyr.v1 import game_service_pb2 as api
from tests.support.server import run_kozyr
from tests.web.tables import bearer, endgame
from tests.web.visitor import PHONE, play_out

MARKUP = "<img src=x onerror=alert(1)>"
RICH_MARKUP = "[red]x"


def ask(visitor, method):
    request = getattr(api, f"{method}Request")(table_id=visitor.stored("tableId"))
    call = getattr(visitor.server.stub, method)
    return call(request, metadata=bearer(visitor.stored("seatToken")))


def assert_shows_the_result(visitor):
    state = ask(visitor, "GetState").state
    ranking = sorted(zip(state.result.places, state.players, strict=True), key=lambda row: row[0])
    rows = visitor.find(".result tbody tr")
    expect(rows.locator("th")).to_have_text([player.name for _, player in ranking])
    expect(rows.locator("td:first-child")).to_have_text([str(place) for place, _ in ranking])


def test_two_browsers_play_durak_to_the_end_and_then_a_rematch(visit, tmp_path):
    host, guest = visit(), visit(**PHONE)
    guest.join(host.invite("durak", MARKUP, seats=2, deck=24), RICH_MARKUP)
    host.button("Start the game").click()
    for visitor in host, guest:
        expect(visitor.find(".own .card")).to_have_count(6)
    expect(host.find(".others .name")).to_have_text(RICH_MARKUP)
    expect(guest.find(".others .name")).to_have_text(MARKUP)
    assert host.cards(".others") == guest.cards(".others") == []

    play_out(host, guest)
    for visitor in host, guest:
        assert_shows_the_result(visitor)
        expect(visitor.find("main img")).to_have_count(0)
    expect(guest.find(".log")).to_contain_text(f"{MARKUP} is dealt")

    with guest.page.expect_download() as download:
        guest.button("Download the game").click()
    download.value.save_as(export := tmp_path / "game.json")
    assert all(json.loads(export.read_text())["proof"]["entropy"])
    assert run_kozyr("verify", export).returncode == 0

    first_table = host.page.url
    host.button("Rematch").click()
    expect(host.find(".lobby")).to_contain_text("accept the rematch")
    guest.button("Join the rematch").click()
    for visitor in host, guest:
        expect(visitor.find(".own .card")).to_have_count(6)
    assert host.page.url == guest.page.url != first_table
    host.from_menu("Abort")
    expect(guest.find(".result")).to_contain_text("The host ends the game")


def test_a_georgian_game_against_bots_fills_the_sheet(visit):
    anna = visit().play_bots("georgian-poker", MARKUP, seats=4, max_hand=2)
    play_out(anna)
    assert_shows_the_result(anna)

    rows = ask(anna, "GetScoreSheet").rows
    expect(anna.find(".sheet thead th").nth(1)).to_have_text(MARKUP)
    totals = [str(cell.total) for cell in rows[-1].cells]
    expect(anna.find(".sheet tfoot td")).to_have_text(totals)
    expect(anna.find(".sheet tbody td")).to_contain_text(
        [f"{cell.points} {cell.total}" for row in rows for cell in row.cells]
    )
    headings = anna.find(".sheet tbody th").all_text_contents()
    hand_sizes = [int(heading[0]) for heading in headings if heading[0].isdigit()]
    assert hand_sizes == [1, 2, 2, 2, 2, 1, 2, 2, 2, 2]
    expect(anna.find(".sheet .new-set")).to_have_count(3)


def test_crazy_eights_is_played_to_the_end_with_the_cards_in_motion(visit):
    anna = visit(reduced_motion="no-preference").play_bots("crazy-eights", seats=2, reshuffles=0)
    play_out(anna)
    assert_shows_the_result(anna)
    expect(anna.find(".ghost")).to_have_count(0)


def test_a_game_is_set_up_and_played_by_keyboard_alone(visit):
    anna = visit().open()
    keys = anna.page.keyboard

    def press_until(key, selector):
        expect(anna.find(selector)).to_be_attached()
        for _ in range(40):
            if anna.find(f"{selector}:focus").count():
                return
            keys.press(key)
        raise AssertionError(f"{key} does not reach {selector}")

    press_until("Tab", "[name=variant]:checked")
    press_until("ArrowDown", "[value=raspisnoy]")
    press_until("Tab", "[name=name]")
    keys.type("Anna")
    press_until("Tab", "[name=seats]")
    keys.press("Home")
    press_until("Tab", "details:has([name=max_hand]) summary")
    keys.press("Enter")
    press_until("Tab", "[name=max_hand]")
    keys.type("2")
    press_until("Tab", "details:has([name=bot_delay]) summary")
    keys.press("Enter")
    press_until("Tab", "[name=bot_delay]")
    keys.press("Home")
    press_until("Tab", ".setup .primary")
    keys.press("Enter")

    while True:
        focused = anna.page.wait_for_selector(".playable:focus, .move:focus, .result:focus")
        if "result" in focused.get_attribute("class"):
            break
        keys.press("Enter")
    assert_shows_the_result(anna)
    expect(anna.find(".sheet tbody tr")).to_have_count(4)
    keys.press("Tab")
    expect(anna.button("Rematch")).to_be_focused()


def test_a_russian_browser_gets_russian_throughout(visit):
    anna = visit(locale="ru-RU", **PHONE)
    anna.play_bots("raspisnoy", "", seats=2, max_hand=1)
    expect(anna.find(".prompt.active")).to_be_visible()
    assert not re.search("[A-Za-z]", anna.find("main").inner_text())
    assert anna.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    play_out(anna)
    expect(anna.button("Реванш")).to_be_visible()
    assert not re.search("[A-Za-z]", anna.find("main").inner_text())

    anna.find("#language").click()
    expect(anna.button("Rematch")).to_be_visible()
    anna.page.reload()
    expect(anna.find(".log")).to_contain_text("The game is over")


def test_a_match_keeps_standings_and_epaulettes(visit, site):
    request = {"house_rules": {"epaulettes": {}}, "match": {"games": 2}}
    table = endgame(site, ("6H 6S", "7C 8C 9C"), request)
    anna, boris = table.seat(visit(), 0), table.seat(visit(**PHONE), 1)
    table.moves("attack 6S 6H", "take")
    expect(anna.find(".standings caption")).to_have_text("Game 1 of 2")
    expect(anna.find(".standings tbody tr")).to_have_text(["Anna10", "Boris01"])
    expect(boris.find(".result .how")).to_contain_text("epaulettes")

    for player in anna, boris:
        player.button("Next game").click()
    expect(anna.find(".fact[data-key=game]")).to_have_text("Game 2 of 2")
    # Sixes have been hung on him, so sevens are next.
    expect(anna.find(".others .fact", has_text="Epaulette")).to_have_text("Epaulette rank 7")
    expect(anna.find(".mine .fact", has_text="Epaulette")).to_have_text("Epaulette rank 6")


def test_a_finished_game_is_stepped_through_with_every_card_shown(visit, site):
    table = endgame(site)
    table.moves("attack 6H", "take")
    anna = table.seat(visit(**PHONE), 0)
    anna.button("Step through the game").click()
    expect(anna.find(".replay")).to_be_visible()
    assert (anna.cards(), anna.cards(".others")) == (["6H"], ["7S", "8S"])
    anna.button("Step on").click()
    expect(anna.find("[data-zone=bout] [data-card='6H']")).to_be_visible()
    anna.button("Step back").click()
    expect(anna.find(".own [data-card='6H']")).to_be_visible()
    anna.button("Back to the result").click()
    expect(anna.find(".result h2")).to_have_text("You win!")
