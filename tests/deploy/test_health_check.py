import json
import re
import subprocess
import sys
from pathlib import Path

from tests.support.server import clean_environment

DOCKERFILE = Path(__file__).parents[2] / "deploy/Dockerfile"


def test_the_images_health_check_ignores_a_proxy(server):
    *_, code = json.loads(re.search(r"HEALTHCHECK.*\n +CMD (.*)", DOCKERFILE.read_text())[1])
    command = [sys.executable, "-c", code.replace("http://127.0.0.1:8080", server.http_url)]
    # The gRPC port stands for a proxy that cannot reach the container.
    env = clean_environment(http_proxy=f"http://{server.address}", no_proxy="", NO_PROXY="")
    assert subprocess.run(command, env=env, timeout=60).returncode == 0
