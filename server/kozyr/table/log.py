"""A table's log as it is stored: a header and numbered entries, each a JSON object."""

from collections.abc import Iterable
from hashlib import blake2b

import msgspec
from msgspec import Struct

from kozyr.game import Deal, Event
from kozyr.game.schemas import decode_card, encode_card
from kozyr.table.actions import StoredAction
from kozyr.table.header import Header
from kozyr.table.model import Ending

_REQUEST_SIZE = 16
_NO_REQUEST = bytes(_REQUEST_SIZE)


class Receipt(Struct, frozen=True, array_like=True):
    """Digests of a request's id and of its content. The id itself may be a secret."""

    request: bytes
    content: bytes

    @classmethod
    def of(cls, scope: str, request_id: str, content: bytes) -> "Receipt":
        request = f"{scope}\0{request_id}".encode()
        return cls(
            blake2b(request, digest_size=_REQUEST_SIZE).digest(),
            blake2b(content, digest_size=8).digest(),
        )


class Entry(Struct, frozen=True, omit_defaults=True):
    seq: int
    at: int
    action: StoredAction
    events: tuple[Event, ...]
    deadline: int | None = None
    receipt: Receipt | None = None
    deals: tuple[Deal, ...] = ()  # secret until the game is exported
    ending: Ending | None = None
    side: bool = False  # a move that leaves what others have to decide as it was
    frozen_at: int | None = None

    @property
    def time(self) -> int:
        """When it was made, by the table's own clock."""
        return self.frozen_at or self.at


class RequestIndex:
    """Finds the entry that a request made. Packed, it is a tenth the size of a dict."""

    def __init__(self) -> None:
        self._requests = bytearray()

    def add(self, entry: Entry) -> None:
        self._requests += entry.receipt.request if entry.receipt else _NO_REQUEST

    def seq_of(self, receipt: Receipt) -> int | None:
        # A match across two slots is as unlikely as any other collision of 128 bits.
        found = self._requests.rfind(receipt.request)
        return None if found < 0 else found // _REQUEST_SIZE + 1


write = msgspec.json.Encoder(enc_hook=encode_card).encode
read_header = msgspec.json.Decoder(Header, dec_hook=decode_card).decode
_read_entry = msgspec.json.Decoder(Entry, dec_hook=decode_card).decode


def read_entries(stored: Iterable[bytes]) -> list[Entry]:
    return [_read_entry(entry) for entry in stored]
