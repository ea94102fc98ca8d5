"""Moves that are made all at once and unseen, at a table."""

from kozyr.game.views import view_event, view_scene
from kozyr.table import lobby
from kozyr.table.log import read_entries, write
from tests.table.room import Room


def test_a_sealed_bid_keeps_its_audience_in_the_log_of_an_aborted_game():
    room = Room.open(3, "raspisnoy", house_rules={"sealed-bids": {}})
    room.move(0, "bid 1")
    room.do(lobby.AbortTable())
    *_, bid, aborted = read_entries(map(write, room.log))
    for viewer, told in [(0, "1"), (1, None), (None, None)]:
        assert view_event(bid.events[-1], viewer).values.get("bid") == told
        assert view_scene(aborted.ending.scene, viewer).players[0].get("bid") == told
