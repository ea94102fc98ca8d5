"""Results that are safe to pay on."""

import pytest

from tests.api.games import NO_BOT_MOVES, Club, endgame, ranking
from tests.support.party import FINISHED, PLAYING, Party, call, hand, refused

USERS = ["anna", "boris", "clara"]


def test_with_no_forfeit_the_participants_have_the_games_places(club):
    party = Club(club, USERS[:2], rig=endgame("AS", "6H 7H"))
    party.move(0, "attack AS")
    party.move(1, "take")

    state = party.state(party.key)
    assert ranking(state) == [("Anna", 1, False), ("Boris", 2, False)]
    assert [each.user_id for each in state.result.participants] == USERS[:2]
    assert [each.user_id for each in party.state(0).result.participants] == ["", ""]
    assert [each.user_id for each in party.state(party.host).match.standings] == ["", ""]


def test_the_game_ends_when_one_side_is_left(club):
    party = Club(club, USERS, settings=NO_BOT_MOVES)
    assert party.ask("Resign", 2).state.status == PLAYING
    state = party.ask("RemovePlayer", party.key, seat=0).state

    assert (state.status, state.result.reason) == (FINISHED, "forfeit")
    assert ranking(state) == [("Anna", 2, True), ("Boris", 1, False), ("Clara", 2, True)]
    assert party.kinds()[-2:] == ["table_removed", "table_finished"]


def test_a_person_takes_a_bots_seat_and_the_result_names_all_who_held_it(club):
    party = Club(club, USERS, rig=endgame("AS", "6H 7H", "8H"), settings=NO_BOT_MOVES)
    with refused("SEAT_TAKEN"):
        party.ask("HandOverSeat", party.key, seat=0, user_id="denis")
    party.ask("RemovePlayer", party.host, seat=0)
    with refused("KEY_ONLY"):
        party.ask("HandOverSeat", party.host, seat=0)
    request = {"seat": 0, "user_id": "denis", "name": "Denis", "request_id": "once"}
    taken = party.ask("HandOverSeat", party.key, **request)

    assert party.ask("HandOverSeat", party.key, **request) == taken
    assert (hand(taken.state, 0).cards, taken.state.players[0].bot) == (["AS"], "")
    with refused("TOKEN_REVOKED"):
        party.state(0)
    party.move(taken.seat_token, "attack AS")
    party.move(1, "take")
    party.tokens[0] = taken.seat_token
    state = party.play_out()
    assert ranking(state)[:2] == [("Anna", 4, True), ("Denis", 1, False)]


def test_only_the_key_and_the_host_are_told_an_applications_invite_code(club):
    party = Club(club, USERS[:1], seats=2)
    askers = 0, party.spectator, party.host, party.key
    codes = [party.ask("GetTable", who).table.invite_code for who in askers]
    assert codes == ["", "", party.made.invite_code, party.made.invite_code]


@pytest.mark.parametrize(
    "asked",
    [{"settings": {"key_only": True}}, {"settings": {"rated": True}}, {"stake": {"amount": 1}}],
)
def test_at_a_key_only_table_no_token_lets_anyone_in_or_starts_a_game(club, asked):
    party = Club(club, USERS[:1], seats=2, **asked)
    for method in "RenamePlayer", "ChangeSeat":
        with refused("KEY_ONLY"):
            party.ask(method, 0)
        party.ask(method, party.key, user_id="anna")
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
    party = Club(club, USERS[:2], metadata={"stake": "100", "room": "blue"}, settings=NO_BOT_MOVES)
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
    [
        {"metadata": {"a": "b"}},
        {"settings": {"key_only": True}},
        {"settings": {"rated": True}},
        {"stake": {"amount": 1}},
    ],
)
def test_what_needs_an_application_is_refused_without_one(server, asked):
    with refused("INVALID_REQUEST") as refusal:
        Party(server, **asked)
    assert "application's key" in refusal.says
