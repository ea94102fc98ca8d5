"""Telling a log that is as it was written from one that is not.

A checksum covers the table's id and the entry's seq too, so an entry in the wrong place fails it.
"""

from collections.abc import Sequence
from zlib import crc32

from kozyr.storage.interface import DamagedError


def of_header(table_id: str, header: bytes) -> int:
    return of_entries(table_id, -1, [header])[0]


def of_entries(table_id: str, after: int, entries: Sequence[bytes]) -> list[int]:
    """For the entries that follow seq `after`. Each is stored with its entry's time added."""
    start = crc32(table_id.encode()) + after + 1
    return [crc32(entry, start + n) for n, entry in enumerate(entries)]


def verify_header(table_id: str, header: bytes, stored: int | None) -> None:
    if stored is not None and stored != of_header(table_id, header):
        raise DamagedError(table_id, "its header fails its checksum")


def verify_entries(
    table_id: str, after: int, count: int, entries: Sequence[bytes], stored: Sequence[int | None]
) -> None:
    """There must be `count` entries. One that Kozyr 1.0 wrote may have no checksum yet."""
    if len(stored) != count:
        raise DamagedError(table_id, f"its log has {len(stored)} entries where {count} belong")
    found = of_entries(table_id, after, entries)
    if found != stored:
        for seq, (checksum, expected) in enumerate(zip(found, stored, strict=False), after + 1):
            if expected not in (checksum, None):
                raise DamagedError(table_id, f"entry {seq} fails its checksum")
        if len(found) != count:
            raise DamagedError(table_id, "an entry cannot be read")


def seal(text: bytes) -> str:
    """Text with its checksum in front."""
    return f"{crc32(text):08x}{text.decode()}"


def unseal(sealed: str) -> bytes | None:
    """None if it is damaged."""
    text = sealed[8:].encode()
    return text if f"{crc32(text):08x}" == sealed[:8] else None
