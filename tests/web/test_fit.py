"""The page on small screens, in Russian, with long names. Everything here is measured."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.web.tables import RiggedTable, poker
from tests.web.visitor import PHONE

NAMES = [
    *("Александр", "Александра", "Константин Константинович", "Ш" * 30),
    *("Евдокия", "Мирослава", "Святослав", "Пантелеймон"),
]
SCREENS = {"smallest": (320, 560), "landscape": (568, 320), "usual": (390, 750)}

# Small text, words broken in buttons, buttons over the logo, and a page wider than the screen.
FAULTS = """() => {
  const faults = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode, holder = text.parentElement;
    if (!text.data.trim() || !holder.checkVisibility({ visibilityProperty: true })) continue;
    const size = parseFloat(getComputedStyle(holder).fontSize);
    if (size > 0 && size < 12) faults.push(`${size}px: ${text.data}`);
    if (!holder.closest(".button")) continue;
    for (const { 0: word, index } of text.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (range.getClientRects().length > 1) faults.push(`broken: ${word}`);
    }
  }
  const logo = document.querySelector(".bar a").getBoundingClientRect();
  for (const button of document.querySelectorAll(".bar button")) {
    const { left, right, width } = button.getBoundingClientRect();
    if (width && (left < logo.right || right > innerWidth)) faults.push(button.outerHTML);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("scrolls sideways");
  return faults;
}"""
LETTERS_IN_SIGHT = """(name) => {
  const inside = (a, b) =>
    a.left >= b.left - 3 && a.right <= b.right + 3 &&
    a.top >= b.top - 3 && a.bottom <= b.bottom + 3;
  return [...name.children].flatMap((part) => [...part.textContent].filter((_, index) => {
    const range = new Range();
    range.setStart(part.firstChild, index);
    range.setEnd(part.firstChild, index + 1);
    const letter = range.getBoundingClientRect();
    return [part, name].every((box) => inside(letter, box.getBoundingClientRect()));
  })).join("");
}"""


@pytest.fixture
def smallest(visit):
    return visit(**{**PHONE, "viewport": {"width": 320, "height": 560}}, locale="ru-RU")


@pytest.fixture(params=SCREENS)
def phone(request, visit):
    viewport = dict(zip(("width", "height"), SCREENS[request.param], strict=True))
    return visit(**{**PHONE, "viewport": viewport}, locale="ru-RU")


def assert_fits(visitor, *selectors):
    for selector in selectors:
        expect(visitor.find(selector).first).to_be_visible()
        for part in visitor.find(selector).all():
            expect(part).to_be_in_viewport(ratio=0.98, timeout=5000)
    assert visitor.page.evaluate(FAULTS) == []


def assert_apart(parts):
    def overlap(a, b, start, size):
        return min(a[start] + a[size], b[start] + b[size]) - max(a[start], b[start]) > 1

    for a, b in combinations([part.bounding_box() for part in parts.filter(visible=True).all()], 2):
        assert not (overlap(a, b, "x", "width") and overlap(a, b, "y", "height")), (a, b)


def assert_the_two_can_be_told_apart(visitor, place):
    his, hers = (
        visitor.find(f"{place} .name[title={name}]").evaluate(LETTERS_IN_SIGHT)
        for name in NAMES[:2]
    )
    assert his.endswith("др")
    assert hers.endswith("дра")


def cards_in_the_trick(state):
    return sum(zone.count for zone in state.zones if zone.name == "trick")


@pytest.mark.parametrize("seats", [4, 8])
def test_a_trick_and_the_sheet_fit(phone, site, seats):
    schedule = [[{"cards": 1}, {"cards": 48 // seats}]]
    table = RiggedTable(site, "raspisnoy", {}, NAMES[:seats], deck=52, schedule=schedule)
    table.play_until(lambda state: state.facts["deal"] == "2")
    table.seat(phone, table.state().waiting_for[0])
    assert_fits(phone, ".own .card", ".moves button", ".plate")

    table.play_until(lambda state: cards_in_the_trick(state) == seats - 1)
    table.seat(phone.open(), table.state().waiting_for[0])
    expect(phone.find(".trick .card")).to_have_count(seats - 1)
    assert_fits(phone, ".trick .card", ".own .card", ".plate", ".mine .tricks", ".turn")
    assert_apart(phone.find(".trick .card, .trick .name, .plate, .own"))
    assert_the_two_can_be_told_apart(phone, ".plate")

    phone.find("#tools [data-key=sheet]").click()
    assert_fits(phone, ".sheet thead .name", ".sheet tfoot td")
    assert_the_two_can_be_told_apart(phone, ".sheet")
    cut = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert phone.find(".sheet td").evaluate_all(cut) == 0
    widths = [cell.bounding_box()["width"] for cell in phone.find(".sheet tfoot td").all()]
    assert max(widths) < 1.2 * min(widths)


def test_the_sheet_keeps_its_first_column_when_it_scrolls(visit, site):
    schedule = [[{"cards": 6, "kind": "golden"}] * 2]
    options = {"deck": 52, "schedule": schedule, "golden_points": 1000}
    table = RiggedTable(site, "raspisnoy", {}, NAMES, **options)
    table.play_until(lambda state: state.facts["deal"] == "2")
    phone = table.seat(visit(**{**PHONE, "viewport": {"width": 240, "height": 560}}), 0)
    phone.find("#tools [data-key=sheet]").click()
    expect(phone.find(".sheet tbody th").first).to_be_visible()
    assert phone.find(".sheet .lines").evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 0
    expect(phone.find(".sheet tbody th").first).to_be_in_viewport(ratio=0.98)


def test_a_full_bout_at_eight_seats_fits(phone, site):
    table = RiggedTable(site, "durak", {}, NAMES, {"settings": {"chat": True}}, deck=52)
    table.play_until(lambda state: sum(zone.name == "bout" for zone in state.zones) >= 3)
    table.seat(phone, table.state().waiting_for[0])
    assert_fits(phone, "[data-zone=bout] .card", ".own .card", ".plate", ".moves button")
    assert_apart(phone.find("[data-zone=bout], .plate, .own"))


def test_a_led_jokers_suit_is_not_covered(phone, site):
    table = poker(site)
    table.moves("bid 1", "bid 0", "play 7S high H")
    table.seat(phone.stop_time(), 0)
    table.move(1, "play AH")
    expect(phone.find(".trick .card")).to_have_count(2)
    assert_fits(phone, ".trick .call")
    assert_apart(phone.find(".trick .call, .trick [data-card=AH]"))


def test_the_form_the_lobby_and_the_result_fit(phone):
    phone.fill_in("raspisnoy", NAMES[2], deck=52, seats=8)
    assert_fits(phone)
    phone.button("Позвать друзей").click()
    phone.find("[data-key=bot]").first.click()
    expect(phone.find(".chair.vacant")).to_have_count(6)
    assert_fits(phone)
    phone.from_menu("Прервать")
    assert_fits(phone, ".result h2")


def test_a_hand_of_26_cards_fits(smallest, site):
    options = {"deck": 52, "max_hand": None, "schedule": [[{"cards": 26}]]}
    table = RiggedTable(site, "raspisnoy", {}, NAMES[:2], **options)
    table.seat(smallest, 0)
    assert_fits(smallest, ".own", ".moves", ".plate")


@pytest.mark.parametrize("seats", [6, 8])
def test_a_forehead_deal_fits_with_each_hand_by_its_name(smallest, site, seats):
    schedule, rules = [[{"cards": 6, "kind": "forehead"}]], {"house_rules": {"forehead": {}}}
    table = RiggedTable(site, "raspisnoy", {}, NAMES[:seats], rules, deck=52, schedule=schedule)
    table.seat(smallest, 0)
    expect(smallest.find(".seat.shown")).to_have_count(seats - 1)
    assert_fits(smallest, ".seat", ".moves")
    assert_apart(smallest.find(".seat, .prompt"))


def test_news_covers_no_card_at_six_seats(smallest, site):
    request = {"settings": {"chat": True}}
    table = RiggedTable(site, "durak", {}, NAMES[:6], request, deck=52)
    table.play_until(lambda state: sum(zone.name == "bout" for zone in state.zones) >= 3)
    table.seat(smallest.stop_time(), table.state().waiting_for[0])
    for seat in range(3):
        table.call("SendMessage", seat, text="очень длинное сообщение " * 5)
    expect(smallest.find(".told")).to_have_count(3)
    assert_fits(smallest, "[data-zone=bout]", ".own", ".plate")
    assert_apart(smallest.find(".news, [data-zone=bout], .own"))


def test_the_sheet_names_a_special_deal_in_full(smallest, site):
    table = RiggedTable(
        site, "raspisnoy", {}, NAMES[:4], schedule=[[{"cards": 1, "kind": "no_trump"}] * 2]
    )
    table.play_until(lambda state: state.facts["deal"] == "2")
    table.seat(smallest, 0).find("#tools [data-key=sheet]").click()
    assert_fits(smallest, ".sheet tbody small", ".sheet tfoot td")
    assert smallest.find(".sheet tbody small").evaluate("(s) => s.scrollWidth <= s.clientWidth")


def test_a_plugins_trick_leaves_the_trump_in_sight(visit, site):
    rules, schedule = {"house_rules": {"shared-trick": {}}}, [[{"cards": 2}]]
    table = RiggedTable(site, "raspisnoy", {}, NAMES[:3], rules, schedule=schedule)
    table.play_until(lambda state: cards_in_the_trick(state) == 2)
    player = table.seat(visit(viewport={"width": 1100, "height": 800}, locale="ru-RU"), 0)
    expect(player.find(".centre .card")).to_have_count(4)
    assert_apart(player.find(".centre .card, .badge, .stock, .plate"))
