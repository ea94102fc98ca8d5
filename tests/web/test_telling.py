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
    expect(boris.find(".log")).to_contain_text("Anna resigns")
    boris.button("Take").click()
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
