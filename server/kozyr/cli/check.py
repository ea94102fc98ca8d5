"""`kozyr check`."""

import gc
import json
import os
import shlex
import sys
from collections.abc import Collection
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec.structs import replace

from kozyr.cli.common import PluginFiles, cores, fail, new_command
from kozyr.cli.selection import registered_by
from kozyr.cli.table_flags import RuleFlags, RuleTimeoutFlag, read_rules
from kozyr.cli.variants import catalogue_with, rule_named, variant_named
from kozyr.game import Variant
from kozyr.plugins import Catalogue
from kozyr.plugins.watchdog import DEFAULT_SECONDS
from kozyr.testing.conformance import CheckError
from kozyr.testing.conformance.check import GAMES, SEED, Plan, Report, check_planned
from kozyr.testing.conformance.house_rules import check_combinations, with_each_variant
from kozyr.testing.conformance.lines import LineWatch
from kozyr.testing.conformance.playouts import MAX_MOVES

_YOUNG_OBJECTS = 50_000  # between collections. A game keeps all its positions, so few are garbage

app = new_command()


@app.command()
def check(
    id: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]", help="A variant or a house rule. If unsaid, those of --plugin."
        ),
    ] = None,
    rule: RuleFlags = None,
    alone: Annotated[
        bool, typer.Option("--alone", help="Combine the house rules named with no others.")
    ] = False,
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = GAMES,
    seed: Annotated[str, typer.Option(help="Any text. Another seed plays other games.")] = SEED,
    seats: Annotated[
        list[int] | None,
        typer.Option(help="A seat count to play, in place of all. May be repeated."),
    ] = None,
    options: Annotated[
        list[str] | None,
        typer.Option(metavar="JSON", help="Options to play, in place of samples. May be repeated."),
    ] = None,
    max_moves: Annotated[
        int, typer.Option(min=1, help="A longer game counts as endless.")
    ] = MAX_MOVES,
    golden: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="A file that pins who sees each zone."),
    ] = None,
    plugin: PluginFiles = None,
    rule_timeout: RuleTimeoutFlag = DEFAULT_SECONDS,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes; by default one for each core.")
    ] = None,
) -> None:
    """Play random games of a variant or a house rule, and check that it is sound and leaks no card.

    A house rule is checked alone, and then in combinations with the installed ones.
    """
    catalogue, rules = catalogue_with(plugin or ()), read_rules(rule)
    subjects = [(id, rules)]
    if id and id in catalogue.house_rules() and id not in catalogue.offered():
        subjects = [(None, {**rules, id: rules.get(id, {})})]
    elif id is None and not rules:
        variants, own_rules = registered_by(catalogue, plugin or ())
        subjects = [(each, {}) for each in variants] + [(None, {each: {}}) for each in own_rules]
    if not subjects:
        fail("Name a variant or a house rule to check. `kozyr variants` lists them.")
    if golden and len(subjects) > 1:
        fail("--golden pins one variant or house rule. Name it.")
    option_sets = [_read_options(text) for text in options or ()]
    plan = Plan.of(games, seed, seats or (), option_sets, max_moves, rule_timeout)
    # Tests that pytest-xdist runs have every core in use already.
    plan = replace(plan, jobs=jobs or (1 if "PYTEST_XDIST_WORKER" in os.environ else cores()))
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        for number, (id, rules) in enumerate(subjects):
            report = _check(catalogue, id, rules, alone, replace(plan, house_rules=rules), golden)
            _print_report("\n" * bool(number) + " + ".join([id, *rules] if id else rules), report)
    except CheckError as error:
        # The report of one game ends with the command that plays it again, which needs these too.
        more = [part for file in plugin or () for part in ("--plugin", str(file))]
        more += ["--max-moves", str(max_moves)] if max_moves != MAX_MOVES else []
        more += ["--rule-timeout", f"{rule_timeout:g}"] if rule_timeout != DEFAULT_SECONDS else []
        sys.exit(f"{error} {shlex.join(more)}".rstrip() if error.scenario else str(error))
    except BrokenProcessPool:
        fail("A process of the check has died. Try --jobs 1.")
    except (OSError, UnicodeError) as error:
        fail(str(error))


def _check(
    catalogue: Catalogue,
    id: str | None,
    rules: Collection[str],
    alone: bool,
    plan: Plan,
    golden: Path | None,
) -> Report:
    if not rules:
        variant = variant_named(catalogue, id or "")
        origin = catalogue.listings[variant.id, variant.version].origin
        return check_planned(variant, replace(plan, watch=LineWatch([(variant, origin)])), golden)
    tables = _tables(catalogue, id, rules)
    listings = [catalogue.rule_listings[r.id, r.version] for r in tables[0].house_rules]
    plan = replace(plan, watch=LineWatch([(each.rule, each.origin) for each in listings]))
    others = [] if alone else list(catalogue.house_rules().values())
    return check_combinations(tables, others, plan, golden)


def _tables(catalogue: Catalogue, id: str | None, rules: Collection[str]) -> list[Variant]:
    """The variant named, or else each that fits, with these rules added."""
    if id is not None:
        return [catalogue.newest(id, rules)]
    return with_each_variant(
        [rule_named(catalogue, id) for id in rules], catalogue.offered().values()
    )


def _print_report(name: str, report: Report) -> None:
    print(f"{name} passed.")
    print(f"  games:   {report.games}, with {report.moves} moves")
    print(f"  seats:   {', '.join(map(str, report.seats))}")
    print(f"  secrecy: {report.exchanges} replays compared, {report.exchanges_skipped} skipped")
    if len(report.combinations) > 1:
        print("\nCombinations played:", *report.combinations, sep="\n")
    if report.refusals_unreached:
        print(f"\nRefusal rules never reached: {', '.join(report.refusals_unreached)}")
    if report.lines_unreached:
        print("\nLines that never ran:")
    for file, lines in report.lines_unreached.items():
        print(f"{file}: {', '.join(map(str, lines))}")
    for language, keys in report.labels_lacking.items():
        print(f"\nLabels that {language} lacks: {', '.join(keys)}")
    print(f"\nWho sees the cards:\n{report.visibility}", end="")


def _read_options(text: str) -> dict[str, Any]:
    try:
        options = json.loads(text)
    except (ValueError, RecursionError):
        options = None
    if not isinstance(options, dict):
        fail("""--options takes a JSON object, such as '{"deck": 52}'.""")
    return options
