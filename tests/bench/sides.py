"""One run of either side: the server on one core and its load on the other. Linux only."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

from tests.support.postgres import throwaway_postgres
from tests.support.server import Server

HERE = Path(__file__).parent
LOAD = HERE / "load"
SERVER_CORE, LOAD_CORE = 0, 1
NO_LIMITS = "--tables-per-second", "0", "--calls-per-second", "0"


@contextmanager
def pinned(core):
    """Processes started within inherit the core. None leaves them every core."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, before if core is None else {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def scratch():
    """Under TMPDIR, which must be a real disk for a synced commit to mean anything."""
    return tempfile.TemporaryDirectory(prefix="kozyr-bench-")


@contextmanager
def kozyr_server(*flags, db=None, env=None, core=SERVER_CORE):
    with scratch() as folder:
        with pinned(core):
            server = Server(folder, *flags, db=db, env=env)
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def postgres_databases():
    """A function that gives the URL of a new database, on a PostgreSQL that syncs its commits."""
    with throwaway_postgres(fsync=True) as postgres:
        numbers = count()

        def new_database():
            name = f"bench{next(numbers)}"
            postgres.sql(postgres.url("postgres"), f"CREATE DATABASE {name}")
            return postgres.url(name)

        yield new_database


def load(server, **flags):
    flags |= {"port": server.port, "http_port": server.http_port, "pid": server.process.pid}
    command = [_built_load(), *(f"-{k.replace('_', '-')}={v}" for k, v in flags.items())]
    with pinned(LOAD_CORE):
        return _last_line(command)


def kozyr(db=None, env=None, **flags):
    with kozyr_server(db=db, env=env) as server:
        return load(server, **flags)


def boardgame_io(**flags):
    return _peer(HERE / "boardgame-io", flags)


def colyseus(**flags):
    return _peer(HERE / "colyseus", flags)


def _peer(folder, flags):
    """Its harness pins both processes itself."""
    if not (folder / "node_modules").exists():
        _install(folder)
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    return _last_line(["node", folder / "bench.js", *arguments])


@cache
def _built_load():
    subprocess.run(["go", "build", "-o", "load", "."], cwd=LOAD, check=True)
    return LOAD / "load"


def _install(folder):
    install = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
    subprocess.run(install, cwd=folder, check=True)
    if (folder / "node_modules" / "better-sqlite3").exists():
        # Compiled against Node's own headers, so that nothing else is downloaded.
        node = Path(shutil.which("node")).resolve().parents[1]
        env = {**os.environ, "npm_config_nodedir": str(node)}
        build = ["npm", "run", "--silent", "build-release"]
        subprocess.run(build, cwd=folder / "node_modules" / "better-sqlite3", env=env, check=True)


def _last_line(command):
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(output.splitlines()[-1])
