"""`kozyr scenario`: runs scripted games."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from kozyr.cli.common import PluginFiles, fail, new_command
from kozyr.cli.server_flags import Key, Tls, TlsAuthority
from kozyr.cli.table_flags import RuleTimeoutFlag
from kozyr.cli.variants import catalogue_with
from kozyr.plugins.watchdog import DEFAULT_SECONDS, set_time_limit
from kozyr.testing.scenarios import Scenario, ScenarioError, read_scenario, run_scenario
from kozyr.testing.scenarios.showing import show_scenario

app = new_command()

Runner = Callable[[Scenario], None]


@app.command()
def scenario(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="FILE_OR_FOLDER...", help="A folder gives its .json files."),
    ],
    show: Annotated[
        bool, typer.Option("--show", help="Draw the table after each step, with its cards face up.")
    ] = False,
    server: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Run them on this `kozyr serve --testing`."),
    ] = None,
    key: Key = "",
    tls: Tls = False,
    tls_ca: TlsAuthority = None,
    plugin: PluginFiles = None,
    rule_timeout: RuleTimeoutFlag = DEFAULT_SECONDS,
) -> None:
    """Run scripted games, and say at which step what differed."""
    set_time_limit(rule_timeout)
    files = [file for path in paths for file in _files_in(path)]
    if server is None and (tls or tls_ca):
        fail("--tls and --tls-ca need --server.")
    if server is not None and show:
        fail("--show runs in this process, so it cannot go with --server.")
    if server is not None and plugin:
        say("kozyr: --plugin has no effect with --server. Give it to `kozyr serve`.", err=True)
    if server is None:
        runner = _in_process(plugin or [], show)
    else:
        runner = _on_server(server, key, tls_ca or tls)
    with runner as run:
        failed = sum(not _passes(file, run) for file in files)
    say(f"{len(files) - failed} passed, {failed} failed")
    raise typer.Exit(1 if failed else 0)


def say(text: str, *, err: bool = False) -> None:
    """Print text that came from a file, without letting it steer the terminal."""
    shown = [c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text]
    typer.echo("".join(shown), err=err)


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*") if file.suffix.lower() == ".json")
    if not files:
        fail(f"There is no .json file in {path}.")
    return files


@contextmanager
def _in_process(plugins: list[Path], show: bool) -> Iterator[Runner]:
    run = partial(show_scenario, say=say) if show else run_scenario
    yield partial(run, catalogue=catalogue_with(plugins))


@contextmanager
def _on_server(server: str, key: str, tls: bool | Path) -> Iterator[Runner]:
    """`tls` is True for the public authorities, or the file of one's own."""
    # gRPC is slow to import, and most runs need none.
    import grpc

    from kozyr.testing.scenarios.remote import run_on_server

    if not ((key := key.strip()).isascii() and key.isprintable()):
        fail("--key takes an application's key, as `kozyr keys add` printed it.")
    if tls:
        authority = tls.read_bytes() if isinstance(tls, Path) else None
        channel = grpc.secure_channel(server, grpc.ssl_channel_credentials(authority))
    else:
        channel = grpc.insecure_channel(server)
    try:
        with channel:
            yield partial(run_on_server, channel=channel, key=key)
    except ConnectionError as error:
        advice = "" if tls else "\nIf it serves TLS, add --tls or --tls-ca."
        fail(f"No Kozyr server answers gRPC at {server}. {error}{advice}")


def _passes(file: Path, run: Runner) -> bool:
    try:
        run(read_scenario(file))
    except ScenarioError as error:
        say(f"FAIL {file}\n{indent(str(error), '  ')}")
        if error.__cause__:
            frames = traceback.format_tb(error.__cause__.__traceback__, limit=-3)
            say(indent("".join(frames).rstrip(), "  "))
        return False
    say(f"ok   {file}")
    return True
