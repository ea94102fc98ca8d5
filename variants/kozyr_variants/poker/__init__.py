"""Raspisnoy poker and its relatives, with all that a house rule for them needs."""

from kozyr_variants.poker.fixed_trump import FIXED_TRUMP_POKER, FixedTrump, FixedTrumpOptions
from kozyr_variants.poker.georgian import GEORGIAN_POKER, Georgian, GeorgianOptions
from kozyr_variants.poker.georgian_joker import GEORGIAN_JOKER, GeorgianJokerOptions
from kozyr_variants.poker.georgian_nines import GEORGIAN_NINES, GeorgianNines, GeorgianNinesOptions
from kozyr_variants.poker.options import DealPlan, Kind, PokerOptions, Schedule
from kozyr_variants.poker.per_move_trump import (
    PER_MOVE_TRUMP_POKER,
    PerMoveTrump,
    PerMoveTrumpOptions,
)
from kozyr_variants.poker.raspisnoy import RASPISNOY, Raspisnoy, RaspisnoyOptions
from kozyr_variants.poker.rules import Poker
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
    "FixedTrump",
    "FixedTrumpOptions",
    "Georgian",
    "GeorgianJokerOptions",
    "GeorgianNines",
    "GeorgianNinesOptions",
    "GeorgianOptions",
    "Kind",
    "PerMoveTrump",
    "PerMoveTrumpOptions",
    "Phase",
    "Play",
    "Poker",
    "PokerOptions",
    "PokerState",
    "Raspisnoy",
    "RaspisnoyOptions",
    "Schedule",
    "Trick",
]
