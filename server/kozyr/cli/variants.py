"""`kozyr variants`."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kozyr.cli.common import PluginFiles, fail, new_command
from kozyr.game import Variant
from kozyr.game.options import options_schema
from kozyr.plugins import Catalogue, load_catalogue

app = new_command()


@app.command()
def variants(
    id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Show this variant's rules and options.")
    ] = None,
    plugin: PluginFiles = None,
) -> None:
    """List the installed variants, where each came from, and the plugins that failed to load."""
    catalogue = load_catalogue(plugin or ())
    # Into a pipe or a file, a row stays on one line.
    console = Console(width=None if sys.stdout.isatty() else 1000, markup=False, highlight=False)
    try:
        if id is None:
            _list(console, catalogue)
        else:
            _describe(console, catalogue, catalogue.newest(id))
    finally:
        warn_of_failures(catalogue)


def catalogue_with(plugins: Sequence[Path]) -> Catalogue:
    catalogue = load_catalogue(plugins)
    require_files(catalogue, plugins)
    warn_of_failures(catalogue)
    return catalogue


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


def _describe(console: Console, catalogue: Catalogue, variant: Variant) -> None:
    console.print(f"{variant.title} ({variant.id}), for {_seats(variant)} seats", style="bold")
    for (id, version), listing in sorted(catalogue.listings.items(), key=lambda item: item[0]):
        if id == variant.id:
            console.print(f"Rules version {version}, from {listing.origin}")
    if variant.rules_text:
        console.print(f"\n{variant.rules_text.strip()}")
    console.print()
    rows = [
        (name, json.dumps(schema["default"]), _values(schema), _description(schema))
        for name, schema in options_schema(variant.options)["properties"].items()
    ]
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
