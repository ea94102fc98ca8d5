"""Plays today's bots against those of 1.0.0, which are called `old-basic` and `old-strong` here.

The old ones are taken from git and run in a process of their own, with their own rules.
"""

import argparse
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

from kozyr.bots.arena import Match, play_game
from kozyr.bots.standings import standings
from kozyr.cli.table_flags import read_options
from kozyr.game import read_move
from tests.support.history import FIRST_RELEASE, kozyr_at

# Written against 1.0.0. It answers each line of JSON with a move.
OLD_PLAYER = """
import json, sys
from random import Random
from kozyr.bots.roster import quick_move
from kozyr.bots.strong import Budget, strong_move
from kozyr.game import Game, Seed, read_move
from kozyr.plugins import load_catalogue

catalogue, playing, moves = load_catalogue(), None, []
for line in sys.stdin:
    bot, variant, seats, options, seed, played = json.loads(line)
    played = [(seat, read_move(text)) for seat, text in played]
    if seed != playing or played[: len(moves)] != moves:
        game = Game.start(catalogue.newest(variant), seats, options, Seed(seed))
        playing, moves, events = seed, [], list(game.events)
    for seat, move in played[len(moves) :]:
        game = game.play(seat, move)
        events += game.events
    moves, seat, random = played, game.waiting_for[0], Random(line)
    move = bot == "strong" and strong_move(game.setup, moves, seat, Budget(), random)
    print((move or quick_move("basic", game, seat, events, random)).text, flush=True)
"""


@contextmanager
def old_bots(match):
    """The guests for this match, by name."""
    with (
        kozyr_at(FIRST_RELEASE) as release,
        subprocess.Popen(
            [sys.executable, "-c", OLD_PLAYER],
            env={**os.environ, **release.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as old,
    ):

        def ask(bot, seed, moves):
            played = [(seat, move.text) for seat, move in moves]
            line = json.dumps([bot, match.variant, len(match.bots), match.options, seed, played])
            print(line, file=old.stdin, flush=True)
            return read_move(old.stdout.readline())

        yield {f"old-{bot}": partial(ask, bot) for bot in ("basic", "strong")}


def game_numbers(bots, deals):
    """The arena's games for these deals, less those that would seat the bots as another does."""
    seatings = {bots[-turn:] + bots[:-turn] for turn in range(len(bots))}
    return [deal * len(bots) + turn for deal in deals for turn in range(len(seatings))]


def summary(outcomes, bot):
    report = standings(outcomes)
    lines = [f"{report.games} games, {report.ties} with no outright winner"]
    for name, row in report.by_bot.items():
        line = "{}: won {}, {:.1%} ({:.1%} to {:.1%})"
        lines.append(line.format(name, row.wins, row.win_rate, *row.win_rate_interval))
        if row.mean_score_interval:
            score = row.mean_score, *row.mean_score_interval
            lines[-1] += ", scoring {:.0f} ({:.0f} to {:.0f})".format(*score)
    if decided := [outcome for outcome in outcomes if not standings([outcome]).ties]:
        row = standings(decided).by_bot[bot]
        line = "{} won {:.1%} of decided games ({:.1%} to {:.1%})"
        lines.append(line.format(bot, row.win_rate, *row.win_rate_interval))
    if searches := sum(outcome.searches for outcome in outcomes):
        mean = 1000 * sum(outcome.cpu_seconds for outcome in outcomes) / searches
        capped = sum(outcome.capped for outcome in outcomes)
        lines.append(f"{searches} searches of {mean:.0f} ms on average; {capped} hit the cap")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant")
    parser.add_argument("bots", help="one for each seat, as strong,old-strong")
    parser.add_argument("--deals", type=int, default=50, help="each is played from every seat")
    parser.add_argument("--seed", default="final")
    parser.add_argument("--option", action="append", metavar="NAME=VALUE")
    flags = parser.parse_args()
    bots, options = tuple(flags.bots.split(",")), read_options(flags.option)
    match = Match(variant=flags.variant, bots=bots, seed=flags.seed, options=options)
    with old_bots(match) as guests:
        numbers = game_numbers(bots, range(flags.deals))
        print(summary([play_game(match, number, guests) for number in numbers], bots[0]))


if __name__ == "__main__":
    main()
