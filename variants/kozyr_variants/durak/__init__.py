"""Durak, and what a house rule needs to build on it. See docs/playing/durak.md."""

from kozyr_variants.durak.options import DurakOptions
from kozyr_variants.durak.rules import DurakRules
from kozyr_variants.durak.state import Bout, DurakState, turned_index
from kozyr_variants.durak.throw_in import DURAK
from kozyr_variants.durak.transfer import (
    TRANSFER_DURAK,
    TransferOptions,
    TransferRules,
    TransferState,
)

__all__ = [
    "DURAK",
    "TRANSFER_DURAK",
    "Bout",
    "DurakOptions",
    "DurakRules",
    "DurakState",
    "TransferOptions",
    "TransferRules",
    "TransferState",
    "turned_index",
]
