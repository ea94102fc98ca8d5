"""What is settled before a card is dealt: the deck, its jokers and the schedule."""

from abc import abstractmethod

from kozyr.game import PICTURE_JOKERS, Card, Cards, OptionError, Rules, Suit, deck_of
from kozyr_variants.poker.options import MAX_DEALS, OptionsT, Schedule
from kozyr_variants.poker.state import StateT

MOST_SEATS_FOR_A_SHORT_DECK = 6


class SettingRules(Rules[StateT, OptionsT]):
    def __init__(self, seats: int, options: OptionsT) -> None:
        super().__init__(seats, options)
        self.jokers = frozenset(options.jokers)
        sets = self.schedule() if options.schedule is None else options.schedule
        self.deals = tuple((number, plan) for number, deals in enumerate(sets, 1) for plan in deals)
        suits = [*Suit, None]
        held = sorted(self.deck(), key=lambda card: (suits.index(self.suit_of(card)), card))
        self._places = {card: place for place, card in enumerate(held)}

    def deck(self) -> Cards:
        pictures = [joker for joker in PICTURE_JOKERS if joker in self.jokers]
        return (*deck_of(self.options.deck), *pictures)

    def suit_of(self, card: Card) -> Suit | None:
        """The suit that a card belongs to. A joker has none, whatever is printed on it."""
        return None if card in self.jokers else card.suit

    def arranged(self, cards: Cards) -> Cards:
        """Cards as a player holds them: by suit, then by rank, with the jokers last."""
        return tuple(sorted(cards, key=self._places.__getitem__))

    def largest_hand(self) -> int:
        """The size of a full deal: all that the deck gives each seat, up to `max_hand`."""
        share = len(self.deck()) // self.seats
        return min(share, self.options.max_hand or share)

    @abstractmethod
    def schedule(self) -> Schedule:
        """The variant's own sets of deals, played unless the option `schedule` replaces them."""

    def check_options(self) -> None:
        deck = self.options.deck
        if self.seats > MOST_SEATS_FOR_A_SHORT_DECK and deck != 52:
            raise OptionError(f"{self.seats} seats need a deck of 52, not {deck}.", "deck", "seats")
        self._check_jokers()
        self._check_schedule()

    def _check_jokers(self) -> None:
        jokers, deck = self.options.jokers, self.options.deck
        for joker in jokers:
            if jokers.count(joker) > 1:
                raise OptionError(f"jokers lists {joker} more than once.", "jokers")
            if joker not in self.deck():
                message = f"jokers lists {joker}, which is not in a deck of {deck}."
                raise OptionError(message, "jokers", "deck")

    def _check_schedule(self) -> None:
        if not 1 <= len(self.deals) <= MAX_DEALS:
            message = f"A schedule has 1 to {MAX_DEALS} deals, not {len(self.deals)}."
            raise OptionError(message, "schedule")
        most, cards = max(plan.cards for _, plan in self.deals), len(self.deck())
        if most * self.seats > cards:
            message = (
                f"The schedule has hands of {most}, but a deck of {cards} cards gives "
                f"{self.seats} seats at most {cards // self.seats} each."
            )
            raise OptionError(message, "schedule", "deck", "seats")
