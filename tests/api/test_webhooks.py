"""Webhooks, from `kozyr webhooks add` to an endpoint that verifies with the standard's library."""

import re
import time
from email.utils import formatdate
from itertools import pairwise

import httpx
import pytest
import trustme
from standardwebhooks import WebhookVerificationError

from kozyr.features.feed.webhook_client import BadEnvironmentError, new_client, proxy_for
from kozyr.features.feed.webhook_delivery import least_pause_after
from tests.support.party import PATIENCE, add_key, call, eventually
from tests.support.server import run_kozyr
from tests.support.webhooks import CUT, HANG


def short_game(server, key):
    """With no turn that a later one could supersede."""
    table = {"table_id": call(server, "CreateTable", key, variant="durak", seats=3).table_id}
    call(server, "JoinTable", key, user_id="u1", name="Вера", **table)
    call(server, "AbortTable", key, **table)


def metrics(server, name):
    """By application."""
    text = httpx.get(f"{server.http_url}/metrics", trust_env=False, timeout=PATIENCE).text
    found = re.findall(rf'^kozyr_webhook_{name}{{application="(\w+)".* (\S+)$', text, re.MULTILINE)
    return {application: float(value) for application, value in found}


def test_changes_arrive_signed_and_in_order_past_failures_and_a_dead_neighbour(
    start_server, new_endpoint
):
    server, endpoint, dead = start_server(), new_endpoint(), new_endpoint()
    key, other_key = add_key(server, "site"), add_key(server, "other")
    short_game(server, key)
    since = call(server, "ListChanges", key, cursor="now").next_cursor
    endpoint.answers, dead.usual = [500, 307, 200, CUT], HANG
    dead.add_to(server, "other")
    endpoint.add_to(server, "site")
    short_game(server, other_key)
    eventually(lambda: dead.requests)
    short_game(server, key)

    assert endpoint.catch_up(server, key, since) == endpoint.accepted()
    assert [change.kind for change in endpoint.accepted()] == ["created", "joined", "aborted"]
    assert {request.path for request in endpoint.requests} == {"/hook"}
    ids = [request.headers["webhook-id"] for request in endpoint.requests]
    assert [ids.count(id) for id in dict.fromkeys(ids)] == [3, 2, 1]
    pauses = [later.at - request.at for request, later in pairwise(endpoint.requests)]
    assert pauses[0] >= 0.4 and pauses[1] >= 0.8
    with pytest.raises(WebhookVerificationError):
        dead.verifier.verify(endpoint.requests[0].body, endpoint.requests[0].headers)

    eventually(lambda: metrics(server, "lag_seconds")["site"] == 0)
    assert metrics(server, "lag_seconds")["other"] > 1
    assert "HTTP 307" in server.log() and "/hook" not in server.log()

    assert run_kozyr("webhooks", "remove", "other", "--db", server.db).returncode == 0
    eventually(lambda: set(metrics(server, "lag_seconds")) == {"site"})


def test_a_killed_server_goes_on_and_only_a_trusted_certificate_will_do(
    start_server, new_endpoint, tmp_path
):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = start_server(env={"SSL_CERT_FILE": str(tmp_path / "ca.pem")})
    endpoint, untrusted = new_endpoint(authority), new_endpoint(trustme.CA())
    key = add_key(server, "site")
    untrusted.add_to(server, "site")
    endpoint.add_to(server, "site")
    endpoint.answers = [200, HANG]
    short_game(server, key)
    eventually(lambda: not endpoint.answers)
    server.restart()

    feed = endpoint.catch_up(server, key)
    assert endpoint.accepted() in (feed, [feed[0], *feed])
    eventually(lambda: "CERTIFICATE_VERIFY_FAILED" in server.log())
    assert not untrusted.requests


def test_one_node_delivers_at_a_time_and_another_takes_over(start_server, new_endpoint, postgres):
    database, endpoint = postgres.new_database(), new_endpoint()
    nodes = [start_server(db=database) for _ in range(3)]
    key = add_key(nodes[0], "site")
    endpoint.add_to(nodes[0], "site")

    for end in "stop", "kill":
        for node in nodes:
            short_game(node, key)
        assert endpoint.catch_up(nodes[0], key) == endpoint.accepted()
        (sender,) = [node for node in nodes if metrics(node, "lag_seconds")]
        endpoint.answers = [HANG]
        short_game(sender, key)
        eventually(lambda: not endpoint.answers)
        getattr(sender, end)()
        nodes.remove(sender)

    feed = endpoint.catch_up(nodes[0], key)
    assert list({change.cursor: change for change in endpoint.accepted()}.values()) == feed


def test_changes_that_expire_undelivered_are_reported(start_server, new_endpoint):
    server, endpoint = start_server("--keep-changes", "1s"), new_endpoint()
    key = add_key(server, "site")
    endpoint.usual = 503
    endpoint.add_to(server, "site")
    short_game(server, key)
    eventually(lambda: metrics(server, "gaps_total").get("site"))
    assert "webhook missed changes" in server.log()

    endpoint.usual = 200
    eventually(lambda: short_game(server, key) or time.sleep(0.2) or endpoint.accepted())


def test_an_endpoint_can_slow_its_webhook_and_stop_it(start_server, new_endpoint):
    server, endpoint = start_server(), new_endpoint()
    key = add_key(server, "site")
    endpoint.answers = [429, 410]
    endpoint.add_to(server, "site")
    short_game(server, key)
    eventually(lambda: "HTTP 410" in server.log())
    server.restart()
    lag = eventually(lambda: metrics(server, "lag_seconds").get("site"))
    eventually(lambda: metrics(server, "lag_seconds")["site"] > lag + 1.5)

    slowed, stopped = endpoint.requests
    assert stopped.at - slowed.at >= 1.99
    id, _, behind, _ = run_kozyr("webhooks", "list", "--db", server.db).stdout.split()[4:]
    assert behind == "gone"
    assert run_kozyr("webhooks", "resume", id, "--db", server.db).returncode == 0
    assert endpoint.catch_up(server, key) == endpoint.accepted()


@pytest.mark.parametrize(
    ("status", "retry_after", "seconds"),
    [
        *[(500, "", 0), (429, "", 5), (502, "soon", 5), (504, "-1", 5), (503, "120", 120)],
        *[(429, "9" * 5000, 86_400), (429, formatdate(0), 0), (503, formatdate(2**33), 86_400)],
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_least_pause_after_a_failure(status, retry_after, seconds):
    response = httpx.Response(status, headers={"retry-after": retry_after})
    assert least_pause_after(response) == seconds


@pytest.mark.parametrize(
    ("no_proxy", "host", "is_direct"),
    [
        *[("10.0.0.0/8", "10.1.2.3", True), ("10.0.0.0/8", "11.1.2.3", False)],
        *[("fd00::/8, 10.0.0.1", "[fd00::7]", True), ("fd00::/8", "10.0.0.1", False)],
        *[("::1", "[::1]:81", True), ("[::1]:81", "[::1]:81", True), ("*", "a.example", True)],
        *[("a.example", "b.A.example", True), (".a.example", "b.a.example", True)],
        *[("a.example", "ba.example", False), ("a.example:81", "a.example", False)],
        *[("a.example:443", "a.example", True), ("http://a.example", "a.example", False)],
    ],
)
def test_what_no_proxy_covers(no_proxy, host, is_direct):
    chosen = proxy_for(httpx.URL(f"https://{host}/"), {"all": "proxy:1", "no": no_proxy})
    assert chosen == (("", "") if is_direct else ("ALL_PROXY", "http://proxy:1"))


def test_an_unusable_environment_shows_and_leaves_the_webhook_to_another_node(
    start_server, new_endpoint, postgres, tmp_path
):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    direct = {"no_proxy": "fd00::/8,127.0.0.0/8", "all_proxy": "socks5://me:hunter2@127.0.0.1:1"}
    database, plain, secure = postgres.new_database(), new_endpoint(), new_endpoint(authority)
    broken = start_server(db=database, env={**direct, "SSL_CERT_FILE": str(tmp_path / "none")})
    key, other_key = add_key(broken, "site"), add_key(broken, "other")
    secure.add_to(broken, "site")
    plain.add_to(broken, "other")
    short_game(broken, key)
    short_game(broken, other_key)

    assert plain.catch_up(broken, other_key) == plain.accepted()
    eventually(lambda: "SSL_CERT_FILE" in broken.log())
    assert metrics(broken, "lag_seconds")["site"] > 0

    start_server(db=database, env={**direct, "SSL_CERT_FILE": str(tmp_path / "ca.pem")})
    assert secure.catch_up(broken, key) == secure.accepted()


@pytest.mark.parametrize(
    "proxy", ["socks4://me:hunter2@127.0.0.1:1", "http://me:hunter2@127.0.0.1:x"]
)
def test_a_bad_proxy_is_named_without_its_password(monkeypatch, proxy):
    monkeypatch.setenv("http_proxy", proxy)
    monkeypatch.setenv("no_proxy", "elsewhere")
    with pytest.raises(
        BadEnvironmentError, match=r"^HTTP_PROXY is not an http, https or socks5 URL$"
    ):
        new_client("http://127.0.0.1:1/hook")


@pytest.mark.slow
def test_the_commands_refuse_mistakes_and_list_no_secret(tmp_path):
    def kozyr(*words):
        done = run_kozyr(*words, cwd=tmp_path)
        return done.stdout if done.returncode == 0 else done.stderr

    url = "https://me:hunter2@127.0.0.1:1/hook"
    kozyr("keys", "add", "site")
    assert "no application 'sight'" in kozyr("webhooks", "add", "sight", url)
    for bad in "127.0.0.1/hook", "http://127.0.0.1:99999":
        assert "needs an http" in kozyr("webhooks", "add", "site", bad)
    assert kozyr("webhooks", "add", "site", url).startswith("whsec_")
    assert "already" in kozyr("webhooks", "add", "site", url)

    id, *shown = kozyr("webhooks", "list").splitlines()[1].split()
    assert shown == ["site", "0", "s", "https://me:***@127.0.0.1:1/hook"]
    assert "no such webhook" in kozyr("webhooks", "remove", "site", url + "2")
    assert kozyr("webhooks", "remove", id) == f"Removed {id}.\n"
    assert len(kozyr("webhooks", "list").splitlines()) == 1
