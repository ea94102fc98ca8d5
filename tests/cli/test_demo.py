import re

from tests.support.server import run_kozyr

HOUSE_RULE = """
from kozyr.game import hookimpl
from kozyr_variants.durak.throw_in import DURAK

@hookimpl
def register_variants():
    labels = {"en": {"event.attacked": "{seat} lunges with {cards}"}}
    return [DURAK.derive(id="fencing", title="Fencing", labels=labels)]
"""


def test_a_plugin_is_played_to_the_end_in_its_own_words_and_a_seed_repeats_it(tmp_path):
    (plugin := tmp_path / "fencing.py").write_text(HOUSE_RULE)
    first, second = [
        run_kozyr("demo", "--plugin", plugin, "--seed=1", LC_ALL="C.UTF-8") for _ in "12"
    ]
    assert first.returncode == 0, first.stderr
    assert first.stdout.startswith("Fencing")
    assert re.search(
        r"Anna lunges with \w+[♠♣♦♥].*The game is over.*Place", first.stdout, re.DOTALL
    )
    assert second.stdout == first.stdout


def test_poker_shows_its_sheet_on_an_ascii_terminal():
    schedule = 'schedule=[[{"cards": 1}, {"cards": 2}]]'
    done = run_kozyr(
        "demo", "raspisnoy", "--seats=3", "-o", schedule, "--lang=en", PYTHONIOENCODING="ascii"
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.isascii() and "?" not in done.stdout
    assert done.stdout.count("takes the trick") == 3
    assert re.search(r"\| Deal .* Anna +\| Boris +\| Vera .*Settlement", done.stdout, re.DOTALL)


def test_house_rules_in_russian():
    rules = ["--rule=jokers", "--rule=epaulettes"]
    done = run_kozyr("demo", *rules, "--seed=1", "--lang=ru", LC_ALL="C.UTF-8")
    assert done.stdout.startswith("Подкидной дурак · Погоны · Джокеры"), done.stderr
    assert "джокер" in done.stdout
    assert set(re.findall("[A-Za-z]+", done.stdout)) == {"seed"}


def test_mistakes_get_a_sentence(tmp_path):
    (plugin := tmp_path / "broken.py").write_text("1 / 0")
    for args, says in [(["durac"], "Did you mean durak"), (["--plugin", plugin], "ZeroDivision")]:
        done = run_kozyr("demo", *args)
        assert (done.returncode, done.stdout) == (1, "")
        assert says in done.stderr and "Traceback" not in done.stderr
