"""Bots against bots on duplicate deals, with no server."""

import multiprocessing
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any

from msgspec import Struct

from kozyr.bots.guided import guided_bot
from kozyr.bots.memory import Observer
from kozyr.bots.roster import bot_names, default_bot, is_guided, quick_move, searches
from kozyr.bots.strong import Budget, strong_move
from kozyr.bots.workers import follow_parent
from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game import Game, Move, Result, Seed, Variant
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.plugins.watchdog import DEFAULT_SECONDS, RuleTimeout, TimeLimit, set_time_limit

MOST_MOVES = 100_000


class Match(Struct, frozen=True, kw_only=True):
    variant: str
    bots: tuple[str, ...]  # by seat, in the first game
    seed: str
    options: dict[str, object] = {}
    house_rules: dict[str, dict[str, Any]] = {}
    plugin_files: tuple[Path, ...] = ()
    budget: Budget = Budget()
    rule_seconds: float = DEFAULT_SECONDS

    def combined_variant(self) -> Variant:
        return catalogue_of(self.plugin_files).newest(self.variant, self.house_rules)


class Outcome(Struct, frozen=True, kw_only=True):
    """One game of a match."""

    deal: int  # the games of one deal have the same cards in each seat
    bots: tuple[str, ...]  # by seat
    teams: tuple[tuple[int, ...], ...] = ()
    result: Result
    moves: int
    searches: int  # moves that the strong bot searched for
    capped: int  # those that reached the time cap
    cpu_seconds: float  # spent on them all


class PluginHungError(Exception):
    """Its text names the variant and the frames that were running."""


def check(match: Match) -> None:
    """Raise a `KozyrError` that says why the match cannot be played, if it cannot."""
    variant = match.combined_variant()
    names = bot_names(variant)
    for name in match.bots:
        if name not in names:
            message = f"{variant.id} has no bot {quoted(name)}. Choose from {', '.join(names)}."
            raise KozyrError(Reason.UNKNOWN_BOT, message, bot=name[:40])
    with _naming_a_hang(match), TimeLimit():
        variant.set_up(len(match.bots), match.options, match.house_rules)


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
    with _naming_a_hang(match):
        return _Table(match, number).play()


@contextmanager
def _naming_a_hang(match: Match) -> Iterator[None]:
    set_time_limit(match.rule_seconds)
    try:
        yield
    except RuleTimeout as error:
        name = " with ".join([match.variant, *match.house_rules])
        frames = "".join(traceback.format_tb(error.__traceback__)[-4:-1]).rstrip()
        raise PluginHungError(f"{name} gave {error}, here:\n{frames}") from None


class _Table:
    def __init__(self, match: Match, number: int) -> None:
        self._match, self._number = match, number
        seats, variant = len(match.bots), match.combined_variant()
        self._deal, rotation = divmod(number, seats)
        self._bots = tuple(match.bots[(seat - rotation) % seats] for seat in range(seats))
        self._seed = f"{match.seed}:{self._deal}"
        self._random = Random(f"bots:{match.seed}:{number}")
        with TimeLimit():
            self._game = Game.start(
                variant, seats, match.options, Seed(self._seed), house_rules=match.house_rules
            )
        self._moves: list[tuple[int, Move]] = []
        self._events = list(self._game.events)
        self._observer = cache(partial(Observer, self._game.setup))
        self._search_seconds: list[float] = []

    def play(self) -> Outcome:
        while not (result := self._game.result):
            if len(self._moves) == MOST_MOVES:
                raise RuntimeError(f"game {self._number} is still going after {MOST_MOVES} moves")
            seat, move = self._side_move() or self._turn()
            with TimeLimit():
                self._game = self._game.play(seat, move)
            self._moves.append((seat, move))
            self._events += self._game.events
        spent = self._search_seconds
        return Outcome(
            deal=self._deal,
            bots=self._bots,
            teams=tuple(self._game.rules.seats_by_team()),
            result=result,
            moves=len(self._moves),
            searches=len(spent),
            capped=sum(seconds >= self._match.budget.cpu_seconds for seconds in spent),
            cpu_seconds=sum(spent),
        )

    def _side_move(self) -> tuple[int, Move] | None:
        game = self._game
        with TimeLimit():
            for seat in (*game.waiting_for, *game.may_act):
                if move := game.bot_side_move(seat):
                    return seat, move
        return None

    def _turn(self) -> tuple[int, Move]:
        seat, variant = self._game.waiting_for[0], self._game.setup.variant
        name = self._bots[seat]
        with TimeLimit():
            sight = self._game.sight(seat, self._events, self._random)
        if len(sight.legal_moves) == 1:
            return seat, sight.legal_moves[0]
        if searches(name, variant):
            started = time.thread_time()
            move = strong_move(self._observer(seat), self._moves, self._match.budget, self._random)
            self._search_seconds.append(time.thread_time() - started)
            if move:
                return seat, move
            name = default_bot(variant)
        guided = None
        if is_guided(name, variant):
            guided = guided_bot(self._observer(seat), self._moves, self._random)
        with TimeLimit():
            return seat, quick_move(name, variant, sight, guided)
