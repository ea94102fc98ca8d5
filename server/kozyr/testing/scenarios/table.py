"""What the runner needs of a table, in this process or on a server."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from kozyr.game import EventView, Result, Row, SceneView
from kozyr.game.scenario import Step


class View(Struct, frozen=True):
    """All that one viewer is told."""

    scene: SceneView
    waiting_for: Sequence[int]
    may_act: Sequence[int]
    legal_moves: Sequence[str]
    result: Result | None


class Table(Protocol):
    def take(self, seat: int, step: Step) -> None:
        """Play the step's move or event, or raise `KozyrError`."""

    def view(self, viewer: int | None) -> View:
        """A spectator is None."""

    def events(self) -> Sequence[EventView]:
        """What a spectator saw of the last accepted move, or of the start."""

    def sheet(self) -> Sequence[Row]: ...
