"""How a match ends."""

import pytest

from kozyr.table import lobby, midgame
from kozyr.table.commands import OpenNextGame, User
from kozyr.table.creation import Identity
from kozyr.table.header import THREE_DAYS, MatchSettings, Stake
from kozyr.table.match_outcomes import is_over
from kozyr.table.matches import AcceptSeat
from kozyr.table.step import step
from kozyr.table.turns import AdvanceClock, Tick
from tests.table.room import HOUR, SECOND, Room, endgame, refused

BY_ITSELF = MatchSettings(5, auto_advance=10 * SECOND)


@pytest.mark.parametrize("limit", ["wins", "losses"])
def test_wins_or_losses_end_it_sooner_and_the_stake_is_settled_once(limit):
    room, seen = Room.open(match=MatchSettings(9, **{limit: 2}), stake=Stake(10)), []
    for loser in 0, 1, 0:
        seen.append((is_over(room.resign(loser)), room.settlements()))
        last, room = room, room.rematch(0, 1)
    assert seen == [(False, []), (False, []), (True, [{"anna": -10, "boris": 10}])]
    assert last.match_ranking() == [("Boris", 1, False), ("Anna", 2, False)]


def test_a_draw_is_no_win_and_no_loss():
    room = Room.open(**endgame("6H", "7H"), match=MatchSettings(1))
    room.play_out()
    assert room.standings() == [("Anna", 0, 0), ("Boris", 0, 0)]
    assert room.match_ranking() == [("Anna", 1, False), ("Boris", 1, False)]


def test_a_game_that_the_host_aborts_is_played_again_under_its_number():
    room = Room.open(match=MatchSettings(1))
    assert not is_over(room.do(lobby.AbortTable()))
    header = room.rematch().table.header
    assert (header.match_id, header.game_number) == (room.table.header.id, 1)


@pytest.mark.parametrize("game", [1, 2])
def test_aborting_a_game_of_a_staked_match_gives_the_stakes_back(game):
    room = Room.open(match=MatchSettings(3), stake=Stake(10))
    if game == 2:
        room.resign(0)
        room = room.rematch(0, 1)
    assert is_over(room.do(lobby.AbortTable()))
    assert room.settlements() == [{"anna": 0, "boris": 0}]


def test_a_second_tap_on_resign_does_not_forfeit_the_match():
    room = Room.open(match=BY_ITSELF)
    room.resign(0)
    with refused("GAME_OVER"):
        room.resign(0)


def test_a_removal_in_mid_game_forfeits_the_match():
    room = Room.open(match=BY_ITSELF)
    room.do(lobby.RemovePlayer(0))
    assert room.match_ranking() == [("Boris", 1, False), ("Anna", 2, True)]
    assert room.wake_at is None


def test_the_others_play_on_and_the_bot_in_a_dropouts_seat_cannot_win():
    room = Room.open(3, match=MatchSettings(9, wins=2), stake=Stake(10))
    room.resign(1)
    room.resign(2)
    room.do(lobby.LeaveTable(room.who(0)))  # though Anna leads
    for _ in range(3):  # the bot wins these
        room = room.rematch(1, 2)
        room.resign(1)
        assert not is_over(room.resign(2))
    room = room.rematch(1, 2)
    room.do(midgame.Resign(User("clara")))
    room.play_out()
    room.do(lobby.LeaveTable(User("clara")))

    assert room.match_ranking() == [("Boris", 1, False), ("Anna", 2, True), ("Clara", 2, True)]
    assert room.settlements() == [{"anna": -10, "boris": 20, "clara": -10}]


@pytest.mark.parametrize(("move_time", "time"), [(0, THREE_DAYS), (SECOND, 600_000), (HOUR, HOUR)])
def test_whoever_does_not_call_rematch_in_time_forfeits(move_time, time):
    room = Room.open(match=MatchSettings(5), settings={"move_time": move_time})
    room.resign(1)
    room = room.rematch(1)
    assert not is_over(room.wait(time - 1))
    room.wait(1)
    assert room.match_ranking() == [("Boris", 1, False), ("Anna", 2, True)]


def test_if_nobody_calls_rematch_the_match_ends_on_the_games_so_far():
    room = Room.open(match=MatchSettings(5))
    room.resign(1)
    room.wait(THREE_DAYS)
    assert room.match_ranking() == [("Anna", 1, False), ("Boris", 2, False)]


@pytest.mark.parametrize("settings", [{}, {"rated": True}, {"end_on_forfeit": True}])
def test_a_later_game_to_which_nobody_came_is_aborted_and_ends_the_match(settings):
    room = Room.open(match=BY_ITSELF, settings=settings)
    room.resign(1)
    room.wait(10 * SECOND)
    assert room.next.wait(10 * THREE_DAYS).abort_reason == "abandoned"
    assert room.next.match_ranking() == [("Anna", 1, False), ("Boris", 2, False)]
    assert (room.next.next, room.next.wake_at) == (None, None)


def test_a_leader_cannot_end_the_match_by_letting_his_first_move_time_out():
    room = Room.open(match=BY_ITSELF, settings={"move_time": HOUR})
    room.resign(1)
    room.wait(10 * SECOND)
    assert room.next.wait(HOUR).game


def test_a_match_of_bots_alone_advances_only_while_someone_watches():
    room = Room.open(users=0, match=BY_ITSELF, options={"deck": 24})
    room.do(lobby.AddBot())
    room.do(lobby.AddBot())
    assert room.wait(HOUR).result
    assert (room.next, room.wake_at) == (None, None)
    assert step(room.table, Tick(watched=True), room.now).effects == (OpenNextGame(),)


def hands(table):
    return [zone.cards for zone in table.scene.zones if zone.name == "hand"]


def later_games(monkeypatch, run, **header):
    """The second and third tables of a match whose node and players bring their own randomness."""

    def identity(id, now):
        return Identity(id, now, "INVITE", f"seed {run} {id}", f"next seed {run} {id}")

    monkeypatch.setattr("tests.table.room.identity", identity)
    room, tables = Room.open(seed="fixed", **header), []
    for _ in range(2):
        room.resign(0)
        room = room.rematch()
        for user in "anna", "boris":
            room.do(AcceptSeat(User(user), f"entropy {run}"))
        tables.append(room.table)
    return tables


def test_a_rigs_seed_deals_every_game_of_a_match(monkeypatch):
    once, again = (later_games(monkeypatch, n, rig=(), match=MatchSettings(3)) for n in (1, 2))
    assert list(map(hands, once)) == list(map(hands, again))
    assert hands(once[0]) != hands(once[1])
    assert once[0].header.rematch_seed == once[1].header.seed, "the commitment holds"


@pytest.mark.parametrize("header", [{"rig": ()}, {"match": MatchSettings(3)}])
def test_a_plain_rematch_and_an_unrigged_match_get_new_cards(monkeypatch, header):
    once, again = (later_games(monkeypatch, run, **header)[0] for run in (1, 2))
    assert once.header.rig is None
    assert once.header.seed != again.header.seed
    assert once.entropy == ("entropy 1", "entropy 1")


@pytest.mark.parametrize("opened_early", [False, True])
def test_a_frozen_clock_goes_on_through_a_match(opened_early):
    clock = {"move_time": 30 * SECOND}
    room = Room.rigged(match=BY_ITSELF, frozen_clock=True, settings=clock)
    room.do(AdvanceClock(20 * SECOND))
    room.resign(0)
    room.wait(HOUR)
    assert not room.next
    paused = room.rematch() if opened_early else room
    paused.do(AdvanceClock(9 * SECOND))
    assert not paused.wait(HOUR).game and not paused.next
    paused.do(AdvanceClock(SECOND))
    paused.wait()

    second = room.next
    assert (second.table.frozen_time, second.table.deadline) == (
        HOUR + 30 * SECOND,
        HOUR + 60 * SECOND,
    )
    second.wait(HOUR)
    assert not second.seats_of("table_timeout")
    second.do(AdvanceClock(30 * SECOND))
    second.wait()
    assert len(second.seats_of("table_timeout")) == 1
