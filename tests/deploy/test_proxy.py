"""deploy/haproxy.cfg as it stands, in front of two real nodes."""

import http.client
import json
import os
import shutil
import ssl
import subprocess
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
import trustme

from kozyr.v1 import game_service_pb2 as pb
from kozyr_client import CallError, Client
from tests.faults.playing import PATIENCE, Table, wait_for
from tests.support.needs import need
from tests.support.postgres import free_port
from tests.support.server import Server
from tests.support.websocket import PlaySocket

CONFIGURATION = Path(__file__).parents[2] / "deploy/haproxy.cfg"
SERVICE = "/kozyr.v1.GameService"


class Site:
    def __init__(self, folder, url, cleanup):
        haproxy = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")
        need(haproxy, "HAProxy")
        self.port, self.ca = free_port(), folder / "ca.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca)
        issued = authority.issue_cert("127.0.0.1")
        issued.private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
        env = {"LISTEN": f"127.0.0.1:{self.port}", "CERTIFICATE": str(folder / "site.pem")}

        self.nodes = []
        flags = ["--testing", "--open", "--trusted-proxy", "127.0.0.1"]
        flags += ["--wrong-invites-per-minute", 1]
        for name in "NODE1", "NODE2":
            (folder / name).mkdir()
            self.nodes.append(node := Server(folder / name, *flags, db=url))
            cleanup.callback(node.kill)
            env |= {f"{name}_GRPC": node.address, f"{name}_HTTP": f"127.0.0.1:{node.http_port}"}

        # -n, since a test may not be allowed the open files for 20,000 connections.
        command = [haproxy, "-db", "-n", "200", "-f", CONFIGURATION]
        proxy = cleanup.enter_context(subprocess.Popen(command, env=os.environ | env))
        cleanup.callback(proxy.kill)
        wait_for(lambda: proxy.poll() is not None or self._answers())
        assert proxy.poll() is None

    def client(self):
        return Client(f"127.0.0.1:{self.port}", tls=self.ca)

    def connect(self, source="127.0.0.1"):
        context = ssl.create_default_context(cafile=self.ca)
        connection = http.client.HTTPSConnection(
            "127.0.0.1", self.port, timeout=PATIENCE, context=context, source_address=(source, 0)
        )
        return closing(connection)

    def http(self, path, body=None, headers=(), source="127.0.0.1"):
        with self.connect(source) as connection:
            headers = {"content-type": "application/json", **dict(headers)}
            connection.request("GET" if body is None else "POST", path, body, headers)
            answer = connection.getresponse()
            return answer.status, answer.read()

    def _answers(self):
        with suppress(OSError):
            return self.http("/healthz")[0] == 200


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    with ExitStack() as cleanup:
        yield Site(tmp_path_factory.mktemp("site"), postgres.new_database(), cleanup)


def envelope(message):
    return b"\0" + len(message).to_bytes(4) + message


def test_grpc_calls_reach_both_nodes_and_refusals_keep_their_reasons(site):
    table = Table(None, client=site.client())
    with site.client() as client:
        for _ in range(6):
            with pytest.raises(CallError) as refusal:
                client.make_move(table.seats[1], "take")
            assert refusal.value.reason == "NOT_YOUR_TURN"
    assert all("NOT_YOUR_TURN" in node.log() for node in site.nodes)


def test_the_two_way_stream_gets_through(site):
    table = Table(None, client=site.client())
    command = pb.Command(id=7, move=pb.MakeMoveRequest(table_id=table.id, move="attack 6S"))
    with site.client() as client:
        responses = client.play([pb.PlayRequest(commands=[command])], table.seats[0])
        assert list(next(responses).answers) == [pb.Answer(id=7, seq=3)]


@pytest.mark.parametrize("subprotocol", ["proto", "json"])
def test_a_websocket_gets_through_from_the_sites_own_pages(site, subprotocol):
    table, url = Table(None, client=site.client()), f"https://127.0.0.1:{site.port}"
    tls = ssl.create_default_context(cafile=site.ca)
    with PlaySocket(url, table.seats[0].seat_token, subprotocol, origin=url, ssl=tls) as stream:
        answers = stream.ask({"id": 1, "watch": {}}, {"id": 2, "move": {"move": "attack 6S"}})
        assert [answer.seq for answer in answers] == [0, 3]
        table.move(site.nodes[0], 1, "take")
        stream.until(lambda: stream.updates and stream.updates[-1].state.seq == 4)


def test_a_browser_gets_pages_calls_and_streams_but_no_metrics(site):
    context = ssl.create_default_context(cafile=site.ca)
    context.set_alpn_protocols(["h2", "http/1.1"])
    with closing(http.client.HTTPSConnection("127.0.0.1", site.port, context=context)) as browser:
        browser.connect()
        assert browser.sock.selected_alpn_protocol() == "h2"
    assert b"<html" in site.http("/")[1]
    for path in "/metrics", "/%6detrics", "/metrics/":
        assert site.http(path)[0] == 404
    grpc_web = {"content-type": "application/grpc-web+proto"}
    assert b"durak" in site.http(f"{SERVICE}/ListVariants", envelope(b""), grpc_web)[1]

    table = Table(None, client=site.client())
    headers = {"content-type": "application/connect+json"}
    headers["authorization"] = f"Bearer {table.host.watch_token}"
    with site.connect() as connection:
        connection.request("POST", f"{SERVICE}/WatchTable", envelope(b"{}"), headers)
        stream = connection.getresponse()

        def next_seq():
            return json.loads(stream.read(int.from_bytes(stream.read(5)[1:])))["state"]["seq"]

        assert next_seq() == 2
        table.move(site.nodes[0], 0, "attack 6S")
        wait_for(lambda: next_seq() == 3)


def test_rate_limits_see_the_caller_and_not_the_proxy_or_a_forged_header(site):
    def guess(source, claim):
        body, forged = '{"inviteCode": "AAAAAAAA"}', {"x-forwarded-for": claim}
        return site.http(f"{SERVICE}/JoinTable", body, forged, source)[0]

    assert [guess("127.0.0.2", f"127.0.1.{n}") for n in range(6)][-1] == 429
    assert guess("127.0.0.3", "127.0.0.2") == 404


def test_a_player_who_hangs_up_is_no_longer_connected(site):
    table = Table(None, client=site.client())
    spectator = table.watch(site.nodes[0])
    with site.client() as client:
        updates = client.watch_table(table.seats[0])
        next(updates)
        spectator.until(lambda state: state.players[0].connected)
        updates.close()
        spectator.until(lambda state: not state.players[0].connected)


def test_a_stream_and_its_game_outlive_either_node(site):
    table = Table(None, client=site.client())
    with site.client() as client:
        updates = client.watch_table(table.host, after_seq=0)
        seen = list(next(updates).events)
        for seat, (node, move) in enumerate(zip(site.nodes, ["attack 6S", "take"], strict=True)):
            node.kill()
            seq = client.make_move(table.seats[seat], move).state.seq
            while seen[-1].seq < seq:
                seen += next(updates).events
            node.start()
        assert seen == client.list_events(table.host)
