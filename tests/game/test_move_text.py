import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kozyr.game import Card, Rank, Suit, UnreadableError, deck_of, read_move, write_cards


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("attack 7H 7S", "attack 7S 7H"),
        ("  ATTACK\t7h,7s ,7d\r\n", "attack 7S 7D 7H"),
        ("attack 10♠ 10♥\ufe0f", "attack TS TH"),
        ("attack\u00a0as 6h", "attack 6H AS"),
        ("Defend 9♣ ON 7c", "defend 9C on 7C"),
        ("play x1 HIGH ♦\ufe0f", "play X1 high D"),
        ("trump h", "trump H"),
        ("trump NONE", "trump none"),
        ("bid 10", "bid 10"),
        ("bid 03", "bid 3"),
    ],
)
def test_input_is_forgiving_and_output_canonical(typed, canonical):
    assert read_move(typed).text == canonical


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("attack 1S", "1S"),
        ("attack 7S7H", "7S7H"),
        ("attack X4", "X4"),
        ("attack 7ſ", "7ſ"),
        ("7S", "7S"),
        ("defend 9S on", "on"),
        ("defend 9S on 7S 8S", "8S"),
        ("play high 7S", "7S"),
        ("bid -1", "-1"),
        ("bid ٣", "٣"),
        ("бита", "бита"),
    ],
)
def test_a_refusal_names_the_offending_word(typed, word):
    with pytest.raises(UnreadableError) as caught:
        read_move(typed)
    assert caught.value.values["word"] == word
    assert word in caught.value.message


@pytest.mark.parametrize("card", ["ТS", "т♠"])
def test_cyrillic_te_is_refused_as_ambiguous(card):
    with pytest.raises(UnreadableError, match="ten or ace"):
        read_move(f"attack {card}")


PIECES = [
    "attack",
    "on",
    "7S",
    "10♥",
    "X1",
    "high",
    "H",
    "♠",
    "\ufe0f",
    "3",
    "0",
    ",",
    " ",
    " ",
    "Т",
]


@pytest.mark.slow
@settings(derandomize=True, max_examples=1500, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map(" ".join))
def test_any_text_is_read_or_cleanly_refused(text):
    try:
        move = read_move(text)
    except UnreadableError as error:
        assert error.message.isprintable() and len(error.message) < 600
    else:
        assert read_move(move.text) == move


@pytest.mark.parametrize(("size", "lowest"), [(24, "9S"), (32, "7S"), (36, "6S"), (52, "2S")])
def test_decks(size, lowest):
    deck = deck_of(size)
    assert (len(set(deck)), str(deck[0]), write_cards(deck[-4:])) == (size, lowest, "AS AC AD AH")


def test_a_card_is_one_unchangeable_object():
    card = Card("10♦")
    assert (card.rank, card.suit, f"{card:>3}") == (Rank.TEN, Suit.DIAMONDS, " TD")
    assert pickle.loads(pickle.dumps(card)) is card is Card("TD")
    with pytest.raises(AttributeError):
        card.suit = Suit.SPADES
