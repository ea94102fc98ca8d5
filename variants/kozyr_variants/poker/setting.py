"""What is settled before a card is dealt: the deck, its jokers and the schedule."""

from abc import abstractmethod
from functools import cached_property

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

    @cached_property
    def _suit_by_card(self) -> dict[Card, Suit | None]:
        # Not made in __init__, since a subclass may change `jokers` after that.
        return {card: self.suit_of(card) for card in self.deck()}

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
        deck, seats = self.options.deck, self.seats
        if seats > MOST_SEATS_FOR_A_SHORT_DECK and deck != 52:
            message = f"{seats} seats need a deck of 52, not {deck}."
            raise OptionError(message, "deck", "seats", problem="needs_52", seats=seats, deck=deck)
        self._check_jokers()
        self._check_schedule()

    def _check_jokers(self) -> None:
        jokers, deck = self.options.jokers, self.options.deck
        for joker in jokers:
            if jokers.count(joker) > 1:
                message = f"jokers lists {joker} more than once."
                raise OptionError(message, "jokers", problem="joker_twice", card=joker)
            if joker not in self.deck():
                message = f"jokers lists {joker}, which is not in a deck of {deck}."
                values = {"card": joker, "deck": deck}
                raise OptionError(message, "jokers", "deck", problem="joker_not_in_deck", **values)

    def _check_schedule(self) -> None:
        deals, seats = len(self.deals), self.seats
        if not 1 <= deals <= MAX_DEALS:
            message = f"A schedule has 1 to {MAX_DEALS} deals, not {deals}."
            values = {"most": MAX_DEALS, "deals": deals}
            raise OptionError(message, "schedule", problem="schedule_length", **values)
        hand, cards = max(plan.cards for _, plan in self.deals), len(self.deck())
        if hand > (most := cards // seats):
            message = (
                f"The schedule has hands of {hand}, but a deck of {cards} cards gives "
                f"{seats} seats at most {most} each."
            )
            values = {"hand": hand, "cards": cards, "seats": seats, "most": most}
            raise OptionError(
                message, "schedule", "deck", "seats", problem="schedule_hands", **values
            )
