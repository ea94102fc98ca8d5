"""Reads a move as a player types it: `беру`, `7 пик`, `queen`, or a move's own label."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct

from kozyr.errors import KozyrError, Reason
from kozyr.game import PICTURE_JOKERS, Card, Move, Suit, UnreadableError, read_move
from kozyr.game.moves import MAX_MOVE_LENGTH, cards_of, unreadable
from kozyr.text.table import TableText
from kozyr.text.wording import Wording

_RANKS = "23456789TJQKA"
_TOKEN = re.compile(r"-?[0-9]+|[^\W\d]+|[♠♣♦♥]")
_HOLLOW_SUITS = str.maketrans("♤♧♢♡ё", "♠♣♦♥е")
_MOST_CHOICES = 8
_RANK = "rank "  # begins the meaning of a rank without a suit; no word of a move has a space

Phrase = tuple[str, ...]
Meaning = tuple[str, ...]
"""Part of a move's text, such as `("bid", "0")`. A word that only joins others means `()`."""


class _Typed(Struct):
    cards: list[Card] = []
    phrases: list[list[Meaning]] = []  # each with all that it may mean

    @property
    def ranks(self) -> list[str]:
        """The ranks typed without a suit."""
        parts = [part for phrase in self.phrases for each in phrase for part in each]
        return [part.removeprefix(_RANK) for part in parts if part.startswith(_RANK)]

    def fits(self, move: Move, side_verbs: Container[str]) -> bool:
        by_rank = len(move.cards) == 1 and self.ranks == [move.cards[0].rank.letter]
        parts = {move.verb, *move.words, *([_RANK + self.ranks[0]] if by_rank else [])}
        if not all(any(parts.issuperset(each) for each in phrase) for phrase in self.phrases):
            return False
        names_verb = any(move.verb in each for phrase in self.phrases for each in phrase)
        if cards := sorted([*self.cards, *(move.cards if by_rank else ())]):
            # A card alone is one to play. A side move, such as calling it a cheat, needs its verb.
            same = cards in (sorted(move.cards), sorted(cards_of(move)))
            return same and (names_verb or move.verb not in side_verbs)
        # A suit or a number alone must not play a card that the player did not name.
        return not move.cards or names_verb


def read_typed(table: TableText, text: str, legal: Sequence[Move]) -> Move:
    """The legal move that `text` means, or else the nearest illegal one, for the rules to refuse.

    Raises UNREADABLE_MOVE, or AMBIGUOUS_MOVE with the `choices`.
    """
    if len(text) > MAX_MOVE_LENGTH:
        return read_move(text)
    exact = None
    with suppress(UnreadableError):
        if (exact := read_move(text)) in legal:
            return exact
    vocabulary, tokens = _vocabulary(table.wording), _tokens(text)
    if exact and exact.verb not in vocabulary.verbs:
        exact = None
    fitting = [move for move in legal if tokens and _tokens(table.move(move)) == tokens]
    if not fitting:
        try:
            typed = vocabulary.read(tokens, legal)
        except UnreadableError:
            if exact or not tokens:
                return read_move(text)
            raise
        fitting = [move for move in legal if typed.fits(move, vocabulary.side_verbs)]
        # A move in the wire's own form is taken at its word, and not turned round to make it legal.
        if exact and (exact.target or not fitting):
            return exact
        if not fitting:
            return _nearest(table, typed, legal, vocabulary.verbs, text)
    if len(fitting) > 1:
        raise _ambiguous(table, fitting)
    return fitting[0]


class _Vocabulary:
    def __init__(self, wording: Wording) -> None:
        self.verbs = [key.removeprefix("verb.") for key in wording.keys_under("verb.")]
        sides = wording.variant.side_moves if wording.variant else ()
        self.side_verbs = {side.verb for side in sides}
        self._ranks: dict[Phrase, str] = {(rank.lower(),): rank for rank in _RANKS}
        self._suits: dict[Phrase, Suit] = {
            (spelling,): suit for suit in Suit for spelling in (suit.lower(), suit.symbol)
        }
        self._jokers = {_tokens(joker.text): joker for joker in PICTURE_JOKERS}
        self._phrases: dict[Phrase, list[Meaning]] = {}
        for layer in reversed(wording.layers):
            for key, text in layer.items():
                for spelling in text.split(",") if key.startswith("typed.") else [text]:
                    if phrase := _tokens(spelling):
                        self._learn(key.removeprefix("typed."), phrase, key.startswith("typed."))

    def _learn(self, key: str, phrase: Phrase, is_alias: bool) -> None:
        kind, _, name = key.partition(".")
        if kind == "rank" and name in _RANKS:
            self._ranks[phrase] = name
        elif kind == "suit" and name[:1] in list(Suit):
            self._suits[phrase] = Suit(name[0])
        elif kind == "card" and name[:2] in ("X1", "X2", "X3"):
            self._jokers[phrase] = Card(name[:2])
        elif kind in ("verb", "word") and " " not in name:
            word = name.partition(".")[0]
            for spelling in (phrase, _tokens(word)):
                self._phrases.setdefault(spelling, []).append((word,))
        elif is_alias:
            self._phrases.setdefault(phrase, []).append(() if key == "filler" else (*key.split(),))

    def read(self, tokens: Phrase, legal: Sequence[Move]) -> _Typed:
        typed, rest = _Typed(), tokens
        # A variant need not label its verbs and words.
        words = {word for move in legal for word in (move.verb, *move.words)}
        phrases: dict[Phrase, list[Meaning]] = {_tokens(word): [(word,)] for word in words}
        phrases |= {phrase: [(suit,)] for phrase, suit in self._suits.items()}
        phrases |= self._phrases
        for phrase, rank in self._ranks.items():
            number = [phrase] if phrase[0].isdecimal() else []  # `7` may also be a bid
            phrases[phrase] = [*phrases.get(phrase, number), (_RANK + rank,)]
        while rest:
            card, size = max(self._cards(rest), key=lambda found: found[1], default=(None, 0))
            phrase = max(_starts(rest, phrases), key=len, default=())
            if card and size >= len(phrase):
                typed.cards.append(card)
            elif phrase:
                size = len(phrase)
                if () not in phrases[phrase]:
                    typed.phrases.append(phrases[phrase])
            elif rest[0].isdecimal():
                size = 1
                typed.phrases.append([(str(int(rest[0])),)])
            else:
                raise unreadable(rest[0], "is not a card or a word of this game")
            rest = rest[size:]
        if not typed.cards and not typed.phrases:
            raise unreadable(" ".join(tokens), "is not a move")
        return typed

    def _cards(self, tokens: Phrase) -> Iterator[tuple[Card, int]]:
        """The cards that these tokens may begin with, and how many tokens each takes."""
        for phrase in _starts(tokens, self._jokers):
            yield self._jokers[phrase], len(phrase)
        for rank in _starts(tokens, self._ranks):
            for suit in _starts(tokens[len(rank) :], self._suits):
                yield Card(self._ranks[rank] + self._suits[suit]), len(rank) + len(suit)
        for suit in _starts(tokens, self._suits):
            for rank in _starts(tokens[len(suit) :], self._ranks):
                # "пиковая дама", but the suit in "joker hearts 7 spades" is a word of the move.
                if not any(_starts(tokens[len(rank) + len(suit) :], self._suits)):
                    yield Card(self._ranks[rank] + self._suits[suit]), len(rank) + len(suit)
        if len(word := tokens[0]) == 2 and (word,) not in self._phrases:  # as `qh` or `дч`
            yield from ((card, 1) for card, size in self._cards(tuple(word)) if size == 2)


_vocabulary = lru_cache(maxsize=256)(_Vocabulary)


def _tokens(text: str) -> Phrase:
    plain = unicodedata.normalize("NFKC", text).casefold().translate(_HOLLOW_SUITS)
    return tuple(_TOKEN.findall(plain))


def _starts(tokens: Phrase, known: Container[Phrase]) -> list[Phrase]:
    return [tokens[:size] for size in range(1, min(len(tokens), 4) + 1) if tokens[:size] in known]


def _nearest(
    table: TableText, typed: _Typed, legal: Sequence[Move], verbs: Sequence[str], text: str
) -> Move:
    """The move that was probably meant, so that the rules can say what is wrong with it."""
    known = [*[move.verb for move in legal], *verbs]
    said = [part for phrase in typed.phrases for part in phrase[0]]
    if any(part.startswith(_RANK) for part in said):
        raise unreadable(text, "is not one of the moves")
    words = tuple([part for part in said if part not in known])
    like = next((move for move in legal if bool(move.cards) == bool(typed.cards)), None)
    usual = table.values.get("card_verb") if typed.cards else None
    guesses = [*[part for part in said if part in known], usual, like and like.verb, *known]
    verb = next((guess for guess in guesses if isinstance(guess, str)), "move")
    cards, target = typed.cards, None
    targets = [Card(card) for card in str(table.values.get("card_targets", "")).split()]
    targets = targets if verb == usual else [m.target for m in legal if m.target and m.verb == verb]
    if targets and len(cards) == 2:
        target = next((card for card in cards if card in targets), cards[1])
        cards = [cards[0] if target is cards[1] else cards[1]]
    elif targets and cards:
        target = targets[0]
    move = Move(verb, tuple(sorted(cards)), target, words)
    if move in legal or len(set(cards)) < len(cards):  # a guess may be refused, but never played
        raise unreadable(text, "is not one of the moves")
    return move


def _ambiguous(table: TableText, moves: Sequence[Move]) -> KozyrError:
    shown = moves[:_MOST_CHOICES]
    choices = [move.text for move in shown]
    labels = "; ".join([table.move(move) for move in shown]) + ("; …" if shown != moves else "")
    message = f"That could mean several moves: {', '.join(choices)}."
    return KozyrError(Reason.AMBIGUOUS_MOVE, message, choices=",".join(choices), labels=labels)
