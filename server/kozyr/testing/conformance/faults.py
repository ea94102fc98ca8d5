"""A fault in the rules, and the moves that lead to it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from kozyr.game import Deal, Move
from kozyr.plugins.watchdog import RuleTimeout
from kozyr.testing.crashes import CRASHES, place_of

Turn = tuple[int, Move]


class FaultError(Exception):
    """Raised by a check. `twin` is the deals of a game that should have looked the same."""

    def __init__(self, problem: str, twin: tuple[Sequence[Deal], Sequence[Turn]] | None = None):
        super().__init__(problem)
        self.problem = problem
        self.twin = twin
        self.turns: Sequence[Turn] | None = None


@contextmanager
def after(turns: Sequence[Turn]) -> Iterator[None]:
    """Raises any failure inside as a `FaultError` with `turns`, a list that may still grow."""
    try:
        yield
    except FaultError as fault:
        if fault.turns is None:
            fault.turns = tuple(turns)
        raise
    except CRASHES as error:
        what = "gave" if isinstance(error, RuleTimeout) else f"raised {type(error).__name__}:"
        raised = FaultError(f"{place_of(error)} {what} {error}")
        raised.turns = tuple(turns)
        raise raised from error


def who(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"
