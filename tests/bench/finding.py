"""FindTable: games formed a second, and whether its cost grows with the tables that wait."""

import asyncio
import os
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import grpc

from kozyr.v1.game_service_pb2 import FindTableRequest
from kozyr.v1.game_service_pb2_grpc import GameServiceStub
from tests.bench.sides import LOAD_CORE, NO_LIMITS, kozyr_server, pinned
from tests.support.party import PLAYING, add_key, bearer, new_id
from tests.support.postgres import throwaway_postgres

CALLERS = 32


def measure(runs, few=1000, finds=2000):
    """Durak for two, all in one pool, while `few` or ten times as many wait in other pools."""
    figures = {}
    with throwaway_postgres(fsync=True) as postgres:
        for store, new_db in ("sqlite", lambda: None), ("postgres", postgres.new_database):
            small, large = _compare(new_db, runs, (few, 10 * few), finds)
            figures |= {
                f"{store}_games_per_s": round(small["games_per_s"]),
                f"{store}_cpu_us_per_find": round(small["cpu_us"]),
                f"{store}_games_10x_waiting": round(large["games_per_s"] / small["games_per_s"], 2),
                f"{store}_cpu_10x_waiting": round(large["cpu_us"] / small["cpu_us"], 2),
            }
    return figures


def _compare(new_db, runs, counts, finds):
    with ExitStack() as stack:
        sites = []
        for waiting in counts:
            server = stack.enter_context(kozyr_server(*NO_LIMITS, db=new_db()))
            sites.append((server, add_key(server, "bench")))
            assert _games_from(*sites[-1], [new_id() for _ in range(waiting)]) == 0
        rounds = [[_run(*site, finds) for site in sites] for _ in range(runs)]
    return [
        {key: median(run[key] for run in side) for key in side[0]}
        for side in zip(*rounds, strict=True)
    ]


def _run(server, key, finds):
    began, cpu = time.perf_counter(), _cpu_seconds(server)
    games = _games_from(server, key, ["everyone"] * finds)
    assert games == finds // 2
    return {
        "games_per_s": games / (time.perf_counter() - began),
        "cpu_us": (_cpu_seconds(server) - cpu) / finds * 1e6,
    }


def _games_from(server, key, pools):
    """Sends a new user to each of these pools, and counts the games that start."""
    left = iter(pools)

    async def keep_calling(stub):
        games = 0
        for pool in left:
            user = new_id()
            request = FindTableRequest(variant="durak", pool=pool, user_id=user, request_id=user)
            games += (await stub.FindTable(request, metadata=bearer(key))).state.status == PLAYING
        return games

    async def call():
        async with grpc.aio.insecure_channel(server.address) as channel:
            stub = GameServiceStub(channel)
            return sum(await asyncio.gather(*(keep_calling(stub) for _ in range(CALLERS))))

    with pinned(LOAD_CORE):
        return asyncio.run(call())


def _cpu_seconds(server):
    stat = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")
