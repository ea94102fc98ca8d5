"""The course of a game: the trump is called, the bids go round, the tricks are played."""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, cast

from msgspec.structs import replace

from kozyr.game import Move, RigError, Step, Suit, read_deal
from kozyr.game.tricks import announce_played, announce_taken, put
from kozyr_variants.poker.dealing import blank_deal
from kozyr_variants.poker.options import OptionsT
from kozyr_variants.poker.position import PlayedDeal, PokerPosition
from kozyr_variants.poker.refusals import RefusalRules
from kozyr_variants.poker.scene import SceneRules
from kozyr_variants.poker.scoring import ScoringRules
from kozyr_variants.poker.state import HIGH, NONE, Phase, Play, PokerState, StateT

_NO_TRUMP = Move("trump", words=(NONE,))
_TRUMP_CALLS = (*[Move("trump", words=(suit,)) for suit in Suit], _NO_TRUMP)


class PokerRules(
    SceneRules[StateT, OptionsT], RefusalRules[StateT, OptionsT], ScoringRules[StateT, OptionsT]
):
    """What the whole family shares. A game of it adds a `schedule` and its `points`."""

    state_type: ClassVar[type[PokerState]] = PokerState
    """The class of the state."""

    position_type = PokerPosition
    _most_overridden = (  # a new package's README leads with these
        *("points", "allowed_bids", "playable_cards", "beats", "suit_of", "deck", "trump_card"),
        *("next_trump", "hand_seen_by", "next_dealer", "table_facts", "sensible_moves"),
    )

    def start(self, step: Step) -> StateT:
        state = cast("StateT", self.state_type(totals=(0,) * self.seats))
        return self.deal_cards(state, self.first_dealer(step), step)

    def start_at(self, position: PokerPosition, step: Step) -> StateT:
        state = cast("StateT", self.state_type(totals=(0,) * self.seats))
        return _deal_position(self, state, position, step)

    def waiting_for(self, state: StateT) -> tuple[int, ...]:
        return () if state.phase is Phase.OVER else (state.turn,)

    def legal_moves(self, state: StateT, seat: int) -> Sequence[Move]:
        if state.phase is Phase.PLAYING:
            return self.play_moves(state, seat)
        if state.phase is Phase.BIDDING:
            return [_bid_move(bid) for bid in self.allowed_bids(state, seat)]
        return _TRUMP_CALLS

    def apply(self, state: StateT, seat: int, move: Move, step: Step) -> StateT:
        if move.verb == "play":
            return self.play_card(state, self.play_of(seat, move), step)
        word = move.words[0]
        if move.verb == "bid":
            return self.make_bid(state, seat, int(word), step)
        return self.call_trump(state, None if word == NONE else Suit(word), step)

    def barred_moves(self, state: StateT, seat: int) -> Sequence[Move]:
        if state.phase is Phase.BIDDING:
            return [_bid_move(bid) for bid in range(state.hand_size + 1)]
        hand = self.arranged(state.hands[seat]) if state.phase is Phase.PLAYING else ()
        return [Move("play", (card,)) for card in hand if card not in self.jokers]

    def fallback(self, state: StateT, seat: int) -> Move:
        """No trump, the lowest bid, or the lowest card. Trumps and jokers are kept longest."""
        moves = self.sensible_moves(state, seat, self.legal_moves(state, seat))
        if _NO_TRUMP in moves:
            return _NO_TRUMP

        def worth(move: Move) -> tuple[int, ...]:
            card = move.cards[0]
            return HIGH in move.words, card in self.jokers, self.suit_of(card) is state.trump, card

        return min([move for move in moves if move.verb == "play"], key=worth, default=moves[0])

    def allowed_bids(self, state: StateT, seat: int) -> Sequence[int]:
        """Up to the hand size. The dealer may not bring the total to exactly that."""
        bids = range(state.hand_size + 1)
        if seat != state.dealer:
            return bids
        unclaimed = state.hand_size - sum([bid or 0 for bid in state.bids])
        return [bid for bid in bids if bid != unclaimed]

    def make_bid(self, state: StateT, seat: int, bid: int, step: Step) -> StateT:
        """Note a bid. Play begins after the dealer's."""
        step.announce("bid", seat, bid=bid)
        state = replace(state, bids=put(state.bids, seat, bid), turn=self.left_of(seat))
        return self.begin(Phase.PLAYING, state, step) if seat == state.dealer else state

    def play_card(self, state: StateT, play: Play, step: Step) -> StateT:
        """Put a card in the trick, which is taken once every seat has played."""
        seat, order = play.seat, len(state.trick)
        hand = state.hands[seat]
        at = hand.index(play.card)
        state = replace(
            state,
            hands=put(state.hands, seat, hand[:at] + hand[at + 1 :]),
            trick=(*state.trick, play),
            turn=self.left_of(seat),
        )
        if play.call:
            kind = "joker_played" if order else "joker_led"
            announce_played(step, play, order, kind, call=play.call, suit=play.suit)
        else:
            announce_played(step, play, order)
        return self.take_trick(state, step) if order + 1 == self.seats else state

    def take_trick(self, state: StateT, step: Step) -> StateT:
        """Give a full trick to its winner, who leads to the next."""
        winner = self.winning_play(state.trick, state.trump).seat
        cards = announce_taken(step, winner, state.trick)
        state = replace(
            state,
            won=put(state.won, winner, state.won[winner] + cards),
            tricks=put(state.tricks, winner, state.tricks[winner] + 1),
            trick=(),
            last_trick=state.trick,
            turn=winner,
        )
        if not state.hands[winner]:
            return self.end_deal(state, step)
        trump = self.next_trump(state)
        if trump is state.trump:
            return state
        step.announce("trump_set", trump=trump or NONE)
        return replace(state, trump=trump)

    def end_deal(self, state: StateT, step: Step) -> StateT:
        """Score the deal, then deal again unless the schedule is done."""
        state = self.score_deal(state, step)
        if state.deal == len(self.deals):
            return replace(state, phase=Phase.OVER)
        return self.deal_cards(state, self.next_dealer(state), step)


@cache
def _bid_move(bid: int) -> Move:
    return Move("bid", words=(str(bid),))


def _deal_position(
    rules: PokerRules[StateT, Any], state: StateT, position: PokerPosition, step: Step
) -> StateT:
    """Score the position's sheet onto a blank `state`, and deal its hands."""
    sheet, deals = position.sheet, len(rules.deals)
    number = position.deal or len(sheet) + 1
    if number > deals:
        raise RigError(f"The position is at deal {number}, but the game ends with deal {deals}.")
    if sheet and len(sheet) != number - 1:
        raise RigError(f"Deal {number} needs a sheet of {number - 1} deals, not {len(sheet)}.")

    dealer = rules.options.first_dealer or 0
    for played in sheet:
        state = blank_deal(rules, state, dealer)
        state = rules.score_deal(_played(rules, state, played), Step(step.chance))
        dealer = rules.next_dealer(state)
    if not sheet:
        state, dealer = replace(state, deal=number - 1), (dealer + number - 1) % rules.seats

    given, each = read_deal(position.hands, position.stock), rules.deals[number - 1][1].cards
    if given.hands and [len(hand) for hand in given.hands] != [each] * rules.seats:
        sizes = ", ".join([str(len(hand)) for hand in given.hands])
        raise RigError(
            f"Deal {number} needs {rules.seats} hands of {each}, but the position's hold {sizes}."
        )
    step.chance.arrange(given)
    return rules.deal_cards(state, dealer, step)


def _played(rules: PokerRules[StateT, Any], state: StateT, played: PlayedDeal) -> StateT:
    name, seats = f"Deal {state.deal} of the position's sheet", rules.seats
    if len(played.tricks) != seats or sum(played.tricks) != state.hand_size:
        raise RigError(f"{name} needs the tricks of {seats} seats, adding up to {state.hand_size}.")
    if len(played.bids) != (needed := seats if rules.has_bids(state) else 0):
        raise RigError(f"{name} needs {needed} bids, not {len(played.bids)}.")
    for seat in rules.clockwise_from(state.turn) if played.bids else ():
        if (bid := played.bids[seat]) not in rules.allowed_bids(state, seat):
            raise RigError(f"{name} has a bid of {bid}, which seat {seat} could not make.")
        state = replace(state, bids=put(state.bids, seat, bid))
    return replace(state, tricks=played.tricks)
