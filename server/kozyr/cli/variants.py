"""`kozyr variants`."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kozyr.cli.common import PluginFiles, fail, new_command
from kozyr.errors import advice, quoted
from kozyr.game import Variant
from kozyr.game.combining import misfit
from kozyr.game.house_rules import AnyHouseRule
from kozyr.plugins import Catalogue, load_catalogue

app = new_command()


@app.command()
def variants(
    id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Show this variant or house rule in full.")
    ] = None,
    plugin: PluginFiles = None,
) -> None:
    """List the variants and house rules, where each came from, and what failed to load."""
    catalogue = load_catalogue(plugin or ())
    # Into a pipe or a file, a row stays on one line.
    console = Console(width=None if sys.stdout.isatty() else 1000, markup=False, highlight=False)
    try:
        if id is None:
            _list(console, catalogue)
        elif id in catalogue.house_rules() and id not in catalogue.offered():
            _describe_rule(console, catalogue, rule_named(catalogue, id))
        else:
            _describe(console, catalogue, variant_named(catalogue, id))
    finally:
        warn_of_failures(catalogue)


def catalogue_with(plugins: Sequence[Path]) -> Catalogue:
    catalogue = load_catalogue(plugins)
    require_files(catalogue, plugins)
    warn_of_failures(catalogue)
    return catalogue


def variant_named(catalogue: Catalogue, id: str) -> Variant:
    """For an argument that could be a house rule too, so a near miss of one is pointed out."""
    rules = catalogue.house_rules()
    close = get_close_matches(id[:40].lower(), [*catalogue.offered(), *rules], n=1)
    if id not in catalogue.offered() and close and close[0] in rules:
        fail(f"There is no variant or house rule {quoted(id)}. Did you mean {close[0]}?")
    return catalogue.newest(id)


def rule_named(catalogue: Catalogue, id: str) -> AnyHouseRule:
    rules = catalogue.house_rules()
    if id not in rules:
        hint = advice(id, rules, "`kozyr variants` lists them.")
        fail(f"There is no house rule {quoted(id)}. {hint}")
    return rules[id]


def warn_of_failures(catalogue: Catalogue) -> None:
    for failure in catalogue.failures:
        print(f"Failed to load {failure.origin}: {failure.problem}", file=sys.stderr)


def require_files(catalogue: Catalogue, files: Iterable[Path]) -> None:
    """Stops if a file did not load, lest an installed variant of the same id be tried instead."""
    named = set(map(str, files))
    for failure in catalogue.failures:
        if failure.origin in named:
            fail(f"{failure.origin} did not load. {failure.problem}")


def _list(console: Console, catalogue: Catalogue) -> None:
    listings = [catalogue.listings[key] for key in sorted(catalogue.listings)]
    rows = [
        (variant.id, str(variant.version), _seats(variant), variant.title, origin)
        for variant, origin in ((listing.variant, listing.origin) for listing in listings)
    ]
    _print_table(console, ("Id", "Version", "Seats", "Title", "From"), rows)
    rules = [catalogue.rule_listings[key] for key in sorted(catalogue.rule_listings)]
    rows = [
        (rule.id, str(rule.version), rule.title, ", ".join(_fitting(catalogue, rule)), origin)
        for rule, origin in ((listing.rule, listing.origin) for listing in rules)
    ]
    if rows:
        console.print()
        _print_table(console, ("House rule", "Version", "Title", "For", "From"), rows)


def _describe(console: Console, catalogue: Catalogue, variant: Variant) -> None:
    console.print(f"{variant.title} ({variant.id}), for {_seats(variant)} seats", style="bold")
    for (id, version), listing in sorted(catalogue.listings.items(), key=lambda item: item[0]):
        if id == variant.id:
            console.print(f"Rules version {version}, from {listing.origin}")
    _print_text_and_options(console, variant)
    rows = [
        (id, rule.title, ", ".join(catalogue.conflicts(variant, rule)))
        for id, rule in catalogue.house_rules(variant).items()
    ]
    if rows:
        console.print()
        _print_table(console, ("House rule", "Title", "Not with"), rows)


def _describe_rule(console: Console, catalogue: Catalogue, rule: AnyHouseRule) -> None:
    fitting = _fitting(catalogue, rule)
    games = ", ".join(fitting) or "no installed variant"
    console.print(f"{rule.title} ({rule.id}), a house rule for {games}", style="bold")
    for (id, version), listing in sorted(catalogue.rule_listings.items(), key=lambda item: item[0]):
        if id == rule.id:
            console.print(f"Version {version}, from {listing.origin}")
    if conflicts := {id for one in fitting.values() for id in catalogue.conflicts(one, rule)}:
        console.print(f"Not with {', '.join(sorted(conflicts))}")
    _print_text_and_options(console, rule)


def _fitting(catalogue: Catalogue, rule: AnyHouseRule) -> dict[str, Variant]:
    return {id: one for id, one in catalogue.offered().items() if not misfit(one, rule)}


def _print_text_and_options(console: Console, described: Variant | AnyHouseRule) -> None:
    if described.rules_text:
        console.print(f"\n{described.rules_text.strip()}")
    rows = [
        (name, json.dumps(schema["default"]), _values(schema), _description(schema))
        for name, schema in described.options_schema()["properties"].items()
    ]
    if rows:
        console.print()
        _print_table(console, ("Option", "Default", "Values", "Meaning"), rows)


def _print_table(console: Console, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=None, pad_edge=False)
    for number, head in enumerate(heads):
        table.add_column(head, overflow="fold", no_wrap=number == 0)
    for row in rows:
        table.add_row(*map(Text, row))
    with console.capture() as capture:
        console.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))


def _seats(variant: Variant) -> str:
    low, high = variant.min_seats, variant.max_seats
    return str(low) if low == high else f"{low}-{high}"


def _description(schema: Mapping[str, Any]) -> str:
    described = (part.get("description") for part in (schema, *schema.get("anyOf", ())))
    return next(filter(None, described), "")


def _values(schema: Mapping[str, Any]) -> str:
    match schema:
        case {"enum": choices}:
            return ", ".join(map(str, choices))
        case {"anyOf": choices}:
            return " or ".join(map(_values, choices))
        case {"type": "boolean"}:
            return "true, false"
        case {"minimum": low, "maximum": high}:
            return f"{low} to {high}"
        case {"minimum": low}:
            return f"{low} and up"
        case {"type": "array", "items": dict(item)}:
            return f"[{_values(item)}]"
        case {"properties": properties}:
            return f"{{{', '.join(properties)}}}"
    return str(schema.get("format") or schema.get("type", "any"))
