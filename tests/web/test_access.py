"""Every screen under axe, in a browser without what Safari 15.4 and Firefox 115 lack."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.needs import need
from tests.web.tables import RiggedTable, poker
from tests.web.visitor import PHONE

AXE = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"
# The rank on a card is a part of its picture, and not a label that its name must repeat.
VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"], elementRef: true }))
  .violations.flatMap(({ id, nodes }) => nodes
    .filter(({ element }) => id !== "label-content-name-mismatch" || !element.matches(".card"))
    .map(({ target }) => `${id}: ${target}`))"""
OLDER_BROWSER = """
  for (const name of ["toSorted", "toSpliced", "toReversed", "with"]) delete Array.prototype[name];
  delete AbortSignal.timeout;
  delete AbortSignal.any;
  delete Intl.Segmenter;
"""


def test_axe_finds_nothing_on_any_screen(visit, site):
    need(AXE.exists(), "npm ci in clients/web")
    anna, found = visit(**PHONE), {}
    anna.context.add_init_script(OLDER_BROWSER)

    def check(screen, selector):
        expect(anna.find(selector).first).to_be_visible()
        found[screen] = anna.page.evaluate(VIOLATIONS)

    anna.fill_in("durak").page.evaluate(AXE.read_text())
    check("home", ".setup")
    waiting = RiggedTable(site, "durak", {}, ["Anna"], {"seats": 3, "settings": {"chat": True}})
    anna.open(f"invite={waiting.made.invite_code}")
    check("invite", ".narrow")
    anna.sit(waiting.id, waiting.made.host_token)
    check("lobby", ".lobby")
    anna.find("#tools [data-key=talk]").click()
    check("chat", ".talk")

    table = poker(site)
    table.seat(anna, 0)
    check("game", ".move")
    table.play_until(lambda state: state.HasField("result"))
    check("result", ".result")
    anna.find("#tools [data-key=sheet]").click()
    check("sheet", ".sheet tbody tr")
    anna.page.keyboard.press("Escape")
    anna.button("Step through the game").click()
    check("replay", ".replay")
    anna.find("#tools [data-key=menu]").click()
    check("menu", "dialog")
    anna.open("table=nowhere")
    check("message", ".narrow")
    assert not any(found.values()), str(found)
