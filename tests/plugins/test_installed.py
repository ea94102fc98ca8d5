"""Kozyr and its plugins as a user installs them: into an empty venv outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.plugins.examples import EXAMPLES, ROOT
from tests.support import server as support
from tests.support.needs import need
from tests.support.party import FINISHED, Party, call

NOT_SOURCE = (".*", "node_modules", "__pycache__", "target", "dist", "tests", "kozyr.db*")


def run(*command, cwd):
    environment = support.clean_environment()
    for name in ("PYTHONPATH", "VIRTUAL_ENV"):
        environment.pop(name, None)
    # uv does not read pip's settings, and a mirror is usually set only there.
    if mirror := os.environ.get("PIP_INDEX_URL"):
        environment.setdefault("UV_DEFAULT_INDEX", mirror)
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Venv:
    def __init__(self, home):
        self.home = home
        self.bin = home / "venv" / "bin"
        run(find_uv_bin(), "venv", "--python", sys.executable, "venv", cwd=home)

    def install(self, *requirements):
        pins = ["--constraints", ROOT / "requirements-dev.txt"]
        run(
            find_uv_bin(), "pip", "install", "--python", "venv", *pins, *requirements, cwd=self.home
        )

    def run(self, program, *arguments, folder=""):
        return run(self.bin / program, *arguments, cwd=self.home / folder)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, so that nothing installed can lean on the checkout."""
    copy = tmp_path_factory.mktemp("source") / "kozyr"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(*NOT_SOURCE))
    shutil.copy(ROOT / ".gitignore", copy)
    return copy


@pytest.fixture(scope="module")
def venv(tmp_path_factory, source):
    """Has Kozyr from its wheel, and only what the wheel asks for."""
    venv = Venv(tmp_path_factory.mktemp("user"))
    run(find_uv_bin(), "build", "--wheel", "--python", "venv", "-o", "dist", source, cwd=venv.home)
    venv.install(*venv.home.glob("dist/*.whl"))
    return venv


@pytest.fixture
def start_installed(venv, start_server, monkeypatch):
    monkeypatch.setattr(support, "KOZYR", [venv.bin / "kozyr"])
    monkeypatch.chdir(venv.home)
    return start_server


def assert_both_demos_finish(venv):
    where = venv.run("python", "-c", "import kozyr; print(kozyr.__file__)")
    assert Path(where.strip()).is_relative_to(venv.home)
    for id, seats in (("durak", 2), ("georgian-poker", 4)):
        printed = venv.run("kozyr", "demo", id, "--seed", "installed", "--lang", "en")
        _, places = printed.split(" Place ")
        assert len(re.findall(r"^\W+[1-4]\W+[A-Z]", places, re.MULTILINE)) == seats


def test_the_demos_finish_from_the_wheel(venv):
    assert_both_demos_finish(venv)


def test_the_demos_finish_from_a_git_url(source, tmp_path):
    need(shutil.which("git"), "git")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run(*git, *command, cwd=source)
    venv = Venv(tmp_path)
    venv.install(f"kozyr @ git+{source.as_uri()}")
    assert_both_demos_finish(venv)


def test_the_wheel_serves_the_web_table(start_installed):
    url = start_installed().http_url
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    static = ROOT / "clients" / "web" / "kozyr_web" / "static"
    with opener.open(f"{url}/", timeout=60) as page:
        assert page.read() == (static / "index.html").read_bytes()
    for file in [*static.rglob("*.js"), *static.rglob("*.css")]:
        with opener.open(f"{url}/{file.relative_to(static)}", timeout=60) as served:
            assert served.read() == file.read_bytes()


def test_the_examples_and_new_packages_install_and_play_over_grpc(venv, start_installed):
    venv.run("kozyr", "new-variant", "fresh")
    examples = shutil.copytree(EXAMPLES, venv.home / "examples")
    venv.install(examples / "crazy-eights", examples / "diamond-durak", "-e", "./fresh[test]")
    assert "2 passed" in venv.run("pytest", folder="fresh")
    venv.run("kozyr", "new-variant", "my-eights", "--from", "crazy-eights")
    venv.install("./my-eights")

    server = start_installed("--testing")
    ids = {"crazy-eights", "diamond-durak", "fresh", "my-eights"}
    assert ids < {variant.id for variant in call(server, "ListVariants").variants}
    for id in ids:
        state = Party(server, id, 3, rig={"seed": "installed"}).play_out()
        assert (state.status, len(state.result.places)) == (FINISHED, 3)


RULE_SOURCE = """
from msgspec import Struct
from kozyr.game import HouseRule, hookimpl
from kozyr_variants.durak import DurakRules

class Options(Struct, frozen=True):
    step: int = 1

class State(Struct, frozen=True):
    count: int = 0

class Rules(DurakRules):
    def make_move(self, state, seat, move, step):
        count = RULE.state_of(state).count + RULE.options_of(self).step
        return super().make_move(RULE.with_state(state, count=count), seat, move, step)

    def result_facts(self, state):
        return {**super().result_facts(state), RULE.id: RULE.state_of(state).count}

RULE = HouseRule(
    id="NAME", title="NAME", family=DurakRules, rules=Rules, options=Options, state=State
)

@hookimpl
def register_house_rules():
    return [RULE]
"""


def test_rules_from_separate_packages_combine_on_a_variant_from_a_third(venv, start_installed):
    """The two have classes, an option and state with the same names."""
    for name in "ones", "tens":
        venv.run("kozyr", "new-rule", name, "--for", "durak")
        (venv.home / name / f"kozyr_{name}.py").write_text(RULE_SOURCE.replace("NAME", name))
    examples = shutil.copytree(EXAMPLES, venv.home / "more-examples")
    venv.install("./ones", "./tens", examples / "diamond-durak", examples / "no-third-pass")

    server = start_installed("--testing")
    rules = {"tens": {"step": 10}, "jokers": {}, "ones": {}}
    party = Party(server, "diamond-durak", house_rules=rules, rig={"seed": "installed"})
    facts = party.play_out().result.facts
    moves = party.ask("ExportGame", 0).scenario.count('"move"')
    assert (facts["ones"], facts["tens"]) == (str(moves), str(10 * moves))

    options = {"schedule": [[{"cards": 2, "kind": "forehead"}] * 3]}
    rules = {"no-third-pass": {}, "forehead": {}}
    assert (
        Party(server, "raspisnoy", 3, options=options, house_rules=rules).play_out().result.places
    )
