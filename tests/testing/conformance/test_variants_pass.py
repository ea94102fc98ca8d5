from itertools import islice
from pathlib import Path

import pytest

from kozyr.game.options import options_schema
from kozyr.testing import check_variant
from kozyr.testing.conformance.cases import cases
from tests.plugins.examples import CATALOGUE
from tests.soak.random_games import MIX

GOLDEN = Path(__file__).with_name("visibility")
DARK_AND_CALLED = [
    [{"cards": 2, "kind": kind} for kind in ("dark", "no_trump", "golden", "misere", "called")],
    [{"cards": 9}, {"cards": 9, "kind": "dark"}],
]


@pytest.mark.parametrize("id", [*MIX, "crazy-eights", "diamond-durak"])
def test_the_variant_passes_and_shows_its_cards_as_pinned(id):
    is_short = id.endswith(("durak", "eights"))
    report = check_variant(
        CATALOGUE.newest(id), games=7 if is_short else 3, golden=GOLDEN / f"{id}.txt"
    )
    assert report.exchanges > 2 * report.exchanges_skipped


def test_the_deals_that_hide_cards_from_their_owner_leak_nothing():
    options = [{"schedule": DARK_AND_CALLED, "full_deal_trump": "called"}]
    report = check_variant(
        "raspisnoy", games=4, seats=[4], options=options, golden=GOLDEN / "raspisnoy.txt"
    )
    assert {"zone hand: nobody", "zone hand: its owner, some cards"} < set(
        report.visibility.splitlines()
    )


@pytest.mark.parametrize("id", MIX)
def test_sampling_reaches_every_option_and_seat_count(id):
    variant = CATALOGUE.newest(id)
    sampled = list(islice(cases(variant, "reach"), 150))
    offered = options_schema(variant.options)["properties"]
    assert {name for case in sampled for name in case.options} == set(offered)
    seats = {4, 6} if "georgian" in id else set(range(2, 9))
    assert {case.seats for case in sampled} == ({4} if id == "georgian-nines" else seats)
