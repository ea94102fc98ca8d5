"""Who deals, what each seat may look at, and how the trump is found."""

from typing import Any

from msgspec.structs import replace

from kozyr.game import (
    EVERYONE,
    NOBODY,
    Audience,
    Card,
    Cards,
    Place,
    Rank,
    Step,
    Suit,
    only,
    without,
)
from kozyr.game.tricks import announce_dealt
from kozyr_variants.poker.options import Kind, OptionsT
from kozyr_variants.poker.setting import SettingRules
from kozyr_variants.poker.state import NONE, Phase, StateT

CARDS_TO_CALL_FROM = 3

STOCK = Place("stock")


class DealingRules(SettingRules[StateT, OptionsT]):
    def first_dealer(self, step: Step) -> int:
        """Unless one is chosen, cards are turned up seat by seat and the first ace deals."""
        if self.options.first_dealer is not None:
            return self.options.first_dealer
        first = step.chance.lot(self.seats, "ace_draw_seat")
        cards = step.chance.shuffle(self.deck(), "ace_draw")
        aces = [card.rank is Rank.ACE and card not in self.jokers for card in cards]
        ace = aces.index(True)
        dealer = (first + ace) % self.seats
        turned = cards[: ace + 1]
        step.announce("ace_drawn", dealer, turned, seen_by=EVERYONE, fleeting=True, first=first)
        return dealer

    def next_dealer(self, state: StateT) -> int:
        """Who deals after the deal that has just been scored."""
        left = self.left_of(state.dealer)
        _, coming = self.deals[state.deal]
        both_called = state.kind is Kind.CALLED and coming.kind is Kind.CALLED
        if self.options.next_dealer == "clockwise" or both_called:
            return left
        points = state.sheet[-1].points
        return max(self.clockwise_from(left), key=lambda seat: points[seat])

    def has_bids(self, state: StateT) -> bool:
        """Whether this deal is bid."""
        return state.kind not in (Kind.GOLDEN, Kind.MISERE)

    def in_the_dark(self, state: StateT) -> bool:
        """Whether every card is still face down, as it is until a dark deal has been bid."""
        return state.phase is Phase.BIDDING and state.kind is Kind.DARK

    def hand_seen_by(self, state: StateT, seat: int) -> Audience:
        """Who sees a seat's `cards_seen`: only its player."""
        return only(seat)

    def cards_seen(self, state: StateT, seat: int) -> Cards:
        """The cards of a hand that may be looked at now, by those it is `hand_seen_by`."""
        hand = state.hands[seat]
        if state.phase is Phase.CALLING and state.kind is not Kind.CALLED:
            return hand[:CARDS_TO_CALL_FROM] if seat == state.turn else ()
        return () if self.in_the_dark(state) else hand

    def trump_is_called(self, state: StateT) -> bool:
        """Whether the seat left of the dealer names this deal's trump."""
        if state.kind in (Kind.DARK, Kind.NO_TRUMP):
            return False
        full_deal_is_called = not state.stock and self.options.full_deal_trump == "called"
        return state.kind is Kind.CALLED or full_deal_is_called

    def trump_card(self, state: StateT) -> Card | None:
        """The card that is turned for trump, if any. Not asked in no-trump and called deals."""
        if state.stock:
            return state.stock[0]
        return None if self.options.full_deal_trump == "none" else state.hands[state.dealer][-1]

    def trump_without_card(self, state: StateT) -> Suit | None:
        """The trump when `trump_card` turns nothing."""
        return None

    def deal_cards(self, state: StateT, dealer: int, step: Step) -> StateT:
        """Begin the next deal of the schedule."""
        state = blank_deal(self, state, dealer)
        dealt = step.chance.deal(self.deck(), seats=self.seats, dealer=dealer, each=state.hand_size)
        state = replace(state, hands=dealt.hands, stock=dealt.stock)
        called = self.trump_is_called(state)
        state = replace(state, phase=Phase.CALLING if called else self._after_trump(state))
        self._announce_deal(state, step)
        return state if called else self._find_trump(state, step)

    def call_trump(self, state: StateT, trump: Suit | None, step: Step) -> StateT:
        """The seat in turn names the trump."""
        step.announce("trump_called", state.turn, trump=trump or NONE)
        return self.begin(self._after_trump(state), _with_trump(state, trump), step)

    def begin(self, phase: Phase, state: StateT, step: Step) -> StateT:
        """Move on to a phase, and show whatever was face down until then."""
        after = replace(state, phase=phase, turn=self.left_of(state.dealer))
        for seat in self.clockwise_from(after.turn):
            seen, seen_by = self.cards_seen(after, seat), self.hand_seen_by(after, seat)
            same_eyes = seen_by == self.hand_seen_by(state, seat)
            seen_before = self.cards_seen(state, seat) if same_eyes else ()
            if seen != seen_before:
                hand, cards = Place("hand", seat), without(seen, seen_before)
                step.announce("revealed", seat, cards, seen_by=seen_by, destination=hand)
        return after if after.opening_trump else self._find_trump(after, step)

    def _after_trump(self, state: StateT) -> Phase:
        return Phase.BIDDING if self.has_bids(state) else Phase.PLAYING

    def _announce_deal(self, state: StateT, step: Step) -> None:
        step.announce(
            "deal_started",
            state.dealer,
            deal=state.deal,
            set=state.set,
            each=state.hand_size,
            deal_kind=state.kind,
        )
        for seat in self.clockwise_from(state.turn):
            cards, seen = state.hands[seat], self.cards_seen(state, seat)
            seen_by = self.hand_seen_by(state, seat)
            if len(seen) == len(cards):
                announce_dealt(step, seat, cards, seen_by)
            else:
                announce_dealt(step, seat, cards, NOBODY, dict.fromkeys(seen, seen_by))

    def _find_trump(self, state: StateT, step: Step) -> StateT:
        if state.kind is Kind.NO_TRUMP:
            return _declare_trump(state, None, step)
        card = self.trump_card(state)
        if card is None:
            return _declare_trump(state, self.trump_without_card(state), step)
        if self.in_the_dark(state):
            return state
        trump = self.suit_of(card)
        step.announce(
            "trump_turned",
            state.dealer,
            (card,),
            seen_by=EVERYONE,
            source=STOCK if card in state.stock else Place("hand", state.dealer),
            destination=Place("trump"),
            trump=trump or NONE,
        )
        return _with_trump(state, trump, card)


def blank_deal(rules: SettingRules[StateT, Any], state: StateT, dealer: int) -> StateT:
    """The next deal of the schedule, before it has any cards."""
    number, plan = rules.deals[state.deal]
    return replace(
        state,
        deal=state.deal + 1,
        set=number,
        hand_size=plan.cards,
        kind=plan.kind,
        dealer=dealer,
        turn=rules.left_of(dealer),
        hands=((),) * rules.seats,
        won=((),) * rules.seats,
        trick=(),
        last_trick=(),
        turned=None,
        opening_trump=None,
        trump=None,
        bids=(None,) * rules.seats,
        tricks=(0,) * rules.seats,
    )


def _declare_trump(state: StateT, trump: Suit | None, step: Step) -> StateT:
    step.announce("trump_set", trump=trump or NONE)
    return _with_trump(state, trump)


def _with_trump(state: StateT, trump: Suit | None, turned: Card | None = None) -> StateT:
    return replace(state, turned=turned, opening_trump=trump or NONE, trump=trump)
