"""Checks a variant or a house rule as it is made.

A slip in one would otherwise surface in ListVariants, and take every variant with it.
"""

import re
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta

Count = Annotated[int, Meta(ge=1, lt=2**31)]

_ID = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_COMMON: dict[str, Any] = {
    **dict.fromkeys(("id", "title", "rules_text"), str),
    "labels": dict[str, dict[str, str]],
    "seat_facts": tuple[str, ...],
}


def check_fields(declared: Any, noun: str, kinds: Mapping[str, Any]) -> None:
    """`kinds` gives the types of the fields that are not common to both."""
    for name, kind in {**_COMMON, **kinds}.items():
        try:
            msgspec.convert(getattr(declared, name), kind)
        except msgspec.ValidationError as error:
            raise TypeError(f"the {noun}'s {name} is not valid: {error}") from None
    if not _ID.fullmatch(declared.id):
        raise ValueError(f"the id {declared.id!r} must be lower-case words joined by hyphens")
