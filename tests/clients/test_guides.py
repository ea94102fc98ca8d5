"""The pages for frontend authors say what is so."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from kozyr.errors import Reason
from kozyr.v1 import game_service_pb2, table_pb2
from kozyr_client import Client
from tests.clients.toolchains import run
from tests.support.needs import need
from tests.support.server import run_kozyr

ROOT = Path(__file__).parents[2]
FRONTENDS = "".join(
    (ROOT / "docs/building" / page).read_text("utf-8") for page in ("frontend.md", "wire.md")
)


def test_the_generated_references_and_the_scenario_schema_are_current():
    command = [sys.executable, "-m", "scripts.api_docs", "--check"]
    check = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert check.returncode == 0, check.stderr


def test_the_reference_has_every_message_and_reason_and_no_broken_link():
    page = (ROOT / "docs/reference/api.md").read_text("utf-8")
    for module in game_service_pb2, table_pb2:
        for name in module.DESCRIPTOR.message_types_by_name:
            assert f"`{name}`" in page or f"### {name}\n" in page
    for reason in Reason:
        assert f"| `{reason.name}` | {reason.status} |" in page
    headings = [heading.lower() for heading in re.findall(r"^#+ (\w+)$", page, re.MULTILINE)]
    assert len(headings) == len(set(headings))
    assert set(re.findall(r"\]\(#(\w+)\)", page)) <= set(headings)


def run_example(number, folder, **env):
    need(all(map(shutil.which, ["bash", "curl", "jq"])), "bash, curl and jq")
    script = re.findall(r"```bash\n(.*?)```", FRONTENDS, re.DOTALL)[number]
    return run(folder, "bash", "-c", script, **env)


def test_a_whole_game_by_curl(server, tmp_path):
    assert '"places"' in run_example(0, tmp_path, URL=server.http_url)
    assert run_kozyr("verify", tmp_path / "game.json").stdout.startswith("Verified: durak")


def test_the_reason_in_a_json_error(server, tmp_path):
    assert run_example(1, tmp_path, URL=server.http_url) == "INVALID_SEATS\n"


def test_following_a_table_from_a_shell(server, tmp_path):
    with Client(server.address, language="en") as client:
        host = client.create_table("durak", 2, {"deck": 24}, bot_delay=0.02)
        for name in "Ян", "Bob":
            client.add_bot(host, name=name)
        told = run_example(2, tmp_path, URL=server.http_url, TOKEN=host.watch_token)
        assert told.splitlines() == [e.text for e in client.list_events(host) if e.text]
    assert "Ян" in told
    assert "token" in run_example(2, tmp_path, URL=server.http_url, TOKEN="forged")
