"""The schema, written once for both databases, and the steps that lead to it."""

import sys
import time
from collections.abc import Iterator

import structlog

from kozyr.storage.interface import CannotOpenError

log = structlog.get_logger()


class PostgresOnly(str):
    """A statement that SQLite skips."""


STALE_TERMS = " stale "
"""The term of a table whose other terms a running node must work out again from its log."""

_WAITING_TERMS = """SELECT terms.* FROM tables JOIN terms ON table_id = id
    WHERE tables.status = 'waiting'"""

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
    # No statement here may read the entries, which are most of a database. A running node gives
    # older tables their checksums and summaries: see `features/upkeep/upgrading.py`.
    [
        "ALTER TABLE deployment ADD COLUMN id_secret {bytes}",
        "UPDATE deployment SET id_secret = secret",
        # Each unbroken stretch of serving: how long nodes had served before it, and its start.
        "ALTER TABLE deployment ADD COLUMN served BIGINT NOT NULL DEFAULT 0",
        "CREATE TABLE uptime (served BIGINT NOT NULL PRIMARY KEY, began BIGINT NOT NULL)",
        "INSERT INTO uptime SELECT 0, serving_since FROM deployment WHERE beat IS NOT NULL",
        "ALTER TABLE entries ADD COLUMN at BIGINT",
        "ALTER TABLE entries ADD COLUMN checksum BIGINT",
        "ALTER TABLE tables ADD COLUMN checksum BIGINT",
        "ALTER TABLE tables ADD COLUMN failures BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE tables ADD COLUMN kept BIGINT NOT NULL DEFAULT 0",
        "ALTER TABLE tables ADD COLUMN summary {text}",
        "ALTER TABLE tables ADD COLUMN awaited {text}",
        """CREATE INDEX tables_to_upgrade ON tables (id)
            WHERE checksum IS NULL AND created IS NOT NULL""",
        """CREATE TABLE terms (
            table_id {text} NOT NULL, term {text} NOT NULL, status {text} NOT NULL,
            created BIGINT NOT NULL, PRIMARY KEY (table_id, term)) {clustered}""",
        """INSERT INTO terms
            SELECT id, application || ' all ', status, created FROM tables WHERE application <> ''
            UNION ALL SELECT id, application || ' variant ' || variant, status, created
                FROM tables WHERE application <> ''
            UNION ALL SELECT id, application || ' user ' || user_id, status, tables.created
                FROM seated JOIN tables ON id = table_id WHERE application <> ''""",
        "CREATE INDEX terms_by_term ON terms (term, status, created, table_id)",
        "DROP TABLE seated",
        "DROP INDEX tables_by_application",
        "DROP INDEX tables_by_application_status",
        # Everyone who has ever sat at a table, for as long as it or its changes are kept.
        """CREATE TABLE visits (
            table_id {text} NOT NULL, user_id {text} NOT NULL, application {text} NOT NULL,
            PRIMARY KEY (table_id, user_id)) {clustered}""",
        "CREATE INDEX visits_by_user ON visits (application, user_id, table_id)",
        """CREATE TABLE changes (
            position {row_number} NOT NULL PRIMARY KEY, application {text} NOT NULL,
            table_id {text} NOT NULL, kind {text} NOT NULL, user_id {text} NOT NULL,
            at BIGINT NOT NULL, summary {text})""",
        "CREATE INDEX changes_by_application ON changes (application, position, kind)",
        "CREATE INDEX changes_by_table ON changes (table_id, kind)",
        PostgresOnly(
            """CREATE TABLE new_changes (
            id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, application {text} NOT NULL,
            table_id {text} NOT NULL, kind {text} NOT NULL, user_id {text} NOT NULL,
            at BIGINT NOT NULL, summary {text})"""
        ),
        # The last position of each application's changes that were dropped for their age.
        "CREATE TABLE feeds (application {text} NOT NULL PRIMARY KEY, trimmed BIGINT NOT NULL)",
        """CREATE TABLE webhooks (
            id {text} NOT NULL PRIMARY KEY, application {text} NOT NULL, url {text} NOT NULL,
            secret {text} NOT NULL, created BIGINT NOT NULL, position BIGINT NOT NULL,
            holder {text} NOT NULL DEFAULT '', held_until BIGINT NOT NULL DEFAULT 0)""",
        # The table that a FindTable request tries, or that a pool makes next.
        """CREATE TABLE assignments (
            key {text} NOT NULL PRIMARY KEY, table_id {text} NOT NULL, content {bytes} NOT NULL,
            at BIGINT NOT NULL) {clustered}""",
        "CREATE INDEX assignments_by_time ON assignments (at)",
        # A waiting player's seat is freed at `until`, unless his node renews it.
        """CREATE TABLE seat_leases (
            table_id {text} NOT NULL, player_id BIGINT NOT NULL, until BIGINT NOT NULL,
            PRIMARY KEY (table_id, player_id)) {clustered}""",
        "CREATE INDEX seat_leases_by_time ON seat_leases (until)",
        """CREATE TABLE ratings (
            application {text} NOT NULL, user_id {text} NOT NULL, variant {text} NOT NULL,
            rating DOUBLE PRECISION NOT NULL, uncertainty DOUBLE PRECISION NOT NULL,
            games BIGINT NOT NULL, wins BIGINT NOT NULL, losses BIGINT NOT NULL,
            PRIMARY KEY (application, user_id, variant)) {clustered}""",
        "CREATE INDEX ratings_by_rank ON ratings (application, variant, rating, user_id)",
        # How far the ratings have read the feed. `version` counts their writes and erasures.
        """CREATE TABLE rating_cursors (
            application {text} NOT NULL PRIMARY KEY, position BIGINT NOT NULL,
            version BIGINT NOT NULL)""",
    ],
    [
        "ALTER TABLE webhooks ADD COLUMN gone BIGINT NOT NULL DEFAULT 0",
        # The table at which each FindTable request was given a seat.
        "ALTER TABLE assignments RENAME TO searches",
        "DELETE FROM searches WHERE key LIKE 'pool %' OR key LIKE 'seated %'",
        """CREATE TABLE pools (
            term {text} NOT NULL PRIMARY KEY, version BIGINT NOT NULL, at BIGINT NOT NULL,
            regroup_at BIGINT) {clustered}""",
        "CREATE INDEX pools_by_time ON pools (at)",
        "CREATE INDEX pools_to_regroup ON pools (regroup_at) WHERE regroup_at IS NOT NULL",
        # Tables that wait already are regrouped, and found by their players, as new ones are.
        f"""INSERT INTO pools SELECT term, 1, max(created), 0 FROM ({_WAITING_TERMS}) AS waiting
            WHERE term LIKE '% pool %' GROUP BY term""",
        f"""INSERT INTO terms SELECT table_id, replace(term, ' pool ', ' from '), status, created
            FROM ({_WAITING_TERMS}) AS waiting WHERE term LIKE '% pool %' ON CONFLICT DO NOTHING""",
        "DELETE FROM seat_leases WHERE player_id = 0",
        # Anonymous public tables stay listed only if their host (-1) or a player comes back.
        f"""INSERT INTO seat_leases SELECT table_id, column1, 0
            FROM ({_WAITING_TERMS}) AS waiting,
                (VALUES (-1), (1), (2), (3), (4), (5), (6), (7)) AS ids
            WHERE term = ' open ' ON CONFLICT DO NOTHING""",
        "ALTER TABLE keys ADD COLUMN read_only BIGINT NOT NULL DEFAULT 0",
        # 1.1 dropped a removed player's term. Only the log tells him from one who left the lobby.
        f"""INSERT INTO terms SELECT DISTINCT id, '{STALE_TERMS}', status, created
            FROM visits v JOIN tables ON id = v.table_id
            WHERE status <> 'waiting' AND NOT EXISTS (SELECT 1 FROM terms
                WHERE table_id = v.table_id AND term = v.application || ' user ' || user_id)""",
        # How often two users have played each other lately, for discounting repeated games.
        """CREATE TABLE meetings (
            application {text} NOT NULL, variant {text} NOT NULL, user_id {text} NOT NULL,
            rival_id {text} NOT NULL, since BIGINT NOT NULL, games BIGINT NOT NULL,
            PRIMARY KEY (application, variant, user_id, rival_id)) {clustered}""",
        "CREATE INDEX meetings_by_time ON meetings (application, since)",
    ],
]

CONTENTS = {
    "deployment": ("secret", "id_secret", "serving_since", "beat", "served"),
    "uptime": ("served", "began"),
    "keys": ("id", "application", "digest", "created", "revoked", "read_only"),
    "tables": (
        *("id", "invite_code", "application", "variant", "status"),
        *("seq", "created", "updated", "due", "header"),
        *("checksum", "failures", "kept", "summary", "awaited"),
    ),
    "terms": ("table_id", "term", "status", "created"),
    "visits": ("table_id", "user_id", "application"),
    "entries": ("table_id", "seq", "entry", "at", "checksum"),
    "changes": ("position", "application", "table_id", "kind", "user_id", "at", "summary"),
    "feeds": ("application", "trimmed"),
    "webhooks": (
        *("id", "application", "url", "secret", "created"),
        *("position", "holder", "held_until", "gone"),
    ),
    "searches": ("key", "table_id", "content", "at"),
    "pools": ("term", "version", "at", "regroup_at"),
    "seat_leases": ("table_id", "player_id", "until"),
    "ratings": (
        *("application", "user_id", "variant"),
        *("rating", "uncertainty", "games", "wins", "losses"),
    ),
    "meetings": ("application", "variant", "user_id", "rival_id", "since", "games"),
    "rating_cursors": ("application", "position", "version"),
}
"""What a copy takes along: everything but the traces of running nodes."""

SECRET_BYTES = 32

_SQLITE_WORDS = {
    "text": "TEXT",
    "bytes": "BLOB",
    "row_number": "INTEGER",
    "clustered": "WITHOUT ROWID",
}
_POSTGRES_WORDS = {
    "text": 'TEXT COLLATE "C"',  # ids sort as they do in SQLite
    "bytes": "BYTEA",
    "row_number": "BIGINT",
    "clustered": "",
}


def latest_version() -> int:
    return len(MIGRATIONS)


def refuse_newer(name: str, version: int) -> None:
    if version > latest_version():
        raise CannotOpenError(
            f"{name} was written by a newer Kozyr (schema {version}; this one knows up to "
            f"{latest_version()}). Upgrade Kozyr. The database was not changed."
        )


def in_dialect(statement: str, *, postgres: bool) -> str:
    return statement.format_map(_POSTGRES_WORDS if postgres else _SQLITE_WORDS)


def statements_after(version: int, name: str, *, postgres: bool, serving: bool) -> Iterator[str]:
    """What brings a database up to date. An upgrade reports its progress, about once a second."""
    statements = [
        in_dialect(statement, postgres=postgres)
        for step in MIGRATIONS[version:]
        for statement in step
        if postgres or not isinstance(statement, PostgresOnly)
    ]
    report_at = 0.0
    for number, statement in enumerate(statements, 1):
        if version and time.monotonic() >= report_at:
            report_at, step = time.monotonic() + 1, f"{number} of {len(statements)}"
            if serving:
                log.info("upgrading the schema", database=name, step=step)
            else:
                print(f"Upgrading the schema of {name}: step {step}.", file=sys.stderr)
        yield statement


def upgrade_failed(name: str, version: int, cause: object) -> CannotOpenError:
    task = f"upgraded from schema {version}" if version else "set up"
    return CannotOpenError(f"{name} could not be {task}, and is as it was: {cause}.")
