"""Measures the stores alone, on Linux: `python -m tests.storage.measure`."""

import os
import random
import secrets
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import uvloop

from kozyr.storage.location import open_store
from tests.faults.cable import DeafCable
from tests.faults.playing import Table
from tests.storage.samples import change, table, write
from tests.support.postgres import throwaway_postgres
from tests.support.server import Server

ENTRY = b'"' + b"x" * 298 + b'"'
WRITERS, APPENDS = 200, 100


def cpu_seconds(pids):
    stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


async def measure_appends(location, database_pids=list):
    store = await open_store(location, serving=True)

    async def create(count):
        ids = [secrets.token_hex(12) for _ in range(count)]
        await write(store, *(table(id, [ENTRY] * 4, header=ENTRY) for id in ids))
        return ids

    async def rounds(ids):
        for after in range(4, 4 + APPENDS):
            await write(store, *(change(id, after, [ENTRY]) for id in ids))

    for stored in 0, 100_000:
        for _ in range(stored // 1000):
            await create(1000)
        ids = await create(WRITERS)
        await write(store, change(ids[0], 4, []))  # so that every connection is open
        pids = database_pids()
        before = time.perf_counter(), time.process_time(), cpu_seconds(pids)
        await rounds(ids)
        after = time.perf_counter(), time.process_time(), cpu_seconds(pids)
        wall, node, database = [
            (b - a) / WRITERS / APPENDS for a, b in zip(before, after, strict=True)
        ]
        print(
            f"{type(store).__name__} with {stored} tables: {1 / wall:.0f} appends a second; CPU "
            f"for each: {node * 1e6:.0f} µs in the node, {database * 1e6:.0f} µs in the database"
        )
    await store.close()


def measure_delay(title, here, there, count):
    """From sending a move to one node until a stream on the other shows it."""
    delays = []
    for _ in range(count):
        game = Table(here)
        stream = game.watch(there)
        time.sleep(random.uniform(0, 25 / count))  # out of step with the poll
        start = time.perf_counter()
        stream.until_seq(game.move(here, 0, "attack 6S").state.seq)
        delays.append((time.perf_counter() - start) * 1000)
        stream.cancel()
    median = statistics.median(delays)
    slow = statistics.quantiles(delays, n=100, method="inclusive")[-1]
    print(f"{title}: median {median:.1f} ms, 99% {slow:.1f}, most {max(delays):.1f}")


def main():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        postgres = stack.enter_context(throwaway_postgres(fsync=True))
        url = postgres.new_database()

        def database_pids():
            query = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
            return postgres.sql(url, query + " AND backend_type NOT LIKE 'autovacuum%'").split()

        uvloop.run(measure_appends(f"{folder}/kozyr.db"))
        uvloop.run(measure_appends(url, database_pids))

        def node(db):
            server = Server(tempfile.mkdtemp(dir=folder), "--testing", db=db)
            stack.callback(server.kill)
            return server

        deaf, here = stack.enter_context(DeafCable(postgres.port)), node(url)
        measure_delay("Across nodes", here, node(url), 300)
        measure_delay("With notifications lost", here, node(deaf.carry(url)), 25)


if __name__ == "__main__":
    main()
