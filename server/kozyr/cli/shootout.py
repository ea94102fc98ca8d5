"""`kozyr shootout`: a tournament in which the best of each table go on."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from kozyr.cli.common import PluginFiles, fail, new_command
from kozyr.cli.selection import choose_game
from kozyr.cli.server_flags import Key, Tls, TlsAuthority
from kozyr.cli.table_flags import OptionFlags, RuleFlags, read_options, read_rules
from kozyr.cli.terminal import flags
from kozyr.cli.terminal.bracket import Announcer, draw_entrants
from kozyr.cli.terminal.text import new_console
from kozyr_client import Client, private_server
from kozyr_client.shootout import Format, check_shootout, read_entrants, run_shootout

app = new_command()


@app.command()
def shootout(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="ENTRANTS", help="One name a line, or CSV with the columns name and bot."
        ),
    ],
    variant: Annotated[
        str | None, typer.Option(show_default="raspisnoy, or the one in --plugin", help="The game.")
    ] = None,
    table_size: Annotated[int, typer.Option(max=100, help="The seats at each table.")] = 4,
    advance: Annotated[int, typer.Option(help="How many go on from each table.")] = 1,
    options: OptionFlags = None,
    rule: RuleFlags = None,
    move_time: Annotated[float, typer.Option(help="The seconds for a move; 0 is no clock.")] = 120,
    bot_delay: Annotated[float, typer.Option(help="The seconds that a bot waits to move.")] = 0,
    filler: Annotated[str, typer.Option(metavar="BOT", help="The bot for odd seats.")] = "",
    prize: Annotated[int, typer.Option(help="The number to share out.")] = 100,
    second_share: Annotated[
        int, typer.Option(metavar="PERCENT", help="Second place's part of the prize.")
    ] = 0,
    state: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False, show_default="beside ENTRANTS", help="Where progress is kept."
        ),
    ] = None,
    encoding: Annotated[str, typer.Option(help="The entrants file's encoding.")] = "utf-8",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check everything, show the entrants, and stop.")
    ] = False,
    server: flags.Server = None,
    web: Annotated[
        str | None,
        typer.Option(
            metavar="URL", show_default="the server's port 8080", help="The web table, for links."
        ),
    ] = None,
    key: Key = "",
    tls: Tls = False,
    authority: TlsAuthority = None,
    plugins: PluginFiles = None,
) -> None:
    """Run a shoot-out tournament. The same command resumes it."""
    if server and plugins:
        fail("--plugin is for a private server, so it cannot go with --server.")
    console = new_console()
    state = state or file.with_suffix(".shootout.json")
    variant, rules = choose_game(variant, read_rules(rule), plugins, usual="raspisnoy")
    format = Format(
        variant=variant,
        table_size=table_size,
        advance=advance,
        options=read_options(options),
        house_rules=rules,
        move_time=move_time,
        bot_delay=bot_delay,
        filler=filler,
        prize=prize,
        second_share=second_share,
    )
    with flags.plain_failures(), ExitStack() as stack:
        entrants = read_entrants(file, encoding)
        format.check(entrants)
        if server:
            client = flags.connect(server, str(authority) if authority else tls, key)
            web = (
                web
                or f"{'https' if tls or authority else 'http'}://{client.address.rpartition(':')[0]}:8080"
            )
        else:
            db = [] if dry_run else [f"--db={state.with_suffix('.db')}"]
            private = stack.enter_context(private_server(*db, *flags.plugin_flags(plugins)))
            client, web = Client(private.address), web or private.http_url
        stack.enter_context(client)
        if dry_run:
            check_shootout(client, state, format, entrants)
            console.print(draw_entrants(entrants))
            return
        announcer = Announcer(console, web)
        for bracket in stack.enter_context(closing(run_shootout(client, state, format, entrants))):
            announcer.announce(bracket)
