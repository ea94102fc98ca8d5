"""A move and its text: `verb [card ...] [on card] [word ...]`."""

import re
from functools import lru_cache

from msgspec import Struct

from kozyr.errors import quoted
from kozyr.game.cards import Card, Cards, Suit, plain_spelling, split_words
from kozyr.game.errors import UnreadableError

MAX_MOVE_LENGTH = 512

_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")
_NUMBER = re.compile(r"[0-9]+")
_SUITS = frozenset(Suit)


class Move(Struct, frozen=True, cache_hash=True):
    """What a seat does. Give `cards` sorted, and `words` as lower case, suits or numbers."""

    verb: str  # labelled as `verb.VERB`
    cards: Cards = ()  # those that it plays or names
    target: Card | None = None  # the card that they are played on
    words: tuple[str, ...] = ()  # anything else that it says, such as a bid or a suit

    @property
    def text(self) -> str:
        target = ("on", self.target.text) if self.target else ()
        return " ".join([self.verb, *[card.text for card in self.cards], *target, *self.words])

    def __str__(self) -> str:
        return self.text


def cards_of(move: Move) -> Cards:
    """Its cards, and then its target."""
    return (*move.cards, move.target) if move.target else move.cards


@lru_cache(maxsize=4096)
def read_move(text: str) -> Move:
    """The move that `text` spells, forgiving case, spacing, commas, `10` and suit symbols."""
    if len(text) > MAX_MOVE_LENGTH:
        raise unreadable(text, f"is too long: a move has at most {MAX_MOVE_LENGTH} characters")
    if not (rest := split_words(text)):
        raise UnreadableError("The move is empty. Send the text of a legal move.", word="")

    verb = rest.pop(0)
    if not _NAME.fullmatch(verb):
        raise unreadable(verb, "is not a verb, and a move starts with one")

    cards: list[Card] = []
    while rest and not _is_word(rest[0]):
        cards.append(Card(rest.pop(0)))

    target = None
    if rest and rest[0].lower() == "on":
        if len(rest) == 1:
            raise unreadable(rest[0], "must be followed by a card")
        target, rest = Card(rest[1]), rest[2:]

    return Move(verb.lower(), tuple(sorted(cards)), target, tuple(map(_read_word, rest)))


def is_common_word(word: str) -> bool:
    """Suits and numbers are words in every game."""
    return word in _SUITS or _NUMBER.fullmatch(word) is not None


def unreadable(word: str, complaint: str) -> UnreadableError:
    return UnreadableError(f"{quoted(word)} {complaint}.", word=word[:40])


def _is_word(word: str) -> bool:
    if _NAME.fullmatch(word):
        return not _is_card(word)
    return _NUMBER.fullmatch(word) is not None or plain_spelling(word) in _SUITS


def _is_card(word: str) -> bool:
    try:
        Card(word)
    except UnreadableError:
        return False
    return True


def _read_word(word: str) -> str:
    if not _is_word(word):
        raise unreadable(word, "does not belong there: write the verb, the cards, then any words")
    if _NUMBER.fullmatch(word):
        return str(int(word))
    return suit if (suit := plain_spelling(word)) in _SUITS else word.lower()
