"""Each library's own suite, which runs the scenarios. Each starts its own server."""

import re

import pytest

from tests.clients.toolchains import BUILDS, CLIENTS, MAVEN, need_go, need_java, need_node, run

SCENARIOS = len(list(CLIENTS.parent.glob("tests/scenarios/**/*.json")))

pytestmark = [*BUILDS, pytest.mark.toolchain]


def test_typescript():
    need_node()
    assert int(re.search(r"pass (\d+)", run(CLIENTS / "typescript", "npm", "test"))[1]) > SCENARIOS


def test_go():
    need_go()
    output = run(CLIENTS / "go", "go", "test", "-count=1", "-parallel=4", "-v")
    assert output.count("--- PASS: TestScenarios/") == SCENARIOS


def test_java():
    need_java()
    output = run(CLIENTS / "java", *MAVEN, "test")
    assert int(re.search(r"Tests run: (\d+)", output)[1]) > SCENARIOS
