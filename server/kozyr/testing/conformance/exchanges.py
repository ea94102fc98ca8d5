"""The same game, had two cards changed places in one shuffle."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Card, Game, Move, Seed, Step
from kozyr.game.chance import Chance
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance.faults import FaultError, after
from kozyr.testing.conformance.playouts import Playout

Draw = tuple[str, int]  # a shuffle's purpose and counter


class Shuffle(Struct, frozen=True):
    at: int  # the position that it led to
    draw: Draw
    order: list[Card]


class Exchange(Struct, frozen=True):
    shuffle: Shuffle
    pair: tuple[Card, Card]

    def card(self, card: Card) -> Card:
        one, other = self.pair
        return other if card == one else one if card == other else card

    def move(self, move: Move) -> Move:
        """The move with the two cards exchanged, as when a seat plays one of them face down."""
        cards = tuple(sorted(map(self.card, move.cards)))
        return replace(move, cards=cards, target=move.target and self.card(move.target))


class _RecordingSeed(Seed):
    def __init__(self, secret: str) -> None:
        super().__init__(secret)
        self.orders: dict[Draw, list[Card]] = {}

    def shuffled(self, cards: Iterable[Card], purpose: str, counter: int) -> list[Card]:
        order = super().shuffled(cards, purpose, counter)
        self.orders[purpose, counter] = order.copy()
        return order


class _ExchangingSeed(Seed):
    """Later shuffles keep the exchange too, or one that held just one of the two would change."""

    def __init__(self, secret: str, orders: Mapping[Draw, list[Card]]) -> None:
        super().__init__(secret)
        self._orders = orders

    def shuffled(self, cards: Iterable[Card], purpose: str, counter: int) -> list[Card]:
        usual = super().shuffled(cards, purpose, counter)
        exchanged = self._orders.get((purpose, counter), usual)
        return exchanged.copy() if sorted(exchanged) == sorted(usual) else usual


def shuffles_of(playout: Playout) -> list[Shuffle]:
    """Every shuffle of the game, deals included, in order."""
    shuffles: list[Shuffle] = []
    drawn: Mapping[str, int] = {}
    for at, game in enumerate(playout.positions):
        if game.step.chance.draws != drawn:
            drawn = game.step.chance.draws
            redo(playout, at, seed := _RecordingSeed(playout.case.seed))
            shuffles += [Shuffle(at, draw, order) for draw, order in seed.orders.items()]
    return shuffles


class Twin:
    """A playout's game with an exchange made."""

    def __init__(self, playout: Playout, shuffles: list[Shuffle], exchange: Exchange) -> None:
        self.playout = playout
        self.exchange = exchange
        self._onwards = shuffles[shuffles.index(exchange.shuffle) :]
        before = playout.positions[: exchange.shuffle.at]
        self._deals = [deal for game in before for deal in game.step.chance.deals]
        self._turns = playout.turns[: exchange.shuffle.at]

    def positions(self) -> Iterator[tuple[int, Game]]:
        """By number, from the exchanged shuffle on, for as long as the same moves are legal."""
        playout, exchange = self.playout, self.exchange
        orders = {later.draw: list(map(exchange.card, later.order)) for later in self._onwards}
        game = redo(playout, exchange.shuffle.at, _ExchangingSeed(playout.case.seed, orders))
        while True:
            self._deals += game.step.chance.deals
            yield len(self._turns), game
            if len(self._turns) == len(playout.turns):
                return
            seat, move = playout.turns[len(self._turns)]
            with TimeLimit():
                if (move := exchange.move(move)) not in game.legal_moves(seat):
                    return
                self._turns.append((seat, move))
                game = game.play(seat, move)

    @contextmanager
    def named_in_faults(self) -> Iterator[None]:
        """Adds the exchanged cards, and this game's deals and moves, to any fault inside."""
        try:
            with after(self._turns):
                yield
        except FaultError as fault:
            (one, other), (purpose, counter) = self.exchange.pair, self.exchange.shuffle.draw
            fault.problem += f"\nThe other game has {one} and {other} exchanged in "
            fault.problem += f"{purpose} {counter + 1}."
            fault.turns = self.playout.turns[: len(self._turns)]
            # A scenario can rig deals, but no other shuffle.
            fault.twin = (self._deals, self._turns) if purpose == "deal" else None
            raise


def redo(playout: Playout, at: int, seed: Seed) -> Game:
    """The step that led to a position, made again with another seed."""
    if at == 0:
        return playout.case.start(seed)
    before = playout.positions[at - 1]
    step = Step(Chance(seed, (), before.step.chance.draws))
    with TimeLimit():
        game = Game(replace(before.setup, seed=seed), before.state, step)
        return game.play(*playout.turns[at - 1])
