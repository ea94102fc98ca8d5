"""Which bots a variant has, and how the quick ones are asked for a move."""

from contextlib import suppress

from msgspec.structs import replace

from kozyr.game import Bot, Move, Sight, Variant, random_bot

RANDOM = "random"
EASY = "easy"
BASIC = "basic"
STRONG = "strong"

_SLIP = 0.4  # the chance that `easy` passes over the move that `basic` would make


def bot_names(variant: Variant) -> list[str]:
    """Every bot that can play this variant, the weakest first."""
    easy = [EASY] if default_bot(variant) == BASIC else []
    guided = [BASIC] if is_guided(BASIC, variant) else []
    return list(dict.fromkeys([RANDOM, *easy, *guided, *variant.bots, STRONG]))


def default_bot(variant: Variant) -> str:
    """The bot that plays when none is named. It answers at once."""
    return BASIC if BASIC in variant.bots or variant.playout else RANDOM


def is_guided(name: str, variant: Variant) -> bool:
    """Whether this bot is made from the variant's playout, and so needs a `guided_bot`."""
    has_own = name in variant.bots or BASIC in variant.bots
    return name in (BASIC, EASY) and not has_own and variant.playout is not None


def best_bot(variant: Variant) -> str:
    """The bot that gives hints."""
    return STRONG


def searches(name: str, variant: Variant) -> bool:
    """Whether this is the engine's strong bot. A variant's own bot of that name replaces it."""
    return name == STRONG and name not in variant.bots


def quick_move(name: str, variant: Variant, sight: Sight, guided: Bot | None = None) -> Move:
    """The choice of a bot that does not search. Raises if it is unknown or its move is illegal."""
    bots: dict[str, Bot] = {RANDOM: random_bot, EASY: lambda sight: _easy(bots[BASIC], sight)}
    bots |= {BASIC: guided, **variant.bots} if guided else variant.bots
    return sight.legal_moves[sight.legal_moves.index(bots[name](sight))]


def _easy(basic: Bot, sight: Sight) -> Move:
    """A beginner: he often makes the second-best move, but seldom an absurd one."""
    best = basic(sight)
    others = tuple([move for move in sight.legal_moves if move != best])
    if others and sight.random.random() < _SLIP:
        with suppress(Exception):  # a plugin's bot may count on a move that is always legal
            return basic(replace(sight, legal_moves=others))
    return best
