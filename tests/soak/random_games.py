"""Seeded random games with the cheap invariants: `make soak`, and the property tests."""

import argparse
import resource
import sys
import time
from itertools import combinations, islice

from kozyr.errors import KozyrError, Reason
from kozyr.plugins import load_catalogue
from kozyr.testing import CheckError
from kozyr.testing.conformance.cases import cases, name_of
from kozyr.testing.conformance.failures import reporting
from kozyr.testing.conformance.faults import after
from kozyr.testing.conformance.invariants import check_cards
from kozyr.testing.conformance.playouts import play_out
from tests.plugins.examples import FILES

# Percent of the games. A game of poker has several times the moves of a game of Durak.
MIX = {
    "durak": 37,
    "transfer-durak": 37,
    "raspisnoy": 6,
    "fixed-trump-poker": 4,
    "per-move-trump-poker": 4,
    "georgian-poker": 4,
    "georgian-joker": 4,
    "georgian-nines": 4,
}
EXAMPLES = [FILES["no-third-pass"], FILES["hearts"]]
MEMORY_LIMIT = 1 << 30


def play(case, count_every=1):
    """The number of moves, once the game has ended well. Raises CheckError otherwise.

    `play_out` itself checks that someone can move, that the game ends, and that its result is
    well formed with a settlement of zero.
    """
    turns = []
    with reporting(case), after(turns):
        for game in play_out(case, turns):
            if not turns:
                deck = sorted(game.rules.deck())
            if game.result or len(turns) % count_every == 0:
                check_cards(game, deck)
    return len(turns)


def soak(variant, games, seed, count_every):
    name = name_of(variant)
    moves, failures, tables, started = 0, 0, set(), time.process_time()
    for case in islice(cases(variant, f"{seed}-{name}"), games):
        tables.add(hash((case.seats, repr(sorted(case.options.items())))))
        try:
            moves += play(case, count_every)
        except CheckError as error:
            print(error, flush=True)
            if (failures := failures + 1) == 5:
                break
    spent = time.process_time() - started
    print(
        f"{games:>6} games {len(tables):>6} set-ups {moves:>8} moves "
        f"{spent:>4.0f} s  {failures} failed  {name}",
        flush=True,
    )
    return failures


def combinations_of(catalogue, id):
    """The variant with each set of one or more house rules that go together."""
    rules = catalogue.house_rules(catalogue.newest(id))
    for size in range(1, len(rules) + 1):
        for chosen in combinations(rules, size):
            try:
                yield catalogue.newest(id, chosen)
            except KozyrError as error:
                assert error.reason is Reason.HOUSE_RULE_CONFLICT


def main():
    parser = argparse.ArgumentParser(
        description="Play every variant and combination of house rules."
    )
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument(
        "--combined-games", type=int, default=500, help="of each combination of house rules"
    )
    parser.add_argument("--seed", default="soak")
    parser.add_argument(
        "--count-every", type=int, default=8, help="count the cards after this many moves"
    )
    arguments = parser.parse_args()
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    catalogue = load_catalogue(EXAMPLES)
    failures = 0
    for id, share in MIX.items():
        games = -(-arguments.games * share // 100)
        failures += soak(catalogue.newest(id), games, arguments.seed, arguments.count_every)
        for variant in combinations_of(catalogue, id):
            failures += soak(
                variant, arguments.combined_games, arguments.seed, arguments.count_every
            )
    hearts = catalogue.newest("hearts")
    failures += soak(hearts, arguments.combined_games, arguments.seed, arguments.count_every)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
