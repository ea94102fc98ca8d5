"""docs/rules/guide.md: its code runs, and its reference is whole."""

import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kozyr import game
from kozyr.game import Chance, Rules, Step, Variant
from kozyr.plugins import hookspecs, load_catalogue
from kozyr.testing import CheckError, check_variant
from kozyr.testing.scaffold.base import Base
from kozyr_variants import durak, poker
from scripts import plugin_reference
from tests.plugins.examples import ROOT
from tests.plugins.installing import install
from tests.support.party import Party, call
from tests.support.server import clean_environment

PAGE = (ROOT / "docs/rules/guide.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"<!-- ([a-z ]+)(?:: (\S+))? -->\n```\w+\n(.*?)```", PAGE, re.DOTALL)


def block(kind):
    (text,) = [text for marked, _, text in BLOCKS if marked == kind]
    return text


def listed_under(heading):
    """What the first column of the section's tables has in code type."""
    section = PAGE.split(f"# {heading}\n")[1].split("\n#")[0]
    cells = re.findall(r"^\| (`.*?`) \|", section, re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`(.*?)`", cell)}


def test_the_tutorial_and_the_upgrade_work_as_written(tmp_path, start_server):
    package, site = tmp_path / "six-beats-ace", tmp_path / "site"
    settings = {"PYTHONPATH": f"{site}:{package}", "PYTHONDONTWRITEBYTECODE": "1"}
    printed = []
    for kind, file, text in BLOCKS:
        if kind == "run":
            command = [sys.executable, "-m", *shlex.split(text)]
            folder = package if package.exists() else tmp_path
            environment = clean_environment(**settings)
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
            assert done.returncode == 0, (done.stdout + done.stderr).decode()
            printed.append(done.stdout.decode())
            install(site, "kozyr-six-beats-ace")
        elif kind == "file":
            (package / file).write_text(text, "utf-8")
    _, tested, played = printed
    assert "2 passed" in tested
    assert "Six beats ace" in played

    server = start_server(env=settings)
    rules = {"six-beats-ace": {"trump_six": True}}
    party = Party(server, options={"deck": 24}, house_rules=rules)
    with (package / "kozyr_six_beats_ace.py").open("a", encoding="utf-8") as source:
        source.write(block("append"))
    server.restart()
    party.play_out()
    assert party.ask("GetTable", 0).table.house_rule_versions == {"six-beats-ace": 1}
    seated = party.ask("Rematch", 0)
    table = call(server, "GetTable", seated.seat_token, table_id=seated.table_id).table
    assert table.house_rule_versions == {"six-beats-ace": 2}
    assert not table.house_rules["six-beats-ace"]


def test_the_leak_is_reported_as_shown(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    names = {}
    exec(block("leak"), names)
    with pytest.raises(CheckError) as caught:
        check_variant(durak.DURAK.derive(id="helpful", title="Helpful", rules=names["Helpful"]))
    report = str(caught.value).replace(str(caught.value.scenario.parent), "FOLDER")
    shown = re.sub(r"\S+/kozyr-check-\w+", "FOLDER", block("leak report"))
    assert outline(report) == outline(shown)


def outline(report):
    """Without the cards, numbers and move that happened to be sampled."""
    return re.sub(r"after: .*|\b(\d+|[2-9TJQKA][SCDH])\b|a spectator|seat \d", "_", report).split()


@pytest.mark.parametrize("id", ["durak", "raspisnoy"])
def test_the_guide_and_a_new_package_lead_with_the_same_methods_and_calls(id):
    catalogue = load_catalogue()
    variant = catalogue.newest(id)
    readme = Base(catalogue, variant, variant.rules, set()).overridable
    first = re.findall(r"^- `(\w+)", readme.split("## The other rules")[0], re.MULTILINE)
    dozen = PAGE.split("## The dozen")[1].split("###")[0]
    rows = re.findall(r"^\| `(\w+)` \|.*\| `(\w+)` \|", dozen, re.MULTILINE)
    assert sorted(first) == sorted(row[id != "durak"] for row in rows)

    (tree,) = [text for kind, name, text in BLOCKS if (kind, name) == ("calls", id)]
    latest = {}
    for line in tree.splitlines():
        latest[depth := len(line) - len(line.lstrip())] = line.strip()
        for name in line.strip().split(", ") if depth else ():
            assert re.search(rf"- `{name}\(.*Called by .*`{latest[depth - 2]}`", readme), name


def test_the_visibility_shown_is_the_pinned_one():
    pinned = Path(ROOT, "tests/testing/conformance/visibility/durak.txt")
    assert block("visibility") == pinned.read_text()


def test_the_reference_has_every_rule_and_field():
    reference = "\n".join(plugin_reference.page())
    for module in game, durak, poker:
        for kind in filter(inspect.isclass, map(vars(module).get, module.__all__)):
            if issubclass(kind, Rules):
                methods = [name for name, _ in inspect.getmembers(kind, inspect.isfunction)]
                assert not [m for m in methods if m[0] != "_" and f"| `{m}(" not in reference]
    for kind in (
        durak.DurakState,
        durak.Bout,
        poker.PokerState,
        game.Zone,
        game.Row,
        game.Result,
        Variant,
        game.HouseRule,
    ):
        own = set(kind.__struct_fields__) - set(game.GameState.__struct_fields__)
        section = reference.split(f"### {kind.__name__}\n")[1].split("###")[0]
        assert not [name for name in own if f"| `{name}` |" not in section]


def test_every_hook_field_and_call_is_documented():
    hooks = [name for name, hook in vars(hookspecs).items() if hasattr(hook, "kozyr_spec")]
    assert hooks
    assert all(f"`{hook}()`" in PAGE for hook in hooks)

    offered = {call.partition("(")[0] for call in listed_under("What a step offers")}
    assert offered == {
        f"{owner}.{name}"
        for owner, kind in (("step", Step), ("step.chance", Chance))
        for name, _ in inspect.getmembers(kind, inspect.isfunction)
        if not name.startswith("_")
    }
    keywords = set(inspect.signature(check_variant).parameters) - {"variant"}
    assert listed_under("Checking a plugin") == keywords
