"""The `kozyr` command itself."""

import gc
import os
import sys
from importlib import import_module
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kozyr.errors import KozyrError
from kozyr.storage.interface import CannotOpenError, UnavailableError

COMMANDS = (
    *("serve", "test-server", "demo", "play", "shootout"),
    *("variants", "language", "new-variant", "new-rule", "check", "scenario", "arena", "verify"),
    *("keys", "tables", "webhooks", "db"),
)


class LazyCommands(TyperGroup):
    """Imports only the command that is run, so that each starts quickly."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        gc.disable()  # imports leave no garbage, and looking for it takes a sixth of their time
        module = import_module(f"kozyr.cli.{cmd_name.replace('-', '_')}")
        gc.freeze()
        gc.enable()
        command = typer.main.get_command(module.app)
        command.name = cmd_name
        return command


# Typer's own tracebacks can print local variables, and those hold cards and tokens.
app = typer.Typer(
    cls=LazyCommands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"kozyr {version('kozyr')}")
        raise typer.Exit


@app.callback()
def kozyr(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Kozyr, a referee for card games."""


def _trim_settings() -> None:
    """A file with Windows line ends leaves a carriage return on each value that it sets."""
    sys.argv[1:] = [argument.strip() for argument in sys.argv[1:]]
    for name, value in os.environ.items():
        if name.startswith("KOZYR_"):
            os.environ[name] = value.strip()
        elif name.startswith("PG"):  # a password may end with a space
            os.environ[name] = value.rstrip("\r\n")


def main() -> None:
    _trim_settings()
    try:
        app(prog_name="kozyr")
    except KozyrError as error:
        sys.exit(f"kozyr: {error.message}")
    except (CannotOpenError, UnavailableError) as error:
        sys.exit(f"kozyr: {error}")
