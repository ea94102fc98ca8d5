"""The metrics of games and people."""

from contextlib import contextmanager

import httpx
import pytest
from prometheus_client import REGISTRY
from prometheus_client.parser import text_string_to_metric_families

from kozyr.node import metrics
from kozyr.table import attendance, lobby
from kozyr.table.actions import ABANDONED
from kozyr.table.commands import User
from tests.support.party import PATIENCE, Party, PlayStream, call, eventually, new_id
from tests.table.room import HOUR, SECOND, Room, endgame

GAMES, WAITING = ("kozyr_games_in_play",), ("kozyr_people_waiting",)
PLAYERS = ("kozyr_players_connected",)
COUNTED = "kozyr_games_ended_total", "kozyr_wait_seconds_count"


def keyed(families, names):
    samples = (sample for family in families for sample in family.samples)
    return {(s.name, *sorted(s.labels.values())): s.value for s in samples if s.name in names}


def scraped(server):
    text = httpx.get(f"{server.http_url}/metrics", trust_env=False, timeout=PATIENCE).text
    return keyed(text_string_to_metric_families(text), GAMES + WAITING + PLAYERS + COUNTED)


def in_process():
    return keyed(REGISTRY.collect(), (*COUNTED, "kozyr_wait_seconds_sum"))


@contextmanager
def changes(read, expected):
    before = read()
    yield
    differences = {key: value - before.get(key, 0) for key, value in read().items()}
    assert {key: value for key, value in differences.items() if value} == pytest.approx(expected)


def ended(how):
    return "kozyr_games_ended_total", *sorted(["durak", how])


def waits(until):
    return "kozyr_wait_seconds_count", until


def test_games_are_counted_while_they_run_and_once_when_they_end(club):
    with changes(lambda: scraped(club), {GAMES: 2}):
        first, second, lobby = Party(club), Party(club), Party(club, join=1)
    with changes(lambda: scraped(club), {GAMES: -2, ended("forfeit"): 1, ended("deleted"): 1}):
        first.ask("Resign", 0)
        first.ask("Rematch", 1)
        lobby.ask("AbortTable", lobby.host)
        for party in first, second, lobby:
            party.ask("DeleteTable", party.host)


def test_a_game_that_is_not_in_memory_is_in_play(start_server):
    server = start_server("--cached-tables", 1)
    for _ in range(3):
        Party(server)
    assert scraped(server)[GAMES] == 3


def test_a_player_counts_once_and_a_host_or_spectator_not_at_all(club):
    party = Party(club, seats=3, join=2, settings={"public": True})
    tokens = [*party.tokens, party.tokens[0], party.host, party.spectator]
    with PlayStream(club) as stream:
        stream.ask(*({"id": n, "token": token, "watch": {}} for n, token in enumerate(tokens)))
        assert scraped(club)[PLAYERS] == 2
    eventually(lambda: scraped(club)[PLAYERS] == 0)


def test_people_wait_until_their_game_starts_or_they_leave(club):
    kind = {"variant": "durak", "seats": 3, "pool": new_id()}
    with changes(lambda: scraped(club), {WAITING: 3}):
        seats = [call(club, "FindTable", club.key, user_id=user, **kind) for user in "ab"]
        stranger = call(club, "FindTable", **kind)
    with changes(lambda: scraped(club), {WAITING: -2, waits("left"): 2}):
        for seat in seats[0], stranger:
            call(club, "LeaveTable", seat.seat_token)
    with changes(lambda: scraped(club), {WAITING: -1, GAMES: 1, waits("started"): 3}):
        for user in "cd":
            call(club, "FindTable", club.key, user_id=user, **kind)


class CountedRoom(Room):
    """Counts each step as a node does."""

    def do(self, command):
        before = self.table
        metrics.count_waits_and_ending(before, super().do(command))
        return self.table


@pytest.mark.parametrize(
    ("how", "end"),
    [
        ("finished", lambda room: room.play_out()),
        ("forfeit", lambda room: room.resign(0)),
        ("forfeit", lambda room: room.do(lobby.RemovePlayer(0))),
        ("timeout", lambda room: room.wait(HOUR)),
        ("aborted", lambda room: room.do(lobby.AbortTable())),
        ("abandoned", lambda room: room.do(lobby.AbortTable(ABANDONED))),
    ],
)
def test_how_a_game_ended(how, end):
    settings = {"move_time": SECOND, "max_timeouts": 1, "end_on_forfeit": True}
    room = CountedRoom.open(**endgame("6H 8C", "7H 9C 9D"), settings=settings)
    with changes(in_process, {ended(how): 1}):
        end(room)


def test_a_wait_runs_from_the_search_across_a_regrouping():
    old, new = (CountedRoom.open(3, users=0, pool="pool") for _ in range(2))
    new.join("anna")
    old.wait(2 * SECOND)
    old.join("boris")
    old.join("denis")
    expected = {waits("left"): 1, ("kozyr_wait_seconds_sum", "left"): 1}
    expected |= {waits("started"): 3, ("kozyr_wait_seconds_sum", "started"): 10 + 8 + 0}
    with changes(in_process, expected):
        old.wait(SECOND)
        old.do(lobby.LeaveTable(User("denis")))
        leave, join = attendance.regroup(old.table.players[0], new.table)
        old.do(leave)
        new.wait(10 * SECOND)
        new.do(join)
        new.join("clara")
