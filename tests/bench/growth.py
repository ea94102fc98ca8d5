"""Whether cost grows: with open streams, with stored tables, and as a game gets longer."""

import asyncio
import secrets
import time
from pathlib import Path

from kozyr.storage.interface import Append, NewTable
from kozyr.storage.location import open_store
from tests.bench.medians import chosen, interleaved, ratio, summarise
from tests.bench.sides import NO_LIMITS, kozyr, kozyr_server, load, scratch
from tests.storage.samples import write
from tests.support.party import Party

COST = "server_cpu_us_per_move"


def measure_memory(runs, rows=None):
    """One run: 2,500 tables of every age, all playing, each seat on a connection of its own."""
    peaks = {}
    for mode in chosen(rows, ("unary", "websocket", "web")):
        with kozyr_server(*NO_LIMITS) as server:
            figures = summarise(mode, [load(server, mode=mode, tables=2500, measure="15s")])
        peaks[f"mib_on_{mode}"] = round(figures["server_peak_mib"])
    return peaks


def measure_growth(runs):
    with scratch() as folder:
        small, large = (_database_of(count, Path(folder)) for count in (10_000, 100_000))
        medians = interleaved(
            {
                "10,000 stored": lambda: _start_and_play(small),
                "100,000 stored": lambda: _start_and_play(large),
                "first deal": lambda: kozyr(mode="batched", tables=100, nines=True),
                "last deal": lambda: kozyr(mode="batched", tables=100, nines=True, last=True),
            },
            runs,
        )
    return {
        "start_100k_vs_10k": ratio(medians, "100,000 stored", "10,000 stored", "start_s"),
        "move_100k_vs_10k": ratio(medians, "100,000 stored", "10,000 stored", COST),
        "last_deal_vs_first": ratio(medians, "last deal", "first deal", COST),
    }


def _start_and_play(db):
    began = time.perf_counter()
    with kozyr_server(db=db) as server:
        return {"start_s": time.perf_counter() - began, **load(server, mode="batched")}


def _database_of(count, folder):
    """Copies of one finished game of Durak with 24 cards."""
    db = folder / f"{count}.db"
    with kozyr_server(db=db) as server:
        party = Party(server, options={"deck": 24})
        party.play_out()
    asyncio.run(copy_table(str(db), party.id, count - 1))
    return db


async def copy_table(db, table_id, copies):
    store = await open_store(db, serving=True)
    original, row = await store.load(table_id), await store.describe(table_id)

    def copy():
        id = secrets.token_hex(12)
        header = original.header.replace(table_id.encode(), id.encode())
        log = Append(id, 0, original.entries, row.updated, row.status, original.due)
        return NewTable(id, None, row.variant, header, log)

    for done in range(0, copies, 50):
        await write(store, *(copy() for _ in range(min(50, copies - done))))
    await store.close()
