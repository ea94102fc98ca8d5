"""Which bots a variant has, and how the quick ones are asked for a move."""

from collections.abc import Sequence
from random import Random

from kozyr.game import Event, Game, Move, Variant, random_bot

RANDOM = "random"
BASIC = "basic"
STRONG = "strong"


def bot_names(variant: Variant) -> list[str]:
    """Every bot that can play this variant."""
    return list(dict.fromkeys([RANDOM, *variant.bots, STRONG]))


def default_bot(variant: Variant) -> str:
    """The bot that plays when none is named. It answers at once."""
    return BASIC if BASIC in variant.bots else RANDOM


def best_bot(variant: Variant) -> str:
    """The bot that gives hints."""
    return STRONG


def searches(name: str, variant: Variant) -> bool:
    """Whether this is the engine's strong bot. A variant's own bot of that name replaces it."""
    return name == STRONG and name not in variant.bots


def quick_move(name: str, game: Game, seat: int, events: Sequence[Event], random: Random) -> Move:
    """The choice of a bot that does not search. Raises if it is unknown or its move is illegal."""
    bot = {RANDOM: random_bot, **game.setup.variant.bots}[name]
    legal = game.legal_moves(seat)
    return legal[legal.index(bot(game.sight(seat, events, random)))]
