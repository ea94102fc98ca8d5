"""What a finished game means for each person, with no settings."""

import pytest
from msgspec.structs import replace

from kozyr.game import read_deal
from kozyr.table import history, lobby, midgame, outcomes
from kozyr.table.commands import User
from kozyr.table.header import THREE_DAYS, Stake
from tests.table.room import HOUR, Room, catalogue, endgame, refused

SLOW_BOTS = {"bot_delay": HOUR}
ONE_TIMEOUT = {"move_time": HOUR, "max_timeouts": 1}


def one_trick(deals=1, **more):
    """Raspisnoy for three, in which hearts are trump. Anna makes a bid of one and scores 10,
    Boris passes and scores 5, and Clara is a trick short of her bid and scores -10."""
    options = {"schedule": [[{"cards": 1}] * deals], "first_dealer": 2}
    rig = (read_deal(["AH", "8C", "9D"], "6H"),)
    room = Room.open(3, "raspisnoy", options=options, rig=rig, **more)
    for seat, text in enumerate(["bid 1", "bid 0", "bid 1", "play AH", "play 8C"]):
        room.move(seat % 3, text)
    return room


def told(room, *fields):
    people = outcomes.participants(room.table)
    return [tuple(getattr(each, name) for name in fields) for each in people]


def test_whoever_is_last_on_points_has_lost_and_each_pair_settles_its_difference():
    room = one_trick()
    room.move(2, "play 9D")
    assert told(room, "place", "won", "lost", "score", "settlement") == [
        (1, True, False, 10, 25),
        (2, False, False, 5, 10),
        (3, False, True, -10, -35),
    ]


def test_a_quitter_whose_bot_wins_is_last_and_pays_what_the_worst_does():
    room = one_trick()
    room.resign(0)
    result = room.move(2, "play 9D").result

    # Anna pays Clara's 35 and not her own -25, and the other two share the 60 that this frees.
    assert (result.places, result.losers, result.settlement) == ((3, 1, 2), (0,), (-35, 40, -5))
    assert told(room, "place", "won", "lost", "settlement") == [
        (3, False, True, -35),
        (1, True, False, 40),
        (2, False, False, -5),
    ]


def test_a_game_that_ends_by_forfeit_is_settled_on_the_scores_so_far():
    room = one_trick(deals=2)
    room.move(2, "play 9D")
    room.resign(0)
    result = room.resign(2).result
    assert (result.reason, result.places, result.settlement) == (
        "forfeit",
        (2, 1, 2),
        (-35, 70, -35),
    )


@pytest.mark.parametrize("command", [midgame.Resign(User("anna")), lobby.RemovePlayer(0)])
def test_a_resignation_or_removal_that_leaves_one_side_ends_the_game(command):
    room = Room.open()
    assert room.do(command).result.losers == (0,)
    assert room.ranking() == [("Anna", 2, True), ("Boris", 1, False)]
    assert room.rematch().table.options["first_dealer"] == 0


def test_resigning_while_the_opponent_is_away_is_still_a_loss():
    room = Room.rigged(settings=ONE_TIMEOUT)
    assert room.wait(HOUR).players[0].away
    room.resign(1)
    assert room.ranking() == [("Anna", 1, False), ("Boris", 2, True)]


@pytest.mark.parametrize("end_on_forfeit", [False, True])
def test_a_stand_in_ends_the_game_only_if_the_table_says_so(end_on_forfeit):
    room = Room.rigged(settings={**ONE_TIMEOUT, "end_on_forfeit": end_on_forfeit})
    assert bool(room.wait(HOUR).result) == end_on_forfeit


def anna_goes_out(by_herself=True, **more):
    """Boris takes her ace. Played on, it beats Clara's lead, and she must take his hearts."""
    room = Room.open(3, **endgame("AS", "6H 7H", "8D 9D"), settings=ONE_TIMEOUT, **more)
    room.move(0, "attack AS") if by_herself else room.wait(HOUR)
    room.move(1, "take")
    while room.table.game.state.places[0] is None:
        room.move(room.table.game.waiting_for[0], "pass")
    return room


def test_a_place_that_is_settled_is_kept():
    room = anna_goes_out()
    assert not room.resign(0).result
    with refused("SEAT_TAKEN"):
        room.do(midgame.HandOverSeat(0, user_id="denis"))
    room.play_out()
    assert room.ranking() == [("Anna", 1, False), ("Boris", 2, False), ("Clara", 3, False)]


def test_a_resignation_that_leaves_one_player_in_the_game_ends_it_below_those_who_are_out():
    room = anna_goes_out()
    room.resign(2)
    assert room.ranking() == [("Anna", 1, False), ("Boris", 2, False), ("Clara", 3, True)]


def test_coming_back_after_a_stand_in_has_gone_out_is_too_late():
    room = anna_goes_out(by_herself=False)
    room.do(midgame.ReclaimSeat(room.who(0)))
    assert room.play_out().result.losers == (0,)
    assert room.ranking() == [("Anna", 3, True), ("Boris", 1, False), ("Clara", 2, False)]


def test_an_ended_game_gives_the_same_outcome_without_its_rules():
    room = anna_goes_out()
    room.resign(0)
    room.play_out()
    beginning = history.beginning(room.table.header, catalogue())
    loaded = history.replay_part(beginning, room.log, with_rules=False)
    assert outcomes.participants(loaded) == outcomes.participants(room.table)


@pytest.mark.parametrize("comes_back", [False, True])
def test_the_fool_gets_no_epaulettes_from_an_opponent_who_has_forfeited(comes_back):
    hands, rules = endgame("6H", "7D 8D"), {"epaulettes": {}}
    room = Room.open(**hands, house_rules=rules, settings=ONE_TIMEOUT)
    room.wait(HOUR)
    if comes_back:
        room.do(midgame.ReclaimSeat(room.who(0)))
    result = room.move(1, "take").result

    assert result.places == ((1, 2) if comes_back else (2, 1))
    assert bool(result.facts.get("epaulettes")) == comes_back
    ranks = [facts["epaulette_rank"] for facts in room.rematch(0, 1).table.scene.players]
    assert ranks == ["6", "7" if comes_back else "6"]


def test_a_team_is_a_side_until_all_of_it_has_forfeited():
    room = Room.open(4, options={"teams": True}, settings=SLOW_BOTS)
    room.resign(0)
    assert not room.resign(1).result
    assert room.resign(3).result.places == (2, 2, 1, 2)


def test_going_out_does_not_lose_the_game_for_one_whose_partner_has_resigned():
    hands = endgame("AH", "6H 7C 8C 9C", "AS", "6D 7D 8D 9D")
    room = Room.open(4, options={"teams": True}, settings=SLOW_BOTS, **hands)
    room.resign(2)
    room.play_out()  # nobody can beat either ace
    assert room.ranking()[0] == ("Anna", 1, False)
    assert room.table.result.places == (1, 2, 4, 2)


def test_once_every_person_has_resigned_the_bots_do_not_wait():
    room = Room.open(3, users=1, settings=SLOW_BOTS)
    room.do(lobby.AddBot())
    room.do(lobby.AddBot())
    room.resign(0)
    assert room.wait().result
    assert room.ranking()[0] == ("Anna", 3, True)


def test_when_all_forfeit_nobody_is_first_and_nothing_is_paid():
    room = Room.open(settings=ONE_TIMEOUT, stake=Stake(10))
    room.wait(100 * HOUR)
    assert room.ranking() == [("Anna", 2, True), ("Boris", 2, True)]
    assert room.settlements() == [{"anna": 0, "boris": 0}]


@pytest.mark.parametrize("resigns", [False, True])
def test_a_bot_that_gave_up_its_seat_fares_as_the_seats_last_holder(resigns):
    room = Room.open(users=0, **endgame("AS", "6H 7H"), settings=SLOW_BOTS)
    room.do(lobby.AddBot())
    room.join("anna")
    room.do(midgame.HandOverSeat(0, "Boris", "boris"))
    room.resign(0) if resigns else room.play_out()
    seat, annas = ((2, True), 1) if resigns else ((1, False), 2)
    assert room.ranking() == [("Bot 1", *seat), ("Boris", *seat), ("Anna", annas, False)]


def test_nobody_who_has_seen_another_hand_can_take_a_seat():
    room = Room.open(4, users=3, settings=SLOW_BOTS)
    room.do(lobby.AddBot())
    room.resign(1)
    room.do(lobby.RemovePlayer(2))
    reasons = {"anna": "ALREADY_SEATED", "boris": "SEEN_ANOTHER_HAND", "clara": "SEEN_ANOTHER_HAND"}
    for user, reason in reasons.items():
        with refused(reason):
            room.do(midgame.HandOverSeat(3, user_id=user))


def test_getting_his_own_seat_back_does_not_undo_a_forfeit():
    room = Room.open(3, **endgame("AS", "6H 7H", "8D 9D"), settings=SLOW_BOTS)
    room.resign(0)
    room.do(midgame.HandOverSeat(0, "Anna", "anna"))
    room.play_out()
    assert room.ranking()[0] == ("Anna", 3, True)


@pytest.mark.parametrize("asked", [{"settings": {"rated": True}}, {"stake": Stake(1)}, {}])
def test_a_rated_or_staked_table_has_a_clock_and_counts_timeouts_in_total(asked):
    room = Room.open(2, "raspisnoy", **asked)
    assert room.table.header.settings.move_time == (THREE_DAYS if asked else 0)
    room = Room.open(2, "raspisnoy", **asked or {"settings": {"move_time": THREE_DAYS}})
    for anna_moves in False, False, True, False:
        while room.table.game.waiting_for != (0,):
            room.move(1)
        room.move(0) if anna_moves else room.wait(THREE_DAYS)
    assert room.table.players[0].away == bool(asked)


def test_a_game_whose_rules_now_score_differently_is_suspended():
    room = one_trick(deals=2)
    room.move(2, "play 9D")
    beginning, last = history.beginning(room.table.header, catalogue()), room.log[-1]

    def suspension(change):
        events = tuple(replace(e, values=change(e.values)) for e in last.events)
        return history.replay(beginning, [*room.log[:-1], replace(last, events=events)]).suspension

    assert "does not play entry" in suspension(
        lambda v: {k: "11" if x == "10" else x for k, x in v.items()}
    )
    assert not suspension(lambda _: {}), "a later plugin may say more"
