"""Flags and habits that several commands share."""

import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

DEFAULT_DB = "kozyr.db"

Database = Annotated[
    str,
    typer.Option(
        "--db", envvar="KOZYR_DB", metavar="PATH_OR_URL", help="A SQLite file or a PostgreSQL URL."
    ),
]
PluginFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin",
        envvar="KOZYR_PLUGIN",
        metavar="FILE.py",
        exists=True,
        dir_okay=False,
        help="Load a plugin from one file. May be repeated.",
    ),
]


def new_command() -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def fail(message: str) -> NoReturn:
    sys.exit(f"kozyr: {message}")
