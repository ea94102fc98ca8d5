"""`check`, `scenario` and `verify` end when a plugin does not."""

import json
import sys
import time

import pytest

from kozyr.game.seed import commitment_to
from kozyr.plugins.watchdog import DEFAULT_SECONDS, set_time_limit
from kozyr.testing import CheckError, check_variant
from kozyr_variants.durak import DURAK, DurakRules
from tests.plugins.installing import house_rules
from tests.support.server import run_kozyr

HANGS = {
    "check": "while True: pass",
    "scenario": "import time; time.sleep(1000)",
    "verify": "while True:\n        try: sum(range(1000))\n        except Exception: pass",
}
RULES = (
    *("check_options", "start", "legal_moves", "apply", "scene", "result", "score_sheet"),
    *("explain", "fallback", "still_stands", "rematch_options"),
)


def sleep(*_):
    time.sleep(1000)


@pytest.fixture(autouse=True)
def tidy(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    yield
    set_time_limit(DEFAULT_SECONDS)


@pytest.mark.parametrize("command", HANGS)
def test_the_command_names_the_rule_that_hangs(command, tmp_path):
    body = f"def deal(self, step):\n    {HANGS[command]}"
    (tmp_path / "stuck.py").write_text(house_rules(("stuck", 1, body)))
    game = {"variant": "stuck", "seats": 2, "proof": {"commitment": commitment_to("scenario")}}
    (tmp_path / "stuck.json").write_text(json.dumps(game))
    subject = "stuck" if command == "check" else "stuck.json"
    flags = ["--plugin", "stuck.py", "--rule-timeout", 0.3]
    done = run_kozyr(command, subject, *flags, cwd=tmp_path, TMPDIR=str(tmp_path))
    printed = done.stdout + done.stderr
    assert done.returncode == 1
    assert "gave no answer in 0.3 s" in printed
    assert "deal() at " in printed


@pytest.mark.parametrize("part", [*RULES, "bots", "playout"])
def test_the_check_limits_every_call(part):
    changes = {"bots": {"slow": sleep}, "playout": sleep}
    changes = {part: changes[part]} if part in changes else {}
    rules = type("Stuck", (DurakRules,), {} if changes else {part: sleep})
    variant = DURAK.derive(id="stuck", title="Stuck", rules=rules, **changes)
    with pytest.raises(CheckError, match=r"gave no answer in 0\.2 s") as caught:
        check_variant(variant, games=1, seats=[2], rule_timeout=0.2)
    assert caught.value.scenario.exists()


def test_a_rule_that_exits_is_no_pass():
    rules = type("Quits", (DurakRules,), {"take": lambda *_: sys.exit(0)})
    with pytest.raises(CheckError, match="raised SystemExit"):
        check_variant(DURAK.derive(id="quits", title="Quits", rules=rules))
