"""What the Durak bots think moves cost, in ranks: a plain seven costs one more than a plain six.

They were tuned by self-play. `python scripts/tune_bots.py durak` tunes them further.
"""

from msgspec import Struct


class Weights(Struct, frozen=True, kw_only=True):
    # While there is a stock
    trump: float  # the lowest trump
    trump_by_stock: float  # more for each card of the stock
    trump_by_height: float  # more for each rank above the lowest
    lead_another: float  # each further card of a lead
    lead_another_late: float  # more, divided by the size of the stock
    lead_by_suit_late: float  # each card held in the lead's suit, divided likewise
    lead_by_rank_gone: float  # each card of its rank that has been discarded
    passing: float  # so any cheaper plain card is thrown in
    passing_on_take: float  # in its place, once the defender has chosen to take
    take: float
    take_plain: float  # more for each plain card taken
    take_trump: float  # more for each trump taken
    take_by_height: float  # more for each rank of each card taken
    take_by_beaten: float  # more for each card already beaten
    take_by_trumps_held: float
    defend_from_pair: float
    defend_rank_on_table: float
    defend_new_rank: float  # for each card of that rank that others may hold
    defend_known_rank: float  # more if the attacker is known to hold one
    defend_full_bout: float  # nothing more can be thrown in

    # Once it has run out
    end_trump: float
    end_lead_unbeatable: float
    end_lead_by_suit: float
    end_lead_shared_rank: float  # the defender holds that rank too
    end_lead_keeping_rank: float  # more of that rank stay in hand, to be thrown in
    end_throw_unbeatable: float
    end_next_goes_out: float  # the defender must take, and only one rank is left in hand
    end_passing: float
    end_passing_on_take: float
    end_take: float
    end_take_plain: float
    end_take_trump: float
    end_defend_from_pair: float
    end_defend_new_rank: float  # which the attacker holds
    end_defend_into_trouble: float  # he can then throw in a card that cannot be beaten
    end_defend_full_bout: float


TWO_PLAYERS = Weights(
    trump=7,
    trump_by_stock=2.6,
    trump_by_height=3.3,
    lead_another=-2.5,
    lead_another_late=-50,
    lead_by_suit_late=-12,
    lead_by_rank_gone=-3.3,
    passing=21,
    passing_on_take=11,
    take=70,
    take_plain=16,
    take_trump=-6,
    take_by_height=-3.8,
    take_by_beaten=10,
    take_by_trumps_held=-7,
    defend_from_pair=2.5,
    defend_rank_on_table=-6,
    defend_new_rank=4,
    defend_known_rank=9,
    defend_full_bout=-7,
    end_trump=12,
    end_lead_unbeatable=-9,
    end_lead_by_suit=-8,
    end_lead_shared_rank=10,
    end_lead_keeping_rank=-11,
    end_throw_unbeatable=-19,
    end_next_goes_out=-56,
    end_passing=23,
    end_passing_on_take=10,
    end_take=70,
    end_take_plain=19,
    end_take_trump=-25,
    end_defend_from_pair=8,
    end_defend_new_rank=14,
    end_defend_into_trouble=55,
    end_defend_full_bout=-28,
)

MORE_PLAYERS = Weights(
    trump=21,
    trump_by_stock=1.2,
    trump_by_height=1,
    lead_another=-1.5,
    lead_another_late=-14,
    lead_by_suit_late=-0.5,
    lead_by_rank_gone=0.3,
    passing=34,
    passing_on_take=24,
    take=37,
    take_plain=10,
    take_trump=-7,
    take_by_height=0,
    take_by_beaten=1.8,
    take_by_trumps_held=1.2,
    defend_from_pair=-7,
    defend_rank_on_table=-12,
    defend_new_rank=2.2,
    defend_known_rank=0,
    defend_full_bout=0.4,
    end_trump=27,
    end_lead_unbeatable=-11,
    end_lead_by_suit=-2.5,
    end_lead_shared_rank=5,
    end_lead_keeping_rank=1,
    end_throw_unbeatable=-10,
    end_next_goes_out=-5,
    end_passing=36,
    end_passing_on_take=15,
    end_take=46,
    end_take_plain=7,
    end_take_trump=15,
    end_defend_from_pair=1.3,
    end_defend_new_rank=13,
    end_defend_into_trouble=-1.4,
    end_defend_full_bout=-16,
)
