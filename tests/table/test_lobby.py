import pytest

from kozyr.storage.interface import Status
from kozyr.table import lobby
from tests.table.room import Room, refused


def test_after_the_start_the_seats_are_settled():
    room = Room.open()
    with refused("TABLE_FULL"):
        room.join("clara")
    anna = room.who(0)
    for command in lobby.LeaveTable(anna), lobby.ChangeSeat(anna, 0), lobby.StartTable():
        with refused("ALREADY_STARTED"):
            room.do(command)


@pytest.mark.parametrize(
    ("joined", "options", "reason"),
    [(0, {}, "INVALID_SEATS"), (1, {}, "INVALID_SEATS"), (3, {"teams": True}, "INVALID_OPTION")],
)
def test_starting_early_checks_the_options_again(joined, options, reason):
    room = Room.open(4, users=joined, options=options)
    with refused(reason):
        room.do(lobby.StartTable())


@pytest.mark.parametrize(
    ("option", "named", "taken", "renamed"),
    [
        ("first_attacker", 2, [0, 2, 3], 1),
        ("first_dealer", 3, [1, 3], 1),
        ("first_dealer", 2, [0, 1], None),
        ("first_attacker", 1, [0, 2, 3], None),
    ],
)
def test_an_option_that_names_a_seat_follows_its_player(option, named, taken, renamed):
    room = Room.open(4, users=0, options={option: named})
    for seat in taken:
        room.join(f"user{seat}", seat)
    table = room.do(lobby.StartTable())

    assert table.options[option] == renamed
    if renamed is not None:
        assert table.scene.facts[option.removeprefix("first_")] == renamed


def test_coming_and_going_cannot_grow_a_log_without_end():
    room = Room.open(3, users=2)
    boris = room.who(1)
    with refused("TOO_MANY_CHANGES"):
        for turn in range(2000):
            room.do(lobby.ChangeSeat(boris, 2 - turn % 2))
    table = room.do(lobby.StartTable())
    assert (table.status, table.seq) == (Status.PLAYING, 1001)
