"""Reading and writing scenario files."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kozyr.plugins import load_catalogue
from kozyr.testing.scenarios import ScenarioError, read_scenario, run_scenario, write_scenario
from kozyr.testing.scenarios.reading import MAX_BYTES, parse_scenario

TEXT = """\
{
  "title": "Козырь 10♠",
  "variant": "durak",
  "seats": 2,
  "steps": [
    {"seat": 0, "move": "take"},
    {"expect": {"hands": {"0": "6S"}, "result": null}}
  ]
}
"""
CATALOGUE = load_catalogue()

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_however_it_was_saved(encoding, bom, newline):
    def saved(text):
        return (bom + text.replace("\n", newline)).encode(encoding)

    assert write_scenario(parse_scenario(saved(TEXT))) == TEXT
    with pytest.raises(ScenarioError, match="""Expecting ',' delimiter at '"steps": """):
        parse_scenario(saved(TEXT.replace("2,", "2")))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("}}\n", "}},\n", "is not JSON"),
        ("}}\n", '}, "note":,}\n', "Expecting value at ',}'"),
        ('"seats"', '// two\n"seats"', "at '// two'"),
        ('"durak"', "“durak”", "Line 3, column 14 is not JSON: Expecting value at '“durak”,'"),
        ("]\n}\n", "]", "Line 8, column 4 is not JSON: Expecting ',' delimiter at the end of"),
        ('"seats"', '"seets"', "There is no key 'seets'. Did you mean seats?"),
        ('"hands"', '"Hands"', "In step 2, expect: There is no key 'Hands'. Did you mean hands?"),
        (
            "null",
            '{"place": []}',
            "In step 2, expect.result: There is no key 'place'. Did you mean",
        ),
        ('"seat": 0', '"facts": {}', "In step 1: There is no key 'facts'. Choose from seat, move"),
        ('"seat": 0', '"seat": 0, "seat": 1', "The key 'seat' is repeated"),
        ('"seats": 2,', "", "It needs the key `seats`."),
        ('"seat": 0, ', "", "In step 1: `seat` and `move` go together."),
        ('"seat": 0', '"seat": 2', "Step 1 names seat 2, but the seats are 0 to 1."),
        ('"0": "6S"', '"7": "6S"', "Step 2 names seat 7"),
        ('"0": "6S"', '"me": "6S"', "In step 2, expect.hands: Each key must be a seat's number."),
        ('"6S"', '["6S"]', "In step 2, expect.hands[...]: Expected `str`, got `array`."),
        ('"take"', '"take", "missed": 1', "Step 1 has missed more than the 0 moves made."),
        ('"take"', '"take", "says": "no"', "`says` needs a `refused`"),
        ('"seats"', '"refused": "INVALID_SEATS", "seats"', "can have no `steps`"),
        ("2,", "NaN,", "The number 'NaN' is out of range."),
        ("2,", "9" * 5000 + ",", "is out of range."),
        ("take", r"\ud800", "half of a surrogate pair"),
        ("null", "[" * 40 + "]" * 40, "nested more than 32 deep"),
        ("null", "[" * 100_000, "nested more than 32 deep"),
        (TEXT, " \n", "It is empty."),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named(old, new, complaint):
    with pytest.raises(ScenarioError, match=re.escape(complaint)):
        parse_scenario(TEXT.replace(old, new).encode())


def test_a_legacy_encoding_is_refused_with_its_line():
    with pytest.raises(ScenarioError, match=r"Line 2 is not Unicode text\. Save the file as UTF-8"):
        parse_scenario(TEXT.encode("cp1251", "ignore"))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(100 * MAX_BYTES)
    with pytest.raises(ScenarioError, match="larger than 8 MB"):
        read_scenario(tmp_path / "huge.json")


def test_long_steps_are_broken_into_lines():
    scenario = read_scenario(Path(__file__).with_name("mistakes.json"))
    text = write_scenario(scenario)
    assert parse_scenario(text.encode()) == scenario
    assert max(map(len, text[text.index('"steps"') :].splitlines())) <= 100


@seeded
@given(st.integers(0, len(TEXT)), st.integers(0, 8), st.binary(max_size=8), st.booleans())
def test_damaged_bytes_are_read_or_refused(at, lost, noise, wide):
    content = TEXT.encode("utf-16" if wide else "utf-8")
    with suppress(ScenarioError):
        assert parse_scenario(content[:at] + noise + content[at + lost :]).variant


def places_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


GAME = json.loads(Path(__file__).with_name("mistakes.json").read_bytes())
GAME["steps"] = [step for step in GAME["steps"] if "note" not in step]
WORDS = st.text(max_size=6) | st.sampled_from(["seat", "name", "kind", "0", "AS", "bid 1"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 4) | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=4,
)


@seeded
@given(st.sampled_from(range(len(list(places_in(GAME))))), VALUES)
def test_any_value_anywhere_is_run_or_refused_cleanly(place, value):
    document = json.loads(json.dumps(GAME))
    holder, key = list(places_in(document))[place]
    holder[key] = value
    try:
        run_scenario(parse_scenario(json.dumps(document).encode()), CATALOGUE)
    except ScenarioError as error:
        assert error.__cause__ is None  # which would be a crash inside the run
