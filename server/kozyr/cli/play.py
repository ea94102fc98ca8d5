"""`kozyr play`: a table in the terminal."""

import getpass
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from kozyr.cli.common import PluginFiles, fail, new_command
from kozyr.cli.plugin_faults import reporting_faults, stopping_at_faults
from kozyr.cli.selection import choose_game
from kozyr.cli.server_flags import Key, Tls, TlsAuthority
from kozyr.cli.table_flags import OptionFlags, RuleFlags, read_options, read_rules
from kozyr.cli.takeover import take_over
from kozyr.cli.terminal import flags
from kozyr.cli.terminal.display import Display
from kozyr.cli.terminal.line_mode import play_by_lines
from kozyr.cli.terminal.saved_seats import SavedSeat, find_seat
from kozyr.cli.terminal.score_sheet import print_ending
from kozyr.cli.terminal.session import Session
from kozyr.cli.terminal.text import inert, new_console
from kozyr.v1.table_pb2 import Variant
from kozyr_client import Access, CallError, Client, PrivateServer, private_server

app = new_command()


@app.command()
def play(
    variant: flags.VariantId = None,
    name: Annotated[
        str | None, typer.Option(show_default="your login", help="The name that others see.")
    ] = None,
    seats: flags.Seats = 0,
    options: OptionFlags = None,
    rule: RuleFlags = None,
    bot: Annotated[str, typer.Option(help="Your opponents: random, easy, basic or strong.")] = "",
    bot_delay: Annotated[
        float, typer.Option(min=0, max=60, help="The seconds that a bot waits to move.")
    ] = 0.7,
    move_time: Annotated[
        float, typer.Option(min=0, max=1e7, help="The seconds for a move; 0 is no clock.")
    ] = 0,
    hints: Annotated[bool, typer.Option(help="Allow hints at your table.")] = True,
    friends: Annotated[int, typer.Option(min=0, max=99, help="Seats to keep for friends.")] = 0,
    listen: Annotated[
        str,
        typer.Option(metavar="HOST", help="Let friends reach a private server at this address."),
    ] = "",
    join: Annotated[str, typer.Option(metavar="CODE", help="Join by invite code.")] = "",
    link: Annotated[str, typer.Option(metavar="URL", help="Sit or watch by a table's link.")] = "",
    resume: Annotated[
        str, typer.Option(metavar="ID", help="Come back to a seat: its id, or `last`.")
    ] = "",
    scenario: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Take over a scenario where it fails or ends."),
    ] = None,
    step: Annotated[
        int | None, typer.Option(min=0, help="With --from: take over after this step.")
    ] = None,
    server: flags.Server = None,
    key: Key = "",
    tls: Tls = False,
    authority: TlsAuthority = None,
    plugins: PluginFiles = None,
    plain: Annotated[bool, typer.Option("--plain", help="Print lines, not a screen.")] = False,
    language: flags.LanguageFlag = None,
) -> None:
    """Play in the terminal, against bots or with friends."""
    is_new = variant or seats or options or rule or friends
    if sum(map(bool, (join, link, resume, scenario, is_new))) > 1:
        fail("Give one of --join, --link, --resume and --from, or else a new table's variant.")
    if step is not None and not scenario:
        fail("--step needs --from.")
    if (join or link) and not server:
        fail("Say which server the table is on, with --server HOST:PORT.")
    if server and (plugins or listen):
        fail("--plugin and --listen are for a private server, so they cannot go with --server.")
    chosen, language = read_options(options), flags.choose_language(language)
    rig, my_seat = None, 0
    if scenario:
        taken = take_over(scenario, plugins or (), step)
        rig, my_seat, given = taken.rig, taken.seat, taken.scenario
        variant, seats, chosen, rules = given.variant, given.seats, given.options, given.house_rules
        new_console().print(inert(taken.note), soft_wrap=True, end="\n" if taken.note else "")
    else:
        variant, rules = choose_game(variant, read_rules(rule), plugins)
    name = _login() if name is None else name
    trust = str(authority.resolve()) if authority else tls
    saved = (
        find_seat(resume) if resume else SavedSeat(server=server or "", tls=trust, listen=listen)
    )
    saved.flags += flags.plugin_flags(plugins)

    with flags.plain_failures(), _client_for(saved, key, sharing=bool(friends)) as (client, own):
        if link:
            saved.seat = _read_link(link)
        elif join:
            saved.seat = _sit(client, join, name)
        elif not resume:
            offered = client.list_variants().get(variant, Variant())
            seats = seats or max(offered.min_seats, friends + 1)
            if friends >= seats:
                fail(f"You and {friends} friends need more than {seats} seats.")
            table = client.create_table(
                variant,
                seats,
                chosen,
                house_rules=rules,
                move_time=move_time,
                bot_delay=bot_delay,
                hints=hints,
                rig=rig,
            )
            for seat in range(seats):
                if not my_seat <= seat <= my_seat + friends:
                    client.add_bot(table, bot, seat=seat)
            saved.host = Access(table.table_id, table.host_token)
            saved.seat = _sit(client, table.invite_code, name)
        while saved.seat and _play_table(client, own, saved, language, plain):
            pass


@contextmanager
def _client_for(
    saved: SavedSeat, key: str, sharing: bool
) -> Iterator[tuple[Client, PrivateServer | None]]:
    """A client, and the server if it is private. A seat that is no longer held is forgotten."""
    try:
        with ExitStack() as stack:
            if saved.server:
                yield stack.enter_context(flags.connect(saved.server, saved.tls, key)), None
                return
            saved.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            words = [f"--db={saved.folder / 'kozyr.db'}", *saved.flags]
            if saved.listen:  # others can reach it, so it keeps its limits and refuses rigs
                words += [f"--host={saved.listen}", "--open"]
            server = stack.enter_context(private_server(*words, testing=not saved.listen))
            if sharing:  # so that friends find it again after a resume
                saved.flags.append(f"--port={server.address.rpartition(':')[2]}")
            stack.enter_context(reporting_faults(server, flags.plugin_files(saved.flags)))
            yield stack.enter_context(Client(server.address)), server
    finally:
        if saved.seat is None:
            saved.forget()


def _play_table(
    client: Client, private: PrivateServer | None, saved: SavedSeat, language: str, plain: bool
) -> bool:
    """Sit at the saved table until the player leaves it, and say whether for a rematch."""
    assert saved.seat
    console, client = new_console(), client.with_language(language)
    session = None
    try:
        table = client.get_table(saved.seat)
        saved.save()
        variant = client.list_variants().get(table.variant, Variant(title=table.variant))
        display = Display(variant, console, language, table.house_rule_versions)
        invitation = _invitation(client.address, table.invite_code, bool(saved.tls))
        session = Session(client, saved.seat, saved.host, display, invitation)
        session.stops_at_faults = private is not None
        with stopping_at_faults(private) if private else nullcontext():
            _run(console, session, plain)
    except CallError as error:
        if error.reason in ("TABLE_NOT_FOUND", "TOKEN_REVOKED"):
            saved.seat = None
        raise
    finally:
        if session and (session.over or session.gave_up_seat):
            saved.seat, saved.host = session.rematch, None
        elif session and saved.seat:
            command = f"kozyr play --resume {saved.id}"
            console.print(display.say("resume", command=command), soft_wrap=True)
    if session.over:
        print_ending(console, display, session.final_sheet, session.state)
    return session.rematch is not None


def _run(console: Console, session: Session, plain: bool) -> None:
    by_keys = os.name == "posix" and sys.stdin.isatty() and sys.stdout.isatty()
    if plain or not by_keys or console.is_dumb_terminal:
        play_by_lines(console, session)
    else:
        from kozyr.cli.terminal.screen_mode import play_on_screen  # Windows has no termios

        play_on_screen(console, session)


def _sit(client: Client, invite_code: str, name: str) -> Access:
    joined = client.join_table(invite_code, name)
    return Access(joined.table_id, joined.seat_token)


def _read_link(link: str) -> Access:
    try:
        return Access.from_link(link)
    except ValueError as error:
        fail(f"{error} Put it in quotes, or the shell will cut it short.")


def _invitation(address: str, code: str, tls: bool) -> str:
    host, _, port = address.rpartition(":")
    host = socket.gethostname() if host in ("0.0.0.0", "[::]") else host
    return code and f"kozyr play --server {host}:{port}{' --tls' * tls} --join {code}"


def _login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""
