import json
import re
import subprocess
import sys

import pytest

from kozyr.errors import KozyrError
from kozyr.game import Move
from kozyr.plugins import Catalogue
from kozyr.testing import CheckError, ScenarioError, check_scenario, check_variant, read_scenario
from kozyr.testing.scenarios.local import LocalTable
from tests.plugins.examples import CRAZY_EIGHTS
from tests.testing.conformance import broken
from tests.testing.conformance.broken import BROKEN, variant_of


def failure_of(variant, **settings):
    with pytest.raises(CheckError) as caught:
        check_variant(variant, max_moves=2000, **settings)
    return caught.value


def detail(error, name):
    return re.search(rf"^  {name}: +(.*)$", str(error), re.MULTILINE)[1]


def game_after(file, variant):
    catalogue = Catalogue()
    catalogue.add(variant, "the test")
    table = LocalTable(scenario := read_scenario(file), catalogue)
    for step in scenario.steps:
        table.take(step.seat, step)
    return table.game


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_plugin_fails_with_a_message_that_points_at_the_cause(name):
    variant, message = BROKEN[name]
    # These two are judged only after the last game.
    games = 3 if name in ("DisclosesEverything", "ListsMovesInSetOrder") else 30
    assert re.search(message, str(failure_of(variant, games=games)))


def test_a_bot_must_choose_a_legal_move():
    variant = variant_of(CRAZY_EIGHTS.rules, bots={"lazy": lambda sight: Move("pass")})
    assert "The bot lazy gives 'pass'" in str(failure_of(variant))


def test_the_scenario_of_a_dead_end_leads_to_it():
    variant, _ = BROKEN["CannotPass"]
    game = game_after(failure_of(variant).scenario, variant)
    assert not game.result
    assert not game.legal_moves(game.waiting_for[0])


def test_the_scenario_of_an_exception_raises_it_at_its_last_step():
    variant, _ = BROKEN["RaisesOnAnEight"]
    error = failure_of(variant)
    assert isinstance(error.__cause__, ZeroDivisionError)
    last = len(read_scenario(error.scenario).steps)
    with pytest.raises(ScenarioError, match=rf"At step {last} .*\n.*ZeroDivisionError"):
        check_scenario(error.scenario, variant)


def test_the_two_scenarios_of_a_leak_differ_in_what_leaked():
    variant, _ = BROKEN["FactTellsWhoHoldsAnEight"]
    error = failure_of(variant, options=[{"reshuffles": 0}])
    one, other = (game_after(detail(error, name), variant) for name in ("scenario", "exchanged"))
    assert one.view(None).zones == other.view(None).zones
    assert one.view(None).players != other.view(None).players


def test_options_are_sampled_and_the_printed_case_fails_again():
    variant = variant_of(broken.BreaksUnderAnOption, options=broken.RareOptions)
    error = failure_of(variant)
    options = json.loads(detail(error, "options"))
    assert options["cursed"] is True
    seed, seats = detail(error, "seed"), int(detail(error, "seats"))
    again = failure_of(variant, games=1, seed=seed, seats=[seats], options=[options])
    assert again.scenario.read_text() == error.scenario.read_text()


def test_the_authors_own_options_replace_the_samples():
    variant = variant_of(broken.BreaksUnderAnOption, options=broken.RareOptions)
    report = check_variant(variant, games=3, seats=[2, 4], options=[{"first_dealer": 3}])
    assert report.seats == (4,)


@pytest.mark.parametrize(
    ("settings", "says"),
    [({"options": [{"reshufles": 1}]}, "Did you mean reshuffles"), ({"seats": [9]}, "not 9")],
)
def test_a_table_that_cannot_be_played_is_refused_rather_than_skipped(settings, says):
    with pytest.raises(KozyrError, match=says):
        check_variant(CRAZY_EIGHTS, **settings)


@pytest.mark.parametrize(
    ("rules", "declared"),
    [(broken.SkipsOpenly, "disclosed skipped_to"), (broken.FlashesADrawnCard, "fleeting drew")],
)
def test_what_the_rules_declare_is_excused_and_reported(rules, declared):
    assert declared in check_variant(variant_of(rules), games=3).visibility.splitlines()


def test_hidden_moves_and_reshuffles_of_hidden_cards_are_no_leak():
    report = check_variant(variant_of(broken.BuriesCardsFaceDown), games=3)
    assert report.exchanges > 30
    assert report.exchanges_skipped == 0


def test_a_zone_wrongly_declared_visible_differs_from_the_golden_file(tmp_path):
    golden = tmp_path / "visibility.txt"
    assert "has been written" in str(failure_of(CRAZY_EIGHTS, games=1, golden=golden))
    golden.write_bytes(b"\xef\xbb\xbf" + golden.read_bytes().replace(b"\n", b"\r\n"))
    check_variant(CRAZY_EIGHTS, games=1, golden=golden)
    error = failure_of(variant_of(broken.OpenHands), games=1, golden=golden)
    assert str(error).endswith("add these lines to it:\nzone hand: everyone")
    golden.write_text("zone hand: its owner", encoding="utf-16")
    assert "is not in UTF-8" in str(failure_of(CRAZY_EIGHTS, games=1, golden=golden))


def test_rules_defined_inside_a_function_get_advice():
    class Local(CRAZY_EIGHTS.rules):
        pass

    assert "top level of a module" in str(failure_of(variant_of(Local), games=1))


@pytest.mark.parametrize("guard", ['if __name__ == "__main__": ', ""])
def test_a_script_can_check_its_own_rules_and_never_starts_itself_for_ever(tmp_path, guard):
    script = tmp_path / "mine.py"
    script.write_text(
        "from kozyr.testing import check_variant\n"
        "from kozyr_variants.durak import DURAK, DurakRules\n"
        "class Mine(DurakRules): pass\n"
        f"{guard}check_variant(DURAK.derive(id='mine', title='Mine', rules=Mine), games=1)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.returncode == (0 if guard else 1), done.stderr
    assert guard or 'under `if __name__ == "__main__":`' in done.stderr
