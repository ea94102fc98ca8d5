"""Drawings, from messages written for a game that the terminal has never met."""

import io

import pytest
from rich.console import Console

from kozyr.cli.table_flags import read_options
from kozyr.cli.terminal.board import draw_hand, draw_moves, draw_table, numbered
from kozyr.cli.terminal.display import Display
from kozyr.cli.terminal.flags import choose_language
from kozyr.cli.terminal.score_sheet import draw_result, draw_sheet
from kozyr.v1.game_service_pb2 import GetScoreSheetResponse
from kozyr.v1.table_pb2 import LAYOUT_PILE, Event, Move, Result, State, Variant

VARIANT = Variant(title="Snap", seat_facts=["dealer"], labels={"ru": {"texts": {"rank.Q": "Д"}}})


def move(text, label="", **parts):
    return Move(text=text, verb=text.split()[0], label=label, **parts)


class Terminal:
    def __init__(self, language="en", encoding="utf-8", width=100, colours=None):
        self.file = io.TextIOWrapper(io.BytesIO(), encoding)
        self.console = Console(file=self.file, width=width, color_system=colours, no_color=False)
        self.display = Display(VARIANT, self.console, language)

    def show(self, *parts):
        self.console.print(*parts)
        return self.file.buffer.getvalue().decode(self.file.encoding)


def table_with(name):
    return State(
        seat=0,
        seats=3,
        waiting_for=[0],
        players=[{"seat": 0, "name": "Anna"}, {"seat": 1, "name": name, "facts": {"lives": "3"}}],
        facts={"dealer": "1", "wild_suit": "H"},
        zones=[
            {"name": "hand", "seat": 0, "count": 3, "cards": ["TS", "X1"]},
            {"name": "hand", "seat": 1, "count": 5},
            {"name": "waste_pile", "count": 4, "cards": ["2C", "9D"], "layout": LAYOUT_PILE},
        ],
        legal_moves=[
            move("take", "Take"),
            move("defend TS on 7S", "Beat 7♠ with 10♠", cards=["TS"]),
        ],
    )


@pytest.mark.parametrize("colours", [None, "256"])
@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("[red]x", "[red]x"),
        ("<img src=x onerror=alert(1)>", "<img src=x onerror=alert(1)>"),
        (":smile: {count}", ":smile: {count}"),
        ("\x1b[2J\x07\n\x9b\u202e", r"\x1b[2J\x07\n\x9b\u202e"),
    ],
)
def test_a_name_is_only_ever_text(name, shown, colours):
    state = table_with(name)
    sheet = GetScoreSheetResponse(rows=[{"cells": [{"total": 1}, {"total": 2}]}])
    drawings = [
        lambda display: draw_table(display, state),
        lambda display: display.event(Event(kind="gave", seat=1, text=f"{name} gives 7♥")),
        lambda display: draw_sheet(display, sheet, 100),
        lambda display: draw_result(display, Result(places=[1, 2], losers=[1])),
        lambda display: draw_result(display, Result(text=f"{name} wins")),
    ]
    for draw in drawings:
        terminal = Terminal(colours=colours)
        terminal.display.learn_names(state)
        assert shown in terminal.show(draw(terminal.display))


def test_a_game_without_labels_is_drawn_in_plain_ascii():
    terminal, state = Terminal(encoding="ascii"), table_with("Boris")
    display = terminal.display
    display.learn_names(state)
    shown = terminal.show(
        draw_table(display, state), draw_hand(display, state, 100), draw_moves(display, state)
    )
    for part in (
        "wild suit: H",
        "> Anna ## 3 you",
        "Boris ## 5 3 offline, dealer",
        "free",
        "waste pile [9D] (4)",
        "[10S] [X1] ##",
        "1 Take 2 Beat 7S with 10S",
    ):
        assert part in " ".join(shown.split())


def test_the_table_shows_the_notice_a_partner_a_display_name_and_why_a_move_is_barred():
    terminal, state = Terminal("ru-RU"), table_with("\u3164")
    state.players[1].display_name = "Игрок 2"
    state.zones[0].cards[0] = "QH"
    state.notice = "Мизер"
    state.teams.add(seats=[0, 1])
    state.barred_moves.add(move=move("bid 1", words=["1"]), reason="Заказать 1 нельзя.")
    display = terminal.display
    display.learn_names(state)
    shown = terminal.show(
        draw_table(display, state), draw_hand(display, state, 100), draw_moves(display, state)
    )
    for part in ("Игрок 2", "партнёр", "Мизер", "[Д♥]", "Заказать 1 нельзя."):
        assert part in shown


def test_the_result_ranks_a_forfeit_last():
    terminal = Terminal()
    ranked = [{"seat": 0, "place": 2, "forfeited": True}, {"seat": 1, "place": 1}]
    shown = terminal.show(draw_result(terminal.display, Result(places=[1, 2], participants=ranked)))
    assert "1 │ Seat 2 │ │ 2 │ Seat 1" in " ".join(shown.split())


def test_a_bid_goes_by_its_own_number():
    bids = State(legal_moves=[move(f"bid {n}", words=[str(n)]) for n in (0, 2)])
    assert {number: bid.text for number, bid in numbered(bids).items()} == {
        "0": "bid 0",
        "2": "bid 2",
    }


def test_a_wide_sheet_keeps_its_totals():
    cells = [{"bid": 3, "tricks": 2, "points": -200, "total": 1000 + seat} for seat in range(6)]
    terminal = Terminal(width=80)
    sheet = GetScoreSheetResponse(rows=[{"cells": cells, "facts": {"deal": "9"}}])
    shown = terminal.show(draw_sheet(terminal.display, sheet, 80))
    assert all(f"3/2 {1000 + seat}" in shown for seat in range(6))


def test_a_sheets_own_columns_stand_apart_in_the_games_order():
    terminal = Terminal()
    cells = [
        {"total": 7, "tricks": 0, "values": {"contract": "misère", "pool": "10"}},
        {"total": -3, "values": {"pool": "2"}},
    ]
    names = {"contract": "Game", "tricks": "Tricks", "pool": "Pool", "total": "Total"}
    sheet = GetScoreSheetResponse(
        rows=[{"cells": cells, "facts": {"deal": "1"}}],
        columns=[{"name": name, "title": title} for name, title in names.items()],
    )
    shown = terminal.show(draw_sheet(terminal.display, sheet, 80))
    lines = [line.split("│")[1:-1] for line in shown.splitlines() if "│" in line]
    assert [[cell.strip() for cell in line] for line in lines] == [
        ["deal", "Player", "Game", "Tricks", "Pool", "Total"],
        ["1", "Seat 1", "misère", "0", "10", "7"],
        ["", "Seat 2", "", "", "2", "-3"],
    ]


@pytest.mark.parametrize(
    ("flag", "locale", "language"),
    [
        (None, "ru_RU.UTF-8", "ru-RU"),
        (None, "C.UTF-8", "en"),
        (None, "POSIX", "en"),
        ("RU", "C", "ru"),
    ],
)
def test_the_language_is_the_flags_or_else_the_locales(flag, locale, language, monkeypatch):
    monkeypatch.setenv("LC_ALL", locale)
    assert choose_language(flag) == language


def test_options_by_flag():
    flags = ["deck=52", "teams=True", "throw-order=free", 'jokers=["7S"]', "max_hand=null", "x=NaN"]
    assert read_options(flags) == {
        "deck": 52,
        "teams": True,
        "throw_order": "free",
        "jokers": ["7S"],
        "max_hand": None,
        "x": "NaN",
    }
    with pytest.raises(SystemExit, match="NAME=VALUE"):
        read_options(["deck"])
