"""`kozyr variants`, `check`, `new-variant` and `new-rule`."""

import re
import shlex
import sys

import pytest

from kozyr.cli.app import main
from kozyr.plugins import load_catalogue
from kozyr.testing import check_scenario
from tests.plugins import broken_rules
from tests.plugins.examples import FILES
from tests.plugins.installing import house_rules, install

LOSES_THE_DISCARD = "def discard(self, state, step): return state"


@pytest.fixture
def kozyr(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and gives its exit code and all that it printed."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kozyr", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        code, printed = stopped.value.code, "".join(capsys.readouterr())
        return (1, printed + code) if isinstance(code, str) else (code, printed)

    return run


@pytest.fixture
def installed(tmp_path, monkeypatch):
    modules = []

    def add(name, source):
        install(tmp_path / "site", name, source)
        monkeypatch.syspath_prepend(tmp_path / "site")
        modules.append(name.replace("-", "_"))

    yield add
    for module in modules:
        sys.modules.pop(module, None)


def test_variants_lists_origins_versions_and_failures(kozyr, installed):
    installed("broken", "raise RuntimeError('[bold]no')")
    installed("mine", house_rules(("mine", 1, ""), ("mine", 2, "")))
    code, printed = kozyr("variants", "--plugin", FILES["crazy-eights"])
    rows = [re.split(r" {2,}", line) for line in printed.splitlines()]
    assert code == 0
    assert ["durak", "1", "2-8", "Durak", "kozyr (kozyr_variants.durak.throw_in)"] in rows
    assert ["crazy-eights", "1", "2-7", "Crazy Eights", str(FILES["crazy-eights"])] in rows
    assert [row[1] for row in rows if row[0] == "mine"] == ["1", "2"]
    assert ["Failed to load broken (broken): RuntimeError: [bold]no"] in rows


def test_variants_shows_the_options_of_one(kozyr):
    code, printed = kozyr("variants", "fixed-trump-poker")
    rows = [re.split(r" {2,}", line)[:3] for line in printed.splitlines()]
    assert code == 0
    assert ["trump_suit", '"H"', "C, D, H, S"] in rows
    assert ["deck", "36", "32, 36, 52"] in rows
    assert "full_deal_trump" not in printed


def test_variants_shows_house_rules(kozyr):
    def rows(*arguments):
        _, printed = kozyr("variants", *arguments, "--plugin", broken_rules.__file__)
        return [re.split(r" {2,}", line)[:4] for line in printed.splitlines()]

    assert ["trump-swap", "1", "Trump swap", "durak, transfer-durak"] in rows()
    (knock,) = [row for row in rows("durak") if row[0] == "knock"]
    assert "knock-names-its-seat" in knock[2]  # it has the same verb
    assert not [row for row in rows("durak") if row[0] == "forehead"]
    assert ["cursed", "false", "true, false"] in rows("cursed")


def test_the_command_that_a_failed_house_rule_prints_fails_again(kozyr):
    code, printed = kozyr(
        "check", "cursed", "--seats", 2, "--games", 8, "--plugin", broken_rules.__file__
    )
    assert code == 1
    assert re.match(r"The smallest combination that fails is \S*durak \+ cursed\.\n", printed)
    command = re.search(r"again: +kozyr (.*)", printed)[1]
    assert "--rule cursed:cursed=true --alone" in command
    assert kozyr(*shlex.split(command))[1].splitlines()[:7] == printed.splitlines()[:7]


def test_plugin_files_that_import_each_other_are_checked_in_a_second_process(kozyr, tmp_path):
    (tmp_path / "sizes.py").write_text("SMALL = 5")
    mine = tmp_path / "mine.py"
    mine.write_text("import sizes\n" + house_rules(("mine", 1, "hand_size = sizes.SMALL")))
    code, printed = kozyr(
        "check", "mine", "--rule", "jokers", "--alone", "--games", 1, "--plugin", mine
    )
    assert (code, printed.splitlines()[0]) == (0, "mine + jokers passed.")


def test_check_passes_a_plugin_file(kozyr):
    flags = ["--plugin", FILES["crazy-eights"], "--games", 2, "--seats", 3, "--seats", 5]
    code, printed = kozyr("check", "crazy-eights", *flags)
    assert code == 0
    assert "seats:   3, 5" in printed
    assert "zone hand: its owner" in printed


def test_the_command_and_scenario_that_a_failure_prints_work(kozyr, tmp_path):
    file = tmp_path / "my rules.py"
    file.write_text(house_rules(("lossy", 1, LOSES_THE_DISCARD)))
    code, printed = kozyr("check", "lossy", "--plugin", file)
    assert code == 1
    assert "Cards are lost" in printed
    details = dict(re.findall(r"^  (\w+): +(.*)$", printed, re.MULTILINE))
    assert kozyr("scenario", details["scenario"], "--plugin", file)[0] == 0
    _, again = kozyr(*shlex.split(details["again"])[1:])
    assert again.splitlines()[:5] == printed.splitlines()[:5]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["variants", "durac"], "Did you mean durak?"),
        (["check", "durac"], "Did you mean durak?"),
        (["check", "durak", "--options", "deck=52"], "takes a JSON object"),
        (["check", "durak", "--options", '{"deck": 5}'], "The option deck is not valid"),
        (["check", "durak", "--games", 1, "--golden", "no/such/folder"], "No such file"),
        (["new-variant", "mine", "--from", "durac"], "Did you mean durak?"),
        (["new-variant", "durak"], "write --from durak"),
        (["new-variant", "client"], "kozyr_client exists already"),
        (["new-variant", "../mine"], "cannot be a variant's id"),
        (["new-variant", "дурак"], "Latin letters"),
        (["new-variant", " - "], "cannot be a variant's id"),
        (["new-variant", "x" * 300], "up to 60"),
        (["variants", "trump-swop"], "Did you mean trump-swap?"),
        (["check"], "Name a variant or a house rule"),
        (["check", "--rule", "joker"], "Did you mean jokers?"),
        (["check", "durak", "--rule", "forehead"], "forehead does not fit durak"),
        (["check", "jokers", "--rule", "forehead"], "No installed variant takes"),
        (["check", "durak", "--rule", "jokers:wild=true"], "wild"),
        (["check", "durak", "--rule", "jokers,cheating"], "--rule ID:NAME=VALUE for each rule"),
        (["check", "jokers", "--seats", 9], "not 9"),
        (["new-rule", "mine", "--for", "durac"], "Did you mean durak?"),
        (["new-rule", "jokers", "--for", "durak"], "jokers is installed already"),
        (["new-rule", "../mine", "--for", "durak"], "cannot be a house rule's id"),
    ],
)
def test_a_mistake_is_explained_and_leaves_nothing_behind(kozyr, tmp_path, arguments, says):
    code, printed = kozyr(*arguments)
    assert code == 1
    assert says in printed
    assert not list((tmp_path / "work").iterdir())


@pytest.mark.parametrize("source", ["def broken(:", house_rules(("mine", 1, LOSES_THE_DISCARD))])
@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "mine", "--games", 1],
        ["scenario", "mine.json"],
        ["arena", "mine", "--bots", "basic,basic", "--games", 2, "--jobs", 1],
        ["demo", "mine"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_an_installed_variant_never_stands_in_for_a_file(
    kozyr, tmp_path, installed, arguments, source
):
    installed("mine", house_rules(("mine", 1, "")))
    (tmp_path / "work" / "mine.json").write_text('{"variant": "mine", "seats": 2}')
    file = tmp_path / "edited.py"
    file.write_text(source)
    code, printed = kozyr(*arguments, "--plugin", file)
    assert code == 1
    assert printed.startswith(f"kozyr: {file} did not load.")


def test_new_variant_never_overwrites(kozyr, tmp_path):
    mine = tmp_path / "work" / "mine" / "README.md"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert kozyr("new-variant", "mine") == (
        1,
        "kozyr: ./mine already exists. Choose another name, or move it.",
    )
    assert mine.read_text() == "mine"


def made_by(kozyr, tmp_path, name, *flags):
    code, printed = kozyr("new-variant", name, *flags)
    assert code == 0, printed
    (folder,) = (tmp_path / "work").iterdir()
    (source,) = folder.glob("*.py")
    variant = load_catalogue([source]).newest(folder.name)
    check_scenario(folder / "tests" / "scenarios" / "first.json", variant)
    assert "zone hand: its owner\n" in (folder / "tests" / "visibility.txt").read_text()
    return variant


@pytest.mark.parametrize(("name", "id"), [("My  Game_two", "my-game-two"), ("101", "101")])
def test_a_name_is_made_into_an_id(kozyr, tmp_path, name, id):
    assert made_by(kozyr, tmp_path, name).id == id


@pytest.mark.parametrize(
    ("name", "base"), [("mine", "georgian-nines"), ("transfer", "transfer-durak")]
)
def test_a_derived_variant_subclasses_its_base(kozyr, tmp_path, name, base):
    variant, base = made_by(kozyr, tmp_path, name, "--from", base), load_catalogue().newest(base)
    assert variant.rules.__bases__ == (base.rules,)
    assert (variant.options, variant.max_seats) == (base.options, base.max_seats)


def test_the_base_may_be_another_package_that_gives_it_no_name(kozyr, tmp_path, installed):
    installed("their-pack", house_rules(("theirs", 1, ""), ("theirs", 2, "hand_size = 5")))
    assert made_by(kozyr, tmp_path, "mine", "--from", "theirs").rules.hand_size == 5
    project = (tmp_path / "work" / "mine" / "pyproject.toml").read_text()
    assert "\ndependencies = []\n" in project  # neither name is known to be ours on a registry


def test_the_base_may_itself_have_come_from_new_variant(kozyr, tmp_path, installed):
    first = made_by(kozyr, tmp_path, "first")
    folder = (tmp_path / "work" / "first").rename(tmp_path / "first")
    installed("kozyr-first", (folder / "kozyr_first.py").read_text())
    second = made_by(kozyr, tmp_path, "second", "--from", "first")
    assert (second.id, second.rules_text) == ("second", first.rules_text)


def test_a_new_rule_may_be_for_a_family_that_is_no_variant(kozyr, tmp_path, monkeypatch):
    monkeypatch.setattr("kozyr.testing.conformance.check.GAMES", 2)  # those of the golden file
    code, printed = kozyr("new-rule", "Slow Bids", "--for", "poker")
    assert (code, printed.split()[-4:]) == (0, ["demo", "raspisnoy", "--rule", "slow-bids"])
    folder = tmp_path / "work" / "slow-bids"
    catalogue = load_catalogue([folder / "kozyr_slow_bids.py"])
    (rule,) = catalogue.newest("georgian-nines", ["slow-bids"]).house_rules
    check_scenario(folder / "tests" / "scenarios" / "first.json", rule)
    assert "`allowed_bids(state, seat)`" in (folder / "README.md").read_text()


def test_a_file_is_imported_again_only_if_it_changed_or_failed(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(FILES["crazy-eights"].read_text(encoding="utf-8"), encoding="utf-8")
    first, again = (load_catalogue([file]).newest("crazy-eights") for _ in range(2))
    assert again.rules is first.rules

    file.write_text(file.read_text(encoding="utf-8") + "\n1 / 0\n", encoding="utf-8")
    for _ in range(2):
        (failure,) = load_catalogue([file]).failures
        assert failure.problem.startswith("ZeroDivisionError")
