"""Games as their players read them."""

from kozyr.errors import KozyrError
from kozyr.game import Game, Seed, read_deal, read_move
from kozyr.game.options import write_options
from kozyr.game.views import view_event
from kozyr.text import Languages, TableText, error_text, read_typed

LANGUAGES = Languages()
NAMES = dict(enumerate(["Даша", "Миша", "Оля", "Петя", "Зоя", "Лев", "Ия", "Ян"]))


class Reader:
    """A game in one language. Moves are made by the seat that it waits for."""

    def __init__(self, game, language, names=NAMES, languages=LANGUAGES):
        self.game, self.names = game, names
        self.wording = languages.wording(language, game.setup.variant)

    @classmethod
    def rigged(cls, variant, language, hands, stock="", moves=(), **options):
        """The last seat deals."""
        options = {"first_dealer": len(hands) - 1, **options}
        game = Game.start(variant, len(hands), options, Seed("text"), [read_deal(hands, stock)])
        for move in moves:
            game = game.play(game.waiting_for[0], read_move(move))
        return cls(game, language)

    @property
    def table(self):
        game = self.game
        options = write_options(game.rules.options)
        return TableText(self.wording, self.names, game.view(None), options, game.waiting_for)

    @property
    def legal(self):
        return self.game.legal_moves(self.game.waiting_for[0])

    @property
    def prompt(self):
        return self.table.prompt(self.game.waiting_for[0], self.legal)

    @property
    def labels(self):
        return {move.text: self.table.move(move) for move in self.legal}

    def events(self, viewer=None):
        return [self.table.event(view_event(event, viewer)) for event in self.game.events]

    def answer(self, typed):
        """The legal move that this is read as, or the reason and text of its refusal."""
        try:
            move = read_typed(self.table, typed, self.legal)
            self.game.play(self.game.waiting_for[0], move)
        except KozyrError as error:
            return error.reason.name, error_text(self.wording, error)
        return move.text
