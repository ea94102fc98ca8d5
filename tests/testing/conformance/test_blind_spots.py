"""The check aims at what random play seldom reaches, and says what it still did not see."""

import re
from itertools import islice

import pytest

from kozyr.testing import CheckError, check_variant
from kozyr.testing.conformance.cases import cases
from kozyr_variants.durak import DURAK
from kozyr_variants.poker.raspisnoy import RASPISNOY
from tests.support.server import run_kozyr
from tests.testing.conformance import blind_spots

SHORT = {"games": 1, "seats": [3], "options": [{"schedule": [[{"cards": 2}]]}]}
RULE = '''from kozyr.game import HouseRule, hookimpl
from kozyr_variants.durak import DurakRules

def title():
    return "Mine"

class Mine(DurakRules):
    def beats(self, card, attack, trump):
        """Line 11 is never reached."""
        if self.seats > 100:
            return (
                1 / 0
            )
        return super().beats(card, attack, trump)

    def unused(self):
        return None

@hookimpl
def register_house_rules():
    return [HouseRule(id="mine", title=title(), family=DurakRules, rules=Mine)]
'''


def test_one_verb_among_many_moves_is_played_often():
    with pytest.raises(CheckError, match=r"result\(\) at .* raised ZeroDivisionError"):
        check_variant(blind_spots.AUCTION)


def test_most_games_have_a_rules_own_kind_of_deal():
    sampled = islice(cases(RASPISNOY.with_house_rules([blind_spots.PEEKS]), "kinds"), 40)
    assert sum("giving" in str(case.options) for case in sampled) >= 25


def test_legal_moves_cannot_tell_of_the_cards_being_passed():
    variant = RASPISNOY.with_house_rules([blind_spots.PEEKS])
    schedule = [[{"cards": 9}, {"cards": 9, "kind": "giving"}, {"cards": 9}]]
    with pytest.raises(CheckError, match=r"legal_moves\(\) has .*'give .* only in one") as caught:
        check_variant(variant, games=4, seats=[4], options=[{"schedule": schedule}])
    assert str(caught.value).count("'give ") <= 4


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        (blind_spots.OPENS_TOO_SOON, "zone hand: everyone, in phase bidding"),
        (blind_spots.OPENS_EVERY_HAND, "zone hand: everyone, in phase playing, for all seats"),
    ],
    ids=["phase", "seats"],
)
def test_a_golden_line_for_open_play_excuses_nothing_else(tmp_path, rule, line):
    sound = check_variant(RASPISNOY.with_house_rules([blind_spots.OPEN_PLAY]), **SHORT)
    assert "zone hand: everyone, in phase playing\n" in sound.visibility
    (golden := tmp_path / "golden.txt").write_text(sound.visibility + "zone hand: everyone\n")
    with pytest.raises(CheckError, match=f"add these lines to it:\n{line}$"):
        check_variant(RASPISNOY.with_house_rules([rule]), golden=golden, **SHORT)


def test_a_card_that_is_shown_and_then_drawn_is_reported_and_no_leak():
    report = check_variant(DURAK.with_house_rules([blind_spots.SHOWS_THE_DRAW]), games=1)
    assert "fleeting flashed" in report.visibility.splitlines()


@pytest.mark.slow
def test_a_file_alone_is_checked_with_its_unreached_lines_alike_in_any_number_of_jobs(tmp_path):
    (file := tmp_path / "mine[1].py").write_text(RULE)
    flags = ["check", "--plugin", file, "--alone", "--games=2", "--seats=2"]
    one, two = (run_kozyr(*flags, f"--jobs={jobs}") for jobs in (1, 2))
    assert f"Lines that never ran:\n{file}: 11, 17\n" in one.stdout, one.stderr
    assert two.stdout == one.stdout

    file.write_text(RULE.replace("if self.seats > 100:", "while True: pass\n        if True:"))
    hung = run_kozyr(*flags, "--jobs=2", "--rule-timeout=1")
    assert re.search(r"beats\(\) at .*:10 gave no answer(.*\n)*  again:", hung.stderr)
