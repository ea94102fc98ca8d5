import re
from pathlib import Path

import pytest

import kozyr
from kozyr.errors import KozyrError, Reason
from kozyr.game import OptionError, Refusal
from kozyr.text import error_text
from kozyr.text.languages import COMMON
from kozyr_variants.durak import DURAK
from kozyr_variants.poker import GEORGIAN_JOKER, GEORGIAN_NINES, RASPISNOY
from tests.text.tables import LANGUAGES


@pytest.mark.parametrize("language", COMMON)
def test_every_reason_has_a_sentence_that_needs_no_values(language):
    wording = LANGUAGES.wording(language)
    for reason in Reason:
        said = error_text(wording, KozyrError(reason, "for programs"))
        assert said == COMMON[language][f"error.{reason.name}"]
        assert "{" not in said


@pytest.mark.parametrize("language", COMMON)
def test_every_event_of_the_table_has_a_sentence(language):
    source = "".join(file.read_text("utf-8") for file in Path(kozyr.__file__).parent.rglob("*.py"))
    kinds = set(re.findall(r'(?:table_event|_told|_events?)\(\s*"(\w+)"', source))
    assert {"joined", "timeout", "finished"} <= kinds
    assert [kind for kind in kinds if f"event.table_{kind}" not in COMMON[language]] == []


def test_russian_has_all_that_english_has():
    english = {key for key in COMMON["en"] if not key.startswith("typed.")}
    assert english - COMMON["ru"].keys() == set()


@pytest.mark.parametrize(
    ("variant", "seats", "options", "english", "russian"),
    [
        (
            DURAK,
            2,
            {"first_attacker": 2},
            "“First attacker”: there is no seat 3. Choose from 1 to 2.",
            "«Кто ходит первым»: места 3 нет. Выберите место от 1 до 2.",
        ),
        (
            GEORGIAN_JOKER,
            4,
            {"khisht": [-1]},
            "“Khisht”: list whole numbers from 0 to 10000.",
            "«Хишт»: перечислите целые числа от 0 до 10000.",
        ),
        (
            DURAK,
            2,
            {"throw_order": "any"},
            "“Order of throwing”: choose from these. Whoever is first; In turn.",
            "«Порядок подкидывания»: выберите из списка. Кто успеет; По очереди.",
        ),
        (
            DURAK,
            5,
            {"deck": 24},
            "“Deck”: 24 cards are enough for 4 players, not 5.",
            "«Колода»: 24 карт хватит только на 4 игроков, а не на 5.",
        ),
        (
            GEORGIAN_NINES,
            5,
            {},
            "This game is for 4 players, not 5.",
            "Для этой игры нужно 4 игрока, а не 5.",
        ),
        (
            RASPISNOY,
            2,
            {"jokers": ["2S"]},
            "“Jokers”: a deck of 36 has no 2♠.",
            "«Джокеры»: в колоде из 36 карт нет карты 2♠.",
        ),
    ],
)
def test_an_option_error_uses_labels_and_counts_seats_from_one(
    variant, seats, options, english, russian
):
    with pytest.raises(OptionError) as caught:
        variant.set_up(seats, options)
    said = [error_text(LANGUAGES.wording(each, variant), caught.value) for each in ("en", "ru")]
    assert said == [english, russian]


def test_a_plugins_own_option_error_names_the_options():
    error = OptionError("Too cosy.", "teams", "seats")
    assert [error_text(LANGUAGES.wording(each, DURAK), error) for each in ("en", "ru")] == [
        "Check “Teams” and “Number of players”. Too cosy.",
        "Так сыграть не получится. Проверьте: «Команды» и «Число игроков».",
    ]


@pytest.mark.parametrize(
    ("rule", "language", "said"),
    [
        ("on_sunday", "ru", "Not on day 7."),
        ("must_open", "en", "Not on day 7."),
        ("must_open", "ru", "Заход начинаете вы, поэтому нужно сходить."),
    ],
)
def test_a_refusal_keeps_its_own_english(rule, language, said):
    error = Refusal(rule, "Not on day {day}.", day=7).as_error()
    assert error_text(LANGUAGES.wording(language, DURAK), error) == said
