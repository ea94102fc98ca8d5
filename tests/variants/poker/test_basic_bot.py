from random import Random

import pytest

from kozyr.game import Game, Seed, read_deal, read_move
from kozyr_variants import poker
from tests.variants.poker.games import SPECIALS, VARIANTS, by_id, some_game

basic = poker.RASPISNOY.bots["basic"]


def play_out(game, basic_seats, seed):
    random, events = Random(seed), list(game.events)
    while not game.result:
        (seat,) = game.waiting_for
        if seat in basic_seats:
            move = basic(game.sight(seat, events, random))
        else:
            move = random.choice(game.legal_moves(seat))
        game = game.play(seat, move)
        events += game.events
    return game.result


def firsts(variant, options, games):
    """How often one basic bot comes first against three random ones."""
    starts = [Game.start(variant, 4, options, Seed(f"bot {n}")) for n in range(games)]
    return sum(play_out(game, {n % 4}, n).places[n % 4] == 1 for n, game in enumerate(starts))


@pytest.mark.slow
def test_it_comes_first_in_four_georgian_games_out_of_five():
    assert firsts(poker.GEORGIAN_POKER, {}, 50) >= 40


@pytest.mark.parametrize("kind", SPECIALS)
@pytest.mark.slow
def test_it_comes_first_in_most_games_of_each_kind(kind):
    schedule = [[{"cards": 6, "kind": kind}] * 24]
    assert firsts(poker.RASPISNOY, {"schedule": schedule}, 10) > 5


@pytest.mark.parametrize("variant", VARIANTS, ids=by_id)
@pytest.mark.slow
def test_a_table_of_them_finishes(variant):
    game = some_game(variant, "bots")
    assert play_out(game, range(game.rules.seats), 0).reason == "all_deals_played"


@pytest.mark.parametrize(
    ("kind", "hand", "choice"),
    [
        ("normal", "AC KC QC", "bid 3"),
        ("normal", "6H 6D 8S", "bid 0"),
        ("called", "AD KD 9D", "trump D"),
    ],
)
def test_it_judges_a_plain_hand(kind, hand, choice):
    options = {"first_dealer": 3, "schedule": [[{"cards": 3, "kind": kind}]]}
    game = Game.start(poker.RASPISNOY, 4, options, Seed("plain"), [read_deal([hand], "7C")])
    assert basic(game.sight(0, game.events, Random(0))).text == choice


def test_barred_from_its_best_bid_it_takes_the_cheaper_miss():
    # It will take one trick. On a bid of 0 that scores 1, and on a bid of 2 it costs 10.
    options = {"first_dealer": 3, "schedule": [[{"cards": 2}]]}
    rig = [read_deal(["", "", "", "AC 8D"], "7C")]
    game = Game.start(poker.RASPISNOY, 4, options, Seed("barred"), rig)
    for seat, bid in enumerate("100"):
        game = game.play(seat, read_move(f"bid {bid}"))
    assert basic(game.sight(3, (), Random(0))).text == "bid 0"


def test_it_reads_no_further_back_than_the_deal():
    game = Game.start(poker.GEORGIAN_POKER, 4, {"first_dealer": 3}, Seed("history"))
    unreadable = [None] * 10
    move = basic(game.sight(0, [*unreadable, *game.events], Random(0)))
    assert move in game.legal_moves(0)
