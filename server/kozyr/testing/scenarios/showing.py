"""Runs a scenario in this process, and draws the table after each step with every card face up."""

from collections.abc import Callable, Iterator, Sequence
from textwrap import indent

from msgspec.structs import replace

from kozyr.errors import KozyrError
from kozyr.game import Event, Layout
from kozyr.game.options import write_options, write_rule_options
from kozyr.game.scenario import Scenario, Step
from kozyr.game.views import revealed, view_event, view_scene
from kozyr.plugins import Catalogue
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.scenarios.local import LocalTable
from kozyr.testing.scenarios.runner import run
from kozyr.text import Languages, TableText, board_text

_LANGUAGES = Languages()
_MOVES_LISTED = 20


def show_scenario(scenario: Scenario, catalogue: Catalogue, say: Callable[[str], None]) -> None:
    """As `run_scenario`. All before a step that fails has been said when the error is raised."""
    run(scenario, lambda: _ShownTable(scenario, catalogue, say))


class _ShownTable(LocalTable):
    def __init__(
        self, scenario: Scenario, catalogue: Catalogue, say: Callable[[str], None]
    ) -> None:
        self._numbers: Iterator[int] | None = None  # the rig's moves are a part of the start
        super().__init__(scenario, catalogue)
        steps = enumerate(scenario.steps, 1)
        self._numbers = (number for number, step in steps if step.seat is not None)
        self._say = say
        say("== The start")
        self._draw(self._latest)

    def take(self, seat: int, step: Step) -> None:
        if self._numbers is None:
            return super().take(seat, step)
        self._say(f"== Step {next(self._numbers)}, seat {seat}: {step.move or step.event}")
        try:
            super().take(seat, step)
        except KozyrError as error:
            self._say(f"  Refused: {error.message}\n")
            raise
        return self._draw(self._latest if step.move else ())

    def _draw(self, events: Sequence[Event]) -> None:
        game = self.game
        names = {seat: f"Seat {seat}" for seat in range(game.rules.seats)}
        wording = _LANGUAGES.wording("en", game.setup.variant)
        assert wording
        with TimeLimit():
            view = view_scene(revealed(game.scene), None)
            spread = [
                replace(z, layout=Layout.ROW) if z.layout is Layout.PILE else z for z in view.zones
            ]
            options = write_options(game.rules.options)
            text = TableText(wording, names, view, options, (), write_rule_options(game.rules))
            told = [text.event(view_event(revealed(event), None)) for event in events]
            board = board_text(wording, names, replace(view, zones=tuple(spread)))
            board = board.partition("\n")[2].replace("\n\n", "\n")
            paragraphs = ["\n".join(told), board.strip(), "\n".join(self._what_next(text))]
        self._say(indent("\n\n".join(filter(None, paragraphs)), "  ") + "\n")

    def _what_next(self, text: TableText) -> Iterator[str]:
        view = self.view(None)
        if view.result:
            yield text.result(view.result)
        for seat in (*view.waiting_for, *view.may_act):
            if moves := self.view(seat).legal_moves:
                more = len(moves) - _MOVES_LISTED
                listed = ", ".join(moves[:_MOVES_LISTED]) + (f" and {more} more" * (more > 0))
                duty = "is to move" if seat in view.waiting_for else "may move"
                yield f"Seat {seat} {duty}: {listed}"
