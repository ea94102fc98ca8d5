"""Kozyr against boardgame.io and Colyseus, under the same load."""

from tests.bench.medians import chosen, interleaved, ratio
from tests.bench.sides import boardgame_io, colyseus, kozyr, postgres_databases

MOVES, CPU = "moves_per_s", "server_cpu_us_per_move"
RATIOS = {
    "patches_vs_memory": ("kozyr patches", "boardgame.io memory", MOVES),
    "patches_vs_colyseus": ("colyseus sqlite", "kozyr patches", CPU),
    "web_table_vs_memory": ("kozyr web table", "boardgame.io memory", MOVES),
    "websocket_vs_memory": ("kozyr websocket", "boardgame.io memory", MOVES),
    "stream_vs_memory": ("kozyr stream", "boardgame.io memory", MOVES),
    "batched_vs_memory": ("kozyr batched", "boardgame.io memory", MOVES),
    "unary_vs_flatfile": ("kozyr unary", "boardgame.io flatfile", MOVES),
    "postgres_vs_postgres": ("kozyr postgres", "boardgame.io postgres", MOVES),
    "alone_p50_vs_flatfile": ("kozyr alone", "boardgame.io alone", "p50_ms"),
    "alone_p99_vs_flatfile": ("kozyr alone", "boardgame.io alone", "p99_ms"),
}


def measure(runs, rows=None):
    ratios = {row: RATIOS[row] for row in chosen(rows, RATIOS)}
    with postgres_databases() as new_database:
        sides = {
            "kozyr patches": lambda: kozyr(mode="patches"),
            "colyseus sqlite": lambda: colyseus(store="sqlite"),
            "kozyr web table": lambda: kozyr(mode="web"),
            "boardgame.io memory": lambda: boardgame_io(store="memory"),
            "kozyr websocket": lambda: kozyr(mode="websocket"),
            "kozyr stream": lambda: kozyr(mode="stream"),
            "kozyr batched": lambda: kozyr(mode="batched"),
            "kozyr unary": lambda: kozyr(mode="unary"),
            "boardgame.io flatfile": lambda: boardgame_io(store="flatfile"),
            "kozyr postgres": lambda: kozyr(new_database(), mode="stream"),
            "boardgame.io postgres": lambda: boardgame_io(store="postgres", pg=new_database()),
            "kozyr alone": lambda: kozyr(mode="unary", tables=1),
            "boardgame.io alone": lambda: boardgame_io(store="flatfile", matches=1),
        }
        needed = {side for compared in ratios.values() for side in compared}
        medians = interleaved({side: sides[side] for side in sides if side in needed}, runs)
    return {row: ratio(medians, *compared) for row, compared in ratios.items()}
