"""The working tree's server against that of a git commit, under the same load."""

import compileall
import sys
from contextlib import ExitStack
from statistics import median

from tests.bench.medians import chosen, summarise
from tests.bench.sides import kozyr, postgres_databases
from tests.support.history import ROOT, kozyr_at

ROWS = {
    "websocket": {"mode": "websocket"},
    "patches": {"mode": "patches"},
    "batched": {"mode": "batched"},
    "stream": {"mode": "stream"},
    "unary": {"mode": "unary"},
    "web": {"mode": "web"},
    "postgres": {"mode": "stream"},
    "alone": {"mode": "unary", "tables": 1},
}
RATIOS = {"cpu": "server_cpu_us_per_move", "moves": "moves_per_s", "memory": "server_peak_mib"}
WAITS = {"p50": "p50_ms", "p99": "p99_ms"}
OURS = "working tree"


def measure(runs, against="HEAD", rows=None):
    rows = chosen(rows, ROWS)
    with ExitStack() as stack:
        theirs = stack.enter_context(kozyr_at(against))
        new_database = stack.enter_context(postgres_databases()) if "postgres" in rows else None
        for tree in ROOT, theirs.tree:  # a server that compiles its modules peaks higher
            for source in "server", "variants":
                compileall.compile_dir(tree / source, quiet=1)

        sides = [(OURS, None), (against, theirs.env)]
        results = {row: {side: [] for side, _ in sides} for row in rows}
        for run in range(runs):
            for row in rows:
                print(f"run {run + 1} of {runs}: {row}", file=sys.stderr)
                for side, env in sides:
                    db = new_database() if row == "postgres" else None
                    results[row][side].append(kozyr(db, env, **ROWS[row]))
            sides.reverse()  # so that a drift in the machine's speed favours neither

    for row in rows:
        for side, each in results[row].items():
            summarise(f"{row}, {side}", each)
    return {row: _ratios(row, results[row][OURS], results[row][against]) for row in rows}


def _ratios(row, ours, theirs):
    """Within each pair first, since neighbouring runs share the machine's speed."""
    return {
        name: round(median(a[key] / b[key] for a, b in zip(ours, theirs, strict=True)), 2)
        for name, key in (RATIOS | WAITS if row == "alone" else RATIOS).items()
    }
