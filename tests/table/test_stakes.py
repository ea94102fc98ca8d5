import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kozyr.table import lobby, midgame
from kozyr.table.header import MatchSettings, Stake
from kozyr.table.model import Outcome
from kozyr.table.stakes import payouts
from tests.table.room import HOUR, SECOND, Room, endgame, refused


def placed(*places):
    """A negative place is a forfeit's."""
    return [Outcome(abs(place), forfeited=place < 0) for place in places]


@pytest.mark.parametrize(
    ("stake", "places", "paid"),
    [
        (Stake(10), (2, 1, 3), [-10, 20, -10]),
        (Stake(10), (1, 1), [0, 0]),
        (Stake(5), (3, 1, 1), [-5, 3, 2]),  # 15 between two, and the earlier seat has the odd one
        (Stake(10), (1, 2, 1, 2), [10, -10, 10, -10]),
        (Stake(10, (70, 30)), (3, 2, 1), [-10, -1, 11]),
        (Stake(10, (70, 30)), (1, 2, 2), [12, -6, -6]),  # 21, 4.5 and 4.5: the best has the odd one
        (Stake(10, (50, 30, 20)), (1, 2, -3), [9, 1, -10]),  # 30 as 50 to 30
        (Stake(10), (-2, -2), [0, 0]),
    ],
)
def test_shares_of_the_pot(stake, places, paid):
    assert payouts(stake, placed(*places)) == paid


@pytest.mark.parametrize(
    ("amount", "forfeits", "paid"),
    [
        (100, False, [50, 20, -70]),
        (35, False, [25, 10, -35]),  # the loser's 35 is shared as 50 to 20
        (100, True, [65, 35, -100]),  # the 30 past the claims is shared equally
    ],
)
def test_cash_by_the_point(amount, forfeits, paid):
    outcomes = [
        Outcome(1, settlement=25),
        Outcome(2, settlement=10),
        Outcome(3, forfeits, settlement=-35),
    ]
    assert payouts(Stake(amount, per_point=2), outcomes) == paid


@settings(derandomize=True, max_examples=300)
@given(
    st.integers(1, 10**12),
    st.lists(st.integers(1, 100), max_size=2).map(lambda shares: sorted(shares, reverse=True)),
    st.lists(st.integers(1, 4), min_size=2, max_size=8),
)
def test_a_better_place_never_gets_less(amount, shares, places):
    paid = payouts(Stake(amount, tuple(shares)), placed(*places))
    assert sum(paid) == 0 and min(paid) >= -amount
    pairs = list(zip(places, paid, strict=True))
    assert all(mine >= his for place, mine in pairs for other, his in pairs if place < other)


def test_the_fool_pays_a_bot_that_wins():
    room = Room.open(users=0, **endgame("AS", "6H 7H"), stake=Stake(10))
    room.do(lobby.AddBot())
    room.join("anna")
    room.play_out()
    assert room.settlements() == [{0: 10, "anna": -10}]


def test_a_hold_is_released_by_left_only_before_the_deal():
    waiting, playing = Room.open(3, users=2, stake=Stake(10)), Room.open(3, stake=Stake(10))
    for room in waiting, playing:
        room.do(lobby.RemovePlayer(0))
    with refused("SEAT_TAKEN"):
        playing.do(midgame.HandOverSeat(0, user_id="denis", by_key=True))
    for room in waiting, playing:
        room.do(lobby.AbortTable())

    assert [user for kind, user, _ in waiting.changes if kind == "left"] == ["anna", "boris"]
    assert (
        waiting.settlements() == [user for kind, user, _ in playing.changes if kind == "left"] == []
    )
    assert playing.settlements() == [{"anna": 0, "boris": 0, "clara": 0}]


@pytest.mark.parametrize("stake", [Stake(10, per_point=1), Stake(10, (3, 2, 1))])
def test_a_stake_that_does_not_fit_the_game_is_refused(stake):
    with refused("INVALID_REQUEST"):
        Room.open(stake=stake)


@pytest.mark.parametrize("games", [2, 3])
def test_forfeiting_a_game_of_a_match_by_the_point_costs_the_whole_stake(games):
    """Otherwise a resignation at a bad deal would cost only the points so far, which are none."""
    options, stake = {"schedule": [[{"cards": 2}]]}, Stake(1000, per_point=1)
    first = Room.open(2, "raspisnoy", options=options, stake=stake, match=MatchSettings(games))
    first.play_out()
    second = first.rematch(0, 1)
    second.resign(0)
    assert second.match_ranking() == [("Boris", 1, False), ("Anna", 2, True)]
    assert second.settlements() == [{"anna": -1000, "boris": 1000}]


def test_a_leader_who_walks_away_from_a_staked_match_with_a_bot_forfeits_it():
    match = MatchSettings(3, wins=2, auto_advance=SECOND)
    first = Room.open(users=1, **endgame("AS", "6H 7H"), stake=Stake(10), match=match)
    first.do(lobby.AddBot())
    assert first.play_out().result.places == (1, 2)
    first.wait(SECOND)
    assert first.next.wait(100 * HOUR).abort_reason == "abandoned"
    assert first.next.settlements() == [{"anna": -10, 1: 10}]
