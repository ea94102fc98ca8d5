"""Games with secrets that are not cards, some of them leaky."""

from msgspec import Struct
from msgspec.structs import replace

from kozyr import game
from kozyr.game import Move, Secret, Zone, only

SIDES = (Move("say", words=("0",)), Move("say", words=("1",)))


class State(Struct, frozen=True):
    stock: game.Cards
    coin: int | None = None
    guesses: tuple[int, ...] = ()


class Pennies(game.Rules):
    """Seat 0 hides a coin, and seat 1 wins by naming its side. No event holds the word."""

    def deck(self):
        return game.deck_of(4)

    def start(self, step):
        return State(step.chance.shuffle(self.deck()))

    def waiting_for(self, state):
        return (int(state.coin is not None),)

    def legal_moves(self, state, seat):
        return SIDES

    def apply(self, state, seat, move, step):
        step.announce("said", seat, **self.values(seat, move))
        if seat:
            return replace(state, guesses=(int(move.words[0]),))
        # The shuffle of a whole deck is where a bot's memory usually begins.
        return State(step.chance.shuffle(self.deck()), int(move.words[0]))

    def values(self, seat, move):
        return {}

    def scene(self, state):
        return game.Scene((Zone("stock", state.stock),))

    def result(self, state):
        if not state.guesses:
            return None
        return game.Result(places=(2, 1) if state.coin in state.guesses else (1, 2), reason="said")


class Declared(Pennies):
    def values(self, seat, move):
        return {"side": Secret(move.words[0], only(seat))}


class Tossed(Pennies):
    """The coin is a lot, which only seat 0 is told."""

    def start(self, step):
        coin = step.chance.lot(2, "coin")
        step.announce("tossed", 0, side=Secret(coin, only(0)))
        return replace(super().start(step), coin=coin)


class Steers(Pennies):
    def sensible_moves(self, state, seat, moves):
        return [moves[state.coin]] if seat else moves


class Boasts(Declared):
    def scene(self, state):
        return replace(super().scene(state), facts={"heads": state.coin == 1})


class BoastsOfLot(Tossed, Boasts):
    pass


def variant(rules):
    return game.Variant(id="pennies", title="Pennies", rules=rules, min_seats=2, max_seats=2)
