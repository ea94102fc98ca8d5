"""How long a person waits for his move's answer while tables of strong bots think.

python -m tests.bench.thinking_tables [--tables 20] [--seconds 30] [--bot-delay 0]
"""

import argparse
import json
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from statistics import median, quantiles

from tests.support.party import PLAYING, Party
from tests.support.server import Server

GAMES = [("durak", 2), ("georgian-poker", 4)]
PAUSE = 0.02  # between a person's moves, so that they fall at every point of the bots' work


def bot_table(server, number, delay):
    variant, seats = GAMES[number % len(GAMES)]
    party = Party(server, variant, seats, join=0, settings={"bot_delay": timedelta(seconds=delay)})
    for _ in range(seats):
        party.ask("AddBot", party.host, bot="strong")
    return party


def keep_bots_playing(server, parties, delay, done):
    """Replaces each table as it finishes, and returns the log entries that they all made."""
    entries = -sum(party.state().seq for party in parties)
    while not done.wait(0.25):
        for number, party in enumerate(parties):
            if (state := party.state()).status != PLAYING:
                parties[number] = bot_table(server, number, delay)
                entries += state.seq - parties[number].state().seq
    return entries + sum(party.state().seq for party in parties)


def time_moves(server, seconds):
    waits, end = [], time.monotonic() + seconds
    for game in count():
        party = Party(server)
        for seat, text in party.turns(game):
            started = time.perf_counter()
            party.move(seat, text)
            waits.append(1000 * (time.perf_counter() - started))
            if time.monotonic() > end and len(waits) > 1:
                return waits
            time.sleep(PAUSE)
    return waits


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--bot-delay", type=float, default=0, help="seconds; 0 is flat out")
    flags = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
        server, done = Server(folder, "--testing"), threading.Event()
        try:
            parties = [bot_table(server, number, flags.bot_delay) for number in range(flags.tables)]
            bots = pool.submit(keep_bots_playing, server, parties, flags.bot_delay, done)
            waits = time_moves(server, flags.seconds)
            done.set()
            report = {
                **vars(flags),
                "bot_moves": bots.result(),
                "bot_failures": server.log().count("bot_failed"),
                "moves": len(waits),
                "p50_ms": round(median(waits), 1),
                "p99_ms": round(quantiles(waits, n=100, method="inclusive")[98], 1),
                "max_ms": round(max(waits), 1),
            }
        finally:
            done.set()
            server.kill()
    print(json.dumps(report))


if __name__ == "__main__":
    main()
