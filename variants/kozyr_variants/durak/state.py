"""A position in a game of Durak."""

from msgspec import Struct
from typing_extensions import TypeVar

from kozyr.game import Card, Cards, GameState, Suit, without
from kozyr_variants.durak.options import DurakOptions

NONE = "none"
"""No trump, as a fact and an event write it."""


class Bout(Struct, frozen=True):
    """One attack on one defender: the cards on the table, and who has said what."""

    turn: int  # whose turn it is to attack; with teams, a partner may be playing it
    attacker: int  # the seat that opened it, or that last transferred it
    defender: int  # the seat that must beat its cards or take them
    limit: int = 0  # the most attack cards that it may have
    attacks: Cards = ()  # in the order laid
    defences: tuple[Card | None, ...] = ()  # one for each attack card, None while it is unbeaten
    taken: bool = False  # whether the defender has chosen to take
    passed: tuple[int, ...] = ()  # the seats that have passed since the last defence or take
    last_attack: Cards = ()  # the cards of its latest `attack` move
    closing: tuple[int, ...] = ()  # the seats asked for a last pass, once it is played out
    still_asked: tuple[int, ...] | None = None  # the throwers asked before a side move

    @property
    def cards(self) -> Cards:
        """Every card on the table."""
        return (*self.attacks, *filter(None, self.defences))

    @property
    def pairs(self) -> list[Cards]:
        """Each attack card, followed by the card that beat it if there is one."""
        pairs = zip(self.attacks, self.defences, strict=True)
        return [(attack, defence) if defence else (attack,) for attack, defence in pairs]

    @property
    def unbeaten(self) -> list[Card]:
        """The attack cards that have no answer yet."""
        return [card for pair, card in enumerate(self.attacks) if not self.defences[pair]]

    @property
    def room(self) -> int:
        """How many more attack cards the limit allows."""
        return self.limit - len(self.attacks)

    @property
    def awaits_defence(self) -> bool:
        """Whether the defender must move."""
        return not self.taken and None in self.defences


class DurakState(GameState, frozen=True):
    """A game of Durak. A variant can subclass it, with defaults, as its `state_type`."""

    hands: tuple[Cards, ...]  # by seat, each in the order received
    stock: Cards  # top card first, so the turned card is usually last
    turned: Card | None  # for trump, wherever it is now; None if no card was turned
    trump: Suit | None  # None if no suit is trump
    dealer: int  # the seat that dealt
    bout: Bout  # the one being played, or the last once the game is over
    places: tuple[int | None, ...]  # by seat, None while it is in the game
    discard: Cards = ()  # the cards of every beaten bout
    bouts: int = 0  # finished so far
    idle_bouts: int = 0  # finished in a row with no card drawn or discarded
    ending: str | None = None  # the result's reason, once the game is over
    under_turned: int = 0  # how many cards a rule has put beneath the turned one in the stock

    @property
    def in_game(self) -> list[int]:
        """A seat that has played its last card stays in the game until the bout ends."""
        return [seat for seat, place in enumerate(self.places) if place is None]

    def hands_with(self, seat: int, cards: Cards) -> tuple[Cards, ...]:
        """The hands once this seat has received these cards."""
        hands = list(self.hands)
        hands[seat] += cards
        return tuple(hands)

    def hands_without(self, seat: int, cards: Cards) -> tuple[Cards, ...]:
        """The hands once this seat has played these cards."""
        hands = list(self.hands)
        hands[seat] = without(hands[seat], cards)
        return tuple(hands)


def turned_index(state: DurakState) -> int | None:
    """Where the turned card lies in the stock, or None if it is not there."""
    for index in range(len(state.stock) - state.under_turned - 1, -1, -1):
        if state.stock[index] == state.turned:
            return index
    return None


# The defaults let a house rule that adds no state and no option subclass plain `DurakRules`.
StateT = TypeVar("StateT", bound=DurakState, default=DurakState)
OptionsT = TypeVar("OptionsT", bound=DurakOptions, default=DurakOptions)
