"""Running Node, Go and Maven."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.support.needs import need
from tests.support.server import clean_environment

CLIENTS = Path(__file__).parents[2] / "clients"
TOOLS = Path(sys.executable).parent  # has `kozyr` and `buf`
MAVEN = ["mvn", "--batch-mode", "--no-transfer-progress"]

# The builds write into clients/, so the tests that use them take turns in one worker.
BUILDS = [pytest.mark.xdist_group("clients"), pytest.mark.timeout(900)]


def environment(**extra):
    path = os.pathsep.join([str(TOOLS), os.environ["PATH"]])
    return clean_environment(**{"PATH": path, "KOZYR": str(TOOLS / "kozyr"), **extra})


def run(folder, *command, **env):
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(**env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout[-8000:]
    return done.stdout


def need_node():
    need(_version_of("node", "--version") >= (20, 3), "Node 20.3 or later")
    need((CLIENTS / "typescript/node_modules").exists(), "`npm ci` in clients/typescript")


def need_go():
    need(_version_of("go", "version") >= (1, 26), "Go 1.26 or later")


def need_java():
    need(_version_of("javac", "-version") >= (17,) and shutil.which("mvn"), "Java 17 and Maven")


@cache
def _version_of(*command):
    if not shutil.which(command[0]):
        return ()
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return tuple(map(int, re.findall(r"\d+", output)[:2]))
