"""Names, invites and messages."""

import json

import pytest

from tests.support.party import PLAYING, WAITING, Party, call, refused

CHAT = {"chat": True, "move_time": {"seconds": 3600}}


def shown(server, *names):
    party = Party(server, seats=6, join=0)
    for name in names:
        party.join(name=name)
    players = party.state().players
    assert [player.name for player in players] == list(names)
    return [player.display_name for player in players]


@pytest.mark.parametrize("name", ["\u3164", "\u200b", " \u00a0", "\u2800\ufe0f", "\u202e\u200d"])
def test_a_name_that_shows_nothing_gets_one(server, name):
    assert shown(server, "Olya", name) == ["Olya", "Player 2"]


@pytest.mark.parametrize(
    ("twin", "as_shown"),
    [
        ("Olya", "Olya (2)"),
        ("Olya\u00a0", "Olya (2)"),
        ("Ol\u200bya", "Olya (2)"),
        ("olya", "olya (2)"),
        ("\N{CYRILLIC CAPITAL LETTER O}lya", "\N{CYRILLIC CAPITAL LETTER O}lya (2)"),
        ("Kolya", "Kolya"),
    ],
)
def test_two_players_never_look_alike(server, twin, as_shown):
    assert shown(server, "Olya", twin) == ["Olya", as_shown]


def test_ordinary_names_are_shown_as_given(server):
    names = ["Александр", "Александра", "Андрей", "Андреи", "👩\u200d🚀 ❤️"]
    assert shown(server, *names) == names
    assert shown(server, "A", "A (2)", "A") == ["A", "A (2)", "A (3)"]


def test_a_player_renames_himself_before_the_start(club):
    party = Party(club, seats=3, join=2)
    party.ask("RenamePlayer", 0, name="Olya")
    player = party.ask("RenamePlayer", 1, name="Olya").state.players[1]
    assert (player.name, player.display_name) == ("Olya", "Olya (2)")
    party.join()
    with refused("ALREADY_STARTED"):
        party.ask("RenamePlayer", 0, name="Kolya")


def test_an_invite_shows_the_table_before_a_seat_is_taken(club):
    party = Party(club, join=0, options={"deck": 24}, house_rules={"jokers": {}}, settings=CHAT)
    party.join(name="Olya")
    table = call(club, "GetInvite", invite_code=party.made.invite_code.lower()).table

    assert (table.variant, table.options["deck"], list(table.house_rules)) == (
        "durak",
        24,
        ["jokers"],
    )
    assert (table.settings.move_time.seconds, table.status, table.full) == (3600, WAITING, False)
    assert [player.display_name for player in table.players] == ["Olya"]
    party.join()
    assert call(club, "GetInvite", invite_code=party.made.invite_code).table.full


def test_a_table_can_wait_for_its_host(server):
    party = Party(server, settings={"manual_start": True})
    with refused("NOT_STARTED"):
        party.move(0, "take")
    assert party.ask("StartTable", party.host).state.status == PLAYING


def test_a_message_reaches_everyone_and_changes_nothing_in_the_game(club):
    party = Party.rigged(club, settings=CHAT)
    before, stream = party.state(0), party.watch()
    next(stream)
    text = "<b>{seat}</b> \x1b[2J'; --"
    sent = party.ask("SendMessage", 1, text=text, request_id="once")

    assert party.ask("SendMessage", 1, text=text, request_id="once") == sent
    (event,) = next(stream).events
    assert (event.kind, event.seat, event.values) == ("table_message", 1, {"text": text})
    assert party.events()[-1] == event
    assert party.state().clock.deadline == before.clock.deadline
    party.move(0, "attack 7S", seen_seq=before.seq)
    party.play_out()
    assert "<b>" not in json.dumps(json.loads(party.ask("ExportGame", 0).scenario))
    assert "<b>" not in club.log()


@pytest.mark.parametrize(
    ("text", "reason"),
    [("", "INVALID_REQUEST"), (" \u200b", "INVALID_REQUEST"), ("я" * 301, "TOO_LARGE")],
)
def test_a_message_is_short_and_not_empty(server, text, reason):
    with refused(reason):
        Party(server, settings=CHAT).ask("SendMessage", 0, text=text)


def test_messages_need_chat_and_are_capped_for_each_player(server):
    with refused("CHAT_OFF"):
        Party(server).ask("SendMessage", 0, text="hello")
    party = Party(server, settings=CHAT)
    for _ in range(200):
        party.ask("SendMessage", 0, text="hello")
    with refused("TOO_MANY_CHANGES"):
        party.ask("SendMessage", 0, text="hello")
    party.ask("SendMessage", 1, text="enough")


def test_messages_and_wrong_invites_are_rate_limited(start_server):
    server = start_server("--messages-per-minute", "0.01", "--wrong-invites-per-minute", "0.01")
    party = Party(server, settings=CHAT)
    party.ask("SendMessage", 0, text="one")
    with refused("RATE_LIMITED"):
        party.ask("SendMessage", 0, text="two")
    party.ask("SendMessage", 1, text="his own limit")

    with refused("INVITE_NOT_FOUND"):
        call(server, "GetInvite", invite_code="22222222")
    with refused("RATE_LIMITED"):
        party.join()
