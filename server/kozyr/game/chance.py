"""All the chance that rules may use: a deal, a shuffle or a lot."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from msgspec import Struct

from kozyr.game.cards import Card, Cards, read_cards
from kozyr.game.errors import RigError, UnreadableError
from kozyr.game.seed import Seed

_DEAL = "deal"
_POSITION = "position"


class Deal(Struct, frozen=True):
    """The cards as they were dealt."""

    hands: tuple[Cards, ...] = ()  # by seat, each in the order dealt
    stock: Cards = ()  # top card first


class Chance:
    """Draws from a game's seed. Rules that use nothing else can be rigged, replayed and checked."""

    __slots__ = ("_arranged", "_rig", "_seed", "deals", "draws")

    def __init__(self, seed: Seed, rig: Sequence[Deal], draws: dict[str, int]) -> None:
        self._seed = seed
        self._rig = rig
        self._arranged: Deal | None = None
        self.draws = draws  # how often each purpose has been drawn for
        self.deals: tuple[Deal, ...] = ()  # made in this step

    def deal(self, deck: Iterable[Card], *, seats: int, dealer: int, each: int) -> Deal:
        """Shuffle, and deal one card at a time from the dealer's left."""
        arranged, self._arranged = self._arranged, None
        purpose = _POSITION if arranged else _DEAL
        number = self._count(purpose)
        cards = self._seed.shuffled(deck, purpose, number)
        dealt = seats * each
        if dealt > len(cards):
            raise ValueError(f"{len(cards)} cards cannot give {seats} hands of {each}")
        if arranged:
            return _complete(arranged, cards, seats, each, "The position")
        if number < len(self._rig):
            deal = _complete(self._rig[number], cards, seats, each, f"Rigged deal {number + 1}")
        else:
            firsts = [(seat - dealer - 1) % seats for seat in range(seats)]
            hands = tuple([tuple(cards[first:dealt:seats]) for first in firsts])
            deal = Deal(hands, tuple(cards[dealt:]))
        self.deals += (deal,)
        return deal

    def shuffle(self, cards: Iterable[Card], purpose: str = "shuffle") -> Cards:
        """The cards in a new order, top card first."""
        arranged, self._arranged = self._arranged, None
        if arranged:
            order = sorted(cards)
            rest = _less(order, _named(arranged, order, "The position"))
            return (*chain(*arranged.hands), *arranged.stock, *rest)
        return tuple(self._seed.shuffled(cards, purpose, self._count(purpose)))

    def arrange(self, deal: Deal) -> None:
        """For `start_at`: the next deal gives these cards, or the next shuffle starts with them.

        Cards that come this way stay unknown to a bot that has not seen them.
        """
        self._arranged = deal

    def lot(self, among: int, purpose: str = "lot") -> int:
        """A number from 0 up to, but not including, `among`."""
        return self._seed.below(among, purpose, self._count(purpose))

    def _count(self, purpose: str) -> int:
        number = self.draws.get(purpose, 0)
        # A copy, since the game before this step keeps the old counts.
        self.draws = {**self.draws, purpose: number + 1}
        return number


def read_deal(hands: Iterable[str], stock: str) -> Deal:
    """A rigged deal from its text. It may leave out any cards."""
    try:
        return Deal(tuple(map(read_cards, hands)), read_cards(stock))
    except UnreadableError as error:
        raise RigError(f"In the rig, {error.message}", **error.values) from None


def _named(rigged: Deal, deck: list[Card], name: str) -> Counter[Card]:
    named = Counter(card for cards in (*rigged.hands, rigged.stock) for card in cards)
    for card, times in named.items():
        if card not in deck:
            raise RigError(f"{name} has {card}, which is not in this deck.")
        if times > (copies := deck.count(card)):
            most = {1: "once", 2: "twice"}.get(copies, f"{copies} times")
            raise RigError(f"{name} has {card} more than {most}.")
    return named


def _complete(rigged: Deal, shuffled: list[Card], seats: int, each: int, name: str) -> Deal:
    named = _named(rigged, shuffled, name)
    if len(rigged.hands) > seats:
        raise RigError(f"{name} has {len(rigged.hands)} hands for {seats} seats.")

    spare = iter(_less(shuffled, named))
    given = rigged.hands + ((),) * (seats - len(rigged.hands))
    stock_size = len(shuffled) - seats * each
    hands = [_fill(hand, each, spare, f"{name}: hand {seat}") for seat, hand in enumerate(given)]
    return Deal(tuple(hands), _fill(rigged.stock, stock_size, spare, f"{name}: the stock"))


def _less(cards: list[Card], named: Counter[Card]) -> list[Card]:
    rest = cards.copy()
    for card in named.elements():
        rest.remove(card)
    return rest


def _fill(cards: Cards, size: int, spare: Iterator[Card], name: str) -> Cards:
    if len(cards) > size:
        raise RigError(f"{name} has {len(cards)} cards, and there is room for {size}.")
    return cards + tuple(islice(spare, size - len(cards)))
