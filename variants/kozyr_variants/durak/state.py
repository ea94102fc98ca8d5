"""A position in a game of Durak."""

from msgspec import Struct
from typing_extensions import TypeVar

from kozyr.game import Card, Cards, Suit, without
from kozyr_variants.durak.options import DurakOptions


class Bout(Struct, frozen=True):
    """One attack on one defender: the cards on the table, and who has said what."""

    turn: int  # whose turn it is to attack; with teams, a partner may be playing it for him
    attacker: int
    defender: int
    limit: int = 0
    attacks: Cards = ()
    defences: tuple[Card | None, ...] = ()  # one for each attack card, None while it is unbeaten
    taken: bool = False
    passed: tuple[int, ...] = ()

    @property
    def cards(self) -> Cards:
        return (*self.attacks, *filter(None, self.defences))

    @property
    def pairs(self) -> list[Cards]:
        """Each attack card, followed by the card that beat it if there is one."""
        pairs = zip(self.attacks, self.defences, strict=True)
        return [(attack, defence) if defence else (attack,) for attack, defence in pairs]

    @property
    def unbeaten(self) -> list[Card]:
        return [card for pair, card in enumerate(self.attacks) if not self.defences[pair]]

    @property
    def room(self) -> int:
        """How many more attack cards the limit allows."""
        return self.limit - len(self.attacks)

    @property
    def awaits_defence(self) -> bool:
        return not self.taken and None in self.defences


class DurakState(Struct, frozen=True):
    """To add to it, subclass it with defaults and name the subclass in `DurakRules.state_type`."""

    hands: tuple[Cards, ...]  # by seat, each in the order received
    stock: Cards  # top card first, so the turned card is last
    turned: Card
    trump: Suit
    dealer: int
    bout: Bout
    places: tuple[int | None, ...]  # by seat, None while it is in the game
    discard: Cards = ()
    bouts: int = 0  # finished so far
    idle_bouts: int = 0  # finished in a row with no card drawn or discarded
    ending: str | None = None  # the result's reason, once the game is over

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


# The defaults let a house rule that adds no state and no option subclass plain `DurakRules`.
StateT = TypeVar("StateT", bound=DurakState, default=DurakState)
OptionsT = TypeVar("OptionsT", bound=DurakOptions, default=DurakOptions)
