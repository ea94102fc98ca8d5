from tests.table.room import HOUR, Room, refused


def test_any_later_move_makes_a_move_stale():
    room = Room.open(4, "georgian-poker", options={"first_dealer": 3})
    seen = room.table.seq
    room.move(0, "bid 0", seen)

    with refused("STALE_MOVE") as refusal:
        room.move(1, "bid 0", seen)
    assert refusal.value.values["seq"] == str(seen + 1)
    with refused("INVALID_REQUEST"):
        room.move(1, "bid 0", seen + 2)


def test_an_entry_that_is_no_move_makes_nothing_stale():
    room = Room.rigged(3, settings={"bot_delay": HOUR})
    seen = room.table.seq
    room.resign(2)
    assert room.move(0, "attack 7S", seen).seq == seen + 2


def test_a_move_chosen_before_the_deal_is_stale():
    with refused("STALE_MOVE"):
        Room.rigged(options={"throw_order": "free"}).move(0, "attack 7S", seen_seq=1)


def test_a_late_pass_never_lands_in_the_next_bout():
    room = Room.rigged(4, {"throw_order": "free", "first_bout_limit": 2})
    room.move(0, "attack 7S")
    seen = room.move(1, "take").seq
    room.move(2, "attack 7D")  # the limit ends the bout, and seat 2 attacks seat 3
    room.move(2, "attack 8S")
    room.move(3, "defend KS on 8S")
    assert "pass" in [move.text for move in room.table.game.legal_moves(0)]

    with refused("STALE_MOVE"):
        room.move(0, "pass", seen)
