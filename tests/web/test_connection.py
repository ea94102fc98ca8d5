"""Reloads, late and lost answers, restarts and hidden tabs."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.relay import Relay
from tests.web.tables import durak

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
COUNT_NOTES = """
  window.notes = 0;
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
"""
# Well under the 15 s between heartbeats, one of which would wake a page that had got stuck.
BEFORE_A_HEARTBEAT_MS = 10_000


def test_a_reload_or_a_new_tab_keeps_the_seat(visit, site):
    table = durak(site)
    table.move(0, "attack 7S")
    boris = table.seat(visit(), 1)
    hand, log = boris.cards(), boris.find(".log").inner_text()
    boris.page.reload()
    expect(boris.find(".prompt.active")).to_be_visible()
    assert (boris.cards(), boris.find(".log").inner_text()) == (hand, log)

    boris.page.close()
    boris.page = boris.context.new_page()
    boris.open().find(".yourTables .entry").click()
    boris.button("Take").click()
    expect(boris.find(".log")).to_contain_text("Boris takes")


def test_a_move_whose_answer_is_lost_is_sent_again_and_counts_once(visit, site):
    anna = visit()
    relay = Relay(anna)
    durak(site).seat(anna, 0)
    seq = anna.seq()
    relay.lose_next_answer = True
    anna.tap("KD")
    expect(anna.find(".log p", has_text="attacks with K♦")).to_have_count(1)
    first, second = relay.moves
    assert first == second
    assert first["seenSeq"] == seq
    expect(anna.find("#notice")).to_be_empty()


@pytest.mark.parametrize("order", [Relay.update_first, Relay.answer_first])
def test_the_page_goes_on_whether_the_answer_or_the_update_comes_first(visit, site, order):
    anna, boris = visit(), visit()
    relay = Relay(anna)
    link = anna.invite("durak", seats=2, first_attacker="Seat 1", move_time="120s")
    boris.join(link, "Boris")

    def soon(selector):
        expect(anna.find(selector).first).to_be_visible(timeout=BEFORE_A_HEARTBEAT_MS)

    anna.button("Remove Boris").click()
    order(relay, "RemovePlayer", anna.find("dialog .danger").click)
    soon(".chair.vacant")
    order(relay, "AddBot", anna.button("Add a bot").click)
    soon(".lobby .primary")
    order(relay, "StartTable", anna.button("Start the game").click)
    soon(".own .playable")

    table = durak(site, {"settings": {"move_time": "600s", "max_timeouts": 1}})
    table.advance_clock(601)
    table.seat(anna, 0)
    order(relay, "ReclaimSeat", anna.button("I am back").click)
    table.play_until(lambda state: 0 in state.waiting_for)
    soon(".prompt.active")
    order(relay, "Resign", lambda: anna.from_menu("Resign"))
    soon(".result")


def test_the_table_resumes_after_the_server_is_killed(visit, start_server):
    server = start_server("--testing")
    table = durak(server)
    boris = table.seat(visit(server), 1)
    table.move(0, "attack 7S")
    expect(boris.find(".prompt.active")).to_be_visible()

    server.kill()
    expect(boris.find(".reconnecting")).to_be_visible()
    server.restart()
    table.move(1, "take")
    expect(boris.find(".turn")).to_contain_text("Anna")
    expect(boris.find(".reconnecting")).to_have_count(0)
    lines = boris.find(".log p").all_inner_texts()
    assert lines[-2:] == ["Anna attacks with 7♠", "Boris takes"]
    assert len(set(lines)) == len(lines)
    boris.excuse_failed_requests()


def test_switching_language_offline_keeps_the_table(visit, site):
    anna = durak(site).seat(visit(), 0)
    anna.context.set_offline(True)
    anna.find("#language").click()
    expect(anna.find(".reconnecting")).to_contain_text(re.compile("[а-я]"))
    expect(anna.find(".own .card")).to_have_count(6)
    anna.context.set_offline(False)
    expect(anna.find(".turn")).to_contain_text(re.compile("[а-я]"))
    anna.excuse_failed_requests()


def test_a_hidden_tab_keeps_its_seat_and_signals_the_turn(visit, site):
    table = durak(site)
    anna, boris = table.seat(visit(), 0), visit()
    boris.page.add_init_script(COUNT_NOTES)
    table.seat(boris, 1).find("#tools [data-key=menu]").click()
    boris.page.get_by_label("A sound on my turn").check()
    boris.page.keyboard.press("Escape")
    expect(boris.find("#tools [data-key=menu]")).to_be_focused()
    boris.page.evaluate(SET_HIDDEN, True)
    expect(boris.page).to_have_title("Durak · Kozyr")
    notes = boris.page.evaluate("notes")

    table.move(0, "attack 7S")
    expect(boris.page).to_have_title("Your turn · Durak · Kozyr")
    assert boris.page.evaluate("notes") > notes
    expect(anna.find(".others .avatar")).to_have_accessible_name("connected")
