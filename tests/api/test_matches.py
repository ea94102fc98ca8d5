"""Matches, and what a player keeps from game to game."""

import pytest

from tests.api.games import Club, endgame, follow, renumbered, standings
from tests.support.party import FINISHED, PLAYING, WAITING, Party, call, eventually, new_id, refused

USERS = ["anna", "boris", "clara"]
AN_HOUR = {"seconds": 3600}


def lose(party, seat):
    return party.ask("Resign", seat).state


def test_a_match_counts_its_games_and_then_begins_again(club):
    first = Club(club, USERS[:2], match={"games": 2})
    match = first.state().match
    assert (match.id, match.game, match.games, match.over) == (first.id, 1, 2, False)
    assert standings(first.state()) == [("Anna", 0, 0), ("Boris", 0, 0)]
    assert not lose(first, 0).match.over

    second = follow(first)
    match = second.state().match
    assert (match.id, match.game, match.previous_table_id) == (first.id, 2, first.id)
    assert standings(second.state()) == [("Anna", 0, 1), ("Boris", 1, 0)]
    last = lose(second, 0)
    assert (last.match.over, standings(last)) == (True, [("Anna", 0, 2), ("Boris", 2, 0)])

    anew = follow(second)
    assert (anew.state().match.id, anew.state().match.game) == (anew.id, 1)
    assert standings(anew.state()) == [("Anna", 0, 0), ("Boris", 0, 0)]
    assert anew.ask("GetTable", 0).table.match.games == 2


def test_plain_rematches_keep_standings_and_add_up_scores(club):
    options = {"schedule": [[{"cards": 1}]]}
    party = Club(club, USERS[:2], "raspisnoy", options=options)
    assert not party.state().HasField("match")
    first = party.play_out().result.scores
    last = follow(party).play_out()

    assert (last.match.game, last.match.games, last.match.over) == (2, 0, False)
    totals = [a + b for a, b in zip(first, last.result.scores, strict=True)]
    assert [standing.score for standing in last.match.standings] == totals


def with_epaulettes_for_seat_2(club, attack="6H", **request):
    """Anna goes out on Boris, who beats her card and leaves Clara to take his last."""
    rig = endgame("7D", f"8D {attack}", "9C TC", **request.pop("rig", {}))
    party = Club(club, USERS, house_rules={"epaulettes": {}}, rig=rig, **request)
    party.move(0, "attack 7D")
    party.move(1, "defend 8D on 7D")
    while party.state().waiting_for != [1]:
        party.move(party.state().waiting_for[0], "pass")
    party.move(1, f"attack {attack}")
    assert party.move(2, "take").state.result.facts["epaulettes"] == "1"
    return party


def ranks(state):
    return {player.name: player.facts["epaulette_rank"] for player in state.players}


def test_carry_standings_and_the_deal_follow_a_player_through_renumbering(club):
    following = follow(with_epaulettes_for_seat_2(club), seats=[1, 2])
    following.ask("RemovePlayer", following.host, seat=0)
    state = renumbered(following, [1, 2])

    assert ranks(state) == {"Boris": "6", "Clara": "7"}
    assert standings(state) == [("Boris", 0, 0), ("Clara", 0, 1)]
    assert state.facts["dealer"] == "1"
    assert following.ask("GetTable", 0).table.options["first_dealer"] == 1


def test_one_who_leaves_the_lobby_comes_back_with_what_he_had(club):
    party = with_epaulettes_for_seat_2(club)
    following = follow(party, seats=[2])
    following.ask("LeaveTable", 2)

    back = party.ask("Rematch", 2)
    assert (back.state.seat, party.ask("Rematch", 2).seat_token) == (2, back.seat_token)
    with refused("TOKEN_REVOKED"):
        following.state(2)
    party.ask("Rematch", 0)
    state = party.ask("Rematch", 1).state
    assert (ranks(state)["Clara"], standings(state)[2]) == ("7", ("Clara", 0, 1))


def test_one_who_left_cannot_come_back_to_a_seat_that_is_taken(club):
    party = Club(club, USERS[:2])
    lose(party, 0)
    following = follow(party, seats=[0])
    following.ask("LeaveTable", 0)
    following.ask("AddBot", following.host)
    with refused("TABLE_FULL"):
        party.ask("Rematch", 0)


def test_a_house_rule_can_end_the_match(club):
    worn_up_to_aces = {"carry": [{}, {}, {"epaulettes": {"times": 8}}]}
    party = with_epaulettes_for_seat_2(club, "AH", match={"games": 9}, rig=worn_up_to_aces)
    assert party.state().match.over
    assert set(ranks(follow(party).state()).values()) == {"6"}


def test_the_next_game_starts_by_itself_and_a_watcher_is_told_where(club):
    match = {"games": 3, "auto_advance": {"nanos": 50_000_000}}
    party = Club(club, [], seats=2, match=match, options={"deck": 24})
    for _ in range(2):
        party.ask("AddBot", party.key)

    token, games = party.spectator, []
    while True:
        state = list(call(club, "WatchTable", token))[-1].state
        games.append((state.match.game, state.status, state.match.over))
        if not state.rematch_table_id:
            break
        token = call(club, "Rematch", token).watch_token
    assert games == [(1, FINISHED, False), (2, FINISHED, False), (3, FINISHED, True)]


def test_the_pause_is_kept_unless_everyone_is_ready(club):
    party = Club(club, USERS[:2], match={"games": 3, "auto_advance": AN_HOUR})
    assert lose(party, 0).match.HasField("next_game_time")
    assert not party.state().rematch_table_id

    early = party.ask("Rematch", 0).state
    assert (early.status, early.HasField("start_time")) == (WAITING, True)
    assert party.ask("Rematch", 1).state.status == PLAYING


def test_a_player_who_does_not_come_back_holds_nobody_up(club):
    match = {"games": 3, "auto_advance": AN_HOUR}
    party = Club(club, USERS[:2], match=match, options={"first_attacker": 1})
    party.play_out()
    following = follow(party, seats=[])
    state = following.ask("AdvanceClock", following.host, duration=AN_HOUR).state
    assert state.status == PLAYING
    (absent,) = state.waiting_for

    state = following.ask("AdvanceClock", following.host, duration={"seconds": 20}).state
    assert (state.players[absent].away, state.players[absent].bot) == (True, "basic")
    back = party.ask("Rematch", absent).state.players[absent]
    assert (back.away, back.expected, back.bot) == (False, False, "")


def test_a_match_goes_on_after_a_restart(start_server):
    server = start_server()
    match = {"games": 2, "auto_advance": {"seconds": 1}}
    party = Party(server, match=match)
    lose(party, 0)
    server.restart()

    eventually(lambda: party.state().rematch_table_id)
    assert party.ask("Rematch", party.spectator).state.status == PLAYING


@pytest.mark.parametrize(
    ("match", "reason"), [({"wins": 2}, "INVALID_REQUEST"), ({"games": 1001}, "TOO_LARGE")]
)
def test_a_match_needs_a_number_of_games(server, match, reason):
    with refused(reason) as refusal:
        Party(server, match=match)
    assert refusal.values["field"] == "match.games"


@pytest.mark.parametrize("where", ["ended", "next", "next, with the old token"])
@pytest.mark.parametrize("how", ["LeaveTable", "Resign", "RemovePlayer", "EraseUser"])
def test_going_between_games_forfeits_the_match_and_its_stake(club, how, where):
    quitter, match = new_id(), {"games": 5, "auto_advance": AN_HOUR}
    cursor = call(club, "ListChanges", club.key, cursor="now").next_cursor
    last = party = Club(club, ["anna", quitter], match=match, stake={"amount": 10})
    lose(party, 0)
    if where != "ended":
        last = follow(party, seats=[1])
    asked = last if where == "next" else party
    if how == "EraseUser":
        quitter = call(club, how, club.key, user_id=quitter).replacement_id
    elif how == "RemovePlayer":
        asked.ask(how, asked.host, seat=1)
    else:
        asked.ask(how, 1)

    state = call(club, "GetState", club.key, table_id=last.id, as_text=True).state
    assert (state.match.over, state.match.HasField("next_game_time")) == (True, False)
    found = [(each.user_id, each.place, each.forfeited) for each in state.match.participants]
    assert found == [("anna", 1, False), (quitter, 2, True)]
    assert state.match.text.startswith("Anna wins the match.")
    told = call(club, "ListChanges", club.key, cursor=cursor, kinds=["joined", "left", "settled"])
    changes = [each for each in told.changes if each.table.match.id == party.id]
    assert [each.kind for each in changes] == ["joined", "joined", "settled"]
    assert [(p.user_id, p.amount) for p in changes[2].payouts] == [("anna", 10), (quitter, -10)]


def test_players_go_on_with_a_staked_match_by_themselves_and_the_absent_forfeit(club):
    party = Club(club, USERS[:2], match={"games": 3}, stake={"amount": 10})
    lose(party, 0)
    following = party.ask("Rematch", 0).state
    assert following.match.HasField("deadline")
    three_days = {"table_id": following.table_id, "duration": {"seconds": 3 * 86_400}}
    state = call(club, "AdvanceClock", club.key, **three_days).state
    assert [(each.name, each.forfeited) for each in state.match.participants] == [
        ("Anna", False),
        ("Boris", True),
    ]
