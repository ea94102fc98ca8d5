from collections import Counter

import pytest

from kozyr.game import Chance, RigError, Seed, deck_of, read_cards, read_deal

DECK = deck_of(24)


def chance(*rig, seed="a", entropy=()):
    return Chance(Seed(seed, entropy), rig, {})


def test_dealing_is_one_card_at_a_time_from_the_dealers_left():
    order = Seed("a").shuffled(DECK, "deal", 0)
    deal = chance().deal(DECK, seats=3, dealer=1, each=2)

    assert deal.hands == ((order[1], order[4]), (order[2], order[5]), (order[0], order[3]))
    assert deal.stock == tuple(order[6:])


def test_each_draw_has_a_stream_of_its_own():
    plain, busy = chance(), chance()
    busy.lot(6)
    busy.shuffle(DECK, "aces")

    first = plain.shuffle(DECK)
    assert busy.shuffle(reversed(DECK)) == first
    others = [
        plain.shuffle(DECK),
        chance(seed="b").shuffle(DECK),
        chance(entropy=["x"]).shuffle(DECK),
    ]
    assert len({first, *others}) == 4


def test_every_order_is_about_as_likely():
    source = chance()
    orders = Counter(source.shuffle(DECK[:4]) for _ in range(12_000))

    chi_square = sum((seen - 500) ** 2 / 500 for seen in orders.values())
    assert len(orders) == 24
    assert chi_square < 49.7  # the 99.9th percentile for 23 degrees of freedom


def test_a_rig_is_completed_from_the_seed():
    deal = chance(read_deal(["", "AS 9H"], "KD")).deal(DECK, seats=3, dealer=0, each=3)

    assert (deal.hands[1][:2], deal.stock[:1]) == (read_cards("AS 9H"), read_cards("KD"))
    assert [len(hand) for hand in deal.hands] == [3, 3, 3]
    assert sorted(sum(deal.hands, deal.stock)) == list(DECK)


@pytest.mark.parametrize(
    ("hands", "stock", "complaint"),
    [
        (["AS", "AS"], "", "AS more than once"),
        (["6S"], "", "6S, which is not in this deck"),
        (["AS AC"], "", "hand 0 has 2 cards"),
        (["", "", ""], "", "3 hands for 2 seats"),
    ],
)
def test_a_rig_that_cannot_be_dealt_says_why(hands, stock, complaint):
    with pytest.raises(RigError, match=complaint):
        chance(read_deal(hands, stock)).deal(DECK, seats=2, dealer=0, each=1)
