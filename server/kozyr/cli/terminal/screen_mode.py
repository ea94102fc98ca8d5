"""The table on the whole screen, redrawn as others move while the player types."""

import math
import queue
import threading
import time

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.live import Live
from rich.padding import Padding
from rich.segment import Segment, SegmentLines
from rich.text import Text

from kozyr.cli.terminal.board import draw_hand, draw_moves, draw_table
from kozyr.cli.terminal.keyboard import END_OF_INPUT, keyboard
from kozyr.cli.terminal.score_sheet import draw_result
from kozyr.cli.terminal.session import Page, Session
from kozyr.cli.terminal.text import inert
from kozyr.game.moves import MAX_MOVE_LENGTH
from kozyr.v1.game_service_pb2 import WatchTableResponse
from kozyr_client import CallError

_TICK = 0.05
_SCROLLS = {"\x1b[A": -1, "\x1bOA": -1, "\x1b[B": 1, "\x1bOB": 1, "\x1b[5~": -10, "\x1b[6~": 10}

Lines = list[list[Segment]]


def play_on_screen(console: Console, session: Session) -> None:
    inbox: queue.SimpleQueue[WatchTableResponse | CallError] = queue.SimpleQueue()

    def watch() -> None:
        try:
            for update in session.client.watch_table(session.seat, after_seq=0, follow=True):
                if session.leaving:
                    return
                inbox.put(update)
        except CallError as error:
            inbox.put(error)

    threading.Thread(target=watch, daemon=True).start()
    screen = Screen(session)
    screen.take(inbox.get())
    with keyboard() as read, Live(screen, console=console, screen=True, auto_refresh=False) as live:
        drawn = None
        while not session.leaving:
            keys = read(_TICK)
            # Keys first: they answer what was on the screen, not what has arrived since.
            for key in keys:
                screen.press(key, console.width)
            news = not inbox.empty()
            while not inbox.empty() and not session.leaving:
                screen.take(inbox.get())
            if keys or news or drawn != (console.size, screen.clock()):
                drawn = (console.size, screen.clock())
                live.refresh()


class Screen:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._typed = ""
        self._seen = session.state  # what the player was looking at when he began to type
        self._note = Text()
        self._page: Page | None = None
        self._scroll = 0
        self._deadline: float | None = None

    def take(self, update: WatchTableResponse | CallError) -> None:
        if isinstance(update, CallError):
            if self._session.over:  # the result stays up, whatever becomes of the next table
                return
            raise update
        self._session.see(update)
        clock = self._session.state.clock
        left = (clock.deadline.ToMilliseconds() - clock.server_time.ToMilliseconds()) / 1000
        self._deadline = time.monotonic() + left if clock.HasField("deadline") else None

    def clock(self) -> str:
        if self._deadline is None:
            return ""
        minutes, seconds = divmod(max(0, math.ceil(self._deadline - time.monotonic())), 60)
        return f"  {minutes}:{seconds:02}"

    def press(self, key: str, width: int) -> None:
        if not self._typed:
            self._seen = self._session.state
        if key in ("\n", "\r"):
            reply = self._session.handle(self._typed, self._seen, width)
            self._typed = ""
            self._note = reply if isinstance(reply, Text) else Text()
            self._page = reply if isinstance(reply, Page) else None
            self._scroll = 10**9 if self._page and self._page.from_end else 0
        elif key in ("\x7f", "\b"):
            self._typed = self._typed[:-1]
        elif key in ("\x1b", "\x15"):  # Esc and Ctrl-U
            self._typed, self._page = "", None
        elif key == END_OF_INPUT:
            self._session.leaving = True
        elif key in _SCROLLS:
            self._scroll += _SCROLLS[key]
        elif key.isprintable() and len(self._typed) < MAX_MOVE_LENGTH:
            self._typed += key

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        def lines(*parts: RenderableType) -> Lines:
            return console.render_lines(Group(*parts), options.update(height=None))

        session, display, state = self._session, self._session.display, self._session.state
        height = options.size.height
        advice = "" if self._typed else display.label("scroll" if self._page else "keys")
        prompt = Text.assemble(
            ("> ", "bold"), inert(self._typed), (" ", "reverse"), (advice, "dim")
        )
        status = session.status() + self.clock()
        status.stylize("bold yellow" if session.my_turn else "")
        status += Text("  ") + self._note
        if self._page:
            foot = lines(status, prompt)
            page, room = lines(self._page.body), max(height - len(foot), 0)
            self._scroll = max(0, min(self._scroll, len(page) - room))
            head, middle = page[self._scroll : self._scroll + room], []
        else:
            own: RenderableType = draw_hand(display, state, options.max_width - 1)
            if state.HasField("result"):
                own = draw_result(display, state.result)
            foot = lines(Padding(own, (0, 1)), status, draw_moves(display, state), prompt)
            head = lines(draw_table(display, state))
            middle = lines(Padding(Group(*list(session.log)[-height:]), (0, 2, 1, 2)))
        # The prompt and the moves always fit; the log gives way first, and then the table.
        head = head[: max(height - len(foot), 0)]
        room = max(height - len(foot) - len(head), 0)
        middle = middle[-room:] if room else []
        gap: Lines = [[]] * (room - len(middle))
        yield SegmentLines([*head, *middle, *gap, *foot][-height:], new_lines=True)
