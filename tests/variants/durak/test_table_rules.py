"""What the rules tell a table beyond the play: timeouts, rematches, contradictions, disclosures."""

import pytest
from msgspec.structs import replace

from kozyr.game import OptionError, Result
from kozyr_variants.durak import DURAK, TRANSFER_DURAK
from tests.variants.durak.games import play, rigged

HANDS = ["6H 7S 7D 9S QS AS", "8S TS 7C JH KH 6C"]
STOCK = "9H"


@pytest.mark.parametrize(
    ("moves", "fallback"),
    [
        pytest.param([], "attack 7S", id="leads one low plain card, not the lower trump"),
        pytest.param(["attack 7S"], "defend 8S on 7S", id="beats with the cheapest card"),
        pytest.param(["attack AS"], "defend JH on AS", id="or with the lowest trump"),
        pytest.param(["attack 7S", "defend 8S on 7S"], "pass", id="throws nothing in"),
        pytest.param(["attack 7S", "take"], "pass", id="not even after a take"),
    ],
)
def test_the_fallback(moves, fallback):
    game = play(rigged(HANDS, STOCK, TRANSFER_DURAK), *moves)
    assert game.rules.fallback(game.state, game.waiting_for[0]).text == fallback


def test_the_fallback_takes_rather_than_beat_half_an_attack():
    game = play(rigged(["7S 7D", "AS 6S 6C 6D 8C 9C"], STOCK), "attack 7S 7D")
    assert game.rules.fallback(game.state, 1).text == "take"


@pytest.mark.parametrize(("losers", "dealer"), [((2,), 2), ((0,), 0), ((), None), ((1, 3), None)])
def test_in_a_rematch_the_one_fool_deals_and_the_lowest_trump_attacks(losers, dealer):
    rules = DURAK.set_up(4, {"first_dealer": 1, "first_attacker": 3, "deck": 52})
    result = Result(places=(1, 1, 1, 1), reason="fool", losers=losers)
    expected = replace(rules.options, first_dealer=dealer, first_attacker=None)
    assert rules.rematch_options(result) == expected


@pytest.mark.parametrize(
    ("seats", "options", "named"),
    [
        (5, {"deck": 24}, "deck,seats"),
        (7, {}, "deck,seats"),
        (3, {"teams": True}, "teams,seats"),
        (2, {"first_attacker": 2}, "first_attacker,seats"),
    ],
)
def test_a_contradiction_names_both_sides(seats, options, named):
    with pytest.raises(OptionError) as caught:
        DURAK.set_up(seats, options)
    assert caught.value.values["options"] == named


def test_only_the_lowest_trump_and_auto_pass_disclose_anything():
    assert rigged(HANDS, STOCK, first_attacker=None).step.disclosures == [("first_attacker", 0)]
    assert rigged(HANDS, STOCK).step.disclosures == []
    assert play(rigged(HANDS, STOCK), "attack 7S", "take").step.disclosures == []
    hurried = play(rigged(HANDS, STOCK, auto_pass=True), "attack 7S", "take")
    assert hurried.step.disclosures == [("auto_pass", "0")]
