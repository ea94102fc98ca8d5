"""Expiry ends only what everyone has left, and counts only the time that was served."""

import sqlite3
import time
from contextlib import closing

from tests.support.party import (
    ABORTED,
    PLAYING,
    WAITING,
    Party,
    eventually,
    refused,
    succeeds,
)

AN_HOUR = {"move_time": {"seconds": 3600}}


def exists(party):
    return succeeds(party.server, "GetState", party.spectator)


def outlast(server):
    """Wait until a table that is made now has been abandoned and then deleted."""
    bait = Party(server, join=0)
    eventually(lambda: not exists(bait))


def test_an_abandoned_game_is_first_aborted_and_no_other_is_touched(start_server, location):
    server = start_server("--expire-abandoned", "2s", db=location)
    clocked, ended = Party(server, settings=AN_HOUR), Party(server)
    ended.ask("AbortTable", ended.host)
    attended = Party(server, join=1)
    player = attended.watch(0)
    next(player)
    abandoned = Party(server)

    last = list(abandoned.watch())[-1]
    assert (last.state.status, last.state.abort_reason) == (ABORTED, "abandoned")
    assert [(e.kind, e.values) for e in last.events] == [("table_aborted", {"reason": "abandoned"})]
    eventually(lambda: not exists(abandoned))
    assert [party.state().status for party in (clocked, attended)] == [PLAYING, WAITING]
    assert ended.state().abort_reason == "host"

    player.cancel()
    eventually(lambda: not exists(attended))


def test_ended_tables_expire_only_when_asked(start_server):
    server = start_server("--expire-finished", "1ms")
    playing, ended = Party(server), Party(server)
    ended.ask("AbortTable", ended.host)
    eventually(lambda: not exists(ended))
    assert playing.state().status == PLAYING


def test_a_stop_longer_than_the_period_ends_no_game(start_server):
    server = start_server("--expire-abandoned", "4s")
    game = Party(server)
    server.kill()
    time.sleep(4)  # the outage itself
    server.start()
    started = time.time()

    (aborted,) = list(game.watch(after_seq=2))[-1].events
    assert aborted.time.ToMilliseconds() / 1000 - started > 2


def test_a_damaged_table_is_named_can_be_deleted_and_holds_nothing_up(start_server):
    server = start_server()
    damaged = Party(server, settings={"move_time": {"seconds": 1}})
    server.kill()
    with closing(sqlite3.connect(server.db)) as db, db:
        db.execute("UPDATE entries SET entry = CAST(replace(entry, 'Player', 'Pl@yer') AS BLOB)")
    server.restart("--expire-abandoned", "1ms")

    outlast(server)
    with refused("TABLE_DAMAGED") as refusal:
        damaged.state(0)
    assert refusal.code == "DATA_LOSS"
    assert damaged.id in server.log()
    damaged.ask("DeleteTable", damaged.host)
    with refused("TABLE_NOT_FOUND"):
        damaged.state(0)


def test_a_log_that_reads_but_makes_no_sense_is_damage_too(start_server):
    server = start_server()
    party = Party(server, join=1)
    server.kill()
    move = b'{"seq":1,"at":1,"action":{"type":"BotMove","seat":0,"text":"take"},"events":[]}'
    with closing(sqlite3.connect(server.db)) as db, db:  # with no checksum, as 1.0 stored it
        db.execute("UPDATE entries SET entry = ?, checksum = NULL", [move])
    server.start()

    with refused("TABLE_DAMAGED"):
        party.state()
    party.ask("DeleteTable", party.host)
