"""`kozyr tables`: any table, anonymous ones too. It works beside a running server."""

import json
import sys
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import urlencode

import typer
from google.protobuf.json_format import MessageToDict

from kozyr.api.access.credentials import Credentials
from kozyr.api.logs import configure_logs
from kozyr.api.render import summaries
from kozyr.cli.common import DEFAULT_DB, Database, PluginFiles, fail, new_command
from kozyr.cli.db import with_store
from kozyr.cli.terminal.text import print_columns
from kozyr.cli.variants import catalogue_with
from kozyr.errors import quoted
from kozyr.node import loading
from kozyr.node.creation import TABLE_ID
from kozyr.plugins import Catalogue
from kozyr.plugins.gateway import PluginCall, PluginFailedError
from kozyr.storage.interface import DamagedError, Status, Store, TableRow
from kozyr.table import listing
from kozyr.table.header import Json
from kozyr.table.summary import Summary, summary_of

app = new_command()

_NOTES = {"userId": "user", "bot": "bot", "place": "place"}

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, as ListTables gives it.")]


@app.callback(no_args_is_help=True)
def tables() -> None:
    """List tables and show one, whether an application's or anonymous."""
    configure_logs("error", testing=False)  # a failed replay is logged


@app.command("list")
def list_tables(
    db: Database = DEFAULT_DB,
    status: Annotated[Status | None, typer.Option(help="Only those with this status.")] = None,
    application: Annotated[str, typer.Option(help="Only this application's.")] = "",
    anonymous: Annotated[bool, typer.Option("--anonymous", help="Only anonymous ones.")] = False,
    user: Annotated[str, typer.Option(help="Only those where this user id played.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most to show.")] = 50,
    as_json: AsJson = False,
    plugin: PluginFiles = None,
) -> None:
    """List tables, newest first."""
    if anonymous and (application or user):
        fail("An anonymous table has no --application and no --user.")
    catalogue, statuses = catalogue_with(plugin or ()), [status] if status else list(Status)

    async def find(store: Store) -> list[TableRow]:
        if not (application or user):
            return await store.newest(statuses, anonymous=anonymous, limit=limit + 1)
        known = {key.application for key in await store.keys()}
        if application and application not in known:
            fail(f"There is no application {quoted(application)}. See `kozyr keys list`.")
        rows = []
        for each in [application] if application else known:
            term = listing.term(each, "user", user) if user else listing.term(each, "all")
            rows += await store.search([term], statuses=statuses, limit=limit + 1)
        return sorted(rows, key=lambda row: -row.created)

    async def read(store: Store) -> tuple[list[Json], bool]:
        rows = await find(store)
        return [await _describe(store, row, catalogue) for row in rows[:limit]], len(rows) > limit

    found, has_more = with_store(db, read)
    if as_json:
        print(json.dumps({"tables": found}, indent=2))
    else:
        heading = ["ID", "CREATED", "APPLICATION", "VARIANT", "STATUS", "PLAYERS"]
        print_columns([heading, *map(_line, found)])
    if has_more:
        print(f"These are the newest {limit}. Raise --limit for more.", file=sys.stderr)


@app.command()
def show(
    table_id: Annotated[str, typer.Argument(metavar="TABLE", help="The table's id.")],
    db: Database = DEFAULT_DB,
    link: Annotated[
        bool,
        typer.Option(
            "--link", help="Add the host's token, and a link with it that can end the table."
        ),
    ] = False,
    web: Annotated[
        str, typer.Option(metavar="URL", help="The web table, for the link.")
    ] = "http://localhost:8080",
    as_json: AsJson = False,
    plugin: PluginFiles = None,
) -> None:
    """Show a table's players, settings and result. It prints no card."""
    catalogue = catalogue_with(plugin or ())

    async def read(store: Store) -> Json:
        if not (TABLE_ID.fullmatch(table_id) and (row := await store.describe(table_id))):
            fail(f"There is no table {quoted(table_id)}. See `kozyr tables list`.")
        table = await _describe(store, row, catalogue)
        if link:
            token = Credentials(store).host_token(table_id)
            fragment = urlencode({"table": table_id, "token": token})
            table |= {"hostToken": token, "hostLink": f"{web.rstrip('/')}/#{fragment}"}
        return table

    table = with_store(db, read)
    if as_json:
        print(json.dumps(table, indent=2))
    else:
        print_columns(_details(table))


async def _describe(store: Store, row: TableRow, catalogue: Catalogue) -> Json:
    """From the log, since an anonymous table has no stored summary."""
    summary = Summary(row.variant, row.status, row.seq, row.created, row.updated)
    more = {"application": row.application}
    try:
        if stored := await store.load(row.table_id):
            table, _ = await loading.restore(row.table_id, stored, catalogue)
            with suppress(PluginFailedError), PluginCall(row.variant, row.table_id):
                summary = summary_of(table)
            more["suspension"] = table.suspension
    except DamagedError as error:
        more["damage"] = error.fault
    fields = MessageToDict(summaries.summary(row.table_id, summary))
    return fields | {name: value for name, value in more.items() if value}


def _line(table: Json) -> list[str]:
    people = table.get("result", {}).get("participants") or table.get("players", ())
    names = ", ".join(each.get("userId") or each["displayName"] for each in people)
    created = table["createTime"][:19] + "Z"
    application = table.get("application", "-")
    return [table["tableId"], created, application, table["variant"], _status(table), names]


def _status(table: Json) -> str:
    status: str = table["status"].removeprefix("TABLE_STATUS_").lower()
    return status + (" (damaged)" if "damage" in table else "")


def _details(table: Json) -> list[list[str]]:
    result, match = table.get("result", {}), table.get("match", {})
    details: dict[str, Any] = {
        "Table": table["tableId"],
        "Application": table.get("application", "none: it is anonymous"),
        "Variant": table["variant"],
        "Status": _status(table),
        "Ended by": table.get("abortReason") or result.get("reason"),
        "Trouble": table.get("damage") or table.get("suspension"),
        "Created": table["createTime"],
        "Last entry": f"{table.get('seq', 0)}, at {table['updateTime']}",
        "Seats": table.get("seats"),
        "Waiting for": ", ".join(f"seat {seat}" for seat in table.get("waitingFor", ())),
        "Deadline": table.get("deadline"),
        "Match": match.get("games") and f"{match['id']}, game {match['game']} of {match['games']}",
        **{
            name.title(): json.dumps(table[name], ensure_ascii=False)
            for name in ("settings", "stake", "payouts", "metadata", "fork")
            if name in table
        },
    }
    lines = [[name, str(value)] for name, value in details.items() if value]
    for each in result.get("participants") or table.get("players", ()):
        notes = [f"{name} {each[key]}" for key, name in _NOTES.items() if key in each]
        notes += [flag for flag in ("forfeited", "resigned", "away", "expected") if flag in each]
        lines.append([f"Seat {each.get('seat', 0)}", ", ".join([each["displayName"], *notes])])
    if "hostLink" in table:
        lines += [["Host token", table["hostToken"]], ["Host link", table["hostLink"]]]
    return lines
