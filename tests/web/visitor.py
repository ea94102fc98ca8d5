"""A person at a browser, who knows the page and no rules."""

import time

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 60_000
GAME_SECONDS = 280

# Where the next tap of a move goes. It is near the left, where a card shows in a fan.
NEXT_TAP = """() => {
  const begun = document.querySelector("[aria-pressed=true]");
  const card = ".playable[aria-pressed=false]";
  const order = begun ? [".target", ".move", card] : [card, ".move"];
  const control = order.map((selector) => document.querySelector(selector)).find(Boolean);
  control?.scrollIntoView({ block: "nearest" });
  const box = control?.getBoundingClientRect();
  const guarded = Boolean(control?.hasAttribute("aria-disabled"));
  const ready = document.getAnimations().length === 0 && !guarded;
  const spots = box ? [12, 16, 20, 24, 28, 32].map(
    (right) => [box.x + Math.min(box.width / 2, right), box.y + box.height * 0.3]) : [];
  // The box of a tilted card takes in some of its neighbour.
  const shows = ([x, y]) =>
    [-2, 2].every((off) => control.contains(document.elementFromPoint(x + off, y)));
  return {
    at: box && ready && (spots.find(shows) ?? spots[0]),
    guarded,
    paused: Boolean(document.querySelector(".room[data-paused]")),
    over: Boolean(document.querySelector(".result")),
  };
}"""


class Visitor:
    def __init__(self, context, server, url=None):
        self.context = context
        self.server = server
        self.url = url or server.http_url
        self.complaints = []
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: self.complaints.append(str(error.error)))
        context.on("dialog", lambda dialog: self.complaints.append(f"alert: {dialog.message}"))
        context.on("console", self._hear)
        context.on("request", self._check_origin)
        # The clock runs as usual, until a test stops it or skips a wait.
        context.clock.install()
        context.add_init_script("addEventListener('click', (e) => (window.lastClick = e), true)")
        self.page = context.new_page()

    def _hear(self, message):
        if message.type in ("error", "warning"):
            self.complaints.append(message.text)

    def _check_origin(self, request):
        if not request.url.removeprefix("blob:").startswith(self.url):
            self.complaints.append(f"fetched {request.url}")

    def excuse_failed_requests(self):
        """The browser itself logs every refusal and lost connection."""
        excused = ("Failed to load resource", "WebSocket connection to")
        self.complaints = [c for c in self.complaints if not c.startswith(excused)]

    def open(self, fragment=""):
        self.page.goto(f"{self.url}/#{fragment}")
        return self

    def calls(self, method):
        """A list that gains the body of each such call from now on."""
        made = []
        self.page.on("request", lambda r: r.url.endswith(method) and made.append(r.post_data_json))
        return made

    def stop_time(self):
        """So that a pause lasts until the test ends it."""
        self.page.clock.set_system_time(0)
        self.page.clock.pause_at(60)
        return self

    def sit(self, table_id, token):
        self.open(f"table={table_id}&token={token}")
        expect(self.find(".room")).to_be_visible()
        return self

    def find(self, selector, **filters):
        return self.page.locator(selector, **filters)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def fill_in(self, variant, name="Anna", **fields):
        """Fill in the home page's form, by the names of its fields."""
        self.open()
        self.find(f"[name=variant][value={variant}]").check()
        self.find("[name=name]").fill(name)
        for summary in self.find("summary").all()[1:]:
            summary.click()
        for key, value in {"bot_delay": "0s", **fields}.items():
            control = self.find(f"[name={key}]")
            if isinstance(value, bool):
                control.set_checked(value)
            elif control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(str(value))  # by value or by label
            else:
                control.fill(str(value))
        return self

    def play_bots(self, variant, name="Anna", **fields):
        self.fill_in(variant, name, **fields).find(".setup .primary").click()
        expect(self.find(".board")).to_be_visible()
        return self

    def invite(self, variant, name="Anna", **fields):
        """Make a table, and return its invite link."""
        self.fill_in(variant, name, **fields).button("Invite friends").click()
        return self.page.get_by_label("Invite link").input_value()

    def join(self, link, name):
        self.page.goto(link)
        self.find("[name=name]").fill(name)
        self.find(".narrow .primary").click()
        expect(self.find(".room")).to_be_visible()
        return self

    def tap(self, card):
        self.find(f"button[data-card='{card}']").click(position={"x": 12, "y": 25})

    def from_menu(self, name):
        """Presses a button of the menu, and agrees."""
        self.find("#tools [data-key=menu]").click()
        self.button(name).click()
        self.find("dialog .danger").click()

    def cards(self, zone=".own"):
        cards = self.find(f"{zone} [data-card]")
        return cards.evaluate_all("cards => cards.map((card) => card.dataset.card)")

    def seq(self):
        return int(self.find(".room").get_attribute("data-seq"))

    def stored(self, name):
        """Something from the pass of the table that was opened last."""
        return self.page.evaluate("JSON.parse(localStorage['kozyr.tables'])[0]")[name]

    def step(self):
        """Make the next tap, if there is one. Returns whether the game is over."""
        sight = self.page.evaluate(NEXT_TAP)
        if sight["at"]:
            self.page.mouse.click(*sight["at"])
        elif sight["paused"]:
            self.page.keyboard.press("Escape")
        elif sight["guarded"]:
            self.page.clock.fast_forward(600)
        else:
            self.page.wait_for_timeout(10)
        return sight["over"]


def play_out(*visitors):
    deadline = time.monotonic() + GAME_SECONDS
    while not min(visitor.step() for visitor in visitors):
        assert time.monotonic() < deadline, "the game does not end"
