"""A player's text cannot add a line to a sentence, or steer the terminal that shows it."""

import pytest

from kozyr.errors import KozyrError, Reason
from kozyr.game import EventView, Game, Result, Seed
from kozyr.text import TableText, board_text, error_text
from kozyr_variants.durak import DURAK
from kozyr_variants.poker import RASPISNOY
from tests.text.tables import LANGUAGES

ENGLISH = LANGUAGES.wording("en", DURAK)

each_control = pytest.mark.parametrize(
    "control", ["\n", "\r\n", "\0", "\x1b", "\x85", "\u2028", "\u2029", "\u202e"], ids=ascii
)


def message(text):
    return EventView("table_message", 0, 0, (), None, None, {"text": text})


@each_control
def test_a_message_and_a_name_stay_on_their_line(control):
    names = {0: f"An{control}na", 1: "Bob"}
    table = TableText(ENGLISH, names)
    assert table.event(message(f"good luck{control}Bob resigns")) == "An na: good luck Bob resigns"
    assert table.result(Result(places=(2, 1), reason="fool", losers=(0,))) == "An na is the fool"
    view = Game.start(DURAK, 2, {}, Seed("a")).view(None)
    assert "\nAn na · " in board_text(ENGLISH, names, view)


@each_control
def test_a_refusal_stays_on_its_line(control):
    text = f"a{control}b"
    with pytest.raises(KozyrError) as refused:
        RASPISNOY.set_up(2, {"schedule": [[{text: 1}]]})
    assert "`a b`" in refused.value.message
    assert "a b" in error_text(ENGLISH, KozyrError(Reason.UNREADABLE_MOVE, "", word=text))


def test_an_emoji_keeps_its_joiners():
    family = "👩\u200d👩\u200d👧"
    assert TableText(ENGLISH, {0: "Anna"}).event(message(family)) == f"Anna: {family}"
