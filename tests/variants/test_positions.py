"""Positions that cannot be played are refused with their cause. Scenarios play the others."""

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kozyr.game import Game, HouseRule, RigError, Seed, read_deal, write_cards
from kozyr.game.positions import position_schema
from kozyr_variants.durak import DURAK, DurakRules
from kozyr_variants.house_rules import JOKERS
from kozyr_variants.poker import GEORGIAN_JOKER, RASPISNOY

ENDGAME = {"hands": ["6H AS", "7H"], "stock": "", "trump": "S", "attacker": 0}
THREE_DEALS = {"schedule": [[{"cards": 1}, {"cards": 2, "kind": "golden"}, {"cards": 2}]]}
FIRST = {"bids": [1, 1], "tricks": [1, 0]}


def start(variant, position, options=None, seats=2, rig=()):
    return Game.start(variant, seats, options or {}, Seed("seed"), rig, position=position)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hands": ["6H", "6H"]}, "6H more than once"),
        ({"hands": ["2H", "7H"]}, "2H, which is not in this deck"),
        ({"hands": ["6H", "seven"]}, "'seven' is not a card"),
        ({"hands": ["6H"]}, "a hand for each of 2 seats, not 1"),
        ({"hands": ["6H", ""]}, "the game is over"),
        ({"hands": ["", ""], "attacker": None}, "the game is over"),
        ({"hands": ["", "6H"]}, "seat 0, has no cards"),
        ({"hands": ["6H", ""], "stock": "7S"}, "seat 1 cannot be out while the stock has cards"),
        ({"attacker": 2}, "attacker is 2, but the seats are 0 to 1"),
        ({"trump": None}, "must name the trump"),
        ({"trump": "Z"}, "trump must be S, C, D or H"),
        ({"stock": "7S 8D"}, "last card, 8D, is the turned one"),
        ({"attaker": 1}, "unknown field `attaker`"),
    ],
)
def test_an_impossible_durak_position(change, cause):
    with pytest.raises(RigError, match=cause):
        start(DURAK, ENDGAME | change)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"deal": 4}, "the game ends with deal 3"),
        ({"deal": 3, "sheet": [FIRST]}, "a sheet of 2 deals, not 1"),
        ({"sheet": [{"bids": [1, 1], "tricks": [1, 1]}]}, "adding up to 1"),
        ({"sheet": [{"bids": [0, 1], "tricks": [1, 0]}]}, "bid of 0, which seat 0 could not make"),
        ({"sheet": [{"tricks": [1, 0]}]}, "needs 2 bids, not 0"),
        ({"sheet": [FIRST, {"bids": [1, 1], "tricks": [1, 1]}]}, "Deal 2 .* needs 0 bids, not 2"),
        ({"deal": 2, "hands": ["AS KS", "AH"]}, "2 hands of 2, but the position's hold 2, 1"),
        ({"hands": ["AS", "KS"], "stock": "AS"}, "AS more than once"),
    ],
)
def test_an_impossible_poker_position(position, cause):
    with pytest.raises(RigError, match=cause):
        start(RASPISNOY, position, THREE_DEALS)


@pytest.mark.parametrize("trump", ["S", "s", "♠"])
def test_a_position_is_read_as_a_player_would_type_it(trump):
    typed = {"hands": ["a♠, 6h", "7♥"], "trump": trump, "attacker": 0.0}
    assert start(DURAK, typed).scene == start(DURAK, ENDGAME).scene


def test_rigged_deals_follow_a_poker_position():
    position = {"hands": ["AH", "KH"], "stock": "6D"}
    game = start(RASPISNOY, position, THREE_DEALS, rig=[read_deal(["6C 7C", "8C 9C"], "")])
    while game.state.deal == 1:
        seat = game.waiting_for[0]
        game = game.play(seat, game.legal_moves(seat)[0])
    assert list(map(write_cards, game.state.hands)) == ["6C 7C", "8C 9C"]


class OwnDeal(DurakRules):
    def deal(self, step):
        return super().deal(step)


@pytest.mark.parametrize(
    ("variant", "name"),
    [
        (DURAK.derive(id="own", title="Own", rules=OwnDeal), "The variant own"),
        (
            DURAK.derive(id="own", title="Own", rules=OwnDeal).with_house_rules([JOKERS]),
            "The variant own",
        ),
        (
            DURAK.with_house_rules(
                [JOKERS, HouseRule(id="own", title="Own", family=DurakRules, rules=OwnDeal)]
            ),
            "The house rule own",
        ),
    ],
)
def test_rules_that_change_the_deal_refuse_a_position_by_name(variant, name):
    assert position_schema(variant) is None
    with pytest.raises(RigError, match=f"{name} cannot start from a position"):
        start(variant, ENDGAME)


def test_positions_fit_their_schemas():
    jsonschema.validate(ENDGAME, position_schema(DURAK))
    jsonschema.validate({"sheet": [FIRST], "hands": ["AS", "KS"]}, position_schema(GEORGIAN_JOKER))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(ENDGAME, position_schema(RASPISNOY))


CARDS = st.lists(st.sampled_from(DURAK.set_up(2, {}).deck()), max_size=3).map(write_cards)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(CARDS, min_size=4, max_size=4),
    st.just("") | CARDS,
    st.sampled_from(["H", None]),
    st.sampled_from([None, 0, 3]),
    st.sampled_from([{}, {"teams": True}, {"first_attacker": 1, "throwers": "neighbours"}]),
)
def test_a_durak_position_is_refused_or_plays_to_the_end(hands, stock, trump, attacker, options):
    position = {"hands": hands, "stock": stock, "trump": trump, "attacker": attacker}
    try:
        game = start(DURAK, position, options, seats=4)
    except RigError:
        return
    while not game.result:
        cards = [card for zone in game.scene.zones if not zone.mirror for card in zone.cards]
        assert sorted(cards) == sorted(game.rules.deck())
        seat = game.waiting_for[0]
        game = game.play(seat, game.legal_moves(seat)[0])
