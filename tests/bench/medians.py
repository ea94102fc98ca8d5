"""Identical runs can differ by half, so the sides take turns and their medians are compared."""

import sys
from statistics import median

COLUMNS = (
    *("moves_per_s", "p50_ms", "p99_ms", "server_cpu_us_per_move"),
    *("server_busy", "driver_busy", "server_peak_mib", "start_s", "bytes_per_update"),
)


def interleaved(contenders, runs):
    """Prints each contender's medians, and returns them by name."""
    results = {name: [] for name in contenders}
    for run in range(runs):
        for name, measure in contenders.items():
            print(f"run {run + 1} of {runs}: {name}", file=sys.stderr)
            results[name].append(measure())
    return {name: summarise(name, each) for name, each in results.items()}


def summarise(name, results):
    """Prints the medians of one contender's results, and returns them."""
    medians = {key: median(r[key] for r in results) for key in COLUMNS if results[0].get(key)}
    figures = "  ".join(f"{key}={value:.5g}" for key, value in medians.items())
    spread = "/".join(f"{result['moves_per_s']:.0f}" for result in results)
    print(f"{name}\n    {figures}  each={spread}", flush=True)
    return medians


def chosen(rows, known):
    """The rows that `--rows` names, or all that are known."""
    if unknown := [row for row in rows or () if row not in known]:
        sys.exit(f"No row is called {unknown[0]!r}. There are: {', '.join(known)}.")
    return rows or list(known)


def ratio(medians, ours, theirs, key="moves_per_s"):
    return round(medians[ours][key] / medians[theirs][key], 2)
