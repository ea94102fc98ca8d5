"""`kozyr keys`: applications' keys. It works beside a running server."""

import re
import sys
from datetime import UTC, datetime
from typing import Annotated

import typer

from kozyr.api.access.credentials import new_key
from kozyr.cli.common import DEFAULT_DB, Database, fail, new_command
from kozyr.cli.db import with_store
from kozyr.cli.terminal.text import print_columns
from kozyr.errors import quoted
from kozyr.node.uptime import now
from kozyr.storage.interface import Store

app = new_command()

_NAME = re.compile(r"\w[\w.-]{0,63}")


@app.callback(no_args_is_help=True)
def keys() -> None:
    """Add, list and revoke applications' keys."""


@app.command()
def add(
    application: Annotated[str, typer.Argument(help="Keys of one name share their tables.")],
    db: Database = DEFAULT_DB,
    read_only: Annotated[
        bool,
        typer.Option(
            "--read-only", help="It can list, read and replay, and sees no hand of a running game."
        ),
    ] = False,
) -> None:
    """Make a key, and print it this once."""
    if not _NAME.fullmatch(application):
        fail("An application's name is up to 64 letters, digits, dots, hyphens and underscores.")
    text, key = new_key(application, read_only=read_only)
    with_store(db, lambda store: store.add_key(key), may_create=True)
    print(text)
    kind = "Read-only key" if read_only else "Key"
    print(f"{kind} {key.id} for {application}. Keep it: it cannot be shown again.", file=sys.stderr)


@app.command("list")
def list_keys(db: Database = DEFAULT_DB) -> None:
    """Show every key's id, application and dates."""
    lines = [["ID", "APPLICATION", "CREATED", "STATUS"]]
    for key in with_store(db, lambda store: store.keys()):
        status = f"revoked {_date(key.revoked)}" if key.revoked else "active"
        status += ", read-only" if key.read_only else ""
        lines.append([key.id, key.application, _date(key.created), status])
    print_columns(lines)


@app.command()
def revoke(
    key: Annotated[str, typer.Argument(help="A key's id, or an application to revoke all of.")],
    db: Database = DEFAULT_DB,
) -> None:
    """Kill a key and its streams. Its tables stay, for the application's other keys."""

    async def revoke_matching(store: Store) -> list[str]:
        stored = await store.keys()
        ids = [each.id for each in stored if key in (each.id, each.application)]
        for id in ids:
            await store.revoke_key(id, now())
        return ids

    if not (ids := with_store(db, revoke_matching)):
        fail(f"There is no key or application {quoted(key, 16)}. See `kozyr keys list`.")
    print(f"Revoked {', '.join(ids)}.")


def _date(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(milliseconds // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"
