"""Making moves by tapping, at tables whose cards are known."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.relay import Relay
from tests.web.tables import NAMES, RiggedTable, dealt, durak, poker
from tests.web.visitor import PHONE


def test_several_cards_are_played_together_and_a_defence_asks_for_its_target(visit, site):
    table = durak(site)
    anna, boris = table.seat(visit(), 0), table.seat(visit(**PHONE), 1)
    assert "token" not in anna.page.url
    assert anna.cards() == ["7S", "7C", "9C", "7D", "KD", "6H"]
    assert anna.cards("[data-zone=trump]") == ["TH"]
    expect(anna.find(".badge")).to_have_text("Trump♥")
    expect(boris.find(".turn")).to_contain_text("Anna")

    anna.tap("7D")
    anna.button("Cancel").click()
    anna.tap("7S")
    anna.tap("7C")
    anna.find(".move").click()
    expect(boris.find(".prompt.active")).to_be_visible()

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
    expect(anna.find(".move")).to_be_focused()
    keys.press("Escape")
    expect(anna.find("[aria-pressed=true]")).to_have_count(0)
    for key in "ArrowRight", "Enter":
        keys.press(key)
    expect(anna.find(".log")).to_contain_text("Anna attacks with 9♣")


@pytest.mark.parametrize(
    ("locale", "sentence"), [("en", "6♦ does not beat 7♠."), ("ru", "6♦ не бьёт 7♠.")]
)
def test_a_card_that_cannot_be_played_is_answered_with_the_rule(visit, site, locale, sentence):
    table = durak(site)
    table.move(0, "attack 7S")
    boris = visit(locale=locale)
    relay = Relay(boris)
    table.seat(boris, 1)
    with boris.page.expect_request("**/CheckMove"):
        boris.tap("6D")
    expect(boris.find("#notice")).to_have_text(sentence)
    assert relay.moves == []
    expect(boris.find(".playable")).to_have_count(3)
    boris.excuse_failed_requests()


def test_a_joker_is_led_with_a_call_and_a_suit(visit, site):
    table = poker(site)
    anna = table.seat(visit(), 0)
    expect(anna.find(".move")).to_have_text(["0", "1", "2"])
    anna.button("1").click()
    expect(anna.find(".turn")).to_contain_text("Boris")
    table.move(1, "bid 0")
    expect(anna.button("7 of spades, joker")).to_have_attribute("aria-pressed", "false")
    anna.tap("7S")
    expect(anna.find(".move")).to_have_text(["high", "low"], ignore_case=True)
    anna.find(".move").first.click()
    anna.button("hearts").click()
    expect(anna.find("[data-zone=trick] .call")).to_have_text("high ♥")
    table.move(1, "play AH")
    expect(anna.find(".recap .card")).to_have_count(2)
    assert anna.cards(".recap") == ["7S", "AH"]


def test_a_trump_on_show_is_played_from_the_hand_and_not_from_its_mirror(visit, site):
    hands = ["", "", "", "9S TS JS QS KS AH"]
    table = RiggedTable(site, "durak", dealt(hands), NAMES, deck=24, first_attacker=3)
    dealer = table.seat(visit(), 3)
    assert dealer.cards("[data-zone=trump]") == ["AH"]
    expect(dealer.button("ace of hearts")).to_have_count(1)
    dealer.tap("AH")
    expect(dealer.find("[data-zone=bout] .card")).to_have_accessible_name("ace of hearts")


def test_an_eight_names_a_suit(visit, site):
    hands = ["8S 2C 3C 4C 5C 6C 7C", "2D 3D 4D 5D 6D 7D 9D"]
    anna = RiggedTable(site, "crazy-eights", dealt(hands, "KH")).seat(visit(), 0)
    anna.tap("8S")
    anna.button("diamonds").click()
    expect(anna.find(".badge")).to_have_text("Suit♦")
    assert anna.cards("[data-zone=pile]") == ["KH", "8S"]


def test_the_last_trick_of_a_deal_stays_in_sight_before_the_next_deal(visit, site):
    table = poker(site)
    opening = [(0, "bid 1"), (1, "bid 0"), (0, "play 7S high H"), (1, "play AH"), (0, "play 9C")]
    for seat, move in opening:
        table.move(seat, move)
    anna = visit().stop_time()
    table.seat(anna, 0)
    table.move(1, "play KC")
    expect(anna.find(".latest")).to_have_text("Boris takes the trick")
    assert anna.cards("[data-zone=trick]") == ["9C", "KC"]
    assert anna.cards() == []

    anna.page.clock.run_for(2000)
    expect(anna.find("[data-zone=trick]")).to_have_count(0)
    expect(anna.find(".own .card")).to_have_count(2)
    # An exact bid of one scores 10, and a trick over a pass scores 1.
    expect(anna.find(".sheet tbody tr").first.locator("td")).to_have_text(["1/1 10 10", "1/0 1 1"])


def test_cards_thrown_after_a_take_stay_in_sight_until_a_tap(visit, site):
    table = durak(site, first_bout_limit=3)
    table.move(0, "attack 7S")
    table.move(1, "take")
    boris = visit().stop_time()
    table.seat(boris, 1)
    table.move(0, "attack 7C 7D")
    expect(boris.find("[data-zone=bout]")).to_have_count(3)
    expect(boris.find(".own .card")).to_have_count(6)
    boris.find(".centre").click()
    expect(boris.find(".own .card")).to_have_count(9)


def test_a_hint_marks_a_move_and_does_not_make_it(visit, site):
    table = durak(site, {"settings": {"hints": True}})
    anna, seq = table.seat(visit(), 0), table.state().seq
    anna.button("Hint").dblclick(delay=60)
    expect(anna.find(".card.hinted").first).to_be_visible()
    expect(anna.find(".turn")).to_contain_text("Hint:")
    assert table.state().seq == seq


def test_every_card_is_dimmed_when_none_can_be_played(visit, site):
    table = RiggedTable(
        site, "durak", dealt(["AH 7C 7D 9C KD 6H", "8S 9S TC QC 6D 7S"], "TH"), first_attacker=0
    )
    table.move(0, "attack AH")
    boris = table.seat(visit(), 1)
    expect(boris.find(".own .dim")).to_have_count(6)


def two_cards_to_beat(server):
    rig = dealt(["7C 7D 6S 7S 8S 9S", "8C 9C TC 8D 9D AH"], "TH")
    table = RiggedTable(server, "durak", rig, first_attacker=0)
    table.move(0, "attack 7C 7D")
    return table


def no_card_to_play(server):
    hands = ["2S 2C 3C 4C 5C 6C 7C", "2D 3D 4D 5D 6D 7D 9D"]
    return RiggedTable(server, "crazy-eights", dealt(hands, "KH 3S"))


def a_trump_to_call(server):
    return RiggedTable(server, "raspisnoy", {}, schedule=[[{"cards": 9, "kind": "called"}]])


@pytest.mark.parametrize(
    ("make", "selector", "move"),
    [
        (two_cards_to_beat, "button[data-card='TC']", "defend TC on 7C"),
        (a_trump_to_call, ".move[data-key='trump D']", "trump D"),
    ],
)
def test_a_double_tap_makes_one_move(visit, site, make, selector, move):
    table, player = make(site), visit(**PHONE).stop_time()
    relay, page = Relay(player), player.page
    table.seat(player, table.state().waiting_for[0])
    page.clock.run_for(1000)
    box, seq = player.find(selector).bounding_box(), player.seq()
    spot = [box["x"] + 25, box["y"] + box["height"] / 2]
    page.touchscreen.tap(*spot)
    expect(player.find(f".room:not([data-seq='{seq}']) .prompt.active")).to_be_visible()

    page.clock.run_for(400)
    under_the_finger = "spot => document.elementFromPoint(...spot).closest('.playable, .move')"
    assert page.evaluate(under_the_finger, spot)
    page.touchscreen.tap(*spot)
    page.clock.run_for(1000)
    expect(player.find(".prompt.active")).to_be_visible()
    assert [sent["move"] for sent in relay.moves] == [move]


def test_pass_does_not_act_in_the_moment_after_it_replaces_draw(visit, site):
    table, anna = no_card_to_play(site), visit(**PHONE).stop_time()
    relay = Relay(anna)
    table.seat(anna, 0).page.clock.run_for(1000)
    anna.button("Draw").tap()
    anna.button("Pass").tap(force=True)
    anna.page.clock.run_for(1000)
    expect(anna.button("Pass")).to_be_enabled()
    assert [sent["move"] for sent in relay.moves] == ["draw"]


def test_the_clock_follows_the_server_and_an_absent_player_can_come_back(visit, site):
    table = durak(site, {"settings": {"move_time": "600s", "max_timeouts": 1}})
    anna = visit().stop_time()  # so her device is decades out
    table.seat(anna, 0)
    expect(anna.find(".clock")).to_have_text(re.compile(r"^(9:\d\d|10:00)$"))
    table.advance_clock(601)
    expect(anna.find(".news")).to_contain_text("out of time")
    anna.page.clock.resume()
    anna.button("I am back").click()
    expect(anna.find(".news")).to_contain_text("back")
    expect(anna.find(".news")).not_to_contain_text("stands in")
