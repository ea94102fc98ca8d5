"""A SQLite file: making sure that it is ours and sound, locking it, and bringing it up to date."""

import os
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from kozyr.storage import schema
from kozyr.storage.interface import CannotOpenError

APPLICATION_ID = int.from_bytes(b"KZYR")
BUSY_SECONDS = 5
FULL_CHECK_BYTES = 256 * 2**20  # reading all of a larger file would hold up a restart


def connect(path: Path, access: str = "mode=rw") -> sqlite3.Connection:
    db = sqlite3.connect(
        f"{path.as_uri()}?{access}",
        uri=True,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    # A damaged byte must reach its checksum, and not fail every query that comes across it.
    db.text_factory = partial(str, errors="replace")
    return db


def connect_to_read(path: Path) -> sqlite3.Connection:
    """It needs no right to write, and leaves no `-wal` or `-shm` that was not there."""
    if Path(f"{path}-wal").exists():
        return connect(path, "mode=ro")
    # Only a connection that may write clears them away. It is also safe if a server starts.
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return connect(path, "mode=rw" if writable else "immutable=1")


def numbered(sql: str) -> str:
    """With `?1` for `$1`."""
    return sql.replace("$", "?")


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def lock(path: Path) -> BaseFileLock:
    """The right to serve the file. The system takes it back when the process dies."""
    held = FileLock(f"{path}.lock", mode=0o600, thread_local=False)
    try:
        held.acquire(timeout=0.5)  # `kozyr db` may be holding it for an instant, to look
    except Timeout:
        raise CannotOpenError(
            f"{path} is in use by another Kozyr server. Stop that one, give this one its own "
            "--db, or use PostgreSQL for several nodes."
        ) from None
    return held


def is_locked(path: Path) -> bool:
    try:
        # A lock file made now, perhaps by root, could shut the server's own user out.
        if Path(f"{path}.lock").exists():
            lock(path).release()
    except CannotOpenError:
        return True
    return False


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong while opening a file into a sentence that names it."""
    try:
        yield
    except OSError as error:
        raise CannotOpenError(
            f"{error.filename or path} cannot be opened: {error.strerror or error}."
        ) from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            raise _corrupt(path, str(error)) from error
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            _require_writable(path)
        raise CannotOpenError(f"{path} cannot be opened: {error}.") from error


def inspect(path: Path, *, every_page: bool) -> int:
    """The file's schema version, or a refusal. It writes nothing."""
    if path.stat().st_size == 0:
        return 0
    # Even a read-only connection would leave a -wal and a -shm beside a file that had none.
    access = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    with closing(connect(path, access)) as db:
        db.execute("BEGIN")
        application_id, version = _pragma(db, "application_id"), _pragma(db, "user_version")
        if application_id != APPLICATION_ID:
            # A first start that was killed leaves one page with nothing in it.
            blank = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
            if application_id or version or not blank or not _pragma(db, "page_count"):
                raise _foreign(path)
            return 0
        schema.refuse_newer(str(path), version)
        if every_page:
            check_pages(db, path)
        if not db.execute("SELECT secret FROM deployment").fetchone():
            raise _corrupt(path, "its secret is missing")
        if version == schema.latest_version():
            for name, columns in schema.CONTENTS.items():
                db.execute(f"SELECT {', '.join(columns)} FROM {name} LIMIT 0")
        return version


def check_pages(db: sqlite3.Connection, path: Path) -> None:
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise _corrupt(path, verdict.splitlines()[-1])


def open_for_writing(
    path: Path, *, serving: bool
) -> tuple[sqlite3.Connection, BaseFileLock | None, bool]:
    """A connection to an up-to-date file, the lock if `serving`, and whether the file is new."""
    if path.is_dir():
        raise CannotOpenError(f"{path} is a folder. Name a file, such as {path / 'kozyr.db'}.")
    if not path.parent.is_dir():
        raise CannotOpenError(f"{path} cannot be made: there is no folder {path.parent}.")
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)  # SQLite gives its side files the same mode
    if not path.is_file():
        raise _foreign(path)
    _require_writable(path)
    version = inspect(path, every_page=serving and path.stat().st_size <= FULL_CHECK_BYTES)
    outdated = version < schema.latest_version()
    # An older server must not have the schema changed under it.
    held = lock(path) if serving or (outdated and version > 0) else None
    db = None
    try:
        if version == 0:
            path.chmod(0o600)
        db = connect(path)
        _use_wal(db)
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # on macOS a plain fsync stops at the drive's cache
        db.execute("PRAGMA secure_delete = ON")
        if outdated:
            _migrate(db, path, serving=serving)
    except BaseException:
        if db:
            db.close()
        if held:
            held.release()
        raise
    if held and not serving:
        held.release()
    return db, held if serving else None, version == 0


def _use_wal(db: sqlite3.Connection) -> None:
    """When two processes switch a new file at once, SQLite fails one and does not wait."""
    give_up = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
        time.sleep(0.01)


def _require_writable(path: Path) -> None:
    """SQLite would open it read-only, and make side files that stay read-only after a chmod."""
    for needed in path, path.parent:
        if not os.access(needed, os.W_OK):
            raise CannotOpenError(f"{needed} is read-only for this user, who must write to it.")
    for side_file in Path(f"{path}-wal"), Path(f"{path}-shm"):
        if not os.access(side_file, os.W_OK):
            with suppress(OSError):
                side_file.chmod(path.stat().st_mode)
            if side_file.exists() and not os.access(side_file, os.W_OK):
                raise CannotOpenError(
                    f"{side_file} is read-only for this user. Give it the owner and the mode of "
                    f"{path.name}. Do not delete it: it may hold moves."
                )


def _migrate(db: sqlite3.Connection, path: Path, *, serving: bool) -> None:
    with transaction(db):
        version = _pragma(db, "user_version")  # another process may have been quicker
        schema.refuse_newer(str(path), version)
        try:
            for statement in schema.statements_after(
                version, str(path), postgres=False, serving=serving
            ):
                db.execute(statement)
        except sqlite3.Error as error:
            raise schema.upgrade_failed(str(path), version, error) from error
        if version == 0:
            secret = secrets.token_bytes(schema.SECRET_BYTES)
            db.execute("INSERT INTO deployment (secret, id_secret) VALUES (?1, ?1)", (secret,))
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {schema.latest_version()}")


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def _foreign(path: Path) -> CannotOpenError:
    return CannotOpenError(f"{path} is not a Kozyr database. It was not changed.")


def _corrupt(path: Path, detail: str) -> CannotOpenError:
    return CannotOpenError(f"{path} is corrupt ({detail}). It was not changed. Restore a backup.")
