"""The nginx block in docs/operating/guide.md, which serves Kozyr under a sub-path."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from kozyr.plugins.loading import load_catalogue
from kozyr_variants.durak import DURAK
from tests.support.needs import need
from tests.support.party import FINISHED, PATIENCE, Party, eventually
from tests.support.postgres import free_port
from tests.support.server import Server
from tests.web.conftest import browser  # noqa: F401
from tests.web.visitor import PHONE, Visitor, play_out

DOCS = Path(__file__).parents[2] / "docs"


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"), "--testing", "--open")
    yield server
    server.kill()


@pytest.fixture(scope="module")
def cards(server, tmp_path_factory):
    """The URL at which nginx serves `server`."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    need(nginx, "nginx")
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    block = example("operating/guide.md", "nginx").replace("http://127.0.0.1:8080", server.http_url)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {}"
        f"http {{ access_log off; {paths} server {{ listen 127.0.0.1:{port}; {block} }} }}"
    )
    url = f"http://127.0.0.1:{port}/cards"

    def answers():
        with suppress(httpx.ConnectError):
            return httpx.get(f"{url}/healthz", trust_env=False, timeout=PATIENCE).is_success

    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            eventually(lambda: proxy.poll() is not None or answers())
            assert proxy.poll() is None
            yield url
        finally:
            proxy.kill()


def test_a_stream_is_not_held_back_and_metrics_are(server, cards):
    headers = {"content-type": "application/connect+json"}
    headers["authorization"] = f"Bearer {Party(server).spectator}"
    with httpx.Client(base_url=cards, trust_env=False, timeout=PATIENCE) as client:
        assert client.get("/metrics").status_code == 403
        path = "/kozyr.v1.GameService/WatchTable"
        with client.stream("POST", path, content=b"\0\0\0\0\2{}", headers=headers) as stream:
            assert json.loads(next(stream.iter_raw())[5:])["state"]["seq"] == 2


def test_a_whole_game_is_played_at_the_web_table(server, cards, browser):  # noqa: F811
    with browser.new_context(locale="en", reduced_motion="reduce", **PHONE) as context:
        anna = Visitor(context, server, cards)
        assert anna.invite("durak").startswith(f"{cards}/#invite=")
        play_out(anna.play_bots("durak", seats=2, deck=24))
        assert "Anna" in anna.find(".result tbody").inner_text()
    assert anna.complaints == []


def test_the_manuals_script_plays_from_the_page(server, cards, browser):  # noqa: F811
    rules = {id: {} for id in load_catalogue().house_rules(DURAK) if id != "no-trumps"}
    party = Party(server, house_rules=rules, rig={"seed": "manual"})
    script = example("building/wire.md", "js").replace("ws://localhost:8080", "ws" + cards[4:])
    with browser.new_page() as page:
        loaded = []
        page.on("response", loaded.append)
        page.set_default_timeout(PATIENCE * 1000)
        with page.expect_response("**/ListVariants"):
            page.goto(cards)
        assert all(each.url.startswith(cards) and each.status < 400 for each in loaded)

        for token in party.tokens:
            page.evaluate(f"token => {{ {script} }}", token)
        eventually(lambda: party.state().status == FINISHED)
