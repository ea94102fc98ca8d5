from kozyr.table import clock, lobby, midgame
from kozyr.table.commands import AskBot, OpenNextGame, RateGame, WakeAt
from kozyr.table.header import MatchSettings
from kozyr.table.step import step
from kozyr.table.turns import BotChoice, Tick
from tests.table.room import HOUR, SECOND, Room, endgame, refused

TIMED = {"move_time": HOUR}
MINUTE = 60 * SECOND


def test_a_table_has_no_clock_unless_it_asks():
    room = Room.open()
    assert (room.table.deadline, room.wake_at) == (None, None)


def test_each_move_has_its_time_and_then_the_fallback_is_played():
    room = Room.rigged(settings=TIMED)
    room.wait(HOUR - 1)
    assert room.seats_of("table_timeout") == []

    room.move(0, "attack 7S")
    assert room.time_left == HOUR
    assert room.wait(HOUR).game.waiting_for == (0,)
    assert room.seats_of("table_timeout") == [1]


def test_one_throwers_pass_buys_the_others_no_time():
    room = Room.rigged(4, {"throw_order": "free"}, settings=TIMED)
    room.move(0, "attack 7S")
    room.move(1, "take")
    room.wait(50 * MINUTE)

    room.move(2, "pass")
    assert room.time_left == 10 * MINUTE
    room.wait(10 * MINUTE)
    assert room.seats_of("table_timeout") == [0, 3]


def test_a_throw_that_ends_the_bout_gives_the_next_attacker_his_whole_time():
    room = Room.rigged(3, {"throw_order": "free", "first_bout_limit": 2}, settings=TIMED)
    room.move(0, "attack 7S")
    room.move(1, "take")
    room.wait(50 * MINUTE)

    assert room.move(0, "attack 7C").game.waiting_for == (2,)
    assert room.time_left == HOUR


def away_at_the_second_timeout():
    settings = {**TIMED, "max_timeouts": 2, "bot_delay": 10 * MINUTE}
    options = {"first_dealer": 1, "schedule": [[{"cards": 6}]]}
    room = Room.open(2, "raspisnoy", options=options, settings=settings)
    assert not room.wait(HOUR).players[0].away
    room.move(1)
    player = room.wait(HOUR).players[0]
    assert (player.away, player.bot) == (True, "basic")
    while room.table.game.waiting_for == (1,):
        room.move(1)
    return room


def test_a_bot_stands_in_until_the_player_moves_again():
    room = away_at_the_second_timeout()
    seq = room.table.seq
    assert room.table.deadline is None
    assert room.wait(10 * MINUTE).seq == seq + 1
    assert room.seats_of("table_timeout") == [0, 0]
    while room.table.game.waiting_for == (1,):
        room.move(1)

    player = room.move(0).players[0]
    assert (player.away, player.bot) == (False, "")


def test_a_player_can_reclaim_his_seat_without_moving():
    room = away_at_the_second_timeout()
    player = room.do(midgame.ReclaimSeat(room.who(0))).players[0]

    assert (player.away, player.bot, room.time_left) == (False, "", HOUR)
    with refused("NOT_AWAY"):
        room.do(midgame.ReclaimSeat(room.who(0)))


def test_a_bots_choice_is_dropped_if_the_player_came_back_while_it_thought():
    room = away_at_the_second_timeout()
    game = room.table.game
    assert step(room.table, Tick(), room.now + 10 * MINUTE).effects == (AskBot(0),)
    seq = room.do(midgame.ReclaimSeat(room.who(0))).seq
    assert room.do(BotChoice(game, 0, "basic", game.legal_moves(0)[0].text)).seq == seq


def test_nobody_times_out_during_an_outage_and_afterwards_has_a_whole_move():
    room = Room.rigged(settings=TIMED)
    back_at = room.now + 5 * HOUR
    assert step(room.table, Tick(in_service=False), back_at).entries == ()
    resumed = clock.resumed(room.table, back_at)
    assert step(resumed, Tick(), back_at).effects == (WakeAt(back_at + HOUR),)


def test_a_rated_game_asks_to_be_rated_once_and_for_its_next_game_after_the_pause():
    match = MatchSettings(3, auto_advance=MINUTE)
    room = Room.open(settings={"rated": True, "chat": True}, match=match, **endgame("AS", "6H 7H"))
    room.play_out()
    room.do(midgame.SendMessage(room.who(0), "Well played"))
    assert room.effects.count(RateGame("app")) == 1

    room.wait(MINUTE - 1)
    assert OpenNextGame() not in room.effects
    room.wait(1)
    assert (room.table.rematch_id, room.wake_at) == (room.next.table.header.id, None)


def test_bots_fill_a_found_table_at_the_earliest_time_that_a_seated_player_asked_for():
    room = Room.open(3, users=0, pool="pool")
    room.do(lobby.JoinTable(user_id="hasty", bots_after=MINUTE))
    room.do(lobby.JoinTable(user_id="patient", bots_after=HOUR))
    room.do(lobby.LeaveTable(room.who(0)))

    assert not room.wait(HOUR - 1).game
    assert [player.bot for player in room.wait(1).players] == ["basic", "", "basic"]


def test_the_bots_that_fill_a_found_table_are_of_the_level_asked_for():
    room = Room.open(3, users=0, pool="pool", settings={"bot": "easy"})
    room.do(lobby.JoinTable(user_id="anna", bots_after=MINUTE))

    assert [player.bot for player in room.wait(MINUTE).players] == ["", "easy", "easy"]


def test_a_found_table_is_aborted_when_its_last_person_leaves():
    room = Room.open(3, users=0, application="app")
    found = Room.open(3, users=0, pool="pool")
    for each in room, found:
        each.join("anna")
        each.do(lobby.LeaveTable(each.who(0)))
    assert (room.table.abort_reason, found.table.abort_reason) == ("", "abandoned")
