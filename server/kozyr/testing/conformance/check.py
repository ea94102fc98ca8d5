"""`check_variant`: every check, over many games."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Labels, Variant
from kozyr.game.labels import CONDITION
from kozyr.game.variant import ByRule
from kozyr.plugins import load_catalogue
from kozyr.plugins.watchdog import DEFAULT_SECONDS, TimeLimit, set_time_limit
from kozyr.testing.conformance import secrecy
from kozyr.testing.conformance.cases import Case, Chosen, cases, name_of
from kozyr.testing.conformance.failures import CheckError, GameCheckError, reporting
from kozyr.testing.conformance.faults import Turn, after
from kozyr.testing.conformance.games import Findings, check_game
from kozyr.testing.conformance.labels import lacking_labels
from kozyr.testing.conformance.playouts import MAX_MOVES, Playout, play_out
from kozyr.testing.conformance.second_process import (
    Played,
    check_in_other_processes,
    refuse_to_recurse,
)
from kozyr.testing.conformance.visibility import Visibility, check_golden
from kozyr.testing.conformance.workers import CAN_FORK, in_workers

if TYPE_CHECKING:  # coverage.py is slow to import
    from kozyr.testing.conformance.lines import LineWatch

GAMES = 30
SEED = "check"

_REMATCHES = 2  # after a game, for as long as the carry changes
_MOVES_FOR_OTHER_PROCESSES = 1500
_LEAST_SHARE_COMPARED = 0.2

_Checked = tuple[Findings, list[tuple[dict[str, Any], list[Turn]]]]
"""What a case showed, and for it and each rematch how that case differs and what was played."""


class Report(Struct, frozen=True, kw_only=True):
    """What a variant or a house rule has passed."""

    games: int
    moves: int
    seats: tuple[int, ...]  # the seat counts played
    exchanges: int  # of two unseen cards, replayed and compared
    exchanges_skipped: int
    visibility: str  # who sees each zone, and what the rules declare; a line for each
    refusals_unreached: tuple[str, ...] = ()  # labelled as `rule.RULE`, and never given
    combinations: tuple[str, ...] = ()  # those played, such as `durak + jokers`
    labels_lacking: Mapping[str, Sequence[str]] = {}  # by language, the keys that have no text
    lines_unreached: Mapping[str, Sequence[int]] = {}  # by file; only `kozyr check` measures it

    @classmethod
    def of(
        cls,
        findings: Findings,
        variants: Sequence[Variant],
        labels: Iterable[Labels],
        watch: "LineWatch | None" = None,
    ) -> "Report":
        """`labels` are those whose refusal rules should have been reached."""
        keys = [key.partition(CONDITION)[0] for some in labels for key in some.get("en", {})]
        refusals = {key.removeprefix("rule.") for key in keys if key.startswith("rule.")}
        compared = findings.exchanges[secrecy.COMPARED]
        return cls(
            games=findings.games.total(),
            moves=findings.moves.total(),
            seats=tuple(sorted(findings.moves)),
            exchanges=compared,
            exchanges_skipped=findings.exchanges.total() - compared,
            visibility=str(findings.visibility),
            refusals_unreached=tuple(sorted(refusals - findings.refusals)),
            combinations=tuple(sorted(findings.games)),
            labels_lacking=_labels_lacking(findings, variants),
            lines_unreached=watch.never_ran(findings.lines) if watch else {},
        )


class Plan(Struct, frozen=True):
    """Which games to play, and their limits. Seats and options are sampled if there are none."""

    games: int = GAMES
    seed: str = SEED
    seats: Sequence[int] = ()
    options: Sequence[Chosen] = ()
    max_moves: int = MAX_MOVES
    house_rules: ByRule = {}  # options that are not to be sampled
    jobs: int = 1  # processes
    watch: "LineWatch | None" = None

    @classmethod
    def of(
        cls,
        games: int,
        seed: str | int,
        seats: Iterable[int],
        options: Iterable[Chosen],
        max_moves: int,
        rule_timeout: float,
    ) -> "Plan":
        """From a caller's arguments. It sets the time limit."""
        refuse_to_recurse()
        if games < 1:
            raise ValueError(f"games must be at least 1, not {games}")
        set_time_limit(rule_timeout)
        listed = [options] if isinstance(options, Mapping) else list(options)
        return cls(games, str(seed), list(seats), listed, max_moves)

    def cases(self, variant: Variant) -> Iterator[Case]:
        return cases(variant, self.seed, self.seats, self.options, self.house_rules)

    def noting_lines(self, findings: Findings) -> AbstractContextManager[None]:
        return self.watch.noting(findings.lines) if self.watch else nullcontext()


def check_variant(
    variant: Variant | str,
    *,
    games: int = GAMES,
    seed: str | int = SEED,
    seats: Iterable[int] = (),
    options: Iterable[Mapping[str, object]] = (),
    max_moves: int = MAX_MOVES,
    golden: Path | str | None = None,
    rule_timeout: float = DEFAULT_SECONDS,
) -> Report:
    """Play seeded random games of a variant, or of the installed one with this id.

    Unless they are given, seat counts are all those allowed, and options are sampled from the
    schema. `golden` is a file with every line that `Report.visibility` may have. Raises
    `CheckError` at the first fault.
    """
    __tracebackhide__ = True
    plan = Plan.of(games, seed, seats, options, max_moves, rule_timeout)
    if isinstance(variant, str):
        variant = load_catalogue().newest(variant)
    return check_planned(variant, plan, golden)


def check_planned(variant: Variant, plan: Plan, golden: Path | str | None) -> Report:
    __tracebackhide__ = True
    findings = Findings()
    kept = check_games(name_of(variant), plan.cases(variant), plan, findings)
    check_in_other_processes(kept, plan.jobs)
    check_golden(name_of(variant), findings.visibility, golden)
    return Report.of(findings, [variant], [variant.labels], plan.watch)


def check_games(name: str, cases: Iterable[Case], plan: Plan, findings: Findings) -> list[Played]:
    """Checks the plan's number of cases, and raises `CheckError` for the first that has a fault.

    Gives the games to replay in other processes.
    """
    __tracebackhide__ = True
    with plan.noting_lines(findings):
        firsts = list(islice(cases, plan.games))
    kept: list[Played] = []
    with closing(_check_each(firsts, plan)) as checked:
        for first, (found, games) in zip(firsts, checked, strict=True):
            findings.add(found)
            for changes, turns in games:
                if sum(len(earlier) for _, earlier in kept) < _MOVES_FOR_OTHER_PROCESSES:
                    kept.append(
                        (replace(first, **changes, previous=first if changes else None), turns)
                    )
    _check_enough_compared(name, findings.exchanges)
    return kept


def _check_each(cases: Sequence[Case], plan: Plan) -> Generator[_Checked, None, None]:
    __tracebackhide__ = True
    if min(plan.jobs, len(cases)) < 2 or not CAN_FORK:
        for case in cases:
            yield _check_case(case, plan)
        return

    def in_worker(number: int) -> _Checked | str:
        try:
            return _check_case(cases[number], plan)
        except GameCheckError as error:
            shutil.rmtree(error.folder, ignore_errors=True)
            return str(error).partition("\n")[0]

    with in_workers(in_worker, len(cases), plan.jobs) as answers:
        for case, answer in zip(cases, answers, strict=True):
            if isinstance(answer, str):
                _check_case(case, plan)  # for the whole error, which cannot be sent
                raise CheckError(f"{answer}\nThe same game, seed {case.seed}, then passed.")
            yield answer


def _check_case(case: Case, plan: Plan) -> _Checked:
    __tracebackhide__ = True
    findings, games = Findings(), []
    with plan.noting_lines(findings):
        for playout in _with_rematches(case, plan, findings):
            changed = ("options", "seed", "carry") if playout.case.previous else ()
            games.append(({name: getattr(playout.case, name) for name in changed}, playout.turns))
    return findings, games


def visibility_of(cases: Iterable[Case]) -> str:
    """What checking these cases would report, without the checks."""
    visibility = Visibility()
    for case in islice(cases, GAMES):
        turns: list[Turn] = []
        with reporting(case), after(turns):
            for game in play_out(case, turns):
                with TimeLimit():
                    visibility.note(game)
    return str(visibility)


def _with_rematches(case: Case, plan: Plan, findings: Findings) -> Iterator[Playout]:
    """A carry is reached by play, since a sampled one might be impossible."""
    __tracebackhide__ = True
    untraced = plan.watch.paused if plan.watch else nullcontext
    for _ in range(1 + _REMATCHES):
        with reporting(case):
            playout = check_game(case, plan.max_moves, findings, untraced)
        yield playout
        finished = playout.positions[-1]
        rematch = case.rematch(finished)
        if not any(rematch.carry) or finished.rules.ends_match(finished.state):
            return
        if rematch.set_up().house_setup.carry == finished.rules.house_setup.carry:
            return
        case = rematch


def _labels_lacking(findings: Findings, variants: Sequence[Variant]) -> dict[str, list[str]]:
    lacking: dict[str, set[str]] = defaultdict(set)
    for variant in variants:
        if met := findings.labels.get(name_of(variant)):
            for language, keys in lacking_labels(variant, met).items():
                # A refusal brings its own English.
                lacking[language].update(
                    key for key in keys if language != "en" or not key.startswith("rule.")
                )
    return {language: sorted(keys) for language, keys in lacking.items() if keys}


def _check_enough_compared(name: str, outcomes: Counter[str]) -> None:
    if outcomes[secrecy.COMPARED] < outcomes.total() * _LEAST_SHARE_COMPARED:
        raise CheckError(
            f"{name} failed the check. Too few replays remain to judge its secrecy: of "
            f"{outcomes.total()} with two unseen cards exchanged, {outcomes[secrecy.ILLEGAL]} "
            f"turned illegal and {outcomes[secrecy.DISCLOSED]} disclosed something else. Disclose "
            "no more than the rules tell, and let no seat's moves hang on cards it cannot see."
        )
