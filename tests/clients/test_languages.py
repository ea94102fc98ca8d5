"""The suites in other languages. Each starts a server of its own."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.needs import need
from tests.support.server import clean_environment

ROOT = Path(__file__).parents[2]
TOOLS = Path(sys.executable).parent  # has `kozyr` and `buf`
SCENARIOS = len(list(ROOT.glob("tests/scenarios/**/*.json")))

pytestmark = pytest.mark.timeout(900)


def run(language, *command, input=None):
    path = os.pathsep.join([str(TOOLS), os.environ["PATH"]])
    with subprocess.Popen(
        command,
        cwd=ROOT / "clients" / language,
        env=clean_environment(PATH=path, KOZYR=str(TOOLS / "kozyr")),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(input)
        finally:
            # A suite that crashes or is interrupted would leave its server running.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 0, output
    return output


def version_of(*command):
    if not shutil.which(command[0]):
        return ()
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return tuple(map(int, re.findall(r"\d+", output)[:2]))


def test_typescript(server):
    need(version_of("node", "--version") >= (20, 3), "Node 20.3 or later")
    need((ROOT / "clients/typescript/node_modules").exists(), "`npm ci` in clients/typescript")
    assert int(re.search(r"pass (\d+)", run("typescript", "npm", "test"))[1]) > SCENARIOS

    readme = (ROOT / "clients/typescript/README.md").read_text("utf-8")
    example = re.search(r"```js\n(.*?)```", readme, re.DOTALL)[1]
    script = example.replace("http://127.0.0.1:8080", server.http_url)
    assert "places by seat: [" in run("typescript", "node", "--input-type=module", input=script)


def test_go():
    need(version_of("go", "version") >= (1, 26), "Go 1.26 or later")
    run("go", "go", "generate")
    output = run("go", "go", "test", "-count=1", "-parallel=4", "-v")
    assert output.count("--- PASS: TestScenarios/") == SCENARIOS


def test_java():
    need(version_of("javac", "-version") >= (17,) and shutil.which("mvn"), "Java 17 and Maven")
    output = run("java", "mvn", "--batch-mode", "--no-transfer-progress", "test")
    assert int(re.search(r"Tests run: (\d+)", output)[1]) > SCENARIOS
