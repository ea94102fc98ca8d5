"""An author with a plugin file selects it, is told where it fails, and sees the failing game."""

import json
import re
import subprocess

import pytest

from kozyr.cli.selection import choose_game
from kozyr.cli.takeover import take_over
from tests.support.server import KOZYR, clean_environment, run_kozyr

RULE = """from kozyr.game import HouseRule, hookimpl
from kozyr_variants.durak import DurakRules

class Harmless(DurakRules):
    def apply(self, state, seat, move, step):
        return super().apply(state, seat, move, step)

class Fragile(DurakRules):
    def apply(self, state, seat, move, step):
        if seat == 1:
            return 1 / 0
        return super().apply(state, seat, move, step)

@hookimpl
def register_house_rules():
    rules = {"fragile": Fragile, "harmless": Harmless}
    return [HouseRule(id=id, title=id, family=DurakRules, rules=rules[id]) for id in rules]
"""
REPORT = (
    r"The house rule fragile failed: ZeroDivisionError: division by zero\n"
    r"(.*\n)*.*mine\.py:11 in apply\n +return 1 / 0"
)
SCENARIO = {
    "variant": "durak",
    "seats": 2,
    "house_rules": {"fragile": {}},
    "rig": {"deals": [{"hands": ["6H 7S 8S 9S TS JS", "7H 6C 7C 8C 9C AS"], "stock": "AH"}]},
    "steps": [
        {"seat": 0, "move": "attack AS", "refused": "ILLEGAL_MOVE"},
        {"seat": 0, "move": "attack 7S"},
        {"seat": 1, "move": "defend AS on 7S"},
    ],
}


@pytest.fixture
def plugin(tmp_path):
    (file := tmp_path / "mine.py").write_text(RULE)
    return file


@pytest.fixture
def scenario(tmp_path):
    (file := tmp_path / "game.json").write_text(json.dumps(SCENARIO))
    return file


def play(plugin, *args, typed):
    home = {"HOME": str(plugin.parent), "XDG_CONFIG_HOME": str(plugin.parent)}
    command = [*KOZYR, "play", "--plugin", plugin, "--bot-delay=0", *args]
    environment = clean_environment(**home, LC_ALL="C.UTF-8")
    return subprocess.run(command, input=typed, capture_output=True, text=True, env=environment)


def test_a_file_alone_selects_its_rules_and_a_variant_that_takes_them(plugin, tmp_path):
    assert choose_game(None, {}, [plugin]) == ("durak", {"fragile": {}, "harmless": {}})
    assert choose_game(None, {"harmless": {}}, [plugin]) == ("durak", {"harmless": {}})
    assert choose_game("transfer-durak", {}, [plugin]) == ("transfer-durak", {})
    for_poker = RULE.replace("DurakRules", "PokerRules").replace(".durak", ".poker")
    (other := tmp_path / "other.py").write_text(for_poker)
    assert choose_game(None, {}, [other])[0] == "raspisnoy"


@pytest.mark.slow
def test_a_demo_names_the_rule_that_failed_and_its_line(plugin):
    done = run_kozyr("demo", "--plugin", plugin)
    assert done.returncode == 1
    assert re.search(REPORT, done.stderr), done.stderr


@pytest.mark.slow
def test_play_stops_when_a_bots_move_raises_and_keeps_the_seat(plugin):
    done = play(plugin, typed="1\n" * 5)
    assert done.returncode == 1
    assert re.search(REPORT, done.stderr), done.stderr
    assert "kozyr play --resume" in done.stdout


@pytest.mark.slow
def test_a_failing_scenario_is_taken_over_before_its_failing_move(plugin, scenario):
    done = play(plugin, "--from", scenario, typed="defend AS on 7S\n")
    assert re.search(r"At step 3 .*ZeroDivisionError(.*\n)*.*attacks with 7♠", done.stdout)
    assert re.search(REPORT, done.stderr), done.stderr
    assert "rules of durak" not in done.stdout + done.stderr


@pytest.mark.parametrize(("steps", "seat", "moves"), [(0, 0, []), (2, 1, ["attack 7S"])])
def test_a_scenario_is_taken_over_after_any_step(plugin, scenario, steps, seat, moves):
    taken = take_over(scenario, [plugin], steps)
    assert (taken.seat, [each["move"] for each in taken.rig["moves"]]) == (seat, moves)


def test_a_scenario_is_shown_step_by_step_up_to_its_failure(plugin, scenario):
    done = run_kozyr("scenario", "--show", "--plugin", plugin, scenario, LC_ALL="C.UTF-8")
    start, refused, attack, failed = done.stdout.split("== ")[1:]
    assert all(card in start for card in ("6♥", "A♠", "A♥")) and "Seat 0 is to move" in start
    assert refused.startswith("Step 1, seat 0: attack AS\n  Refused:")
    assert "Seat 0 attacks with 7♠" in attack
    assert re.search("Seat 1 is to move: .*defend AS on 7S", attack)
    assert re.match(r"Step 3, seat 1: defend AS on 7S\nFAIL(.*\n)*.*mine.py:11", failed)
    assert done.returncode == 1
