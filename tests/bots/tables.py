"""Games in progress for the bots' tests, with no server."""

from math import inf
from pathlib import Path
from random import Random

from kozyr.bots.roster import quick_move
from kozyr.bots.strong import Budget, strong_move
from kozyr.game import Game, Seed, read_deal, read_move
from kozyr.plugins import load_catalogue

PLUGINS = (
    Path(__file__).with_name("odd_games.py"),
    Path(__file__).parents[2] / "variants/examples/crazy-eights/kozyr_crazy_eights.py",
)
CATALOGUE = load_catalogue(PLUGINS)


class Table:
    def __init__(self, variant, seats, options=(), seed="test", rig=()):
        self.game = Game.start(CATALOGUE.newest(variant), seats, dict(options), Seed(seed), rig)
        self.moves, self.events = [], list(self.game.events)
        self.deals = list(self.game.step.chance.deals)

    @classmethod
    def rigged(cls, variant, hands, stock="", *moves, **options):
        """The last seat deals, so seat 0 is first to bid and to lead."""
        options = {"first_dealer": len(hands) - 1, **options}
        return cls(variant, len(hands), options, rig=[read_deal(hands, stock)]).play(*moves)

    @property
    def seat(self):
        return self.game.waiting_for[0]

    def play(self, *moves):
        for move in moves:
            seat, move = self.seat, read_move(str(move))
            self.game = self.game.play(seat, move)
            self.moves.append((seat, move))
            self.events += self.game.events
            self.deals += self.game.step.chance.deals
        return self

    def play_by(self, bot, random):
        return self.play(quick_move(bot, self.game, self.seat, self.events, random))

    def strong(self, playouts=100, seed=0):
        """The strong bot's choice, with no limit of time."""
        budget = Budget(playouts, inf)
        return strong_move(self.game.setup, self.moves, self.seat, budget, Random(seed))
