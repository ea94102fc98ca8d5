"""Bots against bots on duplicate deals, with no server."""

import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random

from msgspec import Struct

from kozyr.bots.roster import bot_names, default_bot, quick_move, searches
from kozyr.bots.strong import Budget, strong_move
from kozyr.bots.workers import follow_parent
from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game import Event, Game, Move, Result, Seed, Variant
from kozyr.plugins import Catalogue, load_catalogue

MOST_MOVES = 100_000


class Match(Struct, frozen=True, kw_only=True):
    variant: str
    bots: tuple[str, ...]  # by seat, in the first game
    seed: str
    options: dict[str, object] = {}
    plugin_files: tuple[Path, ...] = ()
    budget: Budget = Budget()


class Outcome(Struct, frozen=True, kw_only=True):
    """One game of a match."""

    deal: int  # the games of one deal have the same cards in each seat
    bots: tuple[str, ...]  # by seat
    result: Result
    moves: int
    thoughts: int  # moves that the strong bot searched for
    capped: int  # those that reached the time cap
    cpu_seconds: float  # spent on them all


def check(match: Match) -> Variant:
    """The match's variant, or a `KozyrError` that says why it cannot be played."""
    variant = catalogue_of(match.plugin_files).newest(match.variant)
    names = bot_names(variant)
    for name in match.bots:
        if name not in names:
            message = f"{variant.id} has no bot {quoted(name)}. Choose from {', '.join(names)}."
            raise KozyrError(Reason.UNKNOWN_BOT, message, bot=name[:40])
    variant.set_up(len(match.bots), match.options)
    return variant


@cache
def catalogue_of(plugin_files: tuple[Path, ...]) -> Catalogue:
    return load_catalogue(plugin_files)


def play_match(match: Match, games: int, jobs: int) -> Iterator[Outcome]:
    """The games in order. How many `jobs` play them makes no difference to any."""
    if min(jobs, games) == 1:
        yield from map(partial(play_game, match), range(games))
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(jobs, games), context, initializer=follow_parent)
    try:
        batch = max(1, min(games // (100 * jobs), 20))
        yield from pool.map(partial(play_game, match), range(games), chunksize=batch)
    finally:
        pool.shutdown(cancel_futures=True)


def play_game(match: Match, number: int) -> Outcome:
    """Each deal is played once for every seat, and the bots move one seat left in between."""
    variant = catalogue_of(match.plugin_files).newest(match.variant)
    seats = len(match.bots)
    deal, rotation = divmod(number, seats)
    bots = tuple(match.bots[(seat - rotation) % seats] for seat in range(seats))
    game = Game.start(variant, seats, match.options, Seed(f"{match.seed}:{deal}"))
    random = Random(f"bots:{match.seed}:{number}")
    moves: list[tuple[int, Move]] = []
    events: list[Event] = list(game.events)
    thoughts: list[float] = []

    while not game.result:
        if len(moves) == MOST_MOVES:
            raise RuntimeError(f"game {number} is still going after {MOST_MOVES} moves")
        seat = game.waiting_for[0]
        name, legal = bots[seat], game.legal_moves(seat)
        move = legal[0] if len(legal) == 1 else None
        if not move and searches(name, variant):
            started = time.thread_time()
            move = strong_move(game.setup, moves, seat, match.budget, random)
            thoughts.append(time.thread_time() - started)
            name = default_bot(variant)
        move = move or quick_move(name, game, seat, events, random)
        game = game.play(seat, move)
        moves.append((seat, move))
        events += game.events

    return Outcome(
        deal=deal,
        bots=bots,
        result=game.result,
        moves=len(moves),
        thoughts=len(thoughts),
        capped=sum(spent >= match.budget.cpu_seconds for spent in thoughts),
        cpu_seconds=sum(thoughts),
    )
