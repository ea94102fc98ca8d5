"""Seeded games of the poker family, with options drawn from all that each variant offers."""

from random import Random

from kozyr.errors import KozyrError
from kozyr.game import Game, Seed
from kozyr.game.options import options_schema
from kozyr_variants import poker

VARIANTS = [
    poker.RASPISNOY,
    poker.FIXED_TRUMP_POKER,
    poker.PER_MOVE_TRUMP_POKER,
    poker.GEORGIAN_POKER,
    poker.GEORGIAN_JOKER,
    poker.GEORGIAN_NINES,
]
SPECIALS = ["dark", "no_trump", "golden", "misere", "called"]

_SAMPLES = {
    "jokers": [[], ["7S"], ["X1"], ["X1", "X2"], ["AS", "AH", "X3"], ["6S", "6C"]],
    "max_hand": [1, 2, 3, 5, 9, None],
    "specials": [[], ["dark", "called"], SPECIALS],
    "khisht": [[0], [100, 300]],
    "dark_multiplier": [1, 2],
}


def by_id(variant):
    return variant.id


def offered(variant):
    return options_schema(variant.options)["properties"]


def choices(schema):
    """Every value of an option that has only a few."""
    return [False, True] if schema.get("type") == "boolean" else schema.get("enum", [])


def some_game(variant, seed):
    """A new game at a table drawn by lot."""
    random = Random(f"{variant.id} {seed}")
    for _ in range(1000):
        values = {name: _SAMPLES.get(name) or choices(s) for name, s in offered(variant).items()}
        options = {name: random.choice(among) for name, among in values.items() if among}
        seats = random.randint(variant.min_seats, variant.max_seats)
        try:
            return Game.start(variant, seats, options, Seed(str(seed)))
        except KozyrError:
            continue
    raise AssertionError(f"{variant.id} refused every table")


def positions(game, seed):
    """Every position of a game played at random, from this one to the last."""
    random = Random(seed)
    yield game
    while not game.result:
        (seat,) = game.waiting_for
        game = game.play(seat, random.choice(game.legal_moves(seat)))
        yield game
