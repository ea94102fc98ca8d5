"""What the games declare, so that a frontend need not guess it."""

import pytest
from msgspec.structs import replace

from kozyr.game import NOBODY, Card, Game, Move, OptionError, Seed, read_deal
from kozyr_variants.durak import DURAK, DurakRules
from kozyr_variants.house_rules import JOKERS
from kozyr_variants.poker import GEORGIAN_NINES, GEORGIAN_POKER, RASPISNOY, RaspisnoyRules
from tests.variants.durak.games import play, rigged


def barred(game, seat):
    return {move.text: error.values["rule"] for move, error in game.barred_moves(seat)}


def test_the_dealers_forbidden_bid_and_the_cards_that_do_not_follow_are_barred():
    options = {"first_dealer": 1, "schedule": [[{"cards": 3}]]}
    game = Game.start(RASPISNOY, 2, options, Seed(""), [read_deal(["AH 6C 8C", "6H AS 7S"], "6D")])
    assert barred(game, 0) == barred(game, 1) == {}
    game = play(game, "bid 1")
    assert barred(game, 1) == {"bid 2": "dealer_cannot_bid"}
    assert barred(play(game, "bid 0", "play AH"), 1) == {"play AS": "must_follow_suit"}


def test_durak_bars_each_card_that_cannot_be_played():
    game = play(rigged(["7S 7C 8D 8C TD JD", "6S 8S 9S TS JS 6H"], "AH"), "attack 7S")
    assert barred(game, 1) == {"defend 6S on 7S": "does_not_beat"}
    assert barred(play(game, "defend 8S on 7S"), 0) == dict.fromkeys(
        ["attack TD", "attack JD"], "rank_not_on_table"
    )


def test_no_barred_move_names_a_card_that_its_seat_cannot_see():
    class FaceDown(DurakRules):
        def scene(self, state):
            scene = super().scene(state)
            zones = [replace(zone, shown={Card("6S"): NOBODY}) for zone in scene.zones]
            return replace(scene, zones=tuple(zones))

        def barred_moves(self, state, seat):
            on_a_hidden_card = Move("defend", (Card("6C"),), state.hands[0][0])
            return [*super().barred_moves(state, seat), on_a_hidden_card]

        def explain(self, state, seat, move):
            return super().explain(state, seat, Move("pass"))

    variant = DURAK.derive(id="face-down", title="Face down", rules=FaceDown)
    game = play(rigged(["7S 7C 8D 8C TD JD", "6S 6C 9S TS JS 6H"], "AH", variant), "attack 7S")
    assert list(barred(game, 1)) == ["defend 6C on 7S"]


@pytest.mark.parametrize(
    ("variant", "options", "counts"),
    [
        (DURAK, {}, [2, 3, 4, 5, 6]),
        (DURAK, {"deck": 52, "teams": True}, [4, 6]),
        (DURAK, {"deck": 24, "first_attacker": 2}, [3, 4]),
        (DURAK.with_house_rules([JOKERS]), {"deck": 52}, [2, 3, 4, 5, 6, 7, 8]),
        (GEORGIAN_POKER, {}, [4, 6]),
        (GEORGIAN_NINES, {"deck": 32}, []),
    ],
)
def test_seat_counts(variant, options, counts):
    assert variant.seat_counts(options) == counts


def test_teams():
    assert list(DURAK.set_up(6, {"teams": True}).seats_by_team()) == [(0, 2, 4), (1, 3, 5)]
    assert list(GEORGIAN_POKER.set_up(4, {"teams": True}).seats_by_team()) == [(0, 2), (1, 3)]
    assert not DURAK.set_up(4, {}).seats_by_team()
    assert not GEORGIAN_POKER.set_up(4, {}).seats_by_team()


def test_low_scores_win_turns_pokers_places_and_settlement():
    class Low(RaspisnoyRules):
        low_scores_win = True

    rules = RASPISNOY.derive(id="low", title="Low", rules=Low).set_up(3, {})
    assert rules.places((10, -5, 10)) == (2, 1, 2)
    assert rules.settlement((10, -5, 10)) == (-15, 30, -15)


def test_an_option_error_has_a_code_and_values():
    with pytest.raises(OptionError) as raised:
        DURAK.set_up(5, {"deck": 24})
    assert raised.value.values == {
        "options": "deck,seats",
        "problem": "deck_too_small",
        "cards": "24",
        "most": "4",
        "seats": "5",
    }
