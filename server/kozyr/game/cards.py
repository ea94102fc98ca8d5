"""Cards, decks, and how they are written."""

from collections.abc import Iterable
from enum import IntEnum, StrEnum

from kozyr.errors import quoted
from kozyr.game.errors import UnreadableError


class Suit(StrEnum):
    SPADES = "S"
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"

    @property
    def symbol(self) -> str:
        return "♠♣♦♥"["SCDH".index(self)]


class Rank(IntEnum):
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    ACE = 14
    JOKER = 15

    @property
    def letter(self) -> str:
        return "23456789TJQKAX"[self - Rank.TWO]


class Card(int):
    """One card, such as `Card("7S")`. Cards sort by rank, then suit.

    It is an int underneath only so that sorting is quick and a set of cards has the same order in
    every process. The number means nothing.
    """

    rank: Rank
    suit: Suit | None  # a picture joker has none
    text: str

    def __new__(cls, text: str) -> "Card":
        card = _CARDS.get(text) or _CARDS.get(plain_spelling(text))
        if card is None:
            raise _not_a_card(text)
        return card

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Card({self.text!r})"

    def __format__(self, spec: str) -> str:
        return format(self.text, spec)

    def __reduce__(self) -> tuple[type["Card"], tuple[str]]:
        return Card, (self.text,)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a card cannot be changed")


Cards = tuple[Card, ...]

_CARDS: dict[str, Card] = {}


def _make_card(rank: Rank, suit: Suit | None, text: str) -> Card:
    card = _CARDS[text] = int.__new__(Card, len(_CARDS) + 1)
    vars(card).update(rank=rank, suit=suit, text=text)
    return card


_FULL_DECK = tuple(
    _make_card(rank, suit, rank.letter + suit)
    for rank in Rank
    if rank is not Rank.JOKER
    for suit in Suit
)
PICTURE_JOKERS = tuple(_make_card(Rank.JOKER, None, f"X{number}") for number in (1, 2, 3))

_SYMBOLS = str.maketrans("♠♣♦♥", "SCDH", "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}")


def deck_of(size: int) -> Cards:
    """The highest `size` cards: 24 run from the nine up, 36 from the six, 52 from the two."""
    if size % len(Suit) or not 0 < size <= len(_FULL_DECK):
        raise ValueError(f"there is no deck of {size} cards")
    return _FULL_DECK[-size:]


def read_cards(text: str) -> Cards:
    """The cards in text such as `"7S, 10♦ x1"`, in the order written."""
    return tuple(Card(word) for word in split_words(text))


def write_cards(cards: Iterable[Card]) -> str:
    return " ".join([card.text for card in cards])


def without(cards: Cards, gone: Iterable[Card]) -> Cards:
    """`cards` in the same order, less those that are `gone`: one copy for each time it is named."""
    kept = list(cards)
    for card in gone:
        if card in kept:
            kept.remove(card)
    return tuple(kept)


def copy_of(card: Card) -> Card:
    """An equal card that `id` tells apart, so that a bot's memory can follow one of two twins."""
    copy = int.__new__(Card, card)
    vars(copy).update(vars(card))
    return copy


def split_words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def plain_spelling(word: str) -> str:
    """A card or suit as we write it, however it was typed."""
    word = word.strip().translate(_SYMBOLS)
    # Some foreign letters have Latin capitals, and must not pass for a suit.
    return word.upper().replace("10", "T", 1) if word.isascii() else word


def _not_a_card(word: str) -> UnreadableError:
    if "\N{CYRILLIC CAPITAL LETTER TE}" in word.upper():
        advice = "Cyrillic Т could mean ten or ace: write 10 or a Latin T for ten, and A for ace"
    else:
        advice = "Write a rank (2-10, J, Q, K, A) and a suit (S, C, D, H) in Latin letters, as 7S"
    return UnreadableError(f"{quoted(word)} is not a card. {advice}.", word=word[:40])
