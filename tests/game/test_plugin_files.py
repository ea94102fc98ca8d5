"""Files given with --plugin import each other by name."""

import os

import pytest

from kozyr.plugins import load_catalogue
from kozyr.plugins.files import import_file

GAME = """
from kozyr.game import hookimpl
from kozyr_variants.durak import DURAK, DurakRules

from club_words import TITLE

class ClubRules(DurakRules):
    pass

@hookimpl
def register_variants():
    return [DURAK.derive(id="club", title=TITLE, rules=ClubRules)]
"""
RULE = """
from club_game import ClubRules
from kozyr.game import HouseRule, hookimpl

@hookimpl
def register_house_rules():
    return [HouseRule(id="club-rule", title="Club rule", family=ClubRules)]
"""


@pytest.mark.parametrize("step", [1, -1], ids=["game first", "rule first"])
def test_files_share_their_classes_from_any_folder_in_any_order(tmp_path, step):
    game, rule = tmp_path / "games" / "club_game.py", tmp_path / "club_rule.py"
    game.parent.mkdir()
    game.write_text(GAME)
    game.with_name("club_words.py").write_text(f"TITLE = 'Club {step}'")
    rule.write_text(RULE)

    catalogue = load_catalogue([game, rule][::step])
    assert catalogue.failures == []
    assert catalogue.newest("club", ["club-rule"]).title == f"Club {step}"


def test_a_neighbour_does_not_hide_an_installed_module(tmp_path):
    (tmp_path / "colorsys.py").write_text("raise SystemExit('the neighbour was imported')")
    (tmp_path / "club_words.py").write_text("from colorsys import __name__ as TITLE")
    (tmp_path / "club_game.py").write_text(GAME)
    assert load_catalogue([tmp_path / "club_game.py"]).newest("club").title == "colorsys"


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    file = tmp_path / "mine.py"
    for size in 5, 6:
        file.write_text(f"HAND_SIZE = {size}")
        os.utime(file, (1, 1))
        assert size == import_file(file).HAND_SIZE
