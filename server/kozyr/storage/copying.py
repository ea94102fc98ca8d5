"""Backing up a SQLite file, and moving a deployment from one database to another."""

import os
import sqlite3
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import aclosing, closing
from pathlib import Path

from msgspec import Struct

from kozyr.storage import sqlite_file
from kozyr.storage.interface import CannotOpenError
from kozyr.storage.location import existing_path, open_store
from kozyr.storage.sql import Chunk, NotEmptyError


class Copied(Struct, frozen=True):
    rows: Counter[str]
    target: str
    source_is_live: bool


def back_up(location: str, target: Path) -> None:
    """Write a checked snapshot to a new file. The source may be in use, and is not upgraded."""
    source = existing_path(location)
    if source is None:
        raise CannotOpenError("This backs up a SQLite file. For PostgreSQL, use pg_dump.")
    if target.is_dir():
        raise CannotOpenError(f"{target} is a folder. Name a new file in it.")
    if os.path.lexists(target) or Path(f"{target}-wal").exists():
        raise CannotOpenError(f"{target} exists already, and a backup overwrites nothing.")
    with sqlite_file.explained(source):
        sqlite_file.inspect(source, every_page=False)
        old = sqlite_file.connect_to_read(source)
    try:
        with (
            closing(old),
            tempfile.TemporaryDirectory("", ".kozyr-backup-", target.parent) as folder,
        ):
            draft = Path(folder, "draft").absolute()
            draft.touch(mode=0o600)
            _snapshot(old, source, draft)
            draft.rename(target)
        _sync_folder(target.parent)
    except (OSError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CannotOpenError(f"{target} could not be written: {cause}.") from error


async def copy(source_location: str, target_location: str) -> Copied:
    """Copy everything into an empty database, in one transaction."""
    existing_path(source_location)
    rows = Counter[str]()

    async def counted(chunks: AsyncIterator[Chunk]) -> AsyncIterator[Chunk]:
        async for name, chunk in chunks:
            rows[name] += len(chunk)
            yield name, chunk

    async with (
        aclosing(await open_store(source_location, serving=False)) as source,
        aclosing(await open_store(target_location, serving=False)) as target,
    ):
        if await target.is_served():
            # It would go on making tokens from the secret that the copy replaces.
            raise CannotOpenError(f"A server is running on {target.name}. Stop it first.")
        try:
            async with aclosing(source.dump()) as chunks:
                await target.restore(counted(chunks))
        except NotEmptyError:
            raise CannotOpenError(
                f"{target.name} already holds tables or keys. Copy into an empty database."
            ) from None
        return Copied(rows, target.name, await source.is_served())


def _snapshot(old: sqlite3.Connection, source: Path, draft: Path) -> None:
    """Rebuilt from the rows, since a copy of the pages would keep scraps of erased ones."""
    with sqlite_file.explained(source):
        sqlite_file.check_pages(old, source)
    # One read transaction, which stops no writer. The path is bytes, as it may hold surrogates.
    old.execute("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(draft),))
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    with sqlite_file.explained(source), closing(sqlite_file.connect(draft)) as new:
        sqlite_file.check_pages(new, source)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
