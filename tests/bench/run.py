"""The benchmarks of docs/performance.md. Each prints its medians, then one line of JSON."""

import argparse
import inspect
import json

from tests.bench import (
    applications,
    calls,
    fairness,
    finding,
    growth,
    hostile,
    paired,
    playouts,
    speed,
)

BENCHMARKS = {
    "speed": speed.measure,
    "paired": paired.measure,
    "calls": calls.measure,
    "memory": growth.measure_memory,
    "bots": fairness.measure_bots,
    "hostile": hostile.measure,
    "restart": fairness.measure_restart,
    "growth": growth.measure_growth,
    "applications": applications.measure,
    "upgrade": applications.measure_upgrade,
    "finding": finding.measure,
    "playouts": playouts.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", nargs="?", choices=BENCHMARKS, default="speed")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--against", metavar="COMMIT", help="for paired (default: HEAD)")
    parser.add_argument(
        "--rows",
        type=lambda text: text.split(","),
        help="for some benchmarks, as websocket,web",
    )
    flags = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
    name = flags.pop("benchmark")
    if unknown := flags.keys() - inspect.signature(BENCHMARKS[name]).parameters:
        parser.error(f"{name} takes no --{min(unknown)}")
    print(json.dumps(BENCHMARKS[name](**flags)))


if __name__ == "__main__":
    main()
