import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kozyr.errors import KozyrError, Reason
from kozyr.game.options import options_schema, write_options
from kozyr.plugins import load_catalogue

VARIANTS = load_catalogue().offered()

WORDS = st.sampled_from(["7S", "X1", "H", "dark", "free", "called", "cards", "kind"]) | st.text()
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 60) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=8,
)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_stored_options_fit_the_schema_and_read_back(variant):
    options = variant.set_up(variant.min_seats, {}).options
    stored = write_options(options)

    jsonschema.validate(stored, options_schema(variant.options))
    assert variant.set_up(variant.min_seats, stored).options == options


def test_whole_numbers_may_arrive_as_floats():
    options = (
        VARIANTS["raspisnoy"].set_up(2, {"deck": 52.0, "schedule": [[{"cards": 2.0}]]}).options
    )
    assert write_options(options)["deck"] == 52


def test_a_withdrawn_option_is_neither_offered_nor_taken():
    variant = VARIANTS["fixed-trump-poker"]
    assert "full_deal_trump" not in options_schema(variant.options)["properties"]
    with pytest.raises(KozyrError, match="no option 'full_deal_trump'"):
        variant.set_up(2, {"full_deal_trump": "none"})


@settings(derandomize=True, max_examples=1000, deadline=None, database=None)
@given(st.sampled_from(list(VARIANTS.values())), st.integers(2, 8), st.data())
def test_any_options_are_taken_or_cleanly_refused(variant, seats, data):
    names = st.sampled_from(list(write_options(variant.options()))) | st.text(max_size=3)
    given = data.draw(st.dictionaries(names, JSON, max_size=2))
    try:
        rules = variant.set_up(seats, given)
    except KozyrError as error:
        assert error.reason in (Reason.UNKNOWN_OPTION, Reason.INVALID_OPTION, Reason.INVALID_SEATS)
    else:
        assert variant.set_up(seats, write_options(rules.options)).options == rules.options
