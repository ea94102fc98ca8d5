"""How long a person waits for his move's answer: beside tables of bots, and after a restart."""

import asyncio
import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles

from tests.bench.growth import copy_table
from tests.bench.medians import interleaved, ratio
from tests.bench.sides import NO_LIMITS, kozyr_server, scratch
from tests.support.party import Party

PAUSE = 0.02  # between a person's moves, so that they fall at every point of the server's work
MOVE_TIME = timedelta(seconds=10)


def measure_bots(runs):
    medians = interleaved(
        {
            "quiet": lambda: _beside(0, ""),
            "basic": lambda: _beside(200, "basic"),
            "strong": lambda: _beside(20, "strong"),
        },
        runs,
    )
    return {
        f"p99_beside_{bots}_vs_quiet": ratio(medians, bots, "quiet", "p99_ms")
        for bots in ("basic", "strong")
    }


def _beside(tables, bot, seconds=10):
    with kozyr_server("--testing", *NO_LIMITS, core=None) as server:
        settings = {"bot_delay": timedelta(), "manual_start": True}
        parties = [
            Party(server, "georgian-poker", 4, join=0, settings=settings) for _ in range(tables)
        ]
        for party in parties * 4:
            party.ask("AddBot", party.host, bot=bot)
        for party in parties:
            party.ask("StartTable", party.host)
        entries = "SELECT total(seq) FROM tables"
        before, end = _ask(server, entries), time.monotonic() + seconds
        waits = _time_moves(server, lambda: time.monotonic() > end)
        return waits | {"moves_per_s": (_ask(server, entries) - before) / seconds}


def measure_restart(runs, tables=2000):
    """One run, on copies of a game that is half played, and whose clock ran out in the downtime."""
    with scratch() as folder:
        db = str(Path(folder) / "clocked.db")
        with kozyr_server("--testing", db=db) as server:
            party = Party(server, "georgian-poker", 4, settings={"move_time": MOVE_TIME})
            for seat, text in islice(party.turns(), 336):
                party.move(seat, text)
            seq = party.state().seq
        asyncio.run(copy_table(db, party.id, tables - 1))
        time.sleep(MOVE_TIME.total_seconds())

        began = time.monotonic()
        with kozyr_server("--testing", db=db, core=None) as server:
            untouched = f"SELECT count(*) FROM tables WHERE due IS NOT NULL AND seq = {seq}"
            waits = _time_moves(server, lambda: not _ask(server, untouched))
            return waits | {"last_timeout_s": round(time.monotonic() - began, 1)}


def _time_moves(server, done):
    waits, moves = [], _moves(server)
    while len(waits) < 2 or not done():
        party, seat, text = next(moves)
        began = time.perf_counter()
        party.move(seat, text)
        waits.append(1000 * (time.perf_counter() - began))
        time.sleep(PAUSE)
    p99 = quantiles(waits, n=100, method="inclusive")[98]
    return {"p50_ms": round(median(waits), 1), "p99_ms": round(p99, 1)}


def _moves(server):
    for game in count():
        party = Party(server)
        for seat, text in party.turns(game):
            yield party, seat, text


def _ask(server, query):
    with closing(sqlite3.connect(server.db)) as db:
        return db.execute(query).fetchone()[0]
