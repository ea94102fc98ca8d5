"""From what was given as `--db` to a store."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from kozyr.storage.interface import CannotOpenError
from kozyr.storage.sqlite import SqliteStore
from kozyr.storage.sqlite_file import explained

if TYPE_CHECKING:
    from kozyr.storage.postgres import PostgresStore

CHOICES = "Give the path of a SQLite file, or a URL that starts with postgresql://."


async def open_store(location: str, *, serving: bool) -> "SqliteStore | PostgresStore":
    """Open a database, making or upgrading it if need be. Raises `CannotOpenError`.

    Only one process at a time may be `serving` a SQLite file.
    """
    if path := sqlite_path(location):
        return await SqliteStore.open(path, serving=serving)
    require_driver()
    from kozyr.storage.postgres import PostgresStore

    return await PostgresStore.open(location.strip(), serving=serving)


def require_driver() -> None:
    if find_spec("asyncpg") is None:
        raise CannotOpenError("PostgreSQL needs Kozyr's `postgres` extra: pip install asyncpg")


def existing_path(location: str) -> Path | None:
    """`sqlite_path`, for a command that must not make a database by a mistyped name."""
    if path := sqlite_path(location):
        with explained(path):
            if not (path.is_file() and path.stat().st_size):
                raise CannotOpenError(f"There is no database at {path}.")
    return path


def sqlite_path(location: str) -> Path | None:
    """The file's one true path, however it was spelt. None for a PostgreSQL URL."""
    if scheme := re.match(r"\s*([\w+:.-]{2,})://", location):
        if scheme[1].lower() in ("postgres", "postgresql"):
            return None
        raise CannotOpenError(f"Kozyr cannot use a {scheme[1]}:// database. {CHOICES}")
    # A mistyped connection string must not become a file, with the password in its name.
    if re.search(r"\b(host|dbname|password)=|://|^postgres(ql)?:", location):
        raise CannotOpenError(f"The database looks like a mistyped connection string. {CHOICES}")
    if location.strip() in ("", ":memory:"):
        raise CannotOpenError(f"Kozyr keeps every move on disk. {CHOICES}")
    return Path(os.path.realpath(os.path.expanduser(location)))  # noqa: PTH111 (Path's can raise)
