from itertools import islice
from pathlib import Path

import pytest

from kozyr.game.options import options_schema
from kozyr.testing import check_variant
from kozyr.testing.conformance.cases import cases
from tests.plugins.examples import CATALOGUE
from tests.soak.random_games import MIX, combinations_of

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


@pytest.mark.parametrize(
    ("id", "rules"),
    [
        ("durak", ["trump-swap", "epaulettes", "spades-by-spades"]),
        ("transfer-durak", ["trump-swap", "epaulettes", "spades-by-spades", "jokers", "cheating"]),
        ("raspisnoy", ["forehead", "no-third-pass"]),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, list) else value,
)
def test_the_house_rules_pass_together(id, rules):
    options = {"raspisnoy": [{"specials": ["forehead"], "max_hand": 3}]}.get(id, ())
    golden = GOLDEN / f"{id}-with-house-rules.txt"
    check_variant(CATALOGUE.newest(id, rules), games=3, options=options, golden=golden)


@pytest.mark.parametrize(
    ("id", "rules", "options"),
    [
        ("durak", ["two-decks", "hidden-trump", "trump-swap"], {"deck": 24}),
        ("transfer-durak", ["two-decks", "no-trumps", "jokers", "cheating"], {"deck": 24}),
        ("raspisnoy", ["pass-two", "sealed-bids"], {"schedule": DARK_AND_CALLED}),
        ("hearts", [], {"target": 20}),
    ],
    ids=["hidden-trump", "no-trumps", "poker", "hearts"],
)
def test_twins_phases_and_secrets_pass(id, rules, options):
    report = check_variant(CATALOGUE.newest(id, rules), games=1, seats=[4], options=[options])
    assert report.exchanges


def test_the_soak_has_every_combination_of_house_rules():
    counts = {id: len(list(combinations_of(CATALOGUE, id))) for id in MIX}
    # Durak's 7 rules combine freely, and no-trumps with 4 of them. Poker has 4, or Georgian 3.
    assert counts == {id: 143 if "durak" in id else 7 if "georgian" in id else 15 for id in MIX}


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
