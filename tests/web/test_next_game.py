"""After the last card: the result, a rematch, a match's next game, and the replay."""

import re

from playwright.sync_api import expect

from tests.web.relay import Relay
from tests.web.tables import NAMES, RiggedTable, dealt, endgame
from tests.web.visitor import PHONE

MATCH = {"match": {"games": 3, "auto_advance": "600s"}, "settings": {"move_time": "600s"}}


def finished(server, request=None):
    table = endgame(server, request=request)
    table.moves("attack 6H", "take")
    return table


def test_a_rematch_is_declined_withdrawn_and_lapses_while_talk_goes_on(visit, site):
    table, anna = finished(site, {"settings": {"chat": True}}), visit()
    relay = Relay(anna)
    table.seat(anna, 0)
    table.call("SendMessage", 1, text="Again?")
    expect(anna.find(".talk .lines p")).to_have_text(["Boris: Again?"])

    offer = table.call("Rematch", 1)
    expect(anna.find(".countdown")).to_contain_text(re.compile(r"lapses in (9:\d\d|10:0\d)"))
    anna.button("Decline").click()
    expect(anna.find(".answer")).to_have_text("Anna declines the rematch")
    anna.page.get_by_label("Message").fill("Later")
    anna.button("Send").click()
    expect(anna.find(".talk .lines p")).to_have_text(["Boris: Again?", "Anna: Later"])
    table.call("Rematch", 1, decline=True)
    expect(anna.find(".answer")).to_have_text("Boris no longer wants a rematch")

    anna.button("Rematch").click()
    expect(anna.page).to_have_url(re.compile(offer.table_id))
    anna.button("Withdraw the offer").click()
    expect(anna.find(".news")).to_contain_text("Anna no longer wants a rematch")
    table.go_on().advance_clock(601)
    expect(anna.find(".result")).to_contain_text("not accepted in time")
    expect(anna.button("Rematch")).to_be_visible()
    assert not any(update.ended for update in relay.updates)


def test_a_match_goes_on_by_itself_and_names_its_winner(visit, site):
    table, anna = finished(site, MATCH), visit().stop_time()  # so her device is decades out
    rematches = anna.calls("Rematch")
    table.seat(anna, 0).page.reload()
    expect(anna.find(".countdown")).to_have_text(re.compile(r"next game starts in (9:\d\d|10:0\d)"))
    expect(anna.find(".result")).not_to_contain_text(re.compile("rematch|bots", re.IGNORECASE))
    anna.page.clock.resume()

    table.advance_clock(601)
    expect(anna.find(".fact[data-key=game]")).to_have_text("Game 2 of 3")
    assert rematches == []
    table.go_on().call("Resign", 1)
    table.call("LeaveTable", 1)
    expect(anna.find(".result h2")).to_contain_text("Anna wins the match")


def test_the_host_is_still_the_host_at_the_next_table(visit, site):
    table = finished(site)
    anna = visit().sit(table.id, table.host_token).open()
    table.seat(anna, 0).button("Rematch").click()
    anna.button("Start without waiting").click()
    expect(anna.find(".own .card")).to_have_count(6)


def test_the_home_page_leads_to_the_game_that_a_match_has_come_to(visit, site):
    table = finished(site, MATCH)
    anna = table.seat(visit(), 0).open()
    expect(anna.find(".yourTables .status")).to_have_text("The match goes on")
    table.advance_clock(601)
    anna.page.reload()
    expect(anna.find(".yourTables .status")).to_have_text(re.compile("Your turn|Waiting for Boris"))
    expect(anna.find(".pastTables")).to_have_count(0)
    anna.find(".yourTables .entry").click()
    expect(anna.find(".fact[data-key=game]")).to_have_text("Game 2 of 3")


def test_the_result_says_who_pays_whom_and_why(visit, site):
    rig = dealt(["AH", "KH", "QH"], "6D")
    table = RiggedTable(site, "raspisnoy", rig, NAMES[:3], schedule=[[{"cards": 1}]])
    table.moves("bid 1", "bid 1", "bid 0", "play AH", "play KH", "play QH")
    anna = table.seat(visit(**PHONE), 0)
    # Anna scores 10, Boris -10 and Clara 5, so they net 25, -35 and 10.
    pays = [re.compile("Boris. pays .Anna. 25"), re.compile("Boris. pays .Clara. 10")]
    expect(anna.find(".settlement li")).to_have_text(pays)
    expect(anna.find(".settlement small")).to_contain_text("+20 +5 = +25")


def test_a_team_game_shows_the_totals_of_its_pairs(visit, site):
    rig = dealt(["AH", "KH", "QH", "JH"], "6D")
    table = RiggedTable(site, "georgian-poker", rig, NAMES, teams=True, schedule=[[{"cards": 1}]])
    anna = table.seat(visit(), 0)
    expect(anna.find(".fact[data-key=teams]")).to_have_text("Teams 0 : 0")
    table.moves("bid 1", "bid 1", "bid 0", "bid 0", "play AH", "play KH", "play QH", "play JH")
    # With premiums, Anna has 200, Boris 0, and the two who passed 100 each.
    expect(anna.find(".teams td")).to_have_text(["300", "100"])
    expect(anna.find(".sheet .together td")).to_have_text(["300", "100", "300", "100"])
    expect(anna.find(".how")).to_have_text("Anna and Clara win as a pair")


def test_a_replay_shows_each_trick_whole_and_can_be_played_on(visit, site):
    rig = dealt(["AH", "KH"], "6D")
    table = RiggedTable(site, "raspisnoy", rig, schedule=[[{"cards": 1}]])
    table.moves("bid 1", "bid 1", "play AH", "play KH")
    anna = table.seat(visit(**PHONE), 0)
    anna.button("Step through the game").click()
    expect(anna.find(".aside [data-zone=stock] .count")).to_have_text("34")
    assert anna.cards(".centre") == []
    anna.button("Piles").click()
    assert anna.cards("dialog")[0] == "6D"
    expect(anna.find("dialog .card")).to_have_count(34)
    anna.page.keyboard.press("Escape")

    for _ in range(4):
        anna.page.keyboard.press("ArrowRight")
    expect(anna.find("[data-zone=trick]")).to_have_count(2)
    anna.button("Play on from here").click()
    anna.button("Add a bot").click()
    expect(anna.find(".log")).to_contain_text("Bot 2 plays K♥")
