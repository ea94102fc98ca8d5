"""Kozyr at any commit, taken from git, for a process of its own to run on today's dependencies."""

import io
import os
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from tests.support.needs import need

FIRST_RELEASE = "44d9214"
SECOND_RELEASE = "63292ca"
ROOT = Path(__file__).parents[2]


def need_history():
    command = ["git", "cat-file", "-e", FIRST_RELEASE]
    found = shutil.which("git") and subprocess.run(command, cwd=ROOT, capture_output=True)
    need(found and found.returncode == 0, "the history in git")


@contextmanager
def kozyr_at(commit):
    """Its `tree`, and the `env` in which Python imports it in place of today's."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        tree = Path(folder)
        pyproject = tomllib.loads((tree / "pyproject.toml").read_text(encoding="utf-8"))
        packages = pyproject["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
        path = [(tree / package).parent for package in packages]
        # Of two distributions with one name, only the first on the path gives entry points.
        version = pyproject["project"]["version"]
        (metadata := path[0] / f"kozyr-{version}.dist-info").mkdir()
        (metadata / "METADATA").write_text(f"Name: kozyr\nVersion: {version}\n")
        variants = pyproject["project"]["entry-points"]["kozyr.variants"]
        lines = ["[kozyr.variants]", *map(" = ".join, variants.items())]
        (metadata / "entry_points.txt").write_text("\n".join(lines))
        yield SimpleNamespace(tree=tree, env={"PYTHONPATH": os.pathsep.join(map(str, path))})
