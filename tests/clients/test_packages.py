"""What `make packages` builds works in an empty folder, by the words of each README."""

import json
import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict

from kozyr.plugins.loading import load_catalogue
from kozyr.v1.game_service_pb2 import CreateTableRequest
from kozyr_variants.durak import DURAK
from tests.clients.toolchains import BUILDS, CLIENTS, TOOLS, need_go, need_java, need_node, run
from tests.web.conftest import browser  # noqa: F401

ROOT = CLIENTS.parent
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
WON_OR_DREW = r"places by seat: \[\s*[12],? [12]\s*\]"

pytestmark = [*BUILDS, pytest.mark.toolchain]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Stands for a clone in which `make packages` was run. It has none of the other sources."""
    need_node()
    need_java()
    folder = tmp_path_factory.mktemp("kozyr")
    run(ROOT, "make", "--old-file=.venv/.ready", "packages", f"DIST={folder / 'dist'}")
    shutil.copytree(CLIENTS / "go", folder / "clients/go")
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(folder, "uv", "venv", "--python", sys.executable, ".")
    return folder


@pytest.fixture(scope="module")
def follow_readme(release, venv, server, tmp_path_factory):
    """Saves the README's files and runs its commands, once. Gives the folder and the output."""
    followed = {}

    def follow(language):
        if language in followed:
            return followed[language]
        if language != "python":
            follow("python")  # installs the server that their tests start
        folder = tmp_path_factory.mktemp(language)
        page = (CLIENTS / language / "README.md").read_text("utf-8")
        page = page.replace("path/to/kozyr", str(release)).replace("pip install", "uv pip install")
        page = page.replace("http://127.0.0.1:8080", server.http_url)
        page = page.replace("127.0.0.1:50051", server.address)
        for code, name in re.findall(r"```\w+\n((?://|#|<!--) (\S+\.\w+).*?)```", page, re.DOTALL):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(code, "utf-8")
        script = re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1]
        path = os.pathsep.join([str(venv / "bin"), os.environ["PATH"], str(TOOLS)])
        env = {"PATH": path, "VIRTUAL_ENV": str(venv), "KOZYR": str(venv / "bin/kozyr")}
        followed[language] = folder, run(folder, "bash", "-ec", script, **env)
        return followed[language]

    return follow


def test_the_packages_have_the_servers_version(release):
    assert {file.name for file in (release / "dist").glob("kozyr*")} == {
        f"kozyr-{VERSION}-py3-none-any.whl",
        f"kozyr-client-{VERSION}.tgz",
        f"kozyr-client-{VERSION}.jar",
        f"kozyr-proto-{VERSION}.tar.gz",
    }


@pytest.mark.parametrize(
    ("language", "tests_passed"),
    [("python", "1 passed"), ("typescript", "pass 1"), ("go", "PASS"), ("java", "places")],
)
def test_a_game_by_the_readme(follow_readme, language, tests_passed):
    if language == "go":
        need_go()
    _, output = follow_readme(language)
    assert re.search(WON_OR_DREW, output), output
    assert tests_passed in output


def test_the_typescript_game_runs_in_a_browser(follow_readme, server, browser):  # noqa: F811
    folder, _ = follow_readme("typescript")
    esbuild = CLIENTS / "typescript/node_modules/.bin/esbuild"
    run(folder, esbuild, "game.mjs", "--bundle", "--format=esm", "--outfile=bundle.js")
    page = browser.new_page()
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    page.route("**/bundle.js", lambda route: route.fulfill(path=folder / "bundle.js"))
    page.goto(f"{server.http_url}/healthz")
    with page.expect_console_message(lambda line: "places by seat" in line.text) as said:
        page.evaluate("import('/bundle.js').then(() => {})")
    assert len(said.value.args[1].json_value()) == 2
    assert sockets == [f"ws://127.0.0.1:{server.http_port}/kozyr.v1.GameService/Play"]


def test_the_proto_archive_is_all_that_protoc_needs(release, tmp_path):
    shutil.unpack_archive(release / f"dist/kozyr-proto-{VERSION}.tar.gz", tmp_path)
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", "--python_out=."]
    run(tmp_path, *protoc, "proto/kozyr/v1/game_service.proto")
    made = Path("kozyr/v1/game_service_pb2.py")
    assert (tmp_path / made).read_text() == (ROOT / "server" / made).read_text()


def with_table(language, table):
    """The README's file, the command that runs it, and the edits that make it play this table."""
    wire = ParseDict(table, CreateTableRequest()).SerializeToString()
    if language == "python":
        keywords = f"**{ {'house_rules' if k == 'houseRules' else k: v for k, v in table.items()} }"
        return "test_game.py", "pytest -s", {'"durak", seats=2': keywords}
    if language == "typescript":
        return "game.mjs", "node game.mjs", {'{ variant: "durak" }': json.dumps(table)}
    if language == "go":
        parse = f"check(proto.Unmarshal([]byte{{{str(list(wire))[1:-1]}}}, request))"
        edits = {
            '&pb.CreateTableRequest{Variant: "durak"}': "request",
            "defer kozyr.Close()": f"request := &pb.CreateTableRequest{{}}; {parse}",
            '"kozyr/client"': '"kozyr/client"; "google.golang.org/protobuf/proto"',
        }
        return "main.go", "go run .", edits
    parse = f'parseFrom(java.util.HexFormat.of().parseHex("{wire.hex()}"))'
    edits = {'newBuilder().setVariant("durak")': parse, "kozyr) {": "kozyr) throws Exception {"}
    return "src/test/java/GameTest.java", "mvn -q test", edits


@pytest.mark.parametrize("language", ["python", "typescript", "go", "java"])
def test_the_readmes_loop_survives_the_house_rules(follow_readme, language, tmp_path):
    """The bot attacks, so the player is offered `swap` out of turn, and later `call`."""
    if language == "go":
        need_go()
    rules = {id: {} for id in load_catalogue().house_rules(DURAK) if id != "no-trumps"}
    assert {"trump-swap", "cheating"} < rules.keys()
    seat = int(language == "python")  # that README seats its bot first
    hands = ["6C 7C 8C 9C TC JC", "6S 6H 6D 7S 7H 7D"][:: -1 if seat else 1]
    table = {
        "variant": "durak",
        "options": {"first_attacker": 1 - seat},
        "houseRules": rules,
        "rig": {"seed": "readme", "deals": [{"hands": hands, "stock": "AC"}]},
    }
    folder = shutil.copytree(follow_readme(language)[0], tmp_path / "game", symlinks=True)
    name, command, edits = with_table(language, table)
    code = (folder / name).read_text("utf-8")
    for old, new in edits.items():
        assert old in code
        code = code.replace(old, new)
    (folder / name).write_text(code, "utf-8")
    assert re.search(WON_OR_DREW, run(folder, *command.split()))
