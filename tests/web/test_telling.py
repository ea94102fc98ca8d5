"""What the table says of what is happening."""

import pytest
from playwright.sync_api import expect

from tests.web.tables import NAMES, RiggedTable, dealt, durak, endgame, poker
from tests.web.visitor import PHONE


def test_a_timeout_and_a_stand_in_are_told_though_moves_follow(visit, site):
    table = durak(site, {"settings": {"move_time": "600s", "max_timeouts": 1}})
    boris = table.seat(visit(**PHONE).stop_time(), 1)
    table.advance_clock(601)
    expect(boris.find(".prompt.active")).to_be_visible()
    expect(boris.find(".news .told")).to_contain_text(["Anna runs out of time", "bot"])


@pytest.mark.parametrize(("move", "told"), [("transfer 7D", "7♦"), ("show 7H", "showing 7♥")])
def test_a_transfer_and_a_shown_trump_are_told(visit, site, move, told):
    rig = dealt(["7S 8C 8D 9C KD 6H", "7D 7H TC QC 6D AH"], "TH")
    table = RiggedTable(site, "transfer-durak", rig, first_attacker=0, show_trump=True)
    anna = table.seat(visit(**PHONE).stop_time(), 0)
    table.moves("attack 7S", move)
    expect(anna.find(".news .told")).to_contain_text([told])


def test_the_result_names_the_fool(visit, site):
    table = endgame(site)
    anna, boris = table.seat(visit(), 0), table.seat(visit(), 1)
    table.moves("attack 6H", "take")
    expect(anna.find(".result h2")).to_have_text("You win!")
    expect(anna.find(".result .how")).to_contain_text("Boris is the fool")
    expect(boris.find(".result h2")).to_have_text("You lose")


def test_a_player_who_resigned_is_not_told_that_he_wins(visit, site):
    table = endgame(site, request={"settings": {"bot_delay": "0s"}})
    anna, boris = table.seat(visit(), 0), table.seat(visit(), 1)
    anna.from_menu("Resign")
    expect(boris.find(".result h2")).to_have_text("You win!")
    expect(anna.find(".result h2")).to_have_text("You resigned")


def test_the_forbidden_bid_stays_in_sight_beside_the_sum_of_the_bids(visit, site):
    table = poker(site, "no_trump")
    table.move(0, "bid 1")
    boris = table.seat(visit(**PHONE), 1)
    expect(boris.find(".special")).to_have_text("No-trump deal")
    expect(boris.find(".turn")).to_contain_text("bid", ignore_case=True)
    expect(boris.find(".fact[data-key=bids]")).to_have_text("Bids 1 of 2")
    expect(boris.find(".moves button")).to_have_text(["0", "1", "2"])
    boris.find(".barred", has_text="1").click()
    expect(boris.find("#notice")).to_contain_text("2")
    expect(boris.find(".board")).not_to_contain_text("Phase")


def test_a_deal_ends_with_its_points_and_its_last_trick_can_be_seen_again(visit, site):
    table = poker(site)
    table.moves("bid 0", "bid 0", "play 9C", "play KC", "play AH", "play 7S high")
    anna = table.seat(visit(**PHONE), 0)
    # Each passed and took a trick, which scores 1.
    expect(anna.find(".centre .points li")).to_have_text(["Anna +1", "Boris +1"])
    anna.find(".recap").click()
    assert anna.cards("dialog") == ["AH", "7S"]
    expect(anna.find("dialog .call")).to_have_text("high")
    anna.page.keyboard.press("Escape")
    expect(anna.find(".recap")).to_be_focused()


def test_a_partner_is_marked(visit, site):
    anna = RiggedTable(site, "durak", {}, NAMES, teams=True).seat(visit(**PHONE), 0)
    expect(anna.find(".seat:has(.partner) .name")).to_have_text(["Clara"])
    expect(anna.find(".felt")).not_to_contain_text("Even")


def test_a_reaction_and_a_message_reach_the_table_as_text(visit, site):
    table = durak(site, {"settings": {"chat": True}})
    anna, boris = table.seat(visit(**PHONE), 0), table.seat(visit(), 1)
    anna.find("#tools [data-key=talk]").click()
    anna.button("Well played!").click()
    expect(boris.find(".talk .lines p")).to_contain_text(["Well played!"])
    boris.page.get_by_label("Message").fill("<b>ход</b>")
    boris.button("Send").click()
    expect(anna.find(".news")).to_contain_text("<b>ход</b>")
    expect(anna.find("#tools .unread")).to_be_visible()


def test_a_take_is_told_only_until_its_bout_is_picked_up(visit, site):
    table = durak(site)
    anna = table.seat(visit(**PHONE), 0)
    table.moves("attack 7S", "take")
    expect(anna.find(".news .told")).to_have_text(["Boris takes"])
    table.moves("pass", "attack 7C", "defend TC on 7C")
    expect(anna.find("[data-zone=bout] [data-card='TC']")).to_be_visible()
    expect(anna.find(".news .told")).to_have_count(0)


def test_a_jokers_demand_ends_with_its_trick_and_a_hint_hides_no_question(visit, site):
    schedule, request = [[{"cards": 2}]], {"settings": {"hints": True}}
    rig = dealt(["7S 9C", "AH KC"], "6D")
    table = RiggedTable(site, "raspisnoy", rig, request=request, schedule=schedule)
    table.moves("bid 1", "bid 0")
    anna = table.seat(visit(), 0)
    anna.button("Hint").click()
    expect(anna.find(".turn")).to_contain_text("Hint:")
    anna.tap("7S")
    expect(anna.find(".turn")).to_have_text("How do you play it?")
    table.move(0, "play 7S high H")
    expect(anna.find(".news .told")).to_contain_text(["highest hearts"])
    table.move(1, "play AH")
    expect(anna.find(".turn")).to_have_text("Lead a card")
    expect(anna.find(".news .told")).to_have_count(0)


def test_the_last_trick_says_what_was_trump_then(visit, site):
    rig = dealt(["AS AD 9C", "KS 6C 7C"])
    table = RiggedTable(site, "per-move-trump-poker", rig, schedule=[[{"cards": 3}]])
    table.moves("bid 1", "bid 0", "play AS", "play KS", "play AD", "play 6C")
    anna = table.seat(visit(), 0)
    # Spades were led and then diamonds, so the trump was clubs and is now hearts.
    expect(anna.find(".badge")).to_have_text("Trump♥")
    anna.find(".recap").click()
    expect(anna.find("dialog .trump")).to_have_text("Trump: ♣")


def test_messages_that_must_wait_are_shown_and_keep_their_order(visit, site):
    anna, held = durak(site, {"settings": {"chat": True}}).seat(visit(), 0), []
    anna.page.route("**/SendMessage", lambda call: held.append(call), times=1)
    for text in "one", "two":
        anna.page.get_by_label("Message").fill(text)
        anna.page.keyboard.press("Enter")
    expect(anna.find(".talk .lines p")).to_have_text(["Sending: one", "Sending: two"])
    held[0].fulfill(status=429, json={})
    expect(anna.find(".talk .lines p")).to_have_text(["Anna: one", "Anna: two"])
    anna.excuse_failed_requests()


def test_whoever_resigns_among_slow_bots_gets_the_result(visit, site):
    request = {"seats": 3, "settings": {"bot_delay": "600s"}}
    table = RiggedTable(site, "durak", {}, ["Anna"], request)
    for _ in range(2):
        table.call("AddBot")
    anna = table.seat(visit().stop_time(), 0)
    table.call("Resign", 0)
    expect(anna.find(".result h2")).to_have_text("You resigned")
