"""`kozyr verify`: checks that an exported game was dealt from its seed."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kozyr.cli.common import PluginFiles, new_command
from kozyr.cli.scenario import say
from kozyr.cli.table_flags import RuleTimeoutFlag
from kozyr.cli.variants import catalogue_with
from kozyr.plugins.watchdog import DEFAULT_SECONDS, set_time_limit
from kozyr.testing.scenarios import ScenarioError, read_scenario
from kozyr.testing.scenarios.verifying import verify_export

app = new_command()


@app.command()
def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game from ExportGame.")],
    commitment: Annotated[
        str | None,
        typer.Option(metavar="HEX", help="The seed commitment that you saw before you joined."),
    ] = None,
    plugin: PluginFiles = None,
    rule_timeout: RuleTimeoutFlag = DEFAULT_SECONDS,
) -> None:
    """Replay an exported game from its seed, and check every deal, every move and the result."""
    set_time_limit(rule_timeout)
    try:
        export = read_scenario(file)
        verdict = verify_export(export, catalogue_with(plugin or []), commitment)
    except ScenarioError as error:
        say(f"kozyr: {file} is not verified. {error}", err=True)
        raise typer.Exit(1) from None

    matched = "the one you gave" if commitment else "compare it with the one you saw"
    say(f"Verified: {export.variant}, {export.seats} seats")
    if export.house_rules:
        say(f"House rules: {', '.join(sorted(export.house_rules))}")
    for seat, carry in enumerate(export.rig.carry):
        if carry:
            say(f"Carry of seat {seat}, taken on trust: {json.dumps(carry, ensure_ascii=False)}")
    say(f"Commitment: {verdict.commitment} ({matched})")
    for seat, entropy in enumerate(export.entropy):
        if entropy:
            say(f"Entropy of seat {seat}: {entropy!r}")
    if not any(export.entropy):
        say("Entropy: none, so the server alone chose the cards")
    say(f"Deals: {verdict.deals}, each as the seed gives it")
    say(f"Moves: {verdict.moves}, each legal")
    if result := verdict.result:
        say(f"Places by seat: {' '.join(map(str, result.places))}")
        if result.settlement:
            say(f"Settlement by seat: {' '.join(map(str, result.settlement))}")
    if export.proof and export.proof.aborted:
        say("Aborted there, with no result. That no move is missing is taken on trust")
    if seats := " ".join(map(str, verdict.forfeited)):
        say(f"{'' if result else 'Ended early. '}Seats that forfeited, taken on trust: {seats}")
