"""House rules and a plugin's game, none of which the page knows by name."""

from playwright.sync_api import expect

from tests.web.relay import Relay
from tests.web.tables import NAMES, RiggedTable, dealt, durak
from tests.web.visitor import PHONE


def ruled(*ids):
    return {"house_rules": {id: {} for id in ids}}


def test_a_call_needs_its_button_and_a_cheat_is_asked_about(visit, site):
    table, boris = durak(site, ruled("cheating")), visit(**PHONE)
    relay = Relay(boris)
    table.move(0, "attack 7S")
    table.seat(boris, 1).find("[data-zone=bout] .card").click()
    expect(boris.find(".own .risky")).to_have_count(3)
    boris.tap("6D")
    expect(boris.find("dialog")).to_contain_text("This is a cheat")
    boris.page.keyboard.press("Enter")
    expect(boris.find("dialog")).to_have_count(0)
    assert relay.moves == []

    boris.button("Call a cheat…").click()
    expect(boris.find(".turn")).to_have_text("Call a cheat: which card?")
    boris.tap("7S")
    expect(boris.find(".news")).to_contain_text("but it is honest")
    boris.tap("6D")
    boris.find("dialog .danger").click()
    expect(boris.find("[data-zone=bout] .card")).to_have_count(2)
    assert [sent["move"] for sent in relay.moves] == ["call 7S", "defend 6D on 7S"]
    assert any(update.HasField("patch") for update in relay.updates)


def test_twins_are_picked_one_at_a_time(visit, site):
    rig = dealt(["9C 9C 9D 7S 8S KD", "8C TC JC 6D 7D AH"], "TH")
    table = RiggedTable(site, "durak", rig, request=ruled("two-decks"), first_attacker=0)
    anna = table.seat(visit(), 0)
    twins = anna.find(".own [data-card='9C']")
    twins.last.click(position={"x": 12, "y": 25})
    expect(anna.find("[aria-pressed=true]")).to_have_count(1)
    expect(twins.last).to_have_attribute("aria-pressed", "true")
    twins.first.click(position={"x": 12, "y": 25})
    anna.button("Attack with 9♣ 9♣").click()
    expect(anna.find("[data-zone=bout]")).to_have_count(2)
    assert "9C" not in anna.cards()


def test_hearts_asks_before_three_cards_go(visit, site):
    table = RiggedTable(site, "hearts", {}, NAMES)
    anna = table.seat(visit(**PHONE), 0)
    given = anna.cards()[:3]
    for card in given:
        anna.tap(card)
    expect(anna.find(".turn")).to_have_text("Give three cards to the left")
    anna.find(".move").click()
    expect(anna.find(".turn")).to_contain_text("Waiting for Boris")
    table.play_until(lambda state: "phase" not in state.facts)
    expect(anna.find(".log")).to_contain_text("to Anna")
    expect(anna.find(".own .card")).to_have_count(13)
    assert not set(given) & set(anna.cards())


def test_a_sealed_bid_is_not_taken_for_the_sum_of_all(visit, site):
    schedule = [[{"cards": 2}]]
    table = RiggedTable(site, "raspisnoy", {}, NAMES[:3], ruled("sealed-bids"), schedule=schedule)
    table.move(1, "bid 2")
    anna = table.seat(visit(), 0)
    anna.button("1").click()
    expect(anna.find(".tricks")).to_have_text(["0", "0", "0/1"])
    expect(anna.find(".fact[data-key=bids]")).to_have_count(0)
    table.move(2, "bid 0")
    expect(anna.find(".fact[data-key=bids]")).to_have_text("Bids 3 of 2")
    expect(anna.find(".fact[data-key=deal]")).to_have_text("Deal 1 of 1")


def test_hands_seen_in_a_forehead_deal_leave_the_log_until_it_ends(visit, site):
    schedule = [[{"cards": 1, "kind": "forehead"}, {"cards": 1}]]
    rig = dealt(["AH", "KC"], "6D")
    table = RiggedTable(site, "raspisnoy", rig, request=ruled("forehead"), schedule=schedule)
    anna = table.seat(visit(), 0)
    expect(anna.find(".log")).to_contain_text("Boris is dealt K♣")
    table.moves("bid 1", "bid 1")
    expect(anna.find(".log")).not_to_contain_text("K♣")
    table.moves("play AH", "play KC")
    expect(anna.find(".log")).to_contain_text("Boris is dealt K♣")


def test_the_two_jokers_differ_in_name_and_corner(visit, site):
    rig = dealt(["X1 X2 7D 9C KD 6H", "8S 9S TC QC 6D AH"], "TH")
    table = RiggedTable(site, "durak", rig, request=ruled("jokers"), first_attacker=0)
    anna = table.seat(visit(), 0)
    expect(anna.button("red joker").locator(".full [href='#shape-H']")).to_have_count(2)
    expect(anna.button("black joker").locator(".full [href='#shape-S']")).to_have_count(2)
