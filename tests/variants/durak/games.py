"""Seeded tables and games for the Durak tests."""

from functools import cache
from random import Random

from kozyr.game import Game, Seed, read_deal, read_move
from kozyr_variants.durak import DURAK, TRANSFER_DURAK

GAMES = 140
CHOICES = {
    "throwers": ["all", "neighbours", "attacker"],
    "throw_order": ["turns", "free"],
    "throw_after_take": [True, True, False],
    "bout_limit": [6, None, None, 1, 3, 8],
    "first_bout_limit": [5, None, 1, 2, 7],
    "first_limit_until": ["first_bout", "first_discard"],
    "auto_pass": [False, True],
    "stall_bouts": [50, 50, 1, 4],
}


def random_table(number):
    """The start of a game with seats and options drawn from every allowed kind."""
    random = Random(number)
    variant = [DURAK, TRANSFER_DURAK][number % 2]
    seats = 2 + number % 7
    options = {name: random.choice(values) for name, values in CHOICES.items()}
    options["deck"] = random.choice([size for size in (24, 32, 36, 52) if size >= 6 * seats])
    options["teams"] = seats in (4, 6) and random.random() < 0.6
    options["first_attacker"] = random.choice([None, random.randrange(seats)])
    if variant is TRANSFER_DURAK:
        options["show_trump"] = random.random() < 0.5
        options["first_bout_transfer"] = random.random() < 0.5
    return Game.start(variant, seats, options, Seed(str(number)))


@cache
def random_positions(number):
    """Every position of a random game, in which seats that merely may act do so too."""
    random = Random(number)
    game = random_table(number)
    positions = [game]
    while not game.result:
        assert len(positions) < 20_000, "the game does not end"
        assert game.waiting_for, "the table waits for nobody"
        assert all(game.legal_moves(seat) for seat in game.waiting_for), "a dead end"
        seat = random.choice([s for s in game.waiting_for + game.may_act if game.legal_moves(s)])
        moves = game.legal_moves(seat)
        # Purely random defenders take so often that limits and draws are hardly reached.
        if number % 3 and random.random() < 0.9:
            moves = [move for move in moves if move.cards] or moves
        game = game.play(seat, random.choice(moves))
        positions.append(game)
    return tuple(positions)


def rigged(hands, stock, variant=DURAK, **options):
    options = {"first_dealer": len(hands) - 1, "first_attacker": 0, **options}
    return Game.start(variant, len(hands), options, Seed("rigged"), [read_deal(hands, stock)])


def play(game, *moves):
    """The game after these moves, each made by the first seat that the table waits for."""
    for text in moves:
        game = game.play(game.waiting_for[0], read_move(text))
    return game


def play_out(game, bots, random):
    """The result once each seat's bot has played the game to its end."""
    while not game.result:
        seat = game.waiting_for[0]
        game = game.play(seat, bots[seat](game.sight(seat, (), random)))
    return game.result
