import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct

from kozyr.errors import KozyrError, Reason
from kozyr.game import Options, Seat
from kozyr.game.options import options_schema, renumber_seats, still_offered, write_options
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


@pytest.mark.slow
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


class Pair(Struct, frozen=True):
    seat: Seat
    stake: int


class Seated(Options, frozen=True):
    banker: Seat = 0
    order: tuple[Seat, ...] = ()
    pair: Pair | None = None
    bet: tuple[Seat, int] = (0, 2)
    stake: int = 2


SEATED = {
    "first_dealer": 2,
    "banker": 3.0,
    "order": [3, 2],
    "pair": {"seat": 2, "stake": 2},
    "bet": [3, 3],
    "stake": 2,
}


def test_the_schema_marks_seats():
    properties = options_schema(Seated)["properties"]
    assert properties["banker"]["format"] == properties["order"]["items"]["format"] == "seat"
    assert properties["first_dealer"]["anyOf"][0]["format"] == "seat"
    assert "format" not in properties["stake"]


def test_seats_follow_their_players():
    assert renumber_seats(Seated, SEATED, {2: 0, 3: 1}) == {
        "first_dealer": 0,
        "banker": 1,
        "order": [1, 0],
        "pair": {"seat": 0, "stake": 2},
        "bet": [1, 3],
        "stake": 2,
    }


def test_an_option_whose_player_has_gone_returns_to_its_default():
    renumbered = renumber_seats(Seated, SEATED, {0: 0, 3: 1})
    assert renumbered == write_options(Seated(banker=1, bet=(1, 3)))


def test_options_that_a_version_lacks_are_dropped():
    older = {"deck": 52, "trump_six": True, "throwers": "nobody"}
    assert still_offered(VARIANTS["durak"].options, older) == {"deck": 52}
