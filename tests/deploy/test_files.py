"""deploy/, as far as it can be checked without a container engine."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer.main

from kozyr.cli import serve
from tests.support.needs import need

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
TOOLS = Path(sys.executable).parent
FLAGS = typer.main.get_command(serve.app).params


def complaints(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.stdout + result.stderr if result.returncode else ""


def check_compose(path):
    return complaints(TOOLS / "check-jsonschema", "--builtin-schema", "vendor.compose-spec", path)


def check_kubernetes(path):
    return complaints(TOOLS / "kubernetes-validate", "--strict", path)


def check_unit(path):
    need(shutil.which("systemd-analyze"), "systemd-analyze")
    path.write_text(path.read_text().replace("/opt/kozyr/bin", str(TOOLS)))
    # It exits with 0 after an unknown key, so every line about our unit counts.
    result = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
    return "".join(line for line in result.stderr.splitlines() if path.name in line)


@pytest.mark.parametrize(
    ("pattern", "check", "key"),
    [
        ("compose.yaml", check_compose, "stop_grace_period"),
        ("kubernetes/*.yaml", check_kubernetes, "readinessProbe"),
        ("kozyr.service", check_unit, "ProtectHome"),
    ],
)
def test_a_file_is_valid_and_would_not_be_with_a_misspelt_key(tmp_path, pattern, check, key):
    text = "---\n".join(path.read_text() for path in sorted(DEPLOY.glob(pattern)))
    copy = tmp_path / f"kozyr{Path(pattern).suffix}"
    copy.write_text(text)
    assert check(copy) == ""
    copy.write_text(text.replace(key, key + "z"))
    assert key + "z" in check(copy)


def test_every_variable_is_a_real_setting():
    paths = [*DEPLOY.glob("*.*"), *DEPLOY.glob("kubernetes/*"), DEPLOY / "Dockerfile"]
    text = "".join(path.read_text() for path in paths)
    assert set(re.findall(r"KOZYR_[A-Z_]+", text)) <= {flag.envvar for flag in FLAGS}


def test_compose_sets_what_the_proxy_reads():
    read = set(re.findall(r'"\$(\w+)"', (DEPLOY / "haproxy.cfg").read_text()))
    proxy = (DEPLOY / "compose.yaml").read_text().partition("  proxy:")[2]
    assert read == set(re.findall(r"^ +([A-Z0-9_]+):", proxy, re.MULTILINE))


def test_the_image_has_all_that_the_wheel_needs_and_drops_root():
    text = re.sub(r"(?m)^#.*|\\\n", "", (DEPLOY / "Dockerfile").read_text())
    steps = [line.split(maxsplit=1) for line in text.splitlines() if line]
    last = dict(steps)
    known = "FROM WORKDIR COPY RUN ENV USER VOLUME EXPOSE HEALTHCHECK ENTRYPOINT CMD"
    assert set(last) == set(known.split())
    assert json.loads(last["ENTRYPOINT"]) + json.loads(last["CMD"]) == ["kozyr", "serve"]
    assert int(last["USER"].partition(":")[0]) > 0

    copies = [shlex.split(rest) for verb, rest in steps if verb == "COPY" and "--from" not in rest]
    sources = {source for *sources, _ in copies for source in sources}
    let_in = re.findall(r"(?m)^!(.*)", (DEPLOY / "Dockerfile.dockerignore").read_text())
    assert sources == set(let_in)
    assert all((ROOT / source).exists() for source in sources)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    for needed in *packages, project["project"]["readme"]:
        assert any(Path(needed).is_relative_to(source) for source in sources), needed


def test_the_manual_has_every_setting_with_its_default():
    manual = (ROOT / "docs/operating/guide.md").read_text()
    rows = dict(re.findall(r"(?m)^\| `(--[a-z-]+)[^`]*` \| ([^|]*) \|", manual))
    assert set(rows) == {flag.opts[0] for flag in FLAGS}
    for flag in FLAGS:
        name = flag.opts[0]
        assert flag.envvar == "KOZYR" + name[1:].upper().replace("-", "_")
        if isinstance(flag.show_default, str):
            assert rows[name] == flag.show_default.partition(";")[0], name
        elif flag.default:
            assert rows[name].strip("`") == str(flag.default), name
