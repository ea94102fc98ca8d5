"""Finds the cards that a text names, so that a refusal cannot give one away."""

import re
import unicodedata
from functools import lru_cache

from kozyr.game.cards import Card, Cards, Rank, Suit

_SUIT_NAMES = {
    Suit.SPADES: ("spades", "пик"),
    Suit.CLUBS: ("clubs", "треф|крест"),
    Suit.DIAMONDS: ("diamonds", "буб"),
    Suit.HEARTS: ("hearts", "черв"),
}
_RUSSIAN_RANKS = "двойк тройк четв[её]рк пят[её]рк шест[её]рк сем[её]рк восьм[её]рк девятк десятк"
_RUSSIAN_RANKS += " валет дам корол туз"
_RUSSIAN_LETTERS = {Rank.JACK: "в", Rank.QUEEN: "д", Rank.KING: "к", Rank.ACE: "т"}

_CODE = "(?:10|[2-9tjqka])[scdh]|x[123]"
_CODES = re.compile(rf"(?<![^\W_])(?:{_CODE})+(?![^\W_])", re.IGNORECASE)
_ENGLISH_AS = re.compile(r"(?<![^\W_])[Aa]s(?=:|[ _]\S)")
_GLYPH = re.compile("[\U0001f0a1-\U0001f0ae\U0001f0b1-\U0001f0be\U0001f0c1-\U0001f0de]")
_MODIFIERS = re.compile("[\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}]")


@lru_cache(maxsize=2048)  # barred moves ask about the same few sentences on every turn
def cards_named(text: str, deck: Cards) -> frozenset[Card]:
    """The cards of `deck` in `text`, as 7S, 7s, 7♠, seven of spades, 7 пик or a card's glyph."""
    text = _GLYPH.sub(lambda glyph: f" {unicodedata.name(glyph[0], '')} ", text)
    text = _ENGLISH_AS.sub("", _MODIFIERS.sub("", text)).lower()
    named = {Card(code) for run in _CODES.findall(text) for code in re.findall(_CODE, run)}
    for suit, (english, russian) in _SUIT_NAMES.items():
        if re.search(f"{suit.symbol}|{english}|{russian}", text):
            named.update(card for card in deck if card.suit is suit and _is_spelt_out(card, text))
    return frozenset(named.intersection(deck))


def _is_spelt_out(card: Card, text: str) -> bool:
    assert card.suit
    rank, symbol, (english, russian) = card.rank, card.suit.symbol, _SUIT_NAMES[card.suit]
    short = f"{rank.value}|{rank.letter.lower()}|{_RUSSIAN_LETTERS.get(rank, rank.value)}"
    noun = rf"{_RUSSIAN_RANKS.split()[rank - Rank.TWO]}\w*"
    spellings = (
        rf"(?<![^\W_])(?:{short}|{rank.name.lower()}|{noun})[ _]?(?:{symbol}|of[ _]{english})",
        rf"(?<![^\W_])(?:{rank.value}|{noun}) (?:{russian})",
        rf"(?:{russian})\w* {noun}",
        rf"(?<![^\W_]){symbol}(?:{short})(?!\w)",
    )
    return re.search("|".join(spellings), text) is not None
