"""Raspisnoy poker and its relatives, with all that a house rule for them needs."""

from kozyr_variants.poker.fixed_trump import FIXED_TRUMP_POKER, FixedTrumpOptions, FixedTrumpRules
from kozyr_variants.poker.georgian import GEORGIAN_POKER, GeorgianOptions, GeorgianRules
from kozyr_variants.poker.georgian_joker import GEORGIAN_JOKER, GeorgianJokerOptions
from kozyr_variants.poker.georgian_nines import (
    GEORGIAN_NINES,
    GeorgianNinesOptions,
    GeorgianNinesRules,
)
from kozyr_variants.poker.options import DealPlan, Kind, PokerOptions, Schedule
from kozyr_variants.poker.per_move_trump import (
    PER_MOVE_TRUMP_POKER,
    PerMoveTrumpOptions,
    PerMoveTrumpRules,
)
from kozyr_variants.poker.raspisnoy import RASPISNOY, RaspisnoyOptions, RaspisnoyRules
from kozyr_variants.poker.rules import PokerRules
from kozyr_variants.poker.state import Entry, Phase, Play, PokerState, Trick

__all__ = [
    "FIXED_TRUMP_POKER",
    "GEORGIAN_JOKER",
    "GEORGIAN_NINES",
    "GEORGIAN_POKER",
    "PER_MOVE_TRUMP_POKER",
    "RASPISNOY",
    "DealPlan",
    "Entry",
    "FixedTrumpOptions",
    "FixedTrumpRules",
    "GeorgianJokerOptions",
    "GeorgianNinesOptions",
    "GeorgianNinesRules",
    "GeorgianOptions",
    "GeorgianRules",
    "Kind",
    "PerMoveTrumpOptions",
    "PerMoveTrumpRules",
    "Phase",
    "Play",
    "PokerOptions",
    "PokerRules",
    "PokerState",
    "RaspisnoyOptions",
    "RaspisnoyRules",
    "Schedule",
    "Trick",
]
