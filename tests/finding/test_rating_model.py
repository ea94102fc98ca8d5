"""What one game does to ratings, with no server."""

from itertools import accumulate, pairwise, product

import pytest

from kozyr.features.ratings import repeats
from kozyr.features.ratings.model import after_game, first_rating
from kozyr.features.ratings.sql import Rating
from kozyr.storage.interface import Status
from kozyr.table.outcomes import Participant
from kozyr.table.summary import Summary


def people(places):
    return [Participant(n, "", user_id=str(n), place=place) for n, place in enumerate(places)]


def gains(places, discounts=(), ratings=()):
    before = {each.user_id: first_rating(each.user_id, "durak") for each in people(places)}
    before |= {rating.user_id: rating for rating in ratings}
    after = after_game(people(places), (), before, dict(discounts))
    return [new.rating - before[new.user_id].rating for new in after]


def game(at, places=(1, 2), teams=()):
    return Summary("durak", Status.FINISHED, 1, 0, at, teams=teams, participants=people(places))


@pytest.mark.parametrize("seats", range(2, 9))
def test_among_equals_a_better_place_gains_more_for_every_pattern_of_ties(seats):
    for steps_down in product((0, 1), repeat=seats - 1):
        places = list(accumulate(steps_down, initial=1))
        gained = gains(places)
        for is_lower, (above, below) in zip(steps_down, pairwise(gained), strict=True):
            assert above > below + 1 if is_lower else above == pytest.approx(below), places
        assert sum(gained) == pytest.approx(0, abs=1e-9)  # so a draw moves nobody
        assert gains(places[::-1]) == pytest.approx(gained[::-1])


def test_a_draw_brings_unequal_ratings_closer():
    strong, newcomer = gains([1, 1], ratings=[Rating("0", "durak", 35, 5)])
    assert strong < 0 < newcomer


def test_only_the_repeated_rivals_part_is_discounted():
    [win, _] = gains([1, 2])
    assert gains([1, 2, 3], {("0", "1"): 0.75}) == pytest.approx([1.25 * win, 0.75 * win, -2 * win])


def test_each_game_of_a_day_counts_half_as_much_and_the_next_day_starts_afresh():
    meetings, discounts = None, []
    for at in 0, 1, 2, repeats.DAY - 1, repeats.DAY, repeats.DAY + 1:
        meetings = repeats.with_game(meetings, ("0", "1"), game(at))
        discounts.append(repeats.discount(meetings))
    assert discounts == [0, 0.5, 0.75, 0.875, 0, 0.5]


def test_partners_are_not_rivals():
    rivals = repeats.rivals_in(game(0, (1, 2, 1, 2), [[0, 2], [1, 3]]))
    assert rivals == {("0", "1"), ("0", "3"), ("1", "2"), ("2", "3")}
