"""`kozyr arena`: bots against bots."""

from collections.abc import Sequence
from math import inf
from typing import Annotated

import msgspec
import typer
from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table

from kozyr.bots.arena import Match, Outcome, PluginHungError, catalogue_of, check, play_match
from kozyr.bots.standings import Standing, Standings, standings
from kozyr.bots.strong import PLAYOUTS, THINK_MS, Budget
from kozyr.cli.common import PluginFiles, cores, fail, new_command
from kozyr.cli.selection import choose_game
from kozyr.cli.table_flags import OptionFlags, RuleFlags, RuleTimeoutFlag, read_options, read_rules
from kozyr.cli.variants import require_files, warn_of_failures
from kozyr.game.seed import new_secret
from kozyr.plugins.watchdog import DEFAULT_SECONDS

app = new_command()


@app.command()
def arena(
    bots: Annotated[
        str, typer.Option(metavar="NAME,NAME,...", help="A bot for each seat, as strong,basic.")
    ],
    variant: Annotated[
        str | None,
        typer.Argument(metavar="[VARIANT]", help="If unsaid, what --plugin registers, or durak."),
    ] = None,
    games: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Best a multiple of the number of seats.")
    ] = 120,
    seed: Annotated[
        str | None, typer.Option(help="Any text. It settles the deals and the bots' choices.")
    ] = None,
    option: OptionFlags = None,
    rule: RuleFlags = None,
    plugin: PluginFiles = None,
    rule_timeout: RuleTimeoutFlag = DEFAULT_SECONDS,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes; by default one for each core.")
    ] = None,
    playouts: Annotated[
        int, typer.Option(min=1, help="The most playouts for a strong bot's move.")
    ] = PLAYOUTS,
    think_ms: Annotated[
        int,
        typer.Option(min=0, max=3_600_000, help="The most CPU time for that move; 0 is no limit."),
    ] = THINK_MS,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
) -> None:
    """Play bots against each other on duplicate deals, and see who wins and from which seat."""
    if seed is not None and not seed.isprintable():
        fail("--seed must be printable text.")
    variant, rules = choose_game(variant, read_rules(rule), plugin)
    match = Match(
        variant=variant,
        bots=tuple(name.strip() for name in bots.split(",")),
        seed=new_secret()[:8] if seed is None else seed,
        options=read_options(option),
        house_rules=rules,
        rule_seconds=rule_timeout,
        plugin_files=tuple(plugin or ()),
        budget=Budget(playouts, think_ms / 1000 or inf),
    )
    catalogue = catalogue_of(match.plugin_files)
    require_files(catalogue, match.plugin_files)
    warn_of_failures(catalogue)
    try:
        outcomes = _play(match, games, jobs or cores())
    except PluginHungError as error:
        fail(str(error))
    report = standings(outcomes)
    if as_json:
        about = {"variant": variant, "bots": match.bots, "seed": match.seed}
        line = about | msgspec.structs.asdict(report) | {"thinking": _thinking(outcomes)}
        print(msgspec.json.encode(line).decode())
    else:
        _show(match, report, _thinking(outcomes))


def _play(match: Match, games: int, jobs: int) -> list[Outcome]:
    check(match)
    notes = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if games % (seats := len(match.bots)):
        notes.print(f"kozyr: with --games a multiple of {seats}, every bot gets every hand.")
    played, hidden = play_match(match, games, jobs), not notes.is_terminal
    return list(track(played, "Playing", games, console=notes, transient=True, disable=hidden))


def _thinking(outcomes: Sequence[Outcome]) -> dict[str, float]:
    moves = sum(outcome.searches for outcome in outcomes)
    seconds = sum(outcome.cpu_seconds for outcome in outcomes)
    capped = sum(outcome.capped for outcome in outcomes)
    return {"moves": moves, "capped": capped, "mean_ms": round(1000 * seconds / max(moves, 1), 1)}


def _show(match: Match, report: Standings, thinking: dict[str, float]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    name = " with ".join([match.variant, *match.house_rules])
    console.print(f"{name}, seed {match.seed}: {report.games} games")
    console.print(f"{report.ties} had no outright winner. Intervals are 95%.")
    by_seat = {str(seat): row for seat, row in enumerate(report.by_seat)}
    lengths = _table("Moves", "Games", *report.win_rate)
    for band in report.by_length:
        rates = [f"{rate:.1%}" for rate in band.win_rate.values()]
        lengths.add_row("{} to {}".format(*band.moves), str(band.games), *rates)
    for table in _standings_table("Bot", report.by_bot), _standings_table("Seat", by_seat), lengths:
        console.line()
        console.print(table)
    console.print(
        f"\nMoves in a game: mean {report.mean_moves:.0f}, median {report.median_moves:g}."
    )
    if thinking["moves"]:
        summary = "strong thought {moves} times, {mean_ms:.0f} ms on average; {capped} hit the cap."
        console.print(summary.format(**thinking))
    if thinking["capped"]:
        console.print("For a run that repeats exactly, add --think-ms 0.")


def _standings_table(heading: str, rows: dict[str, Standing]) -> Table:
    scored = any(row.mean_score is not None for row in rows.values())
    score_columns = ("Mean score", "Interval") if scored else ()
    table = _table(heading, "Wins", "Win rate", "Interval", "Place", *score_columns)
    for name, row in rows.items():
        cells = [str(row.wins), f"{row.win_rate:.1%}"]
        cells += ["{:.1%} to {:.1%}".format(*row.win_rate_interval), f"{row.mean_place:.2f}"]
        if scored:
            interval = row.mean_score_interval
            cells += [
                f"{row.mean_score:.1f}",
                "{:.0f} to {:.0f}".format(*interval) if interval else "",
            ]
        table.add_row(name, *cells)
    return table


def _table(first: str, *others: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), show_edge=False)
    for heading in others:
        table.add_column(heading, justify="right")
    return table
