"""The shuffle, which any language can repeat from the seed. See docs/reference/shuffle.md."""

import secrets
import struct
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import count

from kozyr.game.cards import Card

_RANGE = 2**32


class Seed:
    """The source of a game's chance. Each purpose and counter has a stream of its own."""

    def __init__(self, secret: str, entropy: Iterable[str] = ()) -> None:
        parts = [text.encode() for text in (secret, *filter(None, entropy))]
        self._key = sha256(b"".join(len(part).to_bytes(4) + part for part in parts)).digest()

    def shuffled(self, cards: Iterable[Card], purpose: str, counter: int) -> list[Card]:
        """Fisher-Yates, from sorted order so that how the cards lay before cannot matter."""
        numbers = self._stream(purpose, counter)
        deck = sorted(cards)
        for last in range(len(deck) - 1, 0, -1):
            pick = _below(last + 1, numbers)
            deck[last], deck[pick] = deck[pick], deck[last]
        return deck

    def below(self, bound: int, purpose: str, counter: int) -> int:
        return _below(bound, self._stream(purpose, counter))

    def _stream(self, purpose: str, counter: int) -> Iterator[int]:
        for block in count():
            digest = sha256(self._key + f"{purpose}:{counter}:{block}".encode()).digest()
            yield from struct.unpack(">8I", digest)


def new_secret() -> str:
    return secrets.token_hex(32)


def commitment_to(secret: str) -> str:
    """Published before anyone joins, it binds the server to its seed."""
    return sha256(secret.encode()).hexdigest()


def _below(bound: int, numbers: Iterator[int]) -> int:
    # The numbers past the last whole multiple of the bound would favour low results.
    fair = _RANGE - _RANGE % bound
    while (number := next(numbers)) >= fair:
        pass
    return number % bound
