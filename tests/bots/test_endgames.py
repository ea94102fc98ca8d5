"""Exact play, checked against a search of the whole tree that takes no short cuts."""

from functools import cache
from itertools import count, islice

import pytest

from kozyr.game import solve
from kozyr.game.solver import SilentStep
from kozyr_variants.durak.playout import playout
from tests.bots.tables import Table

TABLES = [
    ("durak", ()),
    ("durak", ("jokers", "spades-by-spades")),
    ("durak", ("cheating", "trump-swap", "epaulettes")),
    ("transfer-durak", ()),
    ("low-beats-high", ()),
]


def winning_moves(game):
    """Those after which the seat to move comes first alone, whatever honest replies follow."""
    rules, (seat,) = game.rules, game.waiting_for

    def choices(state):
        mover = rules.waiting_for(state)[0]
        for move in rules.sensible_moves(state, mover, rules.legal_moves(state, mover)):
            yield move, rules.apply(state, mover, move, SilentStep())

    @cache
    def wins(state):
        if result := rules.result(state):
            return result.places[seat] < result.places[1 - seat]
        needs = any if rules.waiting_for(state)[0] == seat else all
        return needs(wins(after) for _, after in choices(state))

    return [move for move, after in choices(game.state) if wins(after)]


def hard_endgames(variant, rules):
    """Tables with a forced win that the policy alone would throw away, and the moves that win."""
    for number in count():
        table = Table(variant, 2, {"deck": 24, "stall_bouts": 6}, f"end {number}", rules=rules)
        while not (game := table.game).result:
            state, seat = game.state, table.seat
            moves = game.sight(seat, (), None).legal_moves
            usual = playout(game.rules, state, seat, moves)
            cards = sum(map(len, state.hands)) + len(state.bout.cards)
            if not state.stock and cards <= 6 and len(moves) > 1:
                wins = winning_moves(game)
                if wins and usual not in wins:
                    yield table, wins
            table.play(usual)


@pytest.mark.parametrize(("variant", "rules"), TABLES)
def test_both_bots_keep_a_forced_win(variant, rules):
    for table, wins in islice(hard_endgames(variant, rules), 3):
        assert table.strong() in wins
        assert table.quick("basic") in wins


def endgame(*hands):
    position = {"hands": hands, "trump": "H", "attacker": 0, "bouts": 1}
    return Table("durak", 2, position=position).game


def solved(game, give_up=lambda tried: False):
    move = solve(game.rules, game.state, 0, playout, give_up)
    return move and move.text


def test_it_leads_the_trump_that_must_be_taken_and_then_goes_out():
    # The six would be beaten by the seven, which is his last card.
    assert solved(endgame("6S AH", "7S")) == "attack AH"


def test_it_gives_up_when_told_to():
    assert solved(endgame("6S 7C 8D 9H", "7S 8C 9D TH"), lambda tried: tried > 3) is None
