"""Making moves by tapping, at tables whose cards are known."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.tables import RiggedTable, durak, poker
from tests.web.visitor import PHONE


def stop_time(visitor):
    """So that a pause lasts until the test ends it."""
    visitor.page.clock.install(time=0)
    visitor.page.clock.pause_at(60)


def test_several_cards_are_played_together_and_a_defence_asks_for_its_target(visit, site):
    table = durak(site)
    anna, boris = table.seat(visit(), 0), table.seat(visit(**PHONE), 1)
    assert "token" not in anna.page.url
    assert anna.cards() == ["7S", "7C", "9C", "7D", "KD", "6H"]
    assert anna.cards("[data-zone=trump]") == ["TH"]
    expect(anna.find(".badge")).to_have_text("Trump♥")
    expect(boris.find(".turn")).to_have_text("Waiting for Anna")

    anna.tap("7D")
    anna.button("Cancel").click()
    anna.tap("7S")
    anna.tap("7C")
    anna.button("Attack 7 of spades 7 of clubs").click()
    expect(boris.find(".turn")).to_have_text("Your turn")

    boris.tap("AH")
    expect(boris.find(".turn")).to_have_text("On which card?")
    expect(boris.find(".target")).to_have_count(2)
    boris.tap("7C")
    boris.find(".playable[data-card='8S']").wait_for()
    boris.tap("8S")
    expect(anna.find("[data-zone=bout] .card")).to_have_count(4)
    assert anna.cards("[data-zone=bout]:has([data-card='7C'])") == ["7C", "AH"]
    assert anna.cards("[data-zone=bout]:has([data-card='7S'])") == ["7S", "8S"]


def test_arrow_keys_reach_every_card_and_escape_puts_one_back(visit, site):
    anna = durak(site).seat(visit(), 0)
    keys = anna.page.keyboard
    for key in "ArrowDown", "ArrowRight", "Space":
        keys.press(key)
    assert anna.cards(".own:has([data-card='7C'][aria-pressed=true])")
    expect(anna.button("Attack 7 of clubs")).to_be_focused()
    keys.press("Escape")
    expect(anna.find("[aria-pressed=true]")).to_have_count(0)
    for key in "ArrowRight", "ArrowRight", "Enter":
        keys.press(key)
    expect(anna.find(".log")).to_contain_text("Anna attacks with 9♣")


@pytest.mark.parametrize(
    ("locale", "sentence"), [("en", "6♦ does not beat 7♠."), ("ru", "6♦ не бьёт 7♠.")]
)
def test_a_card_that_cannot_be_played_is_answered_with_the_rule(visit, site, locale, sentence):
    table = durak(site)
    table.move(0, "attack 7S")
    boris = table.seat(visit(locale=locale), 1)
    boris.tap("6D")
    expect(boris.find("#notice")).to_have_text(sentence)
    expect(boris.find(".playable")).to_have_count(3)
    boris.excuse_failed_requests()


def test_a_joker_is_led_with_a_call_and_a_suit(visit, site):
    table = poker(site)
    anna = table.seat(visit(), 0)
    expect(anna.find(".move")).to_have_text(["0", "1", "2"])
    anna.button("1").click()
    expect(anna.find(".turn")).to_have_text("Waiting for Boris")
    table.move(1, "bid 0")
    expect(anna.button("7 of spades, joker")).to_have_attribute("aria-pressed", "false")
    anna.tap("7S")
    expect(anna.find(".move")).to_have_text(["high", "low"])
    anna.button("high").click()
    anna.button("hearts").click()
    expect(anna.find("[data-zone=trick] .call")).to_have_text("high ♥")
    table.move(1, "play AH")
    expect(anna.find("[data-zone=last_trick]")).to_have_count(2)
    assert anna.cards("[data-zone=last_trick]") == ["7S", "AH"]


def test_a_trump_on_show_is_played_from_the_hand_and_not_from_its_mirror(visit, site):
    hands = ["", "", "", "9S TS JS QS KS AH"]
    table = RiggedTable(site, "durak", hands, "", deck=24, first_attacker=3)
    dealer = table.seat(visit(), 3)
    assert dealer.cards("[data-zone=trump]") == ["AH"]
    expect(dealer.button("ace of hearts")).to_have_count(1)
    dealer.tap("AH")
    expect(dealer.find("[data-zone=bout] .card")).to_have_accessible_name("ace of hearts")


def test_an_eight_names_a_suit(visit, site):
    hands = ["8S 2C 3C 4C 5C 6C 7C", "2D 3D 4D 5D 6D 7D 9D"]
    anna = RiggedTable(site, "crazy-eights", hands, "KH").seat(visit(), 0)
    anna.tap("8S")
    anna.button("diamonds").click()
    expect(anna.find(".badge")).to_have_text("Suit♦")
    assert anna.cards("[data-zone=pile]") == ["KH", "8S"]


def test_the_last_trick_of_a_deal_stays_in_sight_before_the_next_deal(visit, site):
    table = poker(site)
    opening = [(0, "bid 1"), (1, "bid 0"), (0, "play 7S high H"), (1, "play AH"), (0, "play 9C")]
    for seat, move in opening:
        table.move(seat, move)
    anna = visit()
    stop_time(anna)
    table.seat(anna, 0)
    table.move(1, "play KC")
    expect(anna.find(".latest")).to_have_text("Boris takes the trick")
    assert anna.cards("[data-zone=trick]") == ["9C", "KC"]
    assert anna.cards() == []

    anna.page.clock.run_for(2000)
    expect(anna.find("[data-zone=trick]")).to_have_count(0)
    expect(anna.find(".own .card")).to_have_count(2)
    # An exact bid of one scores 10, and a trick over a pass scores 1.
    expect(anna.find(".sheet tbody tr").first.locator("td")).to_have_text(
        ["1/1", "10 10", "–/1", "1 1"]
    )


def test_cards_thrown_after_a_take_stay_in_sight_until_a_tap(visit, site):
    table = durak(site, first_bout_limit=3)
    table.move(0, "attack 7S")
    table.move(1, "take")
    boris = visit()
    stop_time(boris)
    table.seat(boris, 1)
    table.move(0, "attack 7C 7D")
    expect(boris.find("[data-zone=bout]")).to_have_count(3)
    expect(boris.find(".own .card")).to_have_count(6)
    boris.find(".centre").click()
    expect(boris.find(".own .card")).to_have_count(9)


def test_a_hint_can_be_played_and_a_player_can_resign(visit, site):
    table = durak(site, settings={"hints": True})
    anna = table.seat(visit(), 0)
    anna.button("Hint").click()
    expect(anna.find(".card.hinted").first).to_be_visible()
    hinted = anna.find(".card.hinted").first.get_attribute("data-card")
    anna.find(".button.hinted").click()
    expect(anna.find(f"[data-zone=bout] [data-card='{hinted}']")).to_be_visible()

    anna.button("Resign").click()
    anna.find("dialog .danger").click()
    expect(anna.find(".log")).to_contain_text("Anna resigns")
    expect(anna.find(".mine .plate")).to_contain_text("a bot plays")


def test_the_clock_follows_the_server_and_an_absent_player_can_come_back(visit, site):
    table = durak(site, settings={"move_time": "600s", "max_timeouts": 1})
    anna = visit()
    stop_time(anna)  # so her device is decades out
    table.seat(anna, 0)
    expect(anna.find(".clock")).to_have_text(re.compile(r"^(9:\d\d|10:00)$"))
    table.advance_clock(601)
    expect(anna.find(".log")).to_contain_text("Anna runs out of time")
    anna.button("I am back").click()
    expect(anna.find(".log")).to_contain_text("Anna is back")
