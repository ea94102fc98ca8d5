"""Runs a scenario in this process, with no server."""

from collections.abc import Sequence

from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game import (
    Event,
    EventView,
    Game,
    Move,
    RigError,
    Row,
    Seed,
    Variant,
    read_deal,
    read_move,
)
from kozyr.game.scenario import RiggedMove, Scenario, ScenarioError, Step
from kozyr.game.views import view_event
from kozyr.plugins import Catalogue
from kozyr.plugins.watchdog import TimeLimit
from kozyr.table.endings import with_finished_seats
from kozyr.table.model import Ending
from kozyr.testing.scenarios.runner import run
from kozyr.testing.scenarios.seats import first_seats, forfeit_ending, seats_after
from kozyr.testing.scenarios.table import View


def run_scenario(scenario: Scenario, catalogue: Catalogue) -> None:
    """Play it through, or raise a `ScenarioError` that says at which step what differed."""
    run(scenario, lambda: LocalTable(scenario, catalogue))


class LocalTable:
    """A game with what a server adds to it: rigged moves, forfeits and stale moves."""

    def __init__(self, scenario: Scenario, catalogue: Catalogue) -> None:
        rig = scenario.rig
        with TimeLimit():
            self.game = Game.start(
                _variant_of(scenario, catalogue),
                scenario.seats,
                scenario.options,
                Seed(rig.seed, scenario.entropy),
                [read_deal(deal.hands, deal.stock) for deal in rig.deals],
                house_rules=scenario.house_rules,
                carry=rig.carry,
                position=rig.position,
            )
        self.seats = with_finished_seats(first_seats(scenario), self.game)
        self.forfeit: Ending | None = None  # the ending, if someone's forfeit had a part in it
        self._is_export = scenario.proof is not None
        self.deals = list(self.game.step.chance.deals)  # every one so far
        self._turn_events: list[Sequence[Event] | None] = []  # by move; None if it took no turn
        events = list(self.game.events)
        for number, move in enumerate(rig.moves, 1):
            self._play_rigged(move, number)
            events += self.game.events
        self._latest: Sequence[Event] = events

    def take(self, seat: int, step: Step) -> None:
        # A game that began under 1.1 may have gone on after a forfeit that left one side.
        if (self.forfeit and not self._is_export) or (self.game.result and step.move is None):
            raise KozyrError(Reason.GAME_OVER, "The game is over.")
        seats = seats_after(self.seats, seat, step)
        if step.move is not None:
            self._move(seat, step.move, step.missed)
        self.seats = with_finished_seats(seats, self.game)
        with TimeLimit():
            self.forfeit = forfeit_ending(self.seats, self.game)

    def _move(self, seat: int, text: str, missed: int) -> None:
        move = read_move(text)
        with TimeLimit():
            if self._is_stale(seat, move, missed):
                raise KozyrError(Reason.STALE_MOVE, "The table has moved on since you looked.")
            game = self.game = self.game.play(seat, move)
        self.deals += game.step.chance.deals
        self._turn_events.append(None if game.same_turn else game.events)
        self._latest = game.events

    def _play_rigged(self, rigged: RiggedMove, number: int) -> None:
        seat = next(iter(self.game.waiting_for), 0) if rigged.seat is None else rigged.seat
        try:
            self.take(seat, Step(seat=seat, move=rigged.move))
        except KozyrError as error:
            message = f"Move {number} of the rig, {quoted(rigged.move)}, cannot be played."
            raise RigError(f"{message} {error.message}") from None

    def _is_stale(self, seat: int, move: Move, missed: int) -> bool:
        recent = self._turn_events[len(self._turn_events) - missed :]
        turns = [events for events in recent if events is not None]
        if not turns or self.game.result or self.game.is_side_move(move):
            return False
        unseen = [view_event(event, seat) for events in turns for event in events]
        return not self.game.rules.still_stands(move, unseen)

    def view(self, viewer: int | None) -> View:
        game = self.game
        with TimeLimit():
            if self.forfeit:
                return View(game.view(viewer), (), (), (), self.forfeit.result)
            moves = [] if viewer is None else [move.text for move in game.legal_moves(viewer)]
            return View(game.view(viewer), game.waiting_for, game.may_act, moves, game.result)

    def events(self) -> Sequence[EventView]:
        return [view_event(event, None) for event in self._latest]

    def sheet(self) -> Sequence[Row]:
        with TimeLimit():
            return self.game.rules.score_sheet(self.game.state)


def _variant_of(scenario: Scenario, catalogue: Catalogue) -> Variant:
    """At the versions that the scenario names, and otherwise the newest."""
    id, version, rules = scenario.variant, scenario.rules_version, scenario.house_rule_versions
    if version is None and not rules:
        return catalogue.newest(id, scenario.house_rules)
    if version is None:
        version = catalogue.newest(id).version
    elif not catalogue.find(id, version):
        raise ScenarioError(
            f"it needs {quoted(id)} with rules version {version}, which is not installed"
        )
    unversioned = catalogue.newest(id, scenario.house_rules.keys() - rules).house_rules
    rules = {rule.id: rule.version for rule in unversioned} | rules
    if variant := catalogue.find(id, version, rules):
        return variant
    raise ScenarioError(catalogue.lacks(id, version, rules))
