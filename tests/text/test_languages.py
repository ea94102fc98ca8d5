"""Choosing a language, and adding one."""

import pytest
from typer.testing import CliRunner

from kozyr.cli.language import app
from kozyr.errors import KozyrError, Reason
from kozyr.game import Game, Seed
from kozyr.text import Languages, TranslationError, describe, error_text
from kozyr_variants.durak import DURAK, TRANSFER_DURAK
from tests.text.tables import LANGUAGES, Reader

HEADER = 'msgid ""\nmsgstr "Language: uk\\n"\n\n'
UKRAINIAN = f"""{HEADER}\
msgctxt "verb.take"
msgid "Take"
msgstr "Забираю"

msgctxt "hidden_cards"
msgid "{{count:# card|# cards}}"
msgstr "{{count:# карту|# карти|# карт}}"

msgctxt "event.dealt if cards"
msgid "{{seat}} is dealt {{cards}}"
msgstr "{{seat}} отримує {{cards}}"

#, fuzzy
msgctxt "error.GAME_OVER"
msgid "The game is over."
msgstr "Мабуть, кінець."
"""


@pytest.mark.parametrize(
    ("asked", "language"),
    [
        ("", None),
        ("*", None),
        ("ru", "ru"),
        (" RU_ru ", "ru"),
        ("ru-RU,ru;q=0.9,en-US;q=0.8", "ru"),
        ("en;q=0.5, ru; q=0.7", "ru"),
        ("uk, ru;q=0.8, en;q=0.5", "ru"),
        ("ru;q=0, en;q=0.1", "en"),
        ("ru-Cyrl-RU", "ru"),
        ("de", "en"),
        ("ru;q=x;;,\x00,☃", "en"),
        ("x," * 10_000, "en"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_negotiation(asked, language):
    assert LANGUAGES.negotiate(asked) == language


def test_a_plugins_language_is_spoken_at_its_tables_only():
    variant = DURAK.derive(id="x", title="X", labels={"pt-BR": {"verb.take": "Pegar"}})
    assert LANGUAGES.negotiate("pt-br, ru;q=0.5", DURAK) == "ru"
    wording = LANGUAGES.wording("pt-br, ru;q=0.5", variant)
    assert wording.language == "pt-BR"
    assert (wording.label("verb.take"), wording.label("verb.pass")) == ("Pegar", "Pass")


@pytest.mark.parametrize("saved", [UKRAINIAN, "\ufeff" + UKRAINIAN.replace("\n", "\r\n")])
def test_an_operators_language_serves_every_variant_and_falls_back_to_english(saved, tmp_path):
    (file := tmp_path / "uk.po").write_bytes(saved.encode())
    languages = Languages([file])
    game = Game.start(TRANSFER_DURAK, 2, {"first_dealer": 1, "first_attacker": 0}, Seed("uk"))
    reader = Reader(game, "uk-UA", languages=languages)
    assert reader.events()[0] == "Даша отримує 6 карт"
    assert reader.events()[-1] == "Bout 1: Даша attacks Миша"
    reader.game = game.play(0, reader.legal[0])
    assert (reader.labels["take"], reader.answer("забираю")) == ("Забираю", "take")
    assert describe(reader.wording, TRANSFER_DURAK).labels["verb.take"] == "Забираю"
    assert error_text(reader.wording, KozyrError(Reason.GAME_OVER, "")) == "The game is over."
    reworded = DURAK.derive(id="x", title="X", labels={"en": {"verb.take": "Give in"}})
    assert languages.wording("uk", reworded).label("verb.take") == "Give in"


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (UKRAINIAN.encode("cp1251"), "is not UTF-8"),
        (b'{"verb.take": "x"}', "line 1: this is not a PO file"),
        (UKRAINIAN.replace('Забираю"', "Забираю").encode(), "line 6: this is not a PO file"),
        (UKRAINIAN.removeprefix(HEADER).encode(), "Language: de"),
        (UKRAINIAN.replace("uk", "zz").encode(), "Language: de"),
        (UKRAINIAN.replace("отримує {cards}", "{карти}").encode(), "line 13: .* no {карти}"),
        (UKRAINIAN.replace("отримує {cards}", "{cards").encode(), "line 13: a brace"),
        (UKRAINIAN.replace('msgctxt "verb.take"\n', "").encode(), "line 4: an entry is"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(content, says, tmp_path):
    (file := tmp_path / "uk.po").write_bytes(content)
    with pytest.raises(TranslationError, match=f"uk.po.*{says}"):
        Languages([file])


def test_the_printed_file_keeps_earlier_work_and_can_be_served(tmp_path):
    (earlier := tmp_path / "earlier.po").write_text(UKRAINIAN, "utf-8")
    for code, flags, take in [("uk", ["--from", str(earlier)], "Забираю"), ("ru", [], "Беру")]:
        done = CliRunner().invoke(app, [code, *flags])
        (file := tmp_path / "printed.po").write_bytes(done.stdout_bytes)
        assert f'msgid "Take"\nmsgstr "{take}"' in done.stdout
        assert 'msgctxt "description.khisht"' in done.stdout
        assert Languages([file]).wording(code, DURAK).label("verb.take") == take


@pytest.mark.parametrize("code", ["zh-CN", "zh_TW", "sr-RS", "uz-UZ", "pt-BR"])
def test_a_translation_is_served_under_its_own_code(code, tmp_path):
    (file := tmp_path / "any.po").write_text(UKRAINIAN.replace("uk", code), "utf-8")
    wording = Languages([file]).wording(code, DURAK)
    assert (wording.language, wording.label("verb.take")) == (code.replace("_", "-"), "Забираю")
    assert "Забираю" in CliRunner().invoke(app, [code.lower(), "--from", str(file)]).stdout


@pytest.mark.parametrize(
    ("spoken", "asked", "language"),
    [
        ("zh-Hans zh-Hant", "zh-Hant-TW", "zh-Hant"),
        ("zh-Hans zh-Hant", "zh-HK", "zh-Hant"),
        ("zh zh-Hant", "zh-TW", "zh-Hant"),
        ("zh-TW zh-CN", "zh", "zh-CN"),
        ("zh-CN", "zh-Hans-CN", "zh-CN"),
        ("zh-CN", "zh-TW, ru;q=0.5", "ru"),
        ("sr-RS sr-Latn", "sr-Latn-RS", "sr-Latn"),
        ("pt-BR", "pt, en;q=0.5", "pt-BR"),
        ("pt-BR pt", "pt-PT", "pt"),
        ("pt pt-BR", "pt-BR-u-nu-latn", "pt-BR"),
        ("en-GB", "en-US", "en"),
    ],
)
def test_the_nearest_language_in_the_readers_script_is_chosen(spoken, asked, language):
    variant = DURAK.derive(id="x", title="X", labels={code: {} for code in spoken.split()})
    assert LANGUAGES.negotiate(asked, variant) == language


def test_a_region_falls_back_to_its_script_before_english():
    labels = {"zh-Hant": {"verb.take": "收牌"}, "zh-TW": {"verb.pass": "過"}}
    wording = LANGUAGES.wording("zh-TW", DURAK.derive(id="x", title="X", labels=labels))
    assert (wording.label("verb.take"), wording.label("verb.pass")) == ("收牌", "過")
