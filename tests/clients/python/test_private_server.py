import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from kozyr_client import Client, ServerStartError, private_server
from tests.clients.python.games import eventually, port_of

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


def test_it_stops_and_tidies_up_when_its_owner_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", OWNER], **pipes) as owner:
        address = owner.stdout.readline().strip()
        assert listens(address)
        assert list(tmp_path.glob("kozyr-*/kozyr.db"))
        owner.kill()
    eventually(lambda: not listens(address) and not list(tmp_path.glob("kozyr-*")))


def test_a_failure_to_start_quotes_the_server():
    with pytest.raises(ServerStartError, match="no-such-flag"), private_server("--no-such-flag"):
        pass
