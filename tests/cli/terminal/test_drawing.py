"""Words and drawings, from messages written by hand for a game that the terminal has never met."""

import io

import grpc
import pytest
from rich.console import Console

from kozyr.cli.terminal.board import draw_hand, draw_moves, draw_table
from kozyr.cli.terminal.choices import meanings, numbered
from kozyr.cli.terminal.flags import read_options
from kozyr.cli.terminal.phrases import Language
from kozyr.cli.terminal.sheet import draw_result, draw_sheet
from kozyr.cli.terminal.words import Words
from kozyr.v1.table_pb2 import LAYOUT_PILE, Event, Move, Result, Row, State, Variant
from kozyr_client import CallError

ENGLISH = {
    "verb.defend": "Beat",
    "verb.take": "Take",
    "word.none": "no trump",
    "verb.trump": "Trump",
}
ENGLISH |= {"event.gave": "{seat} gives {cards} for {suit}", "event.odd": "{seat.__class__} {x}"}
RUSSIAN = {"verb.take": "Беру", "rule.not_held": "У вас нет {cards}."}
VARIANT = Variant(title="Snap", labels={"en": {"texts": ENGLISH}, "ru": {"texts": RUSSIAN}})


def move(text, *cards, target="", words=()):
    return Move(text=text, verb=text.split()[0], cards=cards, target=target, words=words)


DEFENCE = State(
    legal_moves=[
        move("take"),
        move("defend TS on 7S", "TS", target="7S"),
        move("defend AH on 7S", "AH", target="7S"),
        move("defend AH on 7D", "AH", target="7D"),
    ]
)


class Terminal:
    def __init__(self, language=Language.ENGLISH, encoding="utf-8", width=100, colours=None):
        self.file = io.TextIOWrapper(io.BytesIO(), encoding)
        self.console = Console(file=self.file, width=width, color_system=colours, no_color=False)
        self.words = Words(VARIANT, self.console, language)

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
        legal_moves=DEFENCE.legal_moves,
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
    drawings = [
        lambda words: draw_table(words, state),
        lambda words: words.event(Event(kind="gave", seat=1)),
        lambda words: words.event(Event(kind="table_joined", seat=1, values={"name": name})),
        lambda words: draw_sheet(words, [Row(cells=[{"total": 1}, {"total": 2}])], 100),
        lambda words: draw_result(words, Result(places=[1, 2], losers=[1])),
    ]
    for draw in drawings:
        terminal = Terminal(colours=colours)
        terminal.words.meet(state)
        assert shown in terminal.show(draw(terminal.words))


def test_a_game_without_labels_is_drawn_in_plain_ascii():
    terminal, state = Terminal(encoding="ascii"), table_with("Boris")
    words = terminal.words
    words.meet(state)
    shown = terminal.show(
        draw_table(words, state), draw_hand(words, state, 100), draw_moves(words, state)
    )
    for part in (
        "wild suit: H",
        "> Anna ## 3 you",
        "Boris ## 5 3 offline, dealer",
        "free",
        "waste pile [9D] (4)",
        "[10S] [X1] ##",
        "1 Take 2 Beat 10S on 7S",
    ):
        assert part in " ".join(shown.split())


@pytest.mark.parametrize(
    ("event", "sentence"),
    [
        (
            Event(kind="gave", seat=0, cards=["TH"], count=3, values={"suit": "S"}),
            "Seat 1 gives 10♥ ▒▒ for ♠",
        ),
        (Event(kind="called_snap", seat=1, values={"late": "true"}), "Seat 2 called snap late"),
        (Event(kind="odd", seat=0), "{seat.__class__} ?"),
    ],
)
def test_events_in_words(event, sentence):
    assert Terminal().words.event(event).plain == sentence


def test_a_refusal_is_translated_when_the_variant_has_the_words():
    words = Terminal(Language.RUSSIAN).words
    code = grpc.StatusCode.FAILED_PRECONDITION
    held = CallError(
        "You do not hold TS.", code, "ILLEGAL_MOVE", {"rule": "not_held", "cards": "TS"}
    )
    assert words.refusal(held).plain == "У вас нет 10♠."
    assert words.refusal(CallError("No hints here.", code, "HINTS_OFF")).plain == "No hints here."


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("en", "10s", ["defend TS on 7S"]),
        ("en", "A♥", ["defend AH on 7S", "defend AH on 7D"]),
        ("en", "ah on 7d", ["defend AH on 7D"]),
        ("en", "Beat 10♠ on 7♠", ["defend 10♠ on 7♠"]),
        ("en", "6c", ["defend 6c on 7S"]),  # so that the refusal is about the card
        ("en", "Trump no trump", ["trump none"]),
        ("ru", "беру", ["take"]),
        ("ru", "TAKE", ["take"]),
    ],
)
def test_what_a_typed_move_means(language, typed, meant):
    assert meanings(Terminal(Language(language)).words, DEFENCE, typed) == meant


def test_a_bid_goes_by_its_own_number():
    bids = State(legal_moves=[move(f"bid {n}", words=[str(n)]) for n in (0, 2)])
    assert {number: bid.text for number, bid in numbered(bids).items()} == {
        "0": "bid 0",
        "2": "bid 2",
    }


def test_a_wide_sheet_keeps_its_totals():
    cells = [{"bid": 3, "tricks": 2, "points": -200, "total": 1000 + seat} for seat in range(6)]
    terminal = Terminal(width=80)
    shown = terminal.show(draw_sheet(terminal.words, [Row(cells=cells, facts={"deal": "9"})], 80))
    assert all(f"3/2 {1000 + seat}" in shown for seat in range(6))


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
