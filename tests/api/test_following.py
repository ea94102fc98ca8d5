"""After the last card: watches that follow their players, and offers of a rematch."""

import pytest

from tests.api.games import Club
from tests.support.party import FINISHED, PLAYING, WAITING, Party, PlayStream, call, refused
from tests.support.websocket import PlaySocket

USERS = ["anna", "boris"]


def next_with(stream, kind):
    return next((m, event) for m in stream for event in m.events if event.kind == kind)


def test_followers_talk_and_go_on_to_the_rematch_with_their_new_tokens(club):
    party = Club(club, USERS, settings={"chat": True})
    tokens = [*party.tokens, party.host, party.spectator]
    streams = [party.watch(token, follow=True, language="en") for token in tokens]
    assert [next(stream).token for stream in streams] == [""] * 4
    party.ask("Resign", 0)
    party.ask("SendMessage", 1, text="Again?")
    assert {next_with(each, "table_message")[0].state.status for each in streams} == {FINISHED}

    offer = party.ask("Rematch", 0)
    moved = [next(m for m in stream if m.token) for stream in streams]
    assert {message.state.table_id for message in moved} == {offer.table_id}
    assert [message.token.partition("_")[0] for message in moved] == [
        "seat",
        "seat",
        "host",
        "watch",
    ]
    assert (moved[0].token, moved[3].token) == (offer.seat_token, offer.watch_token)
    assert call(club, "GetState", moved[1].token).state.players[1].expected

    party.ask("Rematch", 1, decline=True)
    assert next_with(streams[0], "table_declined")[1].text == "Boris declines the rematch"
    party.ask("SendMessage", 1, text="Oh, all right")
    assert {next_with(each, "table_message")[1].text for each in streams} == {
        "Boris: Oh, all right"
    }
    assert call(club, "Rematch", moved[1].token).state.status == PLAYING
    assert next_with(streams[1], "table_started")[0].state.seat == 1
    for stream in streams:
        stream.cancel()


@pytest.mark.parametrize("connect", [PlayStream, lambda server: PlaySocket(server.http_url)])
def test_a_follower_is_there_for_a_matchs_next_game_without_agreeing_to_anything(server, connect):
    party = Party(server, match={"games": 2, "auto_advance": {}})
    with connect(server) as stream:
        stream.ask({"id": 0, "token": party.tokens[0], "watch": {"follow": True, "language": "ru"}})
        party.ask("Resign", 1)
        stream.until(
            lambda: any(e.kind == "table_arrived" for u in stream.updates for e in u.events)
        )

    state = stream.updates[-1].state
    assert (state.match.game, state.status) == (2, PLAYING)
    assert [player.expected for player in state.players] == [False, True]
    assert not any(update.ended for update in stream.updates)
    assert "реванш" not in str([e.text for u in stream.updates for e in u.events]).lower()


def test_an_application_follows_a_user(club):
    party = Club(club, USERS)
    stream = party.watch(party.key, user_id="boris", follow=True)
    party.ask("Resign", 0)
    offer = party.ask("Rematch", party.key)
    moved = next(message for message in stream if message.token)
    stream.cancel()
    assert (moved.state.table_id, moved.state.seat) == (offer.table_id, 1)
    assert call(club, "GetState", moved.token).state.seat == 1


def test_an_offer_that_lapses_or_is_withdrawn_can_be_made_again(server):
    party = Party(server)
    party.ask("Resign", 0)
    with refused("NO_REMATCH"):
        party.ask("Rematch", 1, decline=True)
    first = party.ask("Rematch", 0)
    party.ask("Rematch", 0, decline=True)
    assert party.ask("Rematch", 1).state.status == WAITING

    host = party.ask("Rematch", party.host).host_token
    lapsed = call(server, "AdvanceClock", host, duration={"seconds": 600}).state
    assert lapsed.abort_reason == "lapsed"
    second = party.ask("Rematch", 0)
    assert second.table_id != first.table_id
    assert party.ask("Rematch", 0, decline=True).table_id == second.table_id
    assert party.ask("Rematch", 1).state.status == WAITING
    assert party.ask("Rematch", 0).state.status == PLAYING


def test_a_seat_that_may_act_gets_a_hint(server):
    party = Party.rigged(server, 4, {"throw_order": "free"}, settings={"hints": True})
    party.move(0, "attack 7S")
    assert 2 in party.state().may_act
    assert party.ask("GetHint", 2).move.text == "attack 7D"
