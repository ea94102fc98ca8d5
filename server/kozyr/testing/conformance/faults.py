"""A broken promise of the rules, and the moves that lead to it."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import kozyr
from kozyr.game import Deal, Move

Turn = tuple[int, Move]

_ENGINE = Path(kozyr.__file__).parent


class FaultError(Exception):
    """Raised by a check. `twin` is the deals of a game that should have looked the same."""

    def __init__(self, problem: str, twin: tuple[Sequence[Deal], Sequence[Turn]] | None = None):
        super().__init__(problem)
        self.problem = problem
        self.twin = twin
        self.turns: Sequence[Turn] | None = None


@contextmanager
def after(turns: Sequence[Turn]) -> Iterator[None]:
    """Marks whatever goes wrong inside as following from `turns`, which may still be growing."""
    try:
        yield
    except FaultError as fault:
        if fault.turns is None:
            fault.turns = tuple(turns)
        raise
    except Exception as error:
        raised = FaultError(f"{_culprit(error)} raised {type(error).__name__}: {error}")
        raised.turns = tuple(turns)
        raise raised from error


def who(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"


def _culprit(error: Exception) -> str:
    """The innermost function that is not the engine's, or failing that the innermost of all."""
    frames = traceback.extract_tb(error.__traceback__)[2:]  # past `after` and its caller
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(_ENGINE)]
    if not frames:
        return "Something that the rules returned"
    frame = (outside or frames)[-1]
    return f"{frame.name}() at {frame.filename}:{frame.lineno}"
