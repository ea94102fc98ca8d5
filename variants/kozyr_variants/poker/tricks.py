"""Which cards may be played, and which takes the trick."""

from collections.abc import Sequence
from functools import cache

from kozyr.game import Card, Cards, Move, Suit
from kozyr.game.tricks import takes
from kozyr_variants.poker.options import OptionsT
from kozyr_variants.poker.setting import SettingRules
from kozyr_variants.poker.state import HIGH, LOW, Play, StateT, Trick


class TrickRules(SettingRules[StateT, OptionsT]):
    def playable_cards(self, state: StateT, seat: int) -> Cards:
        """Follow suit, or else trump, or else play anything. A joker may always be played."""
        hand = state.hands[seat]
        if not state.trick:
            return hand
        due = self.cards_that_follow(hand, state.trick[0]) or self.in_suit(hand, state.trump)
        if not due:
            return hand
        return due if self.jokers.isdisjoint(hand) else (*due, *self.jokers.intersection(hand))

    def cards_that_follow(self, hand: Cards, lead: Play) -> Cards:
        """The cards of the suit led, or the one of them that a joker's call demands."""
        cards = self.in_suit(hand, lead.suit)
        if cards and lead.call == HIGH:
            return (max(cards),)
        if cards and lead.call == LOW and self.options.low_call_forces_lowest:
            return (min(cards),)
        return cards

    def winning_play(self, trick: Trick, trump: Suit | None) -> Play:
        """The play that takes a trick, or that is taking it so far."""
        lead = best = trick[0]
        for play in trick[1:]:
            if self.beats(play, best, lead, trump):
                best = play
        return best

    def beats(self, play: Play, best: Play, lead: Play, trump: Suit | None) -> bool:
        """Whether a follower's play takes the trick from the `best` one before it."""
        if play.call:
            return play.call == HIGH
        if best.call == HIGH:
            trumped = play.suit == trump and lead.suit != trump
            return best is lead and trumped and self.options.trump_beats_led_joker
        if best.call == LOW:
            return play.suit in (lead.suit, trump)
        return takes(play, best, trump)

    def next_trump(self, state: StateT) -> Suit | None:
        """The trump for the trick after `state.last_trick`."""
        return state.trump

    def in_suit(self, cards: Cards, suit: Suit | None) -> Cards:
        """The cards whose `suit_of` is this suit, which a joker's never is."""
        suits = self._suit_by_card
        return tuple([card for card in cards if suits[card] is suit]) if suit else ()

    def play_moves(self, state: StateT, seat: int) -> Sequence[Move]:
        """Each playable card, and each call that a joker may make."""
        moves: list[Move] = []
        for card in dict.fromkeys(self.arranged(self.playable_cards(state, seat))):
            if card in self.jokers:
                moves += _joker_moves(card, leading=not state.trick)
            else:
                moves.append(_plain_move(card))
        return moves

    def play_of(self, seat: int, move: Move) -> Play:
        """What a `play` move puts in the trick."""
        card = move.cards[0]
        if not move.words:
            return Play(seat, card, self._suit_by_card[card])
        call, *named = move.words
        return Play(seat, card, Suit(named[0]) if named else None, call)


@cache
def _plain_move(card: Card) -> Move:
    return Move("play", (card,))


@cache
def _joker_moves(joker: Card, *, leading: bool) -> tuple[Move, ...]:
    suits = [(suit,) for suit in Suit] if leading else [()]
    calls = [(call, *suit) for call in (HIGH, LOW) for suit in suits]
    return tuple(Move("play", (joker,), words=words) for words in calls)
