import json

import pytest

from tests.support.party import (
    ABORTED,
    FINISHED,
    PLAYING,
    Party,
    call,
    hand,
    refused,
)

SLOW_BOTS = {"bot_delay": {"seconds": 600}}


CYRILLIC = str.maketrans("ABEKMHPCTYX3", "АВЕКМНРСТУХЗ")


@pytest.mark.parametrize(
    "typed",
    [
        lambda code: f" {code[:4].lower()}-{code[4:].lower()} ",
        lambda code: " ".join(code),
        lambda code: code.translate(CYRILLIC),
        lambda code: code.translate(CYRILLIC).lower(),
        lambda code: f"Заходи, код стола: «{code[:4]}–{code[4:]}»!",
        lambda code: f"Be my partners, see https://cards.example/#join={code}&from=anna",
    ],
)
def test_an_invite_code_is_short_and_forgiving(server, typed):
    code = Party(server, join=0).made.invite_code
    assert len(code) == 8
    assert call(server, "JoinTable", invite_code=typed(code)).seat == 0


def test_a_wrong_invite_is_not_found_and_an_ended_tables_says_so(server):
    with refused("INVITE_NOT_FOUND"):
        call(server, "JoinTable", invite_code="\0' OR 1=1")
    party = Party(server)
    party.ask("Resign", 0)
    table = call(server, "GetInvite", invite_code=party.made.invite_code).table
    assert (table.status, table.full) == (FINISHED, False)
    with refused("GAME_OVER"):
        party.join()


def test_choosing_changing_and_leaving_a_seat(server):
    party = Party(server, seats=4, join=0)
    first, second = party.join(seat=2, name="First"), party.join()
    assert (first.seat, second.seat) == (2, 0)
    with refused("SEAT_TAKEN"):
        party.join(seat=2)
    with refused("INVALID_REQUEST"):
        party.join(seat=4)
    with refused("SEAT_TAKEN"):
        party.ask("ChangeSeat", first.seat_token, seat=0)

    assert party.ask("ChangeSeat", first.seat_token, seat=3).state.seat == 3
    for _ in "it", "and its retry":
        party.ask("LeaveTable", second.seat_token, request_id="leave")

    assert [(player.seat, player.name) for player in party.state().players] == [(3, "First")]
    assert party.join().seat == 0
    with refused("TOKEN_REVOKED") as refusal:
        party.state(second.seat_token)
    assert refusal.values["cause"] == "left"


def test_starting_early_renumbers_the_seats(server):
    party = Party(server, seats=6, join=0)
    late, early = party.join(seat=5, name="Late"), party.join(seat=2, name="Early")

    state = party.ask("StartTable", party.host).state

    assert (state.status, state.seats) == (PLAYING, 2)
    assert [player.name for player in state.players] == ["Early", "Late"]
    party.tokens = [early.seat_token, late.seat_token]
    assert len(hand(party.state(1), 1).cards) == 6
    assert party.play_out().status == FINISHED


@pytest.mark.parametrize("seats", [2, 3], ids=["playing", "waiting"])
def test_a_removed_players_token_and_stream_are_dead(server, seats):
    party = Party(server, seats=seats, join=2, settings=SLOW_BOTS)
    stream = party.watch(1)
    next(stream)

    state = party.ask("RemovePlayer", party.host, seat=1).state

    assert [player.bot for player in state.players] == (["", "basic"] if seats == 2 else [""])
    with refused("TOKEN_REVOKED") as refusal:
        list(stream)
    assert refusal.values["cause"] == "removed"
    for method in "GetState", "MakeMove", "ListEvents", "GetTable", "GetScoreSheet", "Rematch":
        with refused("TOKEN_REVOKED"):
            party.ask(method, 1)


def test_the_host_can_never_read_a_hand(server):
    party = Party(server, seats=3, join=2, settings={**SLOW_BOTS, "hints": True})
    states = [
        party.ask("AddBot", party.host).state,
        party.ask("RemovePlayer", party.host, seat=0).state,
        next(party.watch(party.host)).state,
        party.state(party.host),
        party.ask("AbortTable", party.host).state,
    ]

    for state in states:
        hands = [(zone.count, zone.cards) for zone in state.zones if zone.name == "hand"]
        assert hands == [(6, [])] * 3
        assert not state.legal_moves and not state.HasField("seat")
    assert party.events(party.host) == party.events(party.spectator)
    with refused("NOT_ALLOWED"):
        party.ask("GetState", party.host, user_id="anyone")


def test_a_bot_plays_out_a_resigned_seat_while_its_player_watches(server):
    party = Party(server, seats=4, join=2, settings=SLOW_BOTS)
    for _ in range(2):
        party.ask("AddBot", party.host)
    party.ask("Resign", 0)
    with refused("RESIGNED"):
        party.move(0, "take")
    assert not party.state(0).legal_moves
    party.ask("Resign", 1)

    last = list(party.watch(0))[-1].state
    assert last.status == FINISHED
    assert [(player.resigned, player.bot) for player in last.players[:2]] == [(True, "basic")] * 2


def test_an_aborted_table_ends_its_streams_and_has_no_result(server):
    party = Party(server)
    stream = party.watch(0)
    next(stream)
    party.ask("AbortTable", party.host)

    last = list(stream)[-1].state
    assert (last.status, last.HasField("result"), last.waiting_for) == (ABORTED, False, [])
    assert party.ask("GetTable", 0).table.seed
    with refused("GAME_OVER"):
        party.move(0, "take")
    with refused("NOT_FINISHED"):
        party.ask("ExportGame", 0)


def test_a_deleted_table_is_gone(start_server):
    party = Party(start_server(), join=1)
    stream = party.watch(0)
    next(stream)
    party.ask("DeleteTable", party.host)

    with refused("TABLE_NOT_FOUND"):
        list(stream)
    party.server.restart()
    with refused("TABLE_NOT_FOUND"):
        party.state(0)
    with refused("INVITE_NOT_FOUND"):
        party.join()


@pytest.mark.parametrize(
    "name", ["<img src=x onerror=alert(1)>", "Ёжик 🃏 ნინო", "'); DROP TABLE x;--", '\0\n"{seat}']
)
def test_a_name_is_any_text_and_stays_text(server, name):
    party = Party(server, join=0)
    party.join(name=name)

    assert party.state().players[0].name == party.events()[0].values["name"] == name
    assert all(json.loads(line) for line in server.log().splitlines()[-20:-1])


def test_the_host_does_not_remove_someone_he_has_not_seen(server):
    party = Party(server, seats=3, join=2)
    seen = party.state().seq
    party.ask("LeaveTable", 0)
    party.join()

    with refused("STALE_MOVE"):
        party.ask("RemovePlayer", party.host, seat=0, seen_seq=seen)
    assert len(party.ask("RemovePlayer", party.host, seat=1, seen_seq=seen).state.players) == 1
