"""`kozyr db`: back up a database, or move it."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from kozyr.cli.common import DEFAULT_DB, Database, fail, new_command
from kozyr.storage import copying
from kozyr.storage.interface import CannotOpenError, UnavailableError

app = new_command()


@app.callback(no_args_is_help=True)
def db() -> None:
    """Back up a database, or move it."""


@app.command()
def backup(
    to: Annotated[Path, typer.Argument(metavar="TO", help="The file to make.")],
    db: Database = DEFAULT_DB,
) -> None:
    """Write a snapshot of a SQLite database, even while it is served."""
    try:
        copying.back_up(db, to)
    except CannotOpenError as error:
        fail(str(error))
    print(f"Backed up to {to}.")


@app.command()
def copy(
    source: Annotated[str, typer.Argument(metavar="FROM", help="A SQLite file or a URL.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="A new file, or an empty database.")],
) -> None:
    """Copy every table and key to another database. Tokens keep working there."""
    try:
        copied = asyncio.run(copying.copy(source, target))
    except CannotOpenError as error:
        fail(str(error))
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
