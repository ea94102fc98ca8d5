"""Runs a scenario in this process, with no server."""

from collections.abc import Sequence

from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game import Event, EventView, Game, Row, Seed, Variant, read_deal, read_move
from kozyr.game.scenario import Scenario, ScenarioError
from kozyr.game.views import view_event
from kozyr.plugins import Catalogue
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.scenarios.runner import run
from kozyr.testing.scenarios.table import View


def run_scenario(scenario: Scenario, catalogue: Catalogue) -> None:
    """Play it through, or raise a `ScenarioError` that says at which step what differed."""
    run(scenario, lambda: LocalTable(scenario, catalogue))


class LocalTable:
    def __init__(self, scenario: Scenario, catalogue: Catalogue) -> None:
        variant = _variant_of(scenario, catalogue)
        seed = Seed(scenario.rig.seed, scenario.entropy)
        rig = [read_deal(deal.hands, deal.stock) for deal in scenario.rig.deals]
        with TimeLimit():
            self.game = Game.start(variant, scenario.seats, scenario.options, seed, rig)
        self.deals = list(self.game.step.chance.deals)  # every one so far
        self._history: list[Sequence[Event]] = []  # by accepted move

    def move(self, seat: int, text: str, missed: int) -> None:
        move = read_move(text)
        recent = self._history[len(self._history) - missed :]
        unseen = [view_event(event, seat) for events in recent for event in events]
        with TimeLimit():
            if missed and not self.game.result and not self.game.rules.still_stands(move, unseen):
                raise KozyrError(Reason.STALE_MOVE, "The table has moved on since you looked.")
            self.game = self.game.play(seat, move)
        self.deals += self.game.step.chance.deals
        self._history.append(self.game.events)

    def view(self, viewer: int | None) -> View:
        game = self.game
        with TimeLimit():
            moves = [] if viewer is None else [move.text for move in game.legal_moves(viewer)]
            return View(game.view(viewer), game.waiting_for, game.may_act, moves, game.result)

    def events(self) -> Sequence[EventView]:
        return [view_event(event, None) for event in self.game.events]

    def sheet(self) -> Sequence[Row]:
        with TimeLimit():
            return self.game.rules.score_sheet(self.game.state)


def _variant_of(scenario: Scenario, catalogue: Catalogue) -> Variant:
    if scenario.rules_version is None:
        return catalogue.newest(scenario.variant)
    if variant := catalogue.find(scenario.variant, scenario.rules_version):
        return variant
    needed = f"{quoted(scenario.variant)} with rules version {scenario.rules_version}"
    raise ScenarioError(f"it needs {needed}, which is not installed")
