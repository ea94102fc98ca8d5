"""What a finished game means for each person."""

from kozyr.game import read_deal
from kozyr.table import outcomes
from tests.table.room import Room


def one_trick(**more):
    """Raspisnoy with one deal of one card. Hearts are trump, and seat 0 bids and leads first."""
    options = {"schedule": [[{"cards": 1}]], "first_dealer": 2}
    return Room.open(
        3, "raspisnoy", options=options, rig=(read_deal(["AH", "8C", "9D"], "6H"),), **more
    )


def test_whoever_is_last_on_points_has_lost():
    room = one_trick()
    for seat, text in enumerate(["bid 1", "bid 0", "bid 1", "play AH", "play 8C", "play 9D"]):
        room.move(seat % 3, text)
    # Anna made her bid of one, Boris his pass, and Clara is a trick short.
    found = [(each.place, each.won, each.lost) for each in outcomes.participants(room.table)]
    assert found == [(1, True, False), (2, False, False), (3, False, True)]
