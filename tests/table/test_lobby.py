import pytest

from kozyr.storage.interface import Status
from kozyr.table import lobby
from kozyr.table.attendance import HOST, NoticeAbsence, NoticeReturn, is_attended, regroup
from kozyr.table.matches import DeclineSeat
from kozyr.table.step import step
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


def public(application=None):
    """Anna has made a table for three and sat down, and Boris has joined it."""
    settings = {"public": True, "manual_start": True}
    return Room.open(3, users=2, settings=settings, application=application)


@pytest.mark.parametrize("application", [None, "app"])
def test_a_public_table_is_listed_while_any_of_its_people_is_there(application):
    room = public(application)
    assert is_attended(room.do(NoticeAbsence(HOST)))
    assert is_attended(room.do(NoticeAbsence(1)))
    assert not is_attended(room.do(NoticeAbsence(2)))
    assert is_attended(room.do(NoticeReturn(1)))


@pytest.mark.parametrize("host", ["stays", "stops watching", "leaves"])
def test_a_public_table_whose_host_has_gone_starts_when_it_is_full(host):
    room = public()
    room.do(NoticeAbsence(HOST))
    if host == "stops watching":
        room.do(NoticeAbsence(1))
    elif host == "leaves":
        room.do(lobby.LeaveTable(room.who(0)))
        room.join("denis")
    assert bool(room.join("clara").game) == (host != "stays")


def test_a_stranger_is_not_taken_for_a_host_who_never_sat_down():
    room = Room.open(users=0, settings={"public": True, "manual_start": True}, application=None)
    room.wait(15_000)
    room.join("anna")
    assert not room.join("boris").game
    assert room.do(NoticeAbsence(HOST)).game


def test_whoever_declines_a_rematch_is_not_dealt_in_and_the_offer_lapses():
    room = Room.open(3)
    room.do(lobby.AbortTable())
    offered = room.rematch(0, 1)
    offered.do(DeclineSeat(offered.who(2)))
    started = step(offered.table, lobby.StartTable(), offered.now).table
    assert [player.name for player in started.players] == ["Anna", "Boris"]
    assert not offered.wait(599_999).ending
    assert offered.wait(1).abort_reason == "lapsed"


@pytest.mark.parametrize(("name", "shown"), [("", "Player 2"), ("Boris", "Boris")])
def test_a_regrouped_player_who_gave_no_name_is_called_after_his_new_seat(name, shown):
    older, newer = (Room.open(users=0, application=None, pool="pool") for _ in range(2))
    older.do(lobby.JoinTable())
    _, join = regroup(newer.do(lobby.JoinTable(name)).players[0], older.table)
    assert [player.display_name for player in older.do(join).players] == ["Player 1", shown]
