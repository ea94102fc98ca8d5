"""The table line by line, for pipes, screen readers and terminals with no cursor control."""

import sys
from contextlib import closing

from rich.console import Console

from kozyr.cli.terminal.board import draw_hand, draw_moves, draw_table
from kozyr.cli.terminal.sitting import Page, Sitting
from kozyr.v1.table_pb2 import TABLE_STATUS_WAITING

_LINES_TO_CATCH_UP = 30


def play_by_lines(console: Console, sitting: Sitting) -> None:
    """Reads a line only when the table waits for the player. The end of input is `quit`."""
    with closing(sitting.client.watch_table(sitting.seat, after_seq=0)) as updates:
        for number, update in enumerate(updates):
            news = sitting.see(update)
            for line in news if number else news[-_LINES_TO_CATCH_UP:]:
                console.print(line, soft_wrap=True)
            if update.state.suspension or (update.state.status == TABLE_STATUS_WAITING and news):
                console.print(sitting.status(can_type=False), soft_wrap=True)
            if sitting.my_turn and update.state.seq > sitting.done_with:
                _ask(console, sitting)
            if sitting.leaving:
                return


def _ask(console: Console, sitting: Sitting) -> None:
    words, state = sitting.words, sitting.state
    console.print(draw_table(words, state), draw_hand(words, state, console.width))
    console.print(draw_moves(words, state))
    while state.seq > sitting.done_with and not sitting.leaving:
        console.print(words.say("your_move"), end="> ")
        typed = sys.stdin.readline()
        if not typed or not sys.stdin.isatty():
            console.print()
        reply = sitting.obey(typed or "/quit", state, console.width)
        if reply:
            console.print(reply.body if isinstance(reply, Page) else reply)
