"""Takes a table through a scenario's steps, and says at which one what differed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import indent

from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game.scenario import Scenario, ScenarioError, Step
from kozyr.plugins.watchdog import RuleTimeout
from kozyr.testing.crashes import CRASHES, place_of
from kozyr.testing.scenarios.expectations import differences
from kozyr.testing.scenarios.table import Table


def run(scenario: Scenario, create_table: Callable[[], Table]) -> None:
    with at("At the start"), _outcome(scenario, "the table"):
        table = create_table()
    for number, step in enumerate(scenario.steps, 1):
        take_step(table, step, number)


def take_step(table: Table, step: Step, number: int) -> None:
    deed = step.event if step.move is None else quoted(step.move, 60)
    with at(f"At step {number}" + (f" (seat {step.seat}: {deed})" if deed else "")):
        if step.seat is not None:
            with _outcome(step, "the move" if step.move else "the event"):
                table.take(step.seat, step)
        if step.expect and (found := list(differences(step.expect, table))):
            raise ScenarioError("\n".join(found))


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say where in the scenario anything inside went wrong."""
    try:
        yield
    except (ScenarioError, KozyrError) as error:
        raise ScenarioError(f"{place}:\n{indent(str(error), '  ')}") from None
    except ConnectionError:
        raise
    except CRASHES as error:
        what = f"gave {error}" if isinstance(error, RuleTimeout) else f"raised {error!r}"
        raise ScenarioError(f"{place}:\n  the rules {what}, in {place_of(error)}") from error


@contextmanager
def _outcome(expected: Scenario | Step, subject: str) -> Iterator[None]:
    """Checks that the block is refused as `expected` says, or else accepted."""
    wanted = f"refused as {expected.refused}" if expected.refused else "accepted"
    try:
        yield
    except KozyrError as error:
        name = error.values["rule"] if error.reason is Reason.ILLEGAL_MOVE else error.reason.name
        if expected.refused not in (name, error.reason.name):
            found = f"it was refused as {name}: {error.message}"
            raise ScenarioError(f"expected {subject} to be {wanted}, but {found}") from None
        if expected.says and expected.says not in error.message:
            found = f"it says: {error.message}"
            says = quoted(expected.says, 200)
            raise ScenarioError(f"expected the refusal to say {says}, but {found}") from None
    else:
        if expected.refused:
            raise ScenarioError(f"expected {subject} to be {wanted}, but it was accepted")
