"""The README's examples, run as they are printed. tests/clients/test_packages.py installs Kozyr."""

import re
import shutil
import subprocess

import pytest

from kozyr_client import Access, Client
from tests.clients.toolchains import BUILDS, CLIENTS, environment, need_node, run
from tests.plugins.installing import install

ROOT = CLIENTS.parent
BLOCKS = re.findall(r"```\w+\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
SERVE, ROOM, RUN_ROOM, HOUSE_RULES, NODE_TEST, RUN_NODE_TEST = BLOCKS


def test_a_server_with_no_flags_runs_the_card_room(start_server, tmp_path):
    assert SERVE.splitlines()[-1].split("#")[0].split() == ["kozyr", "serve"]
    server = start_server()
    (tmp_path / "room.py").write_text(ROOM, "utf-8")
    env = environment(ADDRESS=server.address, KOZYR_DB=str(server.db), PYTHONUNBUFFERED="1")
    command = ["bash", "-ec", RUN_ROOM.replace("python", "exec python")]
    with subprocess.Popen(
        command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True
    ) as room:
        try:
            links = dict(room.stdout.readline().split() for _ in range(2))
            with Client(server.address) as client:
                client.resign(Access.from_link(links["anna"]))
            assert room.stdout.read() == "{'anna': -10, 'boris': 10}\n"
        finally:
            room.kill()


@pytest.mark.slow
def test_the_house_rule_commands(tmp_path):
    before, after = re.split(r"(?m)^pip install -e \./six-beats-ace .*$", HOUSE_RULES)
    assert "Jokers" in run(tmp_path, "bash", "-ec", before)

    install(tmp_path / "site", "kozyr-six-beats-ace")
    fewer_games = after.replace("kozyr check", "kozyr check --games 1 --jobs 1")
    path = f"{tmp_path / 'site'}:{tmp_path / 'six-beats-ace'}"
    env = {"PYTHONPATH": path, "XDG_CONFIG_HOME": str(tmp_path)}
    assert "kozyr play --resume" in run(tmp_path, "bash", "-ec", fewer_games, **env)


@pytest.mark.toolchain
@BUILDS[0]
@BUILDS[1]
def test_the_node_test_passes(tmp_path):
    need_node()
    pack, *commands = RUN_NODE_TEST.splitlines()
    # `npm ci` has been run, and other tests are using what it installed.
    run(ROOT, "bash", "-ec", pack.replace("npm ci && ", ""))
    packed = tmp_path / "kozyr/clients/typescript"
    packed.mkdir(parents=True)
    for tarball in (CLIENTS / "typescript").glob("kozyr-client-*.tgz"):
        shutil.move(tarball, packed)

    (project := tmp_path / "project").mkdir()
    (project / "deal.test.mjs").write_text(NODE_TEST, "utf-8")
    script = "\n".join(commands).replace("path/to", str(tmp_path))
    assert "pass 1" in run(project, "bash", "-ec", script)
