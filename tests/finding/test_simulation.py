"""Pairing and ratings together, on users whose strength is known."""

import math
import random
from statistics import correlation, mean

from kozyr.features.finding import pairing
from kozyr.features.finding.pairing import Seeker
from kozyr.features.ratings.model import after_game, first_rating
from kozyr.table.outcomes import Participant

USERS, GAMES_EACH = 200, 60


def play(rng, strength, ratings, one, other):
    if rng.random() > 1 / (1 + math.exp(strength[other] - strength[one])):
        one, other = other, one
    participants = [
        Participant(0, one, user_id=one, place=1, won=True),
        Participant(1, other, user_id=other, place=2, lost=True),
    ]
    ratings.update({new.user_id: new for new in after_game(participants, (), ratings, {})})


def simulate(seed):
    """A user comes each second, and sits at the table that pairing gives him or makes his own."""
    rng = random.Random(seed)
    strength = {f"user{n}": rng.gauss(0, 1) for n in range(USERS)}
    ratings = {user: first_rating(user, "durak") for user in strength}
    waiting, gaps = {}, []
    for now in range(0, USERS * GAMES_EACH * 1000, 1000):
        user = rng.choice([user for user in strength if user not in waiting])
        if table := pairing.table_for(Seeker(ratings[user].rating), list(waiting.values()), now):
            del waiting[table.table_id]
            gaps.append(abs(strength[user] - strength[table.table_id]))
            play(rng, strength, ratings, user, table.table_id)
        else:
            waiting[user] = pairing.Waiting(user, now, [Seeker(ratings[user].rating)])
    return strength, {user: rating.rating for user, rating in ratings.items()}, gaps


def ranks(values):
    order = sorted(values, key=values.get)
    return [order.index(user) for user in sorted(values)]


def test_ratings_recover_the_order_of_strength_and_bring_equals_together():
    strength, ratings, gaps = simulate("ratings")
    assert correlation(ranks(strength), ranks(ratings)) > 0.9
    # Two users drawn at random differ by 2 / sqrt(pi), which is 1.13.
    assert mean(gaps[-1000:]) < 0.9


def test_a_table_takes_a_wider_range_the_longer_it_has_waited():
    near, far = pairing.Waiting("near", 5000, [Seeker(27)]), pairing.Waiting("far", 0, [Seeker(35)])
    assert pairing.table_for(Seeker(25), [far, near], now=5000) is near
    assert pairing.table_for(Seeker(25), [far], now=7999) is None
    assert pairing.table_for(Seeker(25), [far], now=8000) is far
    assert pairing.table_for(Seeker(25), [far, near], now=60_000) is near


def test_a_forfeiter_loses_rating_though_his_partner_wins():
    people = [
        Participant(0, "", user_id="quitter", place=4, forfeited=True, lost=True),
        Participant(1, "", user_id="left", place=2, lost=True),
        Participant(2, "", user_id="partner", place=1, won=True),
        Participant(3, "", user_id="right", place=2, lost=True),
    ]
    before = {each.user_id: first_rating(each.user_id, "durak") for each in people}
    after = {new.user_id: new.rating for new in after_game(people, [[0, 2], [1, 3]], before, {})}
    assert after["quitter"] < 25 < after["partner"]
