"""Cards given away through an exception, a refusal, or an event that names an open zone."""

import pytest

from kozyr.api.render.patches import Difference
from kozyr.testing import CheckError, check_variant
from kozyr_variants.durak import DURAK
from tests.plugins.leaks import VARIANTS

NAMES_A_CARD = r"A leak through a refusal: the answer to 'defend \w\w on \w\w' names a card"
FAULTS = {
    "refuses-from-apply": r"take\(\) at .*leaks.py:\d+ .*IllegalMoveError.*say why in explain",
    "hints-at-the-stock": NAMES_A_CARD + r".*Wait for \w\w",
    "hints-in-a-value": NAMES_A_CARD + r".*'next': '\w\w'",
    "hints-at-a-suit": r"A leak through a refusal: the answer to 'defend .*'next'.* in one game",
    "draws-from-the-trump": "A leak through an event: drew shows",
    "draws-to-the-trump": "A leak through an event: drew shows",
    "passes-the-stock-by-the-trump": "A leak through an event: took shows",
}


@pytest.mark.parametrize("id", VARIANTS)
def test_the_check_finds_it(id):
    with pytest.raises(CheckError, match=FAULTS[id]):
        check_variant(VARIANTS[id])


def test_near_misses_reach_every_refusal_of_durak_and_the_rest_are_reported():
    variant = DURAK.derive(id="mine", title="Mine", labels={"en": {"rule.on_sunday": "Not today."}})
    report = check_variant(variant, games=3, options=[{"throw_order": "free", "bout_limit": 3}])
    # A defender can be left with only a pass under a house rule, but never in plain Durak.
    assert report.refusals_unreached == ("on_sunday", "only_pass")


def test_a_patch_made_from_another_viewers_copies_is_found(monkeypatch):
    scene = Difference.scene
    monkeypatch.setattr(Difference, "scene", lambda self, viewer: scene(self, 0))
    with pytest.raises(CheckError, match="A leak through a patch"):
        check_variant(DURAK, games=5)
