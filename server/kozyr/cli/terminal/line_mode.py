"""The table line by line, for pipes, screen readers and terminals with no cursor control."""

import sys
from contextlib import closing

from rich.console import Console

from kozyr.cli.terminal.board import draw_hand, draw_moves, draw_table
from kozyr.cli.terminal.session import Page, Session
from kozyr.v1.table_pb2 import TABLE_STATUS_WAITING

_LINES_TO_CATCH_UP = 30


def play_by_lines(console: Console, session: Session) -> None:
    """Reads a line only when the table waits for the player. The end of input is `quit`."""
    with closing(session.client.watch_table(session.seat, after_seq=0)) as updates:
        for number, update in enumerate(updates):
            news = session.see(update)
            for line in news if number else news[-_LINES_TO_CATCH_UP:]:
                console.print(line, soft_wrap=True)
            if update.state.suspension or (update.state.status == TABLE_STATUS_WAITING and news):
                console.print(session.status(can_type=False), soft_wrap=True)
            if session.my_turn and update.state.seq > session.done_with:
                _ask(console, session)
            if session.leaving:
                return


def _ask(console: Console, session: Session) -> None:
    display, state = session.display, session.state
    console.print(draw_table(display, state), draw_hand(display, state, console.width))
    console.print(draw_moves(display, state))
    while state.seq > session.done_with and not session.leaving:
        console.print(display.sentence(state.prompt), end="> ")
        typed = sys.stdin.readline()
        if not typed or not sys.stdin.isatty():
            console.print()
        reply = session.handle(typed or "/quit", state, console.width)
        if reply:
            console.print(reply.body if isinstance(reply, Page) else reply)
