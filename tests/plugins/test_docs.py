"""docs/plugins.md: its code runs, and its reference is whole."""

import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kozyr.game import Chance, Rules, Step, Variant
from kozyr.plugins import hookspecs, load_catalogue
from kozyr.testing import CheckError, check_variant
from kozyr_variants import durak, poker
from tests.plugins.examples import ROOT
from tests.plugins.installing import install
from tests.support.server import clean_environment

PAGE = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"<!-- ([a-z ]+)(?:: (\S+))? -->\n```\w+\n(.*?)```", PAGE, re.DOTALL)


def block(kind):
    (text,) = [text for marked, _, text in BLOCKS if marked == kind]
    return text


def listed_under(heading):
    """What the first column of the section's tables has in code type."""
    section = PAGE.split(f"# {heading}\n")[1].split("\n#")[0]
    cells = re.findall(r"^\| (`.*?`) \|", section, re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`(.*?)`", cell)}


def members(kind):
    for name, member in inspect.getmembers(kind):
        if inspect.isfunction(member):
            name += f"({', '.join(list(inspect.signature(member).parameters)[1:])})"
        if not name.startswith("_"):
            yield name


def test_the_tutorial_works_as_written(tmp_path):
    package, site = tmp_path / "six-durak", tmp_path / "site"
    environment = clean_environment(PYTHONPATH=f"{site}:{package}", PYTHONDONTWRITEBYTECODE="1")
    printed = []
    for kind, file, text in BLOCKS:
        if kind == "run":
            command = [sys.executable, "-m", *shlex.split(text)]
            folder = package if package.exists() else tmp_path
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
            assert done.returncode == 0, (done.stdout + done.stderr).decode()
            printed.append(done.stdout.decode())
            install(site, "kozyr-six-durak")
        elif file:
            before = (package / file).read_text() if kind == "append" else ""
            (package / file).write_text(before + text)
    _, tested, played = printed
    assert "2 passed" in tested
    assert "Six Durak" in played

    catalogue = load_catalogue([package / "kozyr_six_durak.py"])
    assert catalogue.find("six-durak", 1)
    assert catalogue.newest("six-durak").version == 2


def test_the_leak_is_reported_as_shown(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    names = {}
    exec(block("leak"), names)
    with pytest.raises(CheckError) as caught:
        check_variant(durak.DURAK.derive(id="helpful", title="Helpful", rules=names["Helpful"]))
    report = str(caught.value).replace(str(caught.value.scenario.parent), "FOLDER")
    shown = re.sub(r"\S+/kozyr-check-\w+", "FOLDER", block("leak report"))
    assert report.split() == shown.split()


def test_the_visibility_shown_is_the_pinned_one():
    pinned = Path(ROOT, "tests/testing/conformance/visibility/durak.txt")
    assert block("visibility") == pinned.read_text()


def test_every_rule_of_every_game_is_listed():
    assert listed_under("Rules of every game") == set(members(Rules))


@pytest.mark.parametrize(("family", "name"), [(durak, "Durak"), (poker, "poker")])
def test_every_rule_of_a_family_is_listed(family, name):
    exported = [getattr(family, name) for name in family.__all__]
    kinds = [kind for kind in exported if inspect.isclass(kind) and issubclass(kind, Rules)]
    rules = {rule for kind in kinds for rule in members(kind)} - set(members(Rules))
    assert listed_under(f"Rules of {name}") == rules


def test_every_hook_field_and_call_is_documented():
    hooks = [name for name, hook in vars(hookspecs).items() if hasattr(hook, "kozyr_spec")]
    assert hooks
    assert all(f"`{hook}()`" in PAGE for hook in hooks)
    assert listed_under("The variant") == set(Variant.__struct_fields__)

    offered = {call.partition("(")[0] for call in listed_under("What a step offers")}
    assert offered == {
        f"{owner}.{name}"
        for owner, kind in (("step", Step), ("step.chance", Chance))
        for name, _ in inspect.getmembers(kind, inspect.isfunction)
        if not name.startswith("_")
    }
    keywords = set(inspect.signature(check_variant).parameters) - {"variant"}
    assert listed_under("Checking a variant") == keywords
