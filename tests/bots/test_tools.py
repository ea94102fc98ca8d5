"""The scripts that measure and tune the bots still run."""

import subprocess
import sys
from pathlib import Path

import pytest

from kozyr.bots.arena import Match, play_game
from tests.bench.baselines import game_numbers, old_bots
from tests.support.history import need_history

ROOT = Path(__file__).parents[2]


def test_the_baseline_is_the_released_bot():
    need_history()
    match = Match(variant="durak", bots=("old-basic", "old-basic"), seed="final")
    with old_bots(match) as guests:
        lengths = [play_game(match, number, guests).moves for number in (0, 2)]
    # As `kozyr arena` of 1.0.0 plays these two deals.
    assert lengths == [47, 63]


def test_seatings_that_repeat_are_left_out():
    assert game_numbers(("a", "b", "a", "b"), range(2)) == [0, 1, 4, 5]
    assert game_numbers(("a", "b", "b"), range(2)) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(("game", "weight"), [("team-durak", "end_take"), ("poker", "bid")])
def test_tuning_prints_weights(game, weight):
    command = [sys.executable, ROOT / "scripts/tune_bots.py", game, "--rounds", "5"]
    assert f"\n{weight} = " in subprocess.check_output(command, text=True)
