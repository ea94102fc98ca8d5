"""Making sure that a PostgreSQL schema is ours, and bringing it up to date exactly once."""

import secrets

import asyncpg

from kozyr.storage import schema
from kozyr.storage.interface import CannotOpenError
from kozyr.storage.postgres_peers import SERVING_LOCK
from kozyr.storage.postgres_pool import Connection, Pool

MIGRATION_LOCK = int.from_bytes(b"KZYR"), 0
# Views and tables that belong to an extension, such as pg_stat_statements, are nobody's data.
RELATIONS = """SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = current_schema() AND relkind IN ('r', 'p', 'v', 'm', 'f')
        AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
    ORDER BY relname"""


async def prepare(pool: Pool, *, serving: bool) -> bool:
    """Migrate if need be, and say whether the database was empty."""
    async with pool.borrow() as db:
        version = await read_version(db, pool.name)
    if version < schema.latest_version():
        async with pool.borrow(patient=True) as db:
            await db.execute("BEGIN; SET LOCAL lock_timeout = '10min'")
            await db.execute("SELECT pg_advisory_xact_lock($1, $2)", *MIGRATION_LOCK)
            await _migrate(db, pool.name, serving=serving)
            await db.execute("COMMIT")
    async with pool.borrow() as db:
        secret: bytes | None = await db.fetchval("SELECT secret FROM deployment")
    if secret is None:
        raise CannotOpenError(f"{pool.name} is corrupt (its secret is missing). Restore a backup.")
    return version == 0


async def read_version(db: Connection, name: str) -> int:
    relations = [row[0] for row in await db.fetch(RELATIONS)]
    if not relations:
        if await db.fetchval("SELECT current_schema()") is None:
            raise CannotOpenError(
                f"{name} has no schema by the name in search_path that this user may use. "
                "Make it with CREATE SCHEMA."
            )
        return 0
    if "kozyr_schema" not in relations:
        raise CannotOpenError(
            f"{name} is not a Kozyr database: it holds {relations[0]!r}. It was not changed. Use "
            "an empty database, or name an empty schema by adding ?search_path=NAME to the URL."
        )
    version: int = await db.fetchval("SELECT coalesce(max(version), 0) FROM kozyr_schema")
    schema.refuse_newer(name, version)
    return version


async def _migrate(db: Connection, name: str, *, serving: bool) -> None:
    version = await read_version(db, name)  # another node may have been quicker
    if version == schema.latest_version():
        return
    if version:
        await _refuse_if_served(db, name)
    try:
        if version == 0:
            await db.execute("CREATE TABLE kozyr_schema (version INTEGER PRIMARY KEY)")
        for statement in schema.statements_after(version, name, postgres=True, serving=serving):
            await db.execute(statement)
    except asyncpg.PostgresError as error:
        raise schema.upgrade_failed(name, version, error.args[0]) from None
    if version == 0:
        secret = secrets.token_bytes(schema.SECRET_BYTES)
        await db.execute("INSERT INTO deployment (secret, id_secret) VALUES ($1, $1)", secret)
    await db.execute("INSERT INTO kozyr_schema VALUES ($1)", schema.latest_version())


async def _refuse_if_served(db: Connection, name: str) -> None:
    """An older node would fail every write. One that has just stopped gets a moment to go."""
    try:
        await db.execute(
            f"""SET LOCAL lock_timeout = '3s'; SELECT pg_advisory_xact_lock({SERVING_LOCK});
            SET LOCAL lock_timeout = '10min'"""
        )
    except asyncpg.LockNotAvailableError:
        raise CannotOpenError(
            f"{name} needs its schema upgraded, but an older Kozyr is serving it. Stop every "
            "older node first. The database was not changed."
        ) from None
