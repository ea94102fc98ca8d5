"""Plays a redealt position out through the variant's own rules, and says how well it went."""

from collections.abc import Sequence
from random import Random
from typing import Any

from kozyr.game import Chance, Move, Rules, Seed, Step
from kozyr.game.bots import Playout

_LONGEST = 400  # moves; past this a game is taken to be going round in circles
_OUTRIGHT_WIN = 50  # in points of the score, over a game that everyone ties


class Playouts:
    """For one seat. `scores` are those on the table now, if the game shows any."""

    def __init__(
        self, rules: Rules[Any, Any], seat: int, scores: Sequence[int], policy: Playout | None
    ) -> None:
        self._rules = rules
        self._seat = seat
        self._scores = scores
        self._policy = policy
        self._rivals = max(rules.seats - 1, 1)

    def value(self, state: Any, move: Move, luck: int) -> float:
        """What comes of making this move. `luck` settles all the chance that follows."""
        rules, policy = self._rules, self._policy
        chance = Chance(Seed(str(luck)), (), {})
        step = _SilentStep(chance)
        random = None if policy else Random(luck)
        seat = self._seat
        for _ in range(_LONGEST):
            state = rules.apply(state, seat, move, step)
            if result := rules.result(state):
                return self._standing(result.places) + self._gain(result.scores)
            if chance.deals and self._scores:  # the deal is over, and the next is mere luck
                break
            seat = rules.waiting_for(state)[0]
            moves = rules.legal_moves(state, seat)
            if len(moves) == 1:
                move = moves[0]
            elif random:
                move = random.choice(moves)
            elif policy:
                move = policy(rules, state, seat, moves)
        return self._gain(rules.scene(state).scores)

    def _standing(self, places: Sequence[int]) -> float:
        own = places[self._seat]
        beaten = sum([(place > own) - (place < own) for place in places])
        return _OUTRIGHT_WIN * beaten / self._rivals

    def _gain(self, scores: Sequence[int]) -> float:
        return self._lead(scores) - self._lead(self._scores)

    def _lead(self, scores: Sequence[int]) -> float:
        """The seat's score less its rivals', who count for less the more of them there are.

        Spoiling one rival's deal helps all the others too, so it is seldom worth one's own bid.
        """
        if not scores:
            return 0
        own = scores[self._seat]
        return own - (sum(scores) - own) / self._rivals**2


class _SilentStep(Step):
    """Nobody watches a playout, and making its events would take much of its time."""

    def announce(self, *arguments: Any, **keywords: Any) -> None:
        pass
