"""`kozyr check`."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from kozyr.cli.common import PluginFiles, fail, new_command
from kozyr.cli.table_flags import RuleTimeoutFlag
from kozyr.cli.variants import catalogue_with
from kozyr.plugins.watchdog import DEFAULT_SECONDS
from kozyr.testing.conformance import CheckError, check_variant
from kozyr.testing.conformance.check import GAMES, SEED
from kozyr.testing.conformance.playouts import MAX_MOVES

app = new_command()


@app.command()
def check(
    id: Annotated[str, typer.Argument(metavar="ID", help="The variant to check.")],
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
) -> None:
    """Play random games of a variant, and check that its rules are sound and leak no card."""
    catalogue = catalogue_with(plugin or ())
    try:
        report = check_variant(
            catalogue.newest(id),
            games=games,
            seed=seed,
            seats=seats or (),
            options=[_read_options(text) for text in options or ()],
            max_moves=max_moves,
            golden=golden,
            rule_timeout=rule_timeout,
        )
    except CheckError as error:
        # The report of one game ends with the command that plays it again, which needs these too.
        more = [part for file in plugin or () for part in ("--plugin", str(file))]
        more += ["--max-moves", str(max_moves)] if max_moves != MAX_MOVES else []
        more += ["--rule-timeout", f"{rule_timeout:g}"] if rule_timeout != DEFAULT_SECONDS else []
        sys.exit(f"{error} {shlex.join(more)}".rstrip() if error.scenario else str(error))
    except (OSError, UnicodeError) as error:
        fail(str(error))
    print(f"{id} passed.")
    print(f"  games:   {report.games}, with {report.moves} moves")
    print(f"  seats:   {', '.join(map(str, report.seats))}")
    print(f"  secrecy: {report.exchanges} replays compared, {report.exchanges_skipped} skipped")
    if report.refusals_unreached:
        print(f"\nRefusal rules never reached: {', '.join(report.refusals_unreached)}")
    print(f"\nWho sees the cards:\n{report.visibility}", end="")


def _read_options(text: str) -> dict[str, Any]:
    try:
        options = json.loads(text)
    except (ValueError, RecursionError):
        options = None
    if not isinstance(options, dict):
        fail("""--options takes a JSON object, such as '{"deck": 52}'.""")
    return options
