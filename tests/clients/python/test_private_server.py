import re
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from kozyr_client import Client, ServerStartError, private_server
from tests.clients.python.games import eventually, port_of
from tests.support.server import KOZYR, run_kozyr

OWNER = """
import sys
from kozyr_client import private_server
with private_server() as server:
    print(server.address, flush=True)
    sys.stdin.read()
"""


def listens(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port_of(address))) == 0


def test_it_serves_ignores_the_environment_and_stops_after_an_error(monkeypatch):
    monkeypatch.setenv("KOZYR_VARIANT", "raspisnoy")
    with pytest.raises(ZeroDivisionError), private_server() as server:
        with Client(server.address) as client:
            assert "durak" in client.list_variants()
        assert build_opener(ProxyHandler({})).open(server.http_url).status == 200
        raise ZeroDivisionError
    assert not listens(server.address)


@pytest.mark.parametrize("command", [[sys.executable, "-c", OWNER], [*KOZYR, "test-server"]])
@pytest.mark.parametrize("end", [lambda owner: owner.kill(), lambda owner: owner.stdin.close()])
def test_it_stops_and_tidies_up_however_its_owner_ends(tmp_path, monkeypatch, command, end):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as owner:
        address = re.search(r"127.0.0.1:\d+", owner.stdout.readline())[0]
        assert listens(address)
        assert list(tmp_path.glob("kozyr-*/kozyr.db"))
        end(owner)
    eventually(lambda: not listens(address) and not list(tmp_path.glob("kozyr-*")))


def test_a_failure_to_start_quotes_the_server():
    with pytest.raises(ServerStartError, match="no-such-flag"), private_server("--no-such-flag"):
        pass


def test_its_key_opens_the_feed_stakes_and_ratings_and_is_not_stored(tmp_path):
    db = tmp_path / "mine.db"
    with (
        private_server("--db", db) as server,
        Client(server.address, key=server.key) as app,
        Client(server.address) as anyone,
    ):
        table = app.create_table("durak", 2, rated=True, stake={"amount": 5})
        anna, _ = (app.join_table(table_id=table.table_id, user_id=u) for u in ("anna", "bo"))
        app.resign(anna)
        (settled,) = app.list_changes(kinds=["settled"]).changes
        assert {p.user_id: p.amount for p in settled.payouts} == {"anna": -5, "bo": 5}
        assert app.get_rating("durak", "bo").rating.wins == 1
        assert anyone.create_table("durak", 2).invite_code
    assert len(run_kozyr("keys", "list", "--db", db).stdout.splitlines()) == 1, "only the heading"


def test_only_a_testing_server_gives_a_key(tmp_path):
    done = run_kozyr("serve", "--port", 0, "--test-key", cwd=tmp_path)
    assert done.returncode == 1 and "--test-key needs --testing" in done.stderr
