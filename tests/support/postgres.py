"""A real PostgreSQL, made for one test run and thrown away after it."""

import itertools
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.needs import need

USER, PASSWORD = "kozyr", "open-sesame"


def find_programs():
    """The folder with initdb. Debian keeps it off the PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    found = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in found), key=lambda bin: int(bin.parent.name), default=None)


def free_port():
    """From below the system's own range, so that no client takes it while its server is down."""
    while True:
        port = random.SystemRandom().randrange(20000, 32000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


class Postgres:
    def __init__(self, programs, folder, fsync):
        self.port = free_port()
        self.folder = folder
        self._programs, self._fsync = programs, fsync
        self._numbers = itertools.count(1)
        self._process = None
        self._as_user = []
        if os.geteuid() == 0:  # PostgreSQL will not run as root
            shutil.chown(folder, "nobody")
            # Popen's own `user` forks in full, and gRPC's fork handlers can then abort the child.
            self._as_user = ["setpriv", "--reuid=nobody", "--clear-groups"]

    def create(self):
        self.write("password", PASSWORD.encode())
        flags = f"-D data -U {USER} --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        self._run("initdb", *flags.split())

    def follow(self, primary, by_way_of=None):
        """Start afresh as a standby of `primary`. It streams through the port `by_way_of`."""
        self.stop()
        shutil.rmtree(self.folder / "data", ignore_errors=True)
        source = primary.url("postgres")
        self._run("pg_basebackup", "-D", "data", "-d", source, "-c", "fast", "--no-sync")
        stream = f"host=127.0.0.1 port={by_way_of or primary.port} user={USER} password={PASSWORD}"
        self.write("data/postgresql.auto.conf", f"primary_conninfo = '{stream}'\n".encode())
        self.write("data/standby.signal", b"")
        self.start()
        primary.wait_until("EXISTS (SELECT FROM pg_stat_replication WHERE state = 'streaming')")

    def promote(self):
        assert self.sql(self.url("postgres"), "SELECT pg_promote()") == "t"

    def require_standby(self):
        """From now on, a commit waits until a standby has it."""
        self.configure(synchronous_standby_names="*")
        self.wait_until("EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'sync')")

    def configure(self, **settings):
        for name, value in settings.items():
            self.sql(self.url("postgres"), f"ALTER SYSTEM SET {name} = '{value}'")
        self.sql(self.url("postgres"), "SELECT pg_reload_conf()")
        self.wait_until(
            " AND ".join(f"current_setting('{n}') = '{v}'" for n, v in settings.items())
        )

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while self.sql(self.url("postgres"), f"SELECT {condition}") != "t":
            assert time.monotonic() < deadline, condition
            time.sleep(0.05)

    def write(self, name, content):
        """A file that only the server's user can read."""
        path = self.folder / name
        path.write_bytes(content)
        path.chmod(0o600)
        os.chown(path, self.folder.stat().st_uid, -1)
        return path

    def _run(self, program, *flags):
        command = [*self._as_user, self._programs / program, *flags]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def url(self, database):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}?sslmode=disable"

    def new_database(self):
        """The URL of an empty schema, which is far quicker to make and remove than a database."""
        name = f"test{next(self._numbers)}"
        self.sql(self.url("postgres"), f"CREATE SCHEMA {name}")
        return f"{self.url('postgres')}&options=-csearch_path%3D{name}"

    def sql(self, url, command):
        psql = [self._programs / "psql", "-XAtq", "-c", command, url]
        return subprocess.run(psql, check=True, capture_output=True, text=True).stdout.strip()

    def start(self):
        flags = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories="
        flags += f" -c fsync={self._fsync}"
        flags += " -c wal_keep_size=256MB -c wal_retrieve_retry_interval=100ms"  # for a standby
        log = self.folder / "log"
        with log.open("a") as output:
            self._process = subprocess.Popen(
                [*self._as_user, self._programs / "postgres", *flags.split()],
                cwd=self.folder,
                stdout=output,
                stderr=output,
            )
        ready = [self._programs / "pg_isready", "-q", "-d", self.url("postgres")]
        while subprocess.run(ready, check=False).returncode:
            assert self._process.poll() is None, log.read_text()
            time.sleep(0.05)

    def stop(self, *, crash=True):
        """After a crash, the next start has to recover from the write-ahead log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait()
            self._process = None

    @contextmanager
    def down(self, *, crash=True):
        self.stop(crash=crash)
        try:
            yield
        finally:
            self.start()


def with_hosts(url, *ports):
    """The same URL, with a host for each of these ports."""
    hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
    return re.sub("@[^/]*/", f"@{hosts}/", url)


@contextmanager
def throwaway_postgres(*, fsync, standby_of=None, by_way_of=None):
    programs = find_programs()
    need(programs is not None, "PostgreSQL")
    # Not pytest's folder, which another user could not enter.
    with tempfile.TemporaryDirectory(prefix="kozyr-postgres-") as folder:
        server = Postgres(programs, Path(folder), fsync)
        try:
            if standby_of:
                server.follow(standby_of, by_way_of)
            else:
                server.create()
                server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres():
    """Import this into a conftest.py to use it."""
    with throwaway_postgres(fsync=False) as server:  # only a power cut could tell
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """An empty database of each kind in turn. Import it together with `postgres`."""
    if request.param == "sqlite":
        return str(tmp_path / "kozyr.db")
    return request.getfixturevalue("postgres").new_database()
