"""How side moves, made in or out of turn, join the moves that the rules list."""

from collections.abc import Sequence
from typing import Any

from kozyr.game.moves import Move
from kozyr.game.phases import open_phase
from kozyr.game.rules import Rules
from kozyr.game.step import Step
from kozyr.game.worth import by_worth


def may_act(rules: Rules[Any, Any], state: Any, waiting_for: Sequence[int]) -> tuple[int, ...]:
    """The seats that are not waited for, yet might have a move of either kind."""
    seats = rules.may_act(state)
    if not (sides := rules.house_setup.side_moves) or open_phase(rules, state):
        return seats
    others = {seat for side in sides.values() for seat in side.seats(state)}
    return (*seats, *sorted(others.difference(seats, waiting_for)))


def has_turn(rules: Rules[Any, Any], state: Any, seat: int) -> bool:
    """Whether the rules may be asked for this seat's ordinary moves."""
    return seat in rules.waiting_for(state) or seat in rules.may_act(state)


def all_moves(rules: Rules[Any, Any], state: Any, seat: int) -> Sequence[Move]:
    """Any seat's legal moves in a game that goes on: the ordinary ones, then its side moves."""
    ordinary = rules.legal_moves(state, seat) if has_turn(rules, state, seat) else ()
    return [*ordinary, *side_moves(rules, state, seat)]


def side_moves(rules: Rules[Any, Any], state: Any, seat: int) -> list[Move]:
    if open_phase(rules, state):
        return []
    sides = rules.house_setup.side_moves.values()
    return [move for side in sides if seat in side.seats(state) for move in side.moves(state, seat)]


def sensible_side_moves(rules: Rules[Any, Any], state: Any, seat: int) -> list[Move]:
    """Those that a bot in this seat makes."""
    sides = rules.house_setup.side_moves
    moves = side_moves(rules, state, seat)
    moves = [move for move in moves if sides[move.verb].is_sensible(state, seat, move)]
    return by_worth(rules, state, seat, moves, must_move=False) if moves else moves


def apply_move(rules: Rules[Any, Any], state: Any, seat: int, move: Move, step: Step) -> Any:
    """The state after a legal move of either kind."""
    side = rules.house_setup.side_moves.get(move.verb)
    if side is None:
        return rules.apply(state, seat, move, step)
    after = side.apply(state, seat, move, step)
    return after if side.interrupts(state, after) else rules.keep_turn(state, after)
