"""`kozyr db`: back up, check or move a database, or replace its secret."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.console import Console
from rich.progress import track

from kozyr.api.logs import configure_logs
from kozyr.cli.common import DEFAULT_DB, Database, PluginFiles, fail, new_command
from kozyr.cli.variants import catalogue_with
from kozyr.features.upkeep.checking import Report, check_database
from kozyr.storage import copying
from kozyr.storage.interface import Store, UnavailableError
from kozyr.storage.location import existing_path, open_store

T = TypeVar("T")

app = new_command()


@app.callback(no_args_is_help=True)
def db() -> None:
    """Back up, check or move a database, or replace its secret."""


@app.command()
def backup(
    to: Annotated[Path, typer.Argument(metavar="TO", help="The file to make.")],
    db: Database = DEFAULT_DB,
    plugin: PluginFiles = None,
) -> None:
    """Write a snapshot of a SQLite database, even while it is served."""
    copying.back_up(db, to)
    print(f"Backed up to {to}.")
    report = _check(str(to.absolute()), plugin)
    for line in report.findings():
        typer.echo(f"kozyr: warning: {line}", err=True)
    if report.is_damaged:
        typer.echo("kozyr: warning: The backup holds that damage. Keep older ones.", err=True)


@app.command()
def check(db: Database = DEFAULT_DB, plugin: PluginFiles = None) -> None:
    """Read every table, and name those that are damaged or suspended. It changes nothing."""
    report = _check(db, plugin)
    for line in report.findings():
        print(line)
    print(
        f"Tables {report.tables:,}, entries {report.entries:,}: "
        f"{len(report.damaged):,} damaged, {len(report.suspended):,} suspended."
    )
    raise typer.Exit(report.is_damaged)


@app.command()
def rotate_secret(db: Database = DEFAULT_DB) -> None:
    """Replace the secret that signs tokens, which revokes every seat, host and watch token."""
    with_store(db, lambda store: store.rotate_secret())
    print(
        "Replaced the secret. Every seat, host and watch token is revoked, on running nodes\n"
        "within about a second. Keys and invite codes still work. An application gets new seat\n"
        "tokens with MintSeatToken. Players at anonymous tables have lost their seats."
    )


@app.command()
def copy(
    source: Annotated[str, typer.Argument(metavar="FROM", help="A SQLite file or a URL.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="A new file, or an empty database.")],
) -> None:
    """Copy every table and key to another database. Tokens keep working there."""
    try:
        copied = asyncio.run(copying.copy(source, target))
    except UnavailableError as error:
        fail(f"The copy failed, and can be run again. {error}")
    counts = ", ".join(f"{name} {copied.rows[name]:,}" for name in ("tables", "entries", "keys"))
    print(f"Copied to {copied.target}: {counts}.")
    if copied.source_is_live:
        typer.echo(
            "kozyr: A server is still running on the source. Moves made since the copy began "
            "are not in it.",
            err=True,
        )


def with_store(db: str, work: Callable[[Store], Awaitable[T]], *, may_create: bool = False) -> T:
    """Do a command's work on a database, which may be in use."""

    async def run() -> T:
        if not may_create:
            existing_path(db)
        async with aclosing(await open_store(db, serving=False)) as store:
            return await work(store)

    return asyncio.run(run())


def _check(db: str, plugins: Sequence[Path] | None) -> Report:
    configure_logs("error", testing=False)  # a failed replay is logged
    console = Console(stderr=True)
    progress = partial(
        track,
        description="Checking",
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    return asyncio.run(check_database(db, catalogue_with(plugins or ()), progress))
