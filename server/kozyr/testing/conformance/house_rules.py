"""`check_house_rule`: a rule alone, and then in sampled combinations with the others."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

from msgspec.structs import replace

from kozyr.errors import KozyrError
from kozyr.game import Variant
from kozyr.game.combining import misfit
from kozyr.game.house_rules import AnyHouseRule
from kozyr.plugins import load_catalogue
from kozyr.plugins.watchdog import DEFAULT_SECONDS
from kozyr.testing.conformance.cases import Case, name_of
from kozyr.testing.conformance.check import GAMES, SEED, Plan, Report, check_games
from kozyr.testing.conformance.failures import CheckError, GameCheckError
from kozyr.testing.conformance.games import Findings
from kozyr.testing.conformance.playouts import MAX_MOVES
from kozyr.testing.conformance.second_process import check_in_other_processes
from kozyr.testing.conformance.visibility import check_golden

_SHARE_OF_OTHERS = 0.75  # in a large combination


def check_house_rule(
    rule: AnyHouseRule | str,
    *,
    variants: Iterable[Variant] = (),
    others: Iterable[AnyHouseRule] | None = None,
    games: int = GAMES,
    seed: str | int = SEED,
    seats: Iterable[int] = (),
    options: Iterable[Mapping[str, object]] = (),
    max_moves: int = MAX_MOVES,
    golden: Path | str | None = None,
    rule_timeout: float = DEFAULT_SECONDS,
) -> Report:
    """As `check_variant`, for a house rule or the installed one with this id.

    It plays `games` games of the rule alone, shared among `variants`, and as many again in
    combinations with `others`. By default those are all the installed ones that fit. The
    `CheckError` names the smallest combination that fails.
    """
    __tracebackhide__ = True
    plan = Plan.of(games, seed, seats, options, max_moves, rule_timeout)
    catalogue = load_catalogue()
    if isinstance(rule, str):
        if rule not in catalogue.house_rules():
            raise LookupError(f"no house rule {rule!r} is installed")
        rule = catalogue.house_rules()[rule]
    tables = [variant.with_house_rules([rule]) for variant in variants]
    tables = tables or with_each_variant([rule], catalogue.offered().values())
    others = catalogue.house_rules().values() if others is None else others
    return check_combinations(tables, list(others), plan, golden)


def with_each_variant(rules: Sequence[AnyHouseRule], variants: Iterable[Variant]) -> list[Variant]:
    """Each variant that all these rules fit, with them added."""
    fitting = [one for one in variants if not any(misfit(one, rule) for rule in rules)]
    if not fitting:
        raise CheckError(f"No installed variant takes {' and '.join(rule.id for rule in rules)}.")
    return [variant.with_house_rules(rules) for variant in fitting]


def check_combinations(
    tables: Sequence[Variant], others: Sequence[AnyHouseRule], plan: Plan, golden: Path | str | None
) -> Report:
    """`tables` are variants that each have the rules being checked, and no others."""
    __tracebackhide__ = True
    own, findings = tables[0].house_rules, Findings()
    name = " + ".join(rule.id for rule in own)
    tables = _playable(tables, plan)
    # Combinations have the longest games, and tracing is slow.
    untraced = replace(plan, watch=None)
    try:
        kept = check_games(name, cases_alone(tables, plan), plan, findings)
        visibility = deepcopy(
            findings.visibility
        )  # not of the others, which differ by installation
        kept += check_games(name, _cases_combined(tables, others, plan), untraced, findings)
        check_in_other_processes(kept, plan.jobs)
    except GameCheckError as error:
        smallest = _smallest_failure(error, own, untraced)
        smallest.args = (f"{_blame(smallest.case.variant, own)}\n{smallest}",)
        raise smallest from smallest.__cause__
    check_golden(name, visibility, golden)
    return replace(
        Report.of(findings, tables, [rule.labels for rule in own], plan.watch),
        visibility=str(visibility),
    )


def cases_alone(tables: Sequence[Variant], plan: Plan) -> Iterator[Case]:
    """A case of each variant in turn, staggered so that together they reach every seat count."""
    streams = [islice(plan.cases(one), at, None, len(tables)) for at, one in enumerate(tables)]
    return map(next, cycle(streams))


def _playable(tables: Sequence[Variant], plan: Plan) -> list[Variant]:
    """Those that can be played with the plan's seats and options. Raises if none can."""
    playable = [variant for variant in tables if _can_play(variant, plan)]
    if not playable:
        next(plan.cases(tables[0]))
    return playable


def _can_play(variant: Variant, plan: Plan) -> bool:
    try:
        next(plan.cases(variant))
    except KozyrError:
        return False
    return True


def _cases_combined(
    tables: Sequence[Variant], others: Sequence[AnyHouseRule], plan: Plan
) -> Iterator[Case]:
    """Pairs and large combinations in turn, as a third rule can cause a fault or hide one."""
    random = Random(plan.seed)
    pairs = [pair for table in tables for other in others if (pair := _add(table, other, plan))]
    random.shuffle(pairs)
    for number, variant in zip(count(), cycle([pair for pair in pairs for _ in range(2)])):
        for other in random.sample(others, len(others)) if number % 2 else ():
            if random.random() < _SHARE_OF_OTHERS:
                variant = _add(variant, other, plan) or variant
        # An even spread of seats and options, from one game of each combination.
        sampled = replace(plan, seed=f"{plan.seed}-combined-{number}").cases(variant)
        yield next(islice(sampled, random.randrange(variant.max_seats), None))


def _add(variant: Variant, rule: AnyHouseRule, plan: Plan) -> Variant | None:
    """The variant with one more rule, if that can be played."""
    if rule.id in [added.id for added in variant.house_rules]:
        return None
    try:
        wider = variant.with_house_rules([rule])
    except KozyrError:
        return None
    return wider if _can_play(wider, plan) else None


def _smallest_failure(
    error: GameCheckError, own: Sequence[AnyHouseRule], plan: Plan
) -> GameCheckError:
    """Leaves out each rule in turn, the checked ones last, and keeps it out if a check fails."""
    for rule in sorted(error.case.variant.house_rules, key=own.__contains__):
        if smaller := _failure_without(rule, error.case.first, plan):
            shutil.rmtree(error.folder, ignore_errors=True)
            error = smaller
    return error


def _failure_without(rule: AnyHouseRule, case: Case, plan: Plan) -> GameCheckError | None:
    """With the seats and options that failed, or with sampled ones if those need the rule."""
    assert case.variant.base
    rest = [other for other in case.variant.house_rules if other is not rule]
    variant = case.variant.base.with_house_rules(rest)
    same = replace(
        plan,
        seed=case.seed,
        seats=[case.seats],
        options=[case.options],
        house_rules=case.house_rules,
    )
    plan = same if _can_play(variant, same) else plan
    try:
        kept = check_games(name_of(variant), plan.cases(variant), plan, Findings())
        check_in_other_processes(kept, plan.jobs)
    except GameCheckError as error:
        return error
    except (CheckError, KozyrError):
        pass  # not the fault of any one game, so not the one being narrowed down
    return None


def _blame(variant: Variant, own: Sequence[AnyHouseRule]) -> str:
    absent = [rule.id for rule in own if rule not in variant.house_rules]
    without = f" It fails without {' or '.join(absent)}." if absent else ""
    return f"The smallest combination that fails is {name_of(variant)}.{without}"
