"""Games in progress for the bots' tests, with no server."""

from math import inf
from pathlib import Path
from random import Random

from kozyr.bots.memory import Observer
from kozyr.bots.roster import quick_move
from kozyr.bots.strong import Budget, strong_move
from kozyr.game import Game, Seed, read_deal, read_move
from kozyr.plugins import load_catalogue

EXAMPLES = Path(__file__).parents[2] / "variants/examples"
PLUGINS = (
    Path(__file__).with_name("odd_games.py"),
    EXAMPLES / "crazy-eights/kozyr_crazy_eights.py",
    EXAMPLES / "no-third-pass/kozyr_no_third_pass.py",
    EXAMPLES / "hearts/kozyr_hearts.py",
)
CATALOGUE = load_catalogue(PLUGINS)


class Table:
    def __init__(self, variant, seats, options=(), seed="test", rig=(), rules=(), **start):
        variant = CATALOGUE.newest(variant, rules)
        self.game = Game.start(variant, seats, dict(options), Seed(seed), rig, **start)
        self.moves, self.events = [], list(self.game.events)
        self.deals = list(self.game.step.chance.deals)

    @classmethod
    def rigged(cls, variant, hands, stock="", *moves, rules=(), **options):
        """The last seat deals, so seat 0 is first to bid and to lead."""
        options = {"first_dealer": len(hands) - 1, **options}
        rig = [read_deal(hands, stock)]
        return cls(variant, len(hands), options, rig=rig, rules=rules).play(*moves)

    @property
    def seat(self):
        return self.game.waiting_for[0]

    def play(self, *moves, by=None):
        for move in moves:
            seat, move = self.seat if by is None else by, read_move(str(move))
            self.game = self.game.play(seat, move)
            self.moves.append((seat, move))
            self.events += self.game.events
            self.deals += self.game.step.chance.deals
        return self

    def quick(self, bot, random=None):
        sight = self.game.sight(self.seat, self.events, random or Random(0))
        return quick_move(bot, self.game.setup.variant, sight)

    def play_by(self, bot, random):
        return self.play(self.quick(bot, random))

    def memory(self, seat):
        return Observer(self.game.setup, seat).remember(self.moves)

    def strong(self, playouts=100, seed=0, cpu_seconds=inf):
        """The strong bot's choice, by default with no limit of time."""
        observer, budget = Observer(self.game.setup, self.seat), Budget(playouts, cpu_seconds)
        return strong_move(observer, self.moves, budget, Random(seed))
