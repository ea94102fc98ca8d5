"""The schema, written once for both databases, and the steps that lead to it."""

from collections.abc import Mapping

from kozyr.storage.interface import CannotOpenError

# Only ever add a step: the version of a database is the number of steps that it has had.
MIGRATIONS: list[list[str]] = [
    [
        "CREATE TABLE deployment (secret {bytes} NOT NULL, serving_since BIGINT, beat BIGINT)",
        # A deleted table keeps its row, with nothing in it but the id.
        """CREATE TABLE tables (
            id {text} NOT NULL PRIMARY KEY, invite_code {text} UNIQUE, application {text},
            variant {text}, status {text}, seq BIGINT, created BIGINT, updated BIGINT, due BIGINT,
            header {bytes})""",
        # `updated` is in no index, because every move changes it.
        "CREATE INDEX tables_by_due ON tables (due) WHERE due IS NOT NULL",
        "CREATE INDEX tables_by_status ON tables (status, created)",
        """CREATE INDEX tables_by_application ON tables (application, created, id)
            WHERE application IS NOT NULL""",
        """CREATE INDEX tables_by_application_status ON tables (application, status, created, id)
            WHERE application IS NOT NULL""",
        """CREATE TABLE entries (
            table_id {text} NOT NULL, seq BIGINT NOT NULL, entry {bytes} NOT NULL,
            PRIMARY KEY (table_id, seq))""",
        """CREATE TABLE seated (
            table_id {text} NOT NULL, user_id {text} NOT NULL, created BIGINT NOT NULL,
            PRIMARY KEY (table_id, user_id))""",
        "CREATE INDEX seated_by_user ON seated (user_id, created, table_id)",
        """CREATE TABLE keys (
            id {text} NOT NULL PRIMARY KEY, application {text} NOT NULL, digest {bytes} NOT NULL,
            created BIGINT NOT NULL, revoked BIGINT)""",
        "CREATE TABLE leases (node {text} NOT NULL PRIMARY KEY, until BIGINT NOT NULL)",
        """CREATE TABLE presence (
            table_id {text} NOT NULL, node {text} NOT NULL REFERENCES leases ON DELETE CASCADE,
            players {text} NOT NULL, PRIMARY KEY (table_id, node))""",
    ],
]

CONTENTS = {
    "deployment": ("secret",),
    "keys": ("id", "application", "digest", "created", "revoked"),
    "tables": (
        *("id", "invite_code", "application", "variant", "status"),
        *("seq", "created", "updated", "due", "header"),
    ),
    "seated": ("table_id", "user_id", "created"),
    "entries": ("table_id", "seq", "entry"),
}
"""What a copy takes along: everything but the traces of running nodes."""

SECRET_BYTES = 32


def latest_version() -> int:
    return len(MIGRATIONS)


def refuse_newer(name: str, version: int) -> None:
    if version > latest_version():
        raise CannotOpenError(
            f"{name} was written by a newer Kozyr (schema {version}; this one knows up to "
            f"{latest_version()}). Upgrade Kozyr. The database was not changed."
        )


def statements_after(version: int, types: Mapping[str, str]) -> list[str]:
    """What brings a database up to date, with its own names for `{text}` and `{bytes}`."""
    return [statement.format_map(types) for step in MIGRATIONS[version:] for statement in step]


def upgrade_failed(name: str, version: int, cause: object) -> CannotOpenError:
    task = f"upgraded from schema {version}" if version else "set up"
    return CannotOpenError(f"{name} could not be {task}, and is as it was: {cause}.")
