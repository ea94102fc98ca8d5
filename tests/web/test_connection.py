"""Reloads, lost answers, restarts and hidden tabs."""

from playwright.sync_api import expect

from tests.web.tables import durak

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_a_reload_or_a_new_tab_keeps_the_seat(visit, site):
    table = durak(site)
    table.move(0, "attack 7S")
    boris = table.seat(visit(), 1)
    hand, log = boris.cards(), boris.find(".log").inner_text()
    boris.page.reload()
    expect(boris.find(".turn")).to_have_text("Your turn")
    assert (boris.cards(), boris.find(".log").inner_text()) == (hand, log)

    boris.page.close()
    boris.page = boris.context.new_page()
    boris.open().page.get_by_role("link", name="Durak").click()
    boris.button("Take").click()
    expect(boris.find(".log")).to_contain_text("Boris takes")


def test_two_tabs_of_one_browser_hold_two_seats(visit):
    anna = visit()
    link, first = anna.invite("durak", seats=2), anna.page
    anna.page = anna.context.new_page()
    anna.page.goto(link)
    anna.find("[name=name]").fill("Boris")
    anna.button("Take a seat").click()
    expect(anna.find(".mine .name")).to_have_text("Boris")
    first.reload()
    expect(first.locator(".mine .name")).to_have_text("Anna")


def test_a_move_whose_answer_is_lost_is_sent_again_and_counts_once(visit, site):
    anna = durak(site).seat(visit(), 0)
    sent = []

    def lose_the_first_answer(route):
        sent.append(route.request.post_data_json)
        answer = route.fetch()
        route.fulfill(response=answer) if len(sent) > 1 else route.abort()

    anna.page.route("**/MakeMove", lose_the_first_answer)
    seq = int(anna.find(".room").get_attribute("data-seq"))
    with anna.page.expect_response("**/MakeMove") as second:
        anna.tap("KD")
    assert second.value.ok
    assert sent[0] == sent[1]
    assert sent[0]["seenSeq"] == seq
    expect(anna.find(".log p", has_text="attacks")).to_have_count(1)
    anna.excuse_failed_requests()


def test_the_table_resumes_after_the_server_is_killed(visit, start_server):
    server = start_server("--testing")
    table = durak(server)
    boris = table.seat(visit(server), 1)
    table.move(0, "attack 7S")
    expect(boris.find(".turn")).to_have_text("Your turn")

    server.kill()
    expect(boris.find(".flags")).to_contain_text("Reconnecting")
    server.restart()
    table.move(1, "take")
    expect(boris.find(".turn")).to_have_text("Waiting for Anna")
    expect(boris.find(".flags")).not_to_contain_text("Reconnecting")
    lines = boris.find(".log p").all_inner_texts()
    assert lines[-2:] == ["Anna attacks with 7♠", "Boris takes"]
    assert len(set(lines)) == len(lines)
    boris.excuse_failed_requests()


def test_a_hidden_tab_drops_its_stream_and_catches_up(visit, site):
    table = durak(site)
    anna, boris = table.seat(visit(), 0), table.seat(visit(), 1)
    presence = anna.find(".others .avatar")
    expect(presence).to_have_accessible_name("connected")
    boris.page.evaluate(SET_HIDDEN, True)
    expect(presence).to_have_accessible_name("not connected")
    table.move(0, "attack 7S")
    boris.page.evaluate(SET_HIDDEN, False)
    expect(boris.find(".log")).to_contain_text("Anna attacks with 7♠")
    expect(presence).to_have_accessible_name("connected")
