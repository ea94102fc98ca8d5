"""Results that are safe to pay on."""

import pytest

from tests.api.games import NO_BOT_MOVES, Club, endgame, ranking
from tests.support.party import FINISHED, PLAYING, Party, call, hand, refused

USERS = ["anna", "boris", "clara"]
FORFEITS = {"end_on_forfeit": True, **NO_BOT_MOVES}


def finished(party):
    return list(party.watch(party.key))[-1].state


def test_with_no_forfeit_the_participants_have_the_games_places(club):
    party = Club(club, USERS[:2], rig=endgame("AS", "6H 7H"))
    party.move(0, "attack AS")
    party.move(1, "take")

    state = party.state(party.key)
    assert ranking(state) == [("Anna", 1, False), ("Boris", 2, False)]
    assert [each.user_id for each in state.result.participants] == USERS[:2]
    assert [each.user_id for each in party.state(0).result.participants] == ["", ""]
    assert [each.user_id for each in party.state(party.host).match.standings] == ["", ""]


@pytest.mark.parametrize("how", ["resigns", "is removed", "times out"])
def test_a_bot_cannot_win_for_one_who_forfeited(club, how):
    settings = {"move_time": {"seconds": 600}, "max_timeouts": 1}
    party = Club(club, USERS[:2], rig=endgame("AS", "6H 7H"), settings=settings)
    if how == "resigns":
        party.ask("Resign", 0)
    elif how == "is removed":
        party.ask("RemovePlayer", party.key, seat=0)
    else:
        party.ask("AdvanceClock", party.key, duration={"seconds": 600})
    next(message for message in party.watch() if message.state.waiting_for == [1])
    party.move(1, "take")

    state = party.state(party.key)
    assert state.result.places == [1, 2]
    assert ranking(state) == [("Anna", 2, True), ("Boris", 1, False)]
    assert [(each.user_id, each.bot) for each in state.result.participants] == [
        ("anna", ""),
        ("boris", ""),
    ]
    assert [(each.wins, each.losses) for each in state.match.standings] == [(0, 1), (1, 0)]


def test_a_player_who_comes_back_has_not_forfeited(club):
    settings = {"move_time": {"seconds": 600}, "max_timeouts": 1}
    party = Club(club, USERS[:2], rig=endgame("AS", "6H 7H"), settings=settings)
    party.ask("AdvanceClock", party.key, duration={"seconds": 600})
    party.ask("ReclaimSeat", 0)
    assert ranking(party.move(1, "take").state) == [("Anna", 1, False), ("Boris", 2, False)]


def test_the_game_ends_when_one_side_is_left(club):
    party = Club(club, USERS, settings=FORFEITS)
    assert party.ask("Resign", 2).state.status == PLAYING
    state = party.ask("RemovePlayer", party.key, seat=0).state

    assert (state.status, state.result.reason) == (FINISHED, "forfeit")
    assert ranking(state) == [("Anna", 2, True), ("Boris", 1, False), ("Clara", 2, True)]
    assert party.kinds()[-2:] == ["table_removed", "table_finished"]


def test_a_team_is_a_side_until_all_of_it_has_forfeited(club):
    party = Club(club, [*USERS, "denis"], options={"teams": True}, settings=FORFEITS)
    assert [team.seats for team in party.state().teams] == [[0, 2], [1, 3]]
    party.ask("Resign", 0)
    assert party.ask("Resign", 1).state.status == PLAYING

    state = party.ask("Resign", 3).state
    assert state.result.places == [1, 3, 1, 3]
    assert [each.place for each in state.result.participants] == [2, 2, 1, 2]
    assert [team.seats for team in state.teams] == [[0, 2], [1, 3]]


def test_once_every_person_has_resigned_the_bots_do_not_wait(club):
    party = Club(club, USERS[:2], seats=3, settings=NO_BOT_MOVES)
    party.ask("AddBot", party.key, bot="random")
    party.ask("Resign", 0)
    party.ask("Resign", 1)

    state = finished(party)
    assert ranking(state) == [("Anna", 2, True), ("Boris", 2, True), ("Bot 3", 1, False)]
    assert [each.bot for each in state.result.participants] == ["", "", "random"]


def test_when_all_forfeit_nobody_is_first(club):
    party = Club(club, USERS[:2], rig=endgame("AS", "6H 7H"), settings=NO_BOT_MOVES)
    party.ask("Resign", 0)
    party.ask("Resign", 1)
    assert ranking(finished(party)) == [("Anna", 2, True), ("Boris", 2, True)]


def test_a_person_takes_a_bots_seat_and_the_result_names_all_who_held_it(club):
    party = Club(club, USERS[:2], rig=endgame("AS", "6H 7H"), settings=NO_BOT_MOVES)
    with refused("SEAT_TAKEN"):
        party.ask("HandOverSeat", party.key, seat=0, user_id="clara")
    party.ask("Resign", 0)
    request = {"seat": 0, "user_id": "clara", "name": "Clara", "request_id": "once"}
    taken = party.ask("HandOverSeat", party.key, **request)

    assert party.ask("HandOverSeat", party.key, **request) == taken
    assert (hand(taken.state, 0).cards, taken.state.players[0].bot) == (["AS"], "")
    with refused("TOKEN_REVOKED"):
        party.state(0)
    party.move(taken.seat_token, "attack AS")
    state = party.move(1, "take").state
    assert ranking(state) == [("Anna", 3, True), ("Clara", 1, False), ("Boris", 2, False)]


@pytest.mark.parametrize("how", ["plays on", "resigns", "is removed"])
def test_a_bot_that_gave_up_its_seat_fares_as_the_seats_last_holder(club, how):
    party = Club(club, [], seats=2, rig=endgame("AS", "6H 7H"), settings=NO_BOT_MOVES)
    party.ask("AddBot", party.key)
    anna = party.ask("JoinTable", party.key, user_id="anna", name="Anna").seat_token
    boris = party.ask("HandOverSeat", party.key, seat=0, user_id="boris", name="Boris").seat_token
    party.move(boris, "attack AS")
    if how == "resigns":
        party.ask("Resign", boris)
    elif how == "is removed":
        party.ask("RemovePlayer", party.key, seat=0)

    state = party.move(anna, "take").state
    seat, annas = ((1, False), 2) if how == "plays on" else ((2, True), 1)
    assert state.result.places == [1, 2]
    assert ranking(state) == [("Bot 1", *seat), ("Boris", *seat), ("Anna", annas, False)]


def test_nobody_who_has_seen_another_hand_can_take_a_seat(club):
    party = Club(club, USERS, seats=4, settings=NO_BOT_MOVES)
    party.ask("AddBot", party.key)
    party.ask("Resign", 1)
    party.ask("RemovePlayer", party.key, seat=2)

    reasons = {"anna": "ALREADY_SEATED", "boris": "SEEN_ANOTHER_HAND", "clara": "SEEN_ANOTHER_HAND"}
    for user, reason in reasons.items():
        with refused(reason):
            party.ask("HandOverSeat", party.key, seat=3, user_id=user)


def test_getting_his_own_seat_back_does_not_undo_a_forfeit(club):
    party = Club(club, USERS[:2], rig=endgame("AS", "6H 7H"), settings=NO_BOT_MOVES)
    party.ask("Resign", 0)
    again = party.ask("HandOverSeat", party.key, seat=0, user_id="anna", name="Anna").seat_token
    party.move(again, "attack AS")
    assert ranking(party.move(1, "take").state) == [("Anna", 2, True), ("Boris", 1, False)]


def test_at_a_key_only_table_no_token_lets_anyone_in_or_starts_a_game(club):
    party = Club(club, USERS[:1], seats=2, settings={"key_only": True, **FORFEITS})
    codes = [party.ask("GetTable", who).table.invite_code for who in (0, party.host, party.key)]
    assert codes == ["", "", party.made.invite_code]
    with refused("KEY_ONLY"):
        party.join()
    with refused("KEY_ONLY"):
        party.ask("AddBot", party.host)
    party.ask("AddBot", party.key)
    with refused("KEY_ONLY"):
        party.ask("HandOverSeat", party.host, seat=1)
    party.ask("Resign", 0)
    for method in "Rematch", "ForkTable":
        for who in 0, party.host:
            with refused("KEY_ONLY"):
                party.ask(method, who)

    called = party.ask("Rematch", party.key)
    assert party.ask("Rematch", 0).table_id == called.table_id


def test_only_the_key_reads_and_updates_metadata_and_it_passes_to_a_rematch(club):
    party = Club(club, USERS[:2], metadata={"stake": "100", "room": "blue"}, settings=FORFEITS)
    updated = party.ask("UpdateMetadata", party.key, metadata={"room": "", "paid": "no"})
    assert updated.metadata == {"stake": "100", "paid": "no"}
    for who in 0, party.host, party.spectator:
        seen = party.ask("GetTable", who), party.state(who), party.events(who)
        assert "stake" not in str(seen) and "paid" not in str(seen)

    party.ask("Resign", 0)
    following = party.ask("Rematch", 1).table_id
    assert call(club, "GetTable", club.key, table_id=following).table.metadata == updated.metadata


@pytest.mark.parametrize(
    ("metadata", "reason"),
    [
        ({str(n): "x" for n in range(32)}, "TOO_LARGE"),
        ({"k" * 65: "x"}, "TOO_LARGE"),
        ({"k": "я" * 257}, "TOO_LARGE"),
        ({"": "x"}, "INVALID_REQUEST"),
        ({"k": "\0"}, "INVALID_REQUEST"),
    ],
)
def test_metadata_is_bounded(club, metadata, reason):
    party = Club(club, [], seats=2, metadata={"kept": "yes"})
    with refused(reason):
        party.ask("UpdateMetadata", party.key, metadata=metadata)
    assert party.ask("GetTable", party.key).table.metadata == {"kept": "yes"}


@pytest.mark.parametrize(
    "asked",
    [{"metadata": {"a": "b"}}, {"settings": {"key_only": True}}, {"settings": {"rated": True}}],
)
def test_what_needs_an_application_is_refused_without_one(server, asked):
    with refused("INVALID_REQUEST") as refusal:
        Party(server, **asked)
    assert "application's key" in refusal.says
