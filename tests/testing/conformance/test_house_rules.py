"""House rules are checked alone and together, and the smallest failing combination is named."""

import re

import pytest

from kozyr.testing import CheckError, check_house_rule, check_scenario, check_variant, read_scenario
from kozyr_variants.durak import DURAK, DurakRules
from tests.plugins.broken_rules import RULES

FAULTS = {
    "knock-names-its-seat": r"A leak through who may make a side move: seats\(\) of knock",
    "knock-explains-too-much": r"A leak through a refusal: the answer to 'knock.*too_soon",
    "knock-peeks-for-bots": r"A leak through a bot's move: SideMove.is_sensible\(\)",
    "knock-with-another-verb": r"The side move knock lists 'attack AS 1'",
    "bars-by-the-next-card": r"A leak through a barred move",
    "advises-from-the-other-hand": r"A leak through a bot's move: sensible_moves\(\)",
}


def failure_of(id, *others, **settings):
    with pytest.raises(CheckError) as caught:
        check_house_rule(RULES[id], variants=[DURAK], others=map(RULES.get, others), **settings)
    return caught.value


@pytest.mark.parametrize("id", FAULTS)
def test_a_broken_rule_fails_alone(id):
    with pytest.raises(CheckError, match=f"durak \\+ {id} failed the check. {FAULTS[id]}"):
        check_variant(DURAK.with_house_rules([RULES[id]]), games=8)


def test_a_sound_rule_passes_on_every_variant_and_beside_each_other_rule():
    others = [RULES["five-cards"], RULES["knock-names-its-seat"]]  # the second has the same verb
    report = check_house_rule(RULES["knock"], others=others, games=3, seats=[2, 3])
    assert report.games == 6
    assert {"durak + knock", "transfer-durak + knock"} < set(report.combinations)
    assert {name.partition(" + ")[2] for name in report.combinations} == {
        "knock",
        "five-cards + knock",
    }
    assert {"knock:title", "knock:verb.knock"} <= set(report.labels_lacking["ru"])


def test_two_sound_rules_that_leak_together_are_named_without_the_bystanders():
    error = failure_of("counts-trumps", "five-cards", "burns-cards", "knock", games=6, seats=[2])
    assert str(error).startswith(
        "The smallest combination that fails is durak + burns-cards + counts-trumps.\n"
        "durak + burns-cards + counts-trumps failed the check. A leak through a fact: trumps_gone"
    )
    assert set(read_scenario(error.scenario).house_rules) == {"burns-cards", "counts-trumps"}
    check_scenario(error.scenario, *RULES.values())


def test_a_fault_in_another_rule_is_not_blamed_on_this_one():
    error = failure_of("does-nothing", "knock-with-another-verb", "five-cards", games=4, seats=[2])
    assert str(error).startswith(
        "The smallest combination that fails is durak + knock-with-another-verb. "
        "It fails without does-nothing."
    )


def test_a_rules_own_options_are_sampled():
    error = failure_of("cursed", games=6, seats=[2])
    assert "Cards are lost" in str(error)
    assert read_scenario(error.scenario).house_rules == {"cursed": {"cursed": True}}


def test_rematches_are_played_with_the_carry():
    error = failure_of("tiring", games=1)
    assert "too tired" in str(error)
    assert read_scenario(error.scenario).rig.carry == [{"tiring": {"times": 2}}] * 2
    assert re.search(r"again: .* --seed check .* --rule tiring --alone", str(error))


STASH = {}


class StashesTheStock(DurakRules):
    def score_sheet(self, state):
        STASH["next"] = " ".join(map(str, state.stock))
        return ()


def test_a_sentence_cannot_tell_of_hidden_cards():
    labels = {"en": {"notice.next": "Next come {next}"}}
    variant = DURAK.derive(
        id="tells",
        title="Tells",
        rules=StashesTheStock,
        labels=labels,
        text_values=lambda *_: STASH,
    )
    with pytest.raises(CheckError, match=r"A leak through a text: .*Next come"):
        check_variant(variant)
