"""Whatever is typed, a parser gives a sound value or a refusal of one line.

For a long search: FUZZ_EXAMPLES=20000 pytest tests/game/test_parsers_fuzzed.py
"""

import os
import random
from contextlib import contextmanager
from functools import cache

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st

from kozyr.cli.serve import _read_period
from kozyr.cli.table_flags import read_options
from kozyr.errors import KozyrError, one_line
from kozyr.game import Game, Seed, read_cards, read_move, write_cards
from kozyr.game.options import write_options
from kozyr.plugins.loading import load_catalogue
from kozyr.text import error_text, read_typed
from kozyr.v1.game_service_pb2 import CreateTableRequest
from tests.text.tables import LANGUAGES, Reader

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))
fuzz = settings(
    max_examples=EXAMPLES or 100, derandomize=not EXAMPLES, deadline=None, database=None
)

CATALOGUE = load_catalogue()
VARIANTS = [
    variant.with_house_rules([rule for rule in rules if rule.id != "no-trumps"])
    for variant in CATALOGUE.offered().values()
    for rules in ((), CATALOGUE.house_rules(variant).values())
]
WORDS = """attack defend take pass bid play trump transfer show swap call on high low none
7S 10h th qd AS X1 x3 S h ♠ ♥️ ♤ 0 2 7 10 007 -1 ² ٣ ① Ⅶ ß İ ﷺ _ - , {seat} #
queen ace of hearts joker red with the беру бито пас дама туз пик червей Т дч на старшие не верю"""


def joined(words):
    part = st.sampled_from(words.split())
    parts = st.lists(st.one_of(part, part, part, st.text(max_size=3)), max_size=6)
    return st.builds(str.join, st.sampled_from([" ", " ", "", ",", "\n"]), parts)


texts = joined(WORDS) | st.text()
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


def near(schema):
    """Mostly values of the schema's shape, so that the checks behind the types are reached."""
    if "anyOf" in schema:
        shaped = st.one_of(*map(near, schema["anyOf"]))
    elif "enum" in schema:
        shaped = st.sampled_from(schema["enum"])
    elif schema.get("properties"):
        fields = {name: near(field) for name, field in schema["properties"].items()}
        shaped = st.lists(st.sampled_from(sorted(fields)), max_size=3).flatmap(
            lambda names: st.fixed_dictionaries({name: fields[name] for name in names})
        )
    elif schema.get("items"):
        shaped = st.lists(near(schema["items"]), max_size=4)
    else:
        by_type = {"integer": st.integers(-1, 9) | st.integers(), "boolean": st.booleans()}
        shaped = by_type.get(schema.get("type"), texts)
    return st.integers(0, 9).flatmap(lambda roll: anything if roll == 9 else shaped)


@contextmanager
def refusal_allowed(variant=None):
    try:
        yield
    except KozyrError as error:
        said = [error_text(LANGUAGES.wording(code, variant), error) for code in ("en", "ru")]
        for text in error.message, *said:
            assert text == one_line(text) and 0 < len(text.encode()) < 4000


@cache
def position(number, moves):
    variant, chance = VARIANTS[number], random.Random(moves)
    game = Game.start(variant, variant.seat_counts()[0], {}, Seed(str(moves)))
    for _ in range(moves):
        seat = game.waiting_for[0]
        game = game.play(seat, chance.choice(game.legal_moves(seat)))
    return game


@fuzz
@given(texts)
def test_cards(text):
    with refusal_allowed():
        cards = read_cards(text)
        assert read_cards(write_cards(cards)) == cards


@fuzz
@given(texts)
def test_moves(text):
    with refusal_allowed():
        move = read_move(text)
        assert read_move(move.text) == move


@fuzz
@given(texts, st.sampled_from(["en", "ru"]), st.integers(0, len(VARIANTS) - 1), st.integers(0, 9))
def test_typed_moves(text, language, variant, moves):
    reader = Reader(position(variant, moves), language)
    game, seat = reader.game, reader.game.waiting_for[0]
    with refusal_allowed(VARIANTS[variant]):
        move = read_typed(reader.table, text, reader.legal)
        game.play(seat, move)
        assert move in reader.legal


@fuzz
@given(joined("0 1 30 999999999 0000000001 . .5 - e9 ms s m M h d D mo ٣ ſ K") | st.text())
def test_periods(text):
    try:
        period = _read_period(text)
    except typer.BadParameter:
        return
    assert 0 < period < 2**63 and "M" not in text.replace("MS", "").replace("Ms", "")


@cache
def choices(number):
    variant = VARIANTS[number]
    rules = {rule.id: near(rule.options_schema()) for rule in variant.house_rules}
    options = near(variant.options_schema()).filter(lambda value: isinstance(value, dict))
    rules = st.just({}) | st.fixed_dictionaries({}, optional=rules)
    return st.tuples(st.just(variant), st.sampled_from(variant.seat_counts()), options, rules)


@fuzz
@given(st.integers(0, len(VARIANTS) - 1).flatmap(choices))
def test_options_that_are_taken_can_be_stored_and_dealt(chosen):
    variant, seats, options, house_rules = chosen
    rules = None
    with refusal_allowed(variant):
        rules = variant.set_up(seats, options, house_rules)
    if rules:
        written = write_options(rules.options)
        game = Game.start(variant, seats, written, Seed("fuzz"), house_rules=house_rules)
        assert game.rules.options == rules.options
        assert game.legal_moves(game.waiting_for[0])


def test_an_option_flag_too_deep_for_a_request_is_refused():
    def nested(depth):
        return read_options(["deck=" + '{"a":' * depth + "1" + "}" * depth])

    request = CreateTableRequest(options=nested(20))
    assert CreateTableRequest.FromString(request.SerializeToString()) == request
    with pytest.raises(SystemExit, match="nested more than 20 deep"):
        nested(21)
