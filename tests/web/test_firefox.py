"""A whole game in a second engine. Playwright cannot drive Debian's Firefox, so Marionette does."""

import shutil
import time

import pytest
from marionette_driver import By
from marionette_driver.marionette import Marionette

from tests.support.needs import need
from tests.support.postgres import free_port
from tests.web.visitor import GAME_SECONDS, NEXT_TAP, PATIENCE_MS

PREFERENCES = {"intl.accept_languages": "ru", "network.dns.disabled": True}
KEEP_ERRORS = """
  window.errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
"""


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    need(program, "firefox-esr on PATH")
    browser = Marionette(
        bin=program,
        headless=True,
        port=free_port(),
        prefs=PREFERENCES,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        browser.start_session()
        browser.timeout.implicit = PATIENCE_MS / 1000
        yield browser
    finally:
        browser.cleanup()


def test_poker_is_played_from_the_home_page_to_the_result(firefox, site):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def run(script):
        return firefox.execute_script(script, sandbox=None)

    firefox.set_window_rect(width=500, height=800)
    firefox.navigate(site.http_url)
    run(KEEP_ERRORS)
    find("label:has([value=raspisnoy])").click()
    find("[name=name]").send_keys("Аня")
    find("[name=seats] [value='2']").click()
    find("details:has([name=max_hand]) summary").click()
    find("[name=max_hand]").clear()
    find("[name=max_hand]").send_keys("2")
    find("details:has([name=bot_delay]) summary").click()
    find("[name=bot_delay] [value='0s']").click()
    find(".setup .primary").click()

    deadline = time.monotonic() + GAME_SECONDS
    while not (sight := run(f"return ({NEXT_TAP})()"))["over"]:
        assert time.monotonic() < deadline, "the game does not end"
        if sight["at"]:
            mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
            mouse.pointer_move(*map(round, sight["at"])).click().perform()
        time.sleep(0.05)

    assert "Аня" in find(".result tbody").text
    assert "Реванш" in find(".result").text
    # Deals of 1, 2, 2 and 1 cards.
    assert len(firefox.find_elements(By.CSS_SELECTOR, ".sheet tbody tr")) == 4
    assert run("return errors") == []
