"""The numbers behind the playout policy's guesses. A bid made is worth about 1.

They were tuned by self-play. `python scripts/tune_bots.py poker` tunes them further.
"""

from msgspec import Struct


class Weights(Struct, frozen=True, kw_only=True):
    # The chance that a card takes a trick in the end
    any_trump: float = 0.255  # however many are higher
    higher_trump: float = 0.25  # lost for each higher one that another seat holds
    higher_plain: float = 0.743  # the same for a plain card
    short_hand: float = 1.32  # in a hand of this size, a plain suit is led half the time
    plain_with_trumps: float = 0.659  # what is left of its chance when there is a trump suit
    plain_into_void: float = 1.07  # lost if another seat lacks the suit

    # The bid
    bid: float = -0.506
    bid_by_trick: float = 1.2
    bid_by_joker: float = 1.35
    bid_by_claims: float = -0.171  # for each trick that earlier bids claim beyond their share

    # The chance that a card takes this trick
    overtaken: float = 1.07  # lost for each higher card that a later seat holds
    overtrumped: float = 0.026  # the same, when it is a trump on a plain lead
    trumped: float = 0.207  # lost if a later seat lacks the suit
    ducked: float = 1.14  # it is multiplied by this, since a later seat may not want the trick

    # The tricks still to come
    shortfall: float = 0.1
    shortfall_by_claims: float = 0.19  # for each trick that all seats need beyond those left
    trick_in_hand: float = 0.795  # a trick taken now, less the trouble of leading
    variance: float = 1.62
    variance_by_cards: float = 2.18

    # Preferences among plays
    joker_spent: float = -0.22
    wins_now: float = 0.067
    trump_led: float = 0.056
    rank_while_taking: float = -0.001
    rank_while_ducking: float = 0.004
    suit_length_while_ducking: float = -0.05
