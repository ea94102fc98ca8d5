"""Plays a redealt position out through the variant's own rules, and says how well it went."""

from collections.abc import Sequence
from random import Random
from typing import Any

from kozyr.game import Move, Rules, Step
from kozyr.game.bots import Playout
from kozyr.game.side_moves import apply_move, sensible_side_moves
from kozyr.game.solver import SilentStep, side_of, standing

_LONGEST = 400  # moves; past this a game is taken to be going round in circles
_OUTRIGHT_WIN = 50  # in points of the score, over a game that everyone ties


class Playouts:
    """For one seat and its team. `scores` are those on the table now, if the game shows any."""

    def __init__(
        self, rules: Rules[Any, Any], seat: int, scores: Sequence[int], policy: Playout | None
    ) -> None:
        self._rules = rules
        self._seat = seat
        self._side = side_of(rules, seat)
        self._scores = scores
        self._policy = policy
        self._rival_sides = max((len(rules.seats_by_team()) or rules.seats) - 1, 1)

    def value(self, state: Any, move: Move, luck: int) -> float:
        """What comes of making this move. `luck` settles all the chance that follows."""
        rules, policy = self._rules, self._policy
        step = SilentStep(str(luck))
        random = None if policy else Random(luck)
        seat = self._seat
        for _ in range(_LONGEST):
            state = rules.apply(state, seat, move, step)
            if rules.house_setup.side_moves:
                state = self._after_side_moves(state, step)
            if result := rules.result(state):
                place = standing(result.places, self._seat, self._side)
                return _OUTRIGHT_WIN * place + self._gain(result.scores)
            if step.chance.deals and self._scores:  # the deal is over, and the next is mere luck
                break
            seat = rules.waiting_for(state)[0]
            moves = rules.sensible_moves(state, seat, rules.legal_moves(state, seat))
            if len(moves) == 1:
                move = moves[0]
            elif random:
                move = random.choice(moves)
            elif policy:
                move = policy(rules, state, seat, moves)
        return self._gain(rules.scene(state).scores)

    def _after_side_moves(self, state: Any, step: Step) -> Any:
        rules = self._rules
        for seat in range(rules.seats):
            if not rules.result(state) and (moves := sensible_side_moves(rules, state, seat)):
                state = apply_move(rules, state, seat, moves[0], step)
        return state

    def _gain(self, scores: Sequence[int]) -> float:
        gain = self._lead(scores) - self._lead(self._scores)
        return -gain if self._rules.low_scores_win else gain

    def _lead(self, scores: Sequence[int]) -> float:
        """The side's score less its rivals', who count for less the more of them there are.

        Spoiling one rival's deal helps all the others too, so it is seldom worth one's own bid.
        """
        if not scores:
            return 0
        own = sum([scores[seat] for seat in self._side])
        return own - (sum(scores) - own) / self._rival_sides**2
