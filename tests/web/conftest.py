import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Locator, expect, sync_playwright

from tests.support.needs import need
from tests.support.server import Server
from tests.web.visitor import DESKTOP, PATIENCE_MS, Visitor

EXAMPLES = Path(__file__).parents[2] / "variants/examples"
PLUGINS = [
    EXAMPLES / "crazy-eights/kozyr_crazy_eights.py",
    EXAMPLES / "hearts/kozyr_hearts.py",
    Path(__file__).with_name("shared_trick.py"),
]
# The full browser builds a window with its toolbars for each context, at a second or more of CPU.
CHROMIUMS = "chromium-headless-shell", "chromium", "chromium-browser"
OFF_THE_NETWORK = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


# Playwright keeps an event loop running, so it must stop before another folder's tests start.
@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    need(chromium, "chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFF_THE_NETWORK)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    plugins = [word for path in PLUGINS for word in ("--plugin", path)]
    server = Server(tmp_path_factory.mktemp("site"), "--testing", *plugins)
    yield server
    server.kill()


@pytest.fixture(autouse=True)
def click_again(monkeypatch):
    """The page ignores a click on a button that has just moved. A person then clicks again."""
    click = Locator.click

    def insist(locator, **how):
        for _ in range(10):
            click(locator, **how)
            if not locator.page.evaluate("window.lastClick?.defaultPrevented"):
                return
        raise AssertionError(f"{locator} ignores every click")

    monkeypatch.setattr(Locator, "click", insist)


@pytest.fixture
def visit(browser, site):
    """Opens browser contexts, and fails the test if any of their consoles shows an error."""
    visitors = []

    def visit(server=site, url=None, **options):
        options = {"locale": "en-GB", "reduced_motion": "reduce", **DESKTOP, **options}
        visitors.append(Visitor(browser.new_context(**options), server, url))
        return visitors[-1]

    yield visit
    complaints = [complaint for visitor in visitors for complaint in visitor.complaints]
    for visitor in visitors:
        visitor.context.close()
    assert complaints == []
