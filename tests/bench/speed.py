"""Kozyr against boardgame.io, under the same load."""

from tests.bench.medians import interleaved, ratio
from tests.bench.sides import boardgame_io, kozyr, postgres_databases


def measure(runs):
    with postgres_databases() as new_database:
        medians = interleaved(
            {
                "kozyr unary": lambda: kozyr(mode="unary"),
                "boardgame.io flatfile": lambda: boardgame_io(store="flatfile"),
                "kozyr stream": lambda: kozyr(mode="stream"),
                "boardgame.io memory": lambda: boardgame_io(store="memory"),
                "kozyr websocket": lambda: kozyr(mode="websocket"),
                "kozyr web table": lambda: kozyr(mode="web"),
                "kozyr batched": lambda: kozyr(mode="batched"),
                "kozyr postgres": lambda: kozyr(new_database(), mode="stream"),
                "boardgame.io postgres": lambda: boardgame_io(store="postgres", pg=new_database()),
                "kozyr alone": lambda: kozyr(mode="unary", tables=1),
                "boardgame.io alone": lambda: boardgame_io(store="flatfile", matches=1),
            },
            runs,
        )
    return {
        "unary_vs_flatfile": ratio(medians, "kozyr unary", "boardgame.io flatfile"),
        "websocket_vs_memory": ratio(medians, "kozyr websocket", "boardgame.io memory"),
        "web_table_vs_memory": ratio(medians, "kozyr web table", "boardgame.io memory"),
        "stream_vs_memory": ratio(medians, "kozyr stream", "boardgame.io memory"),
        "batched_vs_memory": ratio(medians, "kozyr batched", "boardgame.io memory"),
        "postgres_vs_postgres": ratio(medians, "kozyr postgres", "boardgame.io postgres"),
        "alone_p50_vs_flatfile": ratio(medians, "kozyr alone", "boardgame.io alone", "p50_ms"),
        "alone_p99_vs_flatfile": ratio(medians, "kozyr alone", "boardgame.io alone", "p99_ms"),
    }
