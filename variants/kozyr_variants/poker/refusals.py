"""Which rule a move breaks. The sentences are in the English labels."""

from kozyr.game import Card, Move, Refusal
from kozyr_variants.poker.english import ENGLISH
from kozyr_variants.poker.options import OptionsT
from kozyr_variants.poker.state import HIGH, Phase, StateT
from kozyr_variants.poker.tricks import TrickRules

_VERBS = ("trump", "bid", "pass", "play")


class RefusalRules(TrickRules[StateT, OptionsT]):
    def explain(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        if move.verb not in _VERBS:
            return None
        # Hands are looked at only in play, when every seat sees its own.
        if state.phase is Phase.PLAYING:
            return self._explain_play(state, seat, move)
        if state.phase is Phase.BIDDING:
            return self._explain_bid(state, seat, move)
        return _refusal("must_call_trump")

    def _explain_bid(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        size = state.hand_size
        others = sum(bid or 0 for bid in state.bids)
        if move.verb == "pass":
            if Move("bid", words=("0",)) in self.legal_moves(state, seat):
                return _refusal("pass_is_bid_zero")
            bid = 0
        elif move.verb != "bid":
            return _refusal("must_bid", most=size)
        elif move.cards or move.target or len(move.words) != 1 or not move.words[0].isdecimal():
            return _refusal("bid_needs_number", most=size)
        else:
            bid = int(move.words[0])
        if bid > size:
            return _refusal("bid_too_high", most=size)
        if seat != state.dealer or others + bid != size:
            return None
        if bid == 0:
            return _refusal("dealer_cannot_pass", total=size)
        return _refusal("dealer_cannot_bid", total=size, bid=bid)

    def _explain_play(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        if move.verb != "play":
            return _refusal("must_play")
        if len(move.cards) != 1 or move.target:
            return _refusal("play_one_card")
        card = move.cards[0]
        if card not in state.hands[seat]:
            return _refusal("not_in_hand", card=card)
        if card not in self.playable_cards(state, seat):
            return self._explain_card(state, seat, card)
        if card in self.jokers:
            rule = "joker_needs_call" if state.trick else "joker_lead_needs_call"
            return _refusal(rule, card=card)
        return _refusal("not_a_joker", card=card) if move.words else None

    def _explain_card(self, state: StateT, seat: int, card: Card) -> Refusal | None:
        if not state.trick or (led := state.trick[0].suit) is None:
            return None
        hand, lead = state.hands[seat], state.trick[0]
        if due := self.cards_that_follow(hand, lead):
            if card in due:
                return None
            if lead.call == HIGH:
                return _refusal("must_play_highest", suit=led, card=due[0])
            if lead.call and self.options.low_call_forces_lowest:
                return _refusal("must_play_lowest", suit=led, card=due[0])
            return _refusal("must_follow_suit", suit=led)
        trumps = self.in_suit(hand, state.trump)
        if state.trump and trumps and card not in trumps:
            return _refusal("must_trump", suit=led, trump=state.trump)
        return None


def _refusal(rule: str, **values: str | int | Card) -> Refusal:
    return Refusal(rule, ENGLISH[f"rule.{rule}"], **values)
