"""The benchmarks of docs/performance.md. Each prints its medians, then one line of JSON."""

import argparse
import json

from tests.bench import applications, fairness, finding, growth, playouts, speed

BENCHMARKS = {
    "speed": speed.measure,
    "memory": growth.measure_memory,
    "bots": fairness.measure_bots,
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
    flags = parser.parse_args()
    print(json.dumps(BENCHMARKS[flags.benchmark](flags.runs)))


if __name__ == "__main__":
    main()
