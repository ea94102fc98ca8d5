"""Tunes the weights of a playout policy by self-play, starting from today's, and prints them.

Each round nudges every weight up or down at random, plays that against the opposite nudge on the
same cards, and moves a little towards the winner (SPSA). A round takes some milliseconds, and the
weights need about a million to settle.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random
from typing import Any

from msgspec.structs import asdict

from kozyr.game import Policy, Result, Rules
from kozyr.game.solver import SilentStep, side_of, standing
from kozyr_variants.durak import DURAK
from kozyr_variants.durak import bot_weights as durak
from kozyr_variants.durak.playout import DurakPolicy
from kozyr_variants.poker import GEORGIAN_POKER
from kozyr_variants.poker import bot_weights as poker
from kozyr_variants.poker.playout import PokerPolicy, playout

LEARNING_RATE = 0.003

Weights = dict[str, float]
Lead = Callable[[Weights, Weights, int], float]
"""How much better the first weights do than the second on one numbered deal: about -1 to 1."""


def play(rules: Rules[Any, Any], policies: Sequence[Policy], deal: int) -> Result:
    step = SilentStep(f"tune:{deal}")
    state = rules.start(step)
    while not (result := rules.result(state)):
        seat = rules.waiting_for(state)[0]
        move = policies[seat](rules, state, seat, rules.legal_moves(state, seat))
        state = rules.apply(state, seat, move, step)
    return result


def durak_lead(rules: Any, ours: Weights, theirs: Weights, deal: int) -> float:
    """They play each other from both sides."""
    pair = [DurakPolicy(durak.Weights(**each), durak.Weights(**each)) for each in (ours, theirs)]
    first, second = (play(rules, sides * 2, deal).places for sides in (pair, pair[::-1]))
    return (standing(first, 0, side_of(rules, 0)) + standing(second, 1, side_of(rules, 1))) / 2


def poker_lead(ours: Weights, theirs: Weights, deal: int) -> float:
    """Each plays the same hand against three of today's policy."""
    rules = one_deal_of(min(deal % 12 + 1, 9))
    seats = [[PokerPolicy(poker.Weights(**each)), *[playout] * 3] for each in (ours, theirs)]
    first, second = (play(rules, policies, deal).scores[0] for policies in seats)
    return (first - second) / 100


@cache
def one_deal_of(cards: int) -> Any:
    return GEORGIAN_POKER.set_up(4, {"schedule": [[{"cards": cards}]], "premium": "off"})


def tuned(lead: Lead, start: Weights, least_nudge: float, rounds: int) -> Weights:
    weights, random = dict(start), Random("tune")
    sizes = {name: least_nudge + abs(weight) / 8 for name, weight in start.items()}
    for done in range(rounds):
        nudges = {name: random.choice((-size, size)) for name, size in sizes.items()}
        up, down = ({n: weights[n] + sign * nudges[n] for n in weights} for sign in (1, -1))
        pull = LEARNING_RATE * lead(up, down, done) * (1 - 0.9 * done / rounds)
        weights = {name: weights[name] + pull * nudges[name] for name in weights}
    return weights


def main() -> None:
    alone, in_teams = DURAK.set_up(2, {}), DURAK.set_up(4, {"teams": True})
    games: dict[str, tuple[Lead, Weights, float]] = {
        "durak": (partial(durak_lead, alone), asdict(durak.TWO_PLAYERS), 0.3),
        "team-durak": (partial(durak_lead, in_teams), asdict(durak.MORE_PLAYERS), 0.3),
        "poker": (poker_lead, asdict(poker.Weights()), 0.002),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=games)
    parser.add_argument("--rounds", type=int, default=1_000_000)
    flags = parser.parse_args()
    lead, start, least_nudge = games[flags.game]
    weights = tuned(lead, start, least_nudge, flags.rounds)
    for name, weight in weights.items():
        print(f"{name} = {weight:.3g}")
    deals = range(flags.rounds, flags.rounds + flags.rounds // 20 + 1)
    mean = sum(lead(weights, start, deal) for deal in deals) / len(deals)
    print(f"Their lead over today's weights, on {len(deals)} other deals: {mean:+.3f}")


if __name__ == "__main__":
    main()
