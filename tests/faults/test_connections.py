"""URLs as psql takes them, TLS, several hosts, and a synchronous standby that goes away."""

import asyncio
import os
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest
import trustme

from kozyr.storage import postgres_pool
from kozyr.storage.interface import CannotOpenError, UnavailableError
from kozyr.storage.postgres_url import read_url
from tests.faults.cable import Cable
from tests.storage.samples import change, entry, outcomes, table, write
from tests.support.postgres import PASSWORD, throwaway_postgres, with_hosts

pytestmark = [pytest.mark.anyio, pytest.mark.postgres]

USES_TLS = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def primary(authority):
    """A server of this module's own, which also speaks TLS."""
    with throwaway_postgres(fsync=False) as server:
        pem = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        path = server.write("server.pem", pem.bytes())
        server.configure(ssl_cert_file=path, ssl_key_file=path, ssl="on")
        yield server


@pytest.fixture
def standby(primary):
    with throwaway_postgres(fsync=False, standby_of=primary) as server:
        yield server


@pytest.fixture
def url(primary):
    return primary.new_database().replace("sslmode=disable&", "")


@pytest.mark.parametrize(
    "parameters",
    [
        "connect_timeout=10",
        "connect_timeout=0",
        "channel_binding=prefer&gssencmode=disable",
        "channel_binding=disable&gssencmode=prefer",
        "keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5",
        "tcp_user_timeout=9000&sslsni=1&sslcompression=0&client_encoding=LATIN1",
        "fallback_application_name=me@home&target_session_attrs=read-write",
        "host=localhost&hostaddr=127.0.0.1&passfile=&",
        "ssl=true",
        "requiressl=1",
    ],
)
async def test_what_psql_takes_is_taken(primary, url, open_, parameters):
    url += f"&{parameters}"
    assert primary.sql(url, USES_TLS) == "t"
    store = await open_(url, serving=False)
    assert await store.fetch(USES_TLS) == [(True,)]
    assert await store.fetch("SELECT length($1)", "Оля") == [(3,)]


@pytest.mark.parametrize(
    ("url", "hosts", "parameters"),
    [
        ("postgres://", [(None, None)], {}),
        ("postgres://u:a%2Fb+#@[::1]:7/d", [("::1", 7)], {"password": "a/b+#", "dbname": "d"}),
        ("postgres://%2Frun%2Fpg/d?password=a+b", [("/run/pg", None)], {"password": "a+b"}),
        ("postgres://u@h/d?host=/run/pg&port=7&user=v@w", [("/run/pg", 7)], {"user": "v@w"}),
        ("postgres://a:7,b/d", [("a", 7), ("b", None)], {"target_session_attrs": "read-write"}),
        ("postgres:///d?host=a,b&port=7", [("a", 7), ("b", 7)], {}),
        ("postgres://h?options=-c+x%3D1", [("h", None)], {"options": "-c x=1"}),
        ("postgres://h?ssl=true", [("h", None)], {"sslmode": "require"}),
    ],
)
def test_a_url_is_read_as_libpq_reads_it(url, hosts, parameters):
    read = read_url(url)
    assert read.hosts == hosts
    assert parameters.items() <= dict(parse_qsl(urlsplit(read.dsn).query)).items()


@pytest.mark.parametrize(
    ("parameters", "says"),
    [
        ("channel_binding=require", "channel_binding=require.*sslmode=verify-full"),
        ("gssencmode=require", "gssencmode=require"),
        ("require_auth=scram-sha-256", "require_auth=scram-sha-256"),
        ("requirepeer=postgres", "requirepeer=postgres"),
        ("sslcertmode=require", "sslcertmode=require"),
        ("sslcrldir=lists", "sslcrldir=lists"),
        ("sslrootcert=system&sslmode=require", "sslrootcert=system needs sslmode=verify-full"),
        ("hostaddr=127.0.0.1&sslmode=verify-full", "hostaddr"),
        ("connect_timeout=soon", "connect_timeout"),
        ("port=70000", "port"),
        ("port=1,2", "port"),
        ("misspelt=1", '"misspelt"'),
    ],
)
async def test_what_cannot_be_honoured_is_refused_by_name(url, open_, parameters, says):
    with pytest.raises(CannotOpenError, match=says) as refusal:
        await open_(f"{url}&{parameters}")
    assert PASSWORD not in str(refusal.value)


async def test_the_environment_may_insist_on_security_too(url, open_, monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(CannotOpenError, match="from PGCHANNELBINDING"):
        await open_(url)
    await open_(url + "&channel_binding=prefer")


async def test_sslrootcert_system_checks_the_issuer_and_the_name(
    url, authority, open_, tmp_path, monkeypatch
):
    url += "&sslrootcert=system"
    trusted = tmp_path / "trusted.pem"
    monkeypatch.setenv("SSL_CERT_FILE", str(trusted))
    with pytest.raises(CannotOpenError, match="no file of trusted certificates"):
        await open_(url)
    trustme.CA().cert_pem.write_to_path(trusted)
    with pytest.raises(CannotOpenError, match="certificate verify failed"):
        await open_(url)

    authority.cert_pem.write_to_path(trusted)
    assert await (await open_(url)).fetch(USES_TLS) == [(True,)]
    with pytest.raises(CannotOpenError, match="not valid for 'localhost'"):
        await open_(url + "&host=localhost")


def test_tls_works_with_a_home_that_cannot_be_entered(url, tmp_path):
    home = tmp_path / "home"
    home.mkdir(mode=0)
    # Without these capabilities, root is held to a folder's mode like anyone else.
    confined = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    command = [sys.executable, "-m", "kozyr", "keys", "add", "app", "--db", f"{url}&ssl=true"]
    env = {**os.environ, "HOME": str(home)}
    result = subprocess.run(confined + command, capture_output=True, text=True, env=env)
    home.chmod(0o700)
    assert result.returncode == 0, result.stderr


async def test_connect_timeout_is_for_each_host_and_may_exceed_a_calls_limit(
    primary, url, open_, monkeypatch
):
    monkeypatch.setattr(postgres_pool, "CALL_SECONDS", 0.1)
    with Cable(primary.port) as a, Cable(primary.port) as b, a.silent(), b.silent():
        says = f"{a.port}: no answer in 1 seconds; 127.0.0.1:{b.port}: no answer in 1 seconds"
        with pytest.raises(CannotOpenError, match=says):
            await open_(with_hosts(url, a.port, b.port) + "&connect_timeout=1")


async def test_a_silent_first_host_is_left_for_the_second(primary, url, open_, monkeypatch):
    with Cable(primary.port) as first:
        url = with_hosts(url, first.port, primary.port)
        monkeypatch.setattr(postgres_pool, "HEAD_START_SECONDS", 60)
        store = await open_(url)
        await write(store, table("t"))
        monkeypatch.undo()
        with first.silent():
            with monkeypatch.context() as patch:
                patch.setattr(postgres_pool, "CALL_SECONDS", 0.3)
                calls = write(store, change("t", 0)), store.load("t")
                assert await outcomes(*calls) == [UnavailableError] * 2

            await write(store, change("t", 0))
            assert await (await open_(url)).read("t", 0) == [entry(1)]


async def test_of_several_hosts_the_one_that_takes_writes_is_chosen(primary, standby, url, open_):
    store = await open_(with_hosts(url, standby.port, primary.port))
    await write(store, table("t"))
    with pytest.raises(CannotOpenError, match=f"{standby.port}: it is read-only"):
        await open_(with_hosts(url, standby.port, standby.port))


async def test_commits_that_wait_for_a_standby_are_few_and_stay_unseen(
    primary, standby, url, open_, monkeypatch
):
    store = await open_(url)
    ids = [f"t{n}" for n in range(12)]
    await asyncio.gather(*(write(store, table(id)) for id in ids))
    waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    primary.require_standby()
    try:
        with standby.down():
            monkeypatch.setattr(postgres_pool, "CALL_SECONDS", 1)
            causes = []
            for id in ids:
                with pytest.raises(UnavailableError) as refusal:
                    await write(store, change(id, 0))
                causes.append(str(refusal.value))
            monkeypatch.undo()

            assert any("waiting for a synchronous standby" in cause for cause in causes)
            assert primary.sql(url, waiting) in ("1", "2")
            # Whatever can be read will be acknowledged, so it must be on the standby.
            assert [await store.read(id, 0) for id in ids] == [[]] * len(ids)

        primary.wait_until(f"({waiting}) = 0")
        await write(store, change(ids[-1], 0))
    finally:
        primary.configure(synchronous_standby_names="")
