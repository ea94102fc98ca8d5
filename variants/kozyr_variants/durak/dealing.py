"""The deal, and how the trump is found."""

from itertools import takewhile
from typing import Any, ClassVar, cast

from msgspec.structs import replace

from kozyr.game import EVERYONE, Audience, Card, Cards, Place, Step, Suit, deck_of, only
from kozyr_variants.durak.bout import BoutRules
from kozyr_variants.durak.state import NONE, Bout, DurakState, OptionsT, StateT

STOCK = Place("stock")
_TRUMP = Place("trump")
NOTHING_TURNED = Card("AD")


class DealingRules(BoutRules[StateT, OptionsT]):
    """The part of `DurakRules` that comes before the first bout."""

    state_type: ClassVar[type[DurakState]] = DurakState
    """The class of the state."""

    hand_size: ClassVar[int] = 6
    """The cards dealt, and what hands are filled to."""

    def deck(self) -> Cards:
        return deck_of(self.options.deck)

    def hand_seen_by(self, state: StateT, seat: int) -> Audience:
        """Who sees a seat's hand, and the cards that it is dealt and draws: only its player."""
        return only(seat)

    def may_be_turned(self, card: Card) -> bool:
        """Whether a card can name the trump. One that cannot is shown and shuffled back."""
        return True

    def trump_suit(self, turned: Card) -> Suit | None:
        """The trump: the suit of the turned card. Return None for a game with no trump.

        If no card can be turned, it is asked about the ace of diamonds.
        """
        return turned.suit

    def deal(self, step: Step) -> StateT:
        """Deal the hands, and turn the top of the stock or else the dealer's last card."""
        dealer = self.options.first_dealer
        if dealer is None:
            dealer = step.chance.lot(self.seats, "dealer")
        deal = step.chance.deal(self.deck(), seats=self.seats, dealer=dealer, each=self.hand_size)

        turned = next(filter(self.may_be_turned, deal.stock), None)
        # A card in a hand cannot be shuffled back, so it is turned only if any card would do.
        if not deal.stock and all(map(self.may_be_turned, self.deck())):
            turned = deal.hands[dealer][-1]
        trump = self.trump_suit(turned or NOTHING_TURNED)
        state = lay_out(self, deal.hands, deal.stock, turned, trump, dealer, step)
        if deal.stock and turned:
            return self._turn_from_stock(state, turned, step)
        if deal.stock and any(map(self.may_be_turned, self.deck())):
            step.disclose("no_card_to_turn", True)
        announce_trump(state, step)
        return state

    def _turn_from_stock(self, state: StateT, turned: Card, step: Step) -> StateT:
        refused = tuple(takewhile(lambda card: card != turned, state.stock))
        for card in refused:
            step.announce(
                "turned_back", state.dealer, (card,), seen_by=EVERYONE, source=STOCK, fleeting=True
            )
        announce_trump(state, step)
        rest = refused + state.stock[len(refused) + 1 :]
        if refused:
            rest = step.chance.shuffle(rest, "turned_back")
        return replace(state, stock=(*rest, turned))


def lay_out(
    rules: DealingRules[StateT, Any],
    hands: tuple[Cards, ...],
    stock: Cards,
    turned: Card | None,
    trump: Suit | None,
    dealer: int,
    step: Step,
) -> StateT:
    """The state before the first bout, with each hand announced."""
    blank = Bout(dealer, dealer, dealer)  # until the first attacker is known
    state = cast(
        StateT,
        rules.state_type(
            hands=hands,
            stock=stock,
            turned=turned,
            trump=trump,
            dealer=dealer,
            bout=blank,
            places=(None,) * rules.seats,
        ),
    )
    for seat in rules.clockwise_from(rules.left_of(dealer)):
        hand, seen_by = Place("hand", seat), rules.hand_seen_by(state, seat)
        step.announce("dealt", seat, hands[seat], seen_by=seen_by, source=STOCK, destination=hand)
    return state


def announce_trump(state: DurakState, step: Step) -> None:
    if state.turned is None:
        step.announce("trump_set", trump=state.trump or NONE)
        return
    step.announce(
        "trump_turned",
        state.dealer,
        (state.turned,),
        seen_by=EVERYONE,
        source=STOCK if state.stock else Place("hand", state.dealer),
        destination=_TRUMP,
        trump=state.trump or NONE,
    )
