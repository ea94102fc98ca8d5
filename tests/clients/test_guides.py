"""The pages for frontend authors say what is so."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from kozyr.errors import Reason
from kozyr.v1 import game_service_pb2, table_pb2
from tests.support.needs import need
from tests.support.server import clean_environment, run_kozyr

ROOT = Path(__file__).parents[2]


def test_the_generated_references_and_the_scenario_schema_are_current():
    command = [sys.executable, ROOT / "scripts/api_docs.py", "--check"]
    check = subprocess.run(command, capture_output=True, text=True)
    assert check.returncode == 0, check.stderr


def test_the_reference_has_every_message_and_reason_and_no_broken_link():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    for module in game_service_pb2, table_pb2:
        for name in module.DESCRIPTOR.message_types_by_name:
            assert f"`{name}`" in page or f"### {name}\n" in page
    for reason in Reason:
        assert f"| `{reason.name}` | {reason.status} |" in page
    headings = [heading.lower() for heading in re.findall(r"^#+ (\w+)$", page, re.MULTILINE)]
    assert len(headings) == len(set(headings))
    assert set(re.findall(r"\]\(#(\w+)\)", page)) <= set(headings)


def test_a_whole_game_by_curl(server, tmp_path):
    need(all(map(shutil.which, ["bash", "curl", "jq"])), "bash, curl and jq")
    page = (ROOT / "docs/frontends.md").read_text("utf-8")
    script = re.search(r"```bash\n(.*?)```", page, re.DOTALL)[1]
    env = clean_environment(URL=server.http_url)
    game = subprocess.run(
        ["bash", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert game.returncode == 0, game.stderr
    assert '"places"' in game.stdout
    assert run_kozyr("verify", tmp_path / "game.json").stdout.startswith("Verified: durak")
