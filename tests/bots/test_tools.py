"""The script that tunes the bots still runs."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("game", "weight"), [("team-durak", "end_take"), ("poker", "bid")])
def test_tuning_prints_weights(game, weight):
    command = [sys.executable, ROOT / "scripts/tune_bots.py", game, "--rounds", "5"]
    assert f"\n{weight} = " in subprocess.check_output(command, text=True)
