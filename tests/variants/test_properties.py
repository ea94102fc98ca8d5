"""Over every variant, option and seat count: cards are conserved, someone can always move, every
game ends, and settlements sum to zero. `make soak` plays many more such games."""

from itertools import islice

import pytest

from kozyr.plugins import load_catalogue
from kozyr.testing.conformance.cases import cases
from tests.soak.random_games import MIX, play

CATALOGUE = load_catalogue()


def test_the_mix_has_every_variant_that_comes_with_kozyr():
    listings = CATALOGUE.listings.values()
    assert set(MIX) == {item.variant.id for item in listings if item.origin.startswith("kozyr (")}
    assert sum(MIX.values()) == 100


@pytest.mark.parametrize("id", MIX)
@pytest.mark.slow
def test_random_games_keep_the_invariants(id):
    for case in islice(cases(CATALOGUE.newest(id), f"properties-{id}"), 3 * MIX[id] + 4):
        assert play(case) > 0
