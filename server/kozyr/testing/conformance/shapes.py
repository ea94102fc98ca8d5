"""What the rules return must be fit to keep, store and send."""

from collections import Counter
from enum import Enum
from types import NoneType

from msgspec import Struct
from msgspec.structs import asdict

from kozyr.game import Card, Fact, Game, Result, Row, Secret
from kozyr.game.scene import write_facts
from kozyr.testing.conformance.cases import Case
from kozyr.testing.conformance.faults import FaultError
from kozyr.testing.conformance.invariants import fits_the_wire, has_number_for_each_seat

# Row and Result hold their facts in a dict, and are the engine's own.
_ATOMS = (NoneType, int, float, str, bytes, Enum, Row, Result)


def check_immutable(value: object, sound: object = None, path: str = "state") -> None:
    """Skips the parts that it shares with `sound`, which has passed."""
    if isinstance(value, _ATOMS) or value is sound:
        return
    if isinstance(value, tuple | frozenset):
        earlier = dict(enumerate(sound)) if isinstance(sound, tuple) else {}
        for index, item in enumerate(value):
            if not isinstance(item, _ATOMS) and item is not earlier.get(index):
                check_immutable(item, earlier.get(index), f"{path}[{index}]")
    elif isinstance(value, Struct) and value.__struct_config__.frozen:
        fields = asdict(sound) if isinstance(sound, Struct) else {}
        for name, item in asdict(value).items():
            check_immutable(item, fields.get(name), f"{path}.{name}")
    else:
        raise FaultError(
            f"The state can be mutated: {path} is a {type(value).__name__}. Build it of frozen "
            "msgspec Structs, tuples and frozensets."
        )


def check_scene(game: Game) -> None:
    scene, seats = game.scene, game.rules.seats
    for facts in (scene.facts, *scene.players, *[zone.facts for zone in scene.zones if zone.facts]):
        # It refuses a fact that is a card.
        write_facts({name: f.value if isinstance(f, Secret) else f for name, f in facts.items()})
    places = Counter((zone.name, zone.seat, zone.index) for zone in scene.zones)
    for zone in scene.zones:
        if places[zone.name, zone.seat, zone.index] > 1:
            raise FaultError(f"Two zones named {zone.name} have the same seat and index.")
        _check_holder(f"The zone {zone.name}", zone.seat, zone.cards, seats)
    if len(scene.players) not in (0, seats):
        raise FaultError(f"Scene.players must be empty, or have facts for each of {seats} seats.")
    if scene.scores and not has_number_for_each_seat(scene.scores, seats):
        raise FaultError(f"Scene.scores must be empty, or a whole number a seat: {scene.scores}.")


def check_events(game: Game) -> None:
    for event in game.events:
        if event.kind.startswith("table_"):
            raise FaultError(f"The event {event.kind} is misnamed: table_ is the server's prefix.")
        _check_holder(f"The event {event.kind}", event.seat, event.cards, game.rules.seats)


def check_sheet(game: Game) -> None:
    columns = {column.name: column for column in game.rules.sheet_columns()}
    for number, row in enumerate(game.rules.score_sheet(game.state), 1):
        write_facts(row.facts)
        own = [item for cell in row.cells for item in (cell.values or {}).items()]
        write_facts(dict(own))
        if stray := [name for name, _ in own if name not in columns]:
            raise FaultError(f"The sheet has a value for {stray[0]}, which sheet_columns() lacks.")
        numbers: list[Fact] = [n for c in row.cells for n in (c.bid, c.tricks, c.points, c.total)]
        numbers += [value for name, value in own if columns[name].numeric]
        written = [number for number in numbers if number is not None]
        if len(row.cells) != game.rules.seats or not all(map(fits_the_wire, written)):
            raise FaultError(
                f"Row {number} of the score sheet must have a cell for each seat, with whole "
                f"numbers in its numeric columns. It is {row!r}."
            )


def check_teams(game: Game) -> None:
    teams = game.rules.seats_by_team()
    seats = [seat for team in teams for seat in team]
    if not all(teams) or len(set(seats) & set(range(game.rules.seats))) < len(seats):
        raise FaultError(f"seats_by_team() gives {teams}: each must be a seat, and in one team.")


def check_rematch(case: Case, game: Game) -> None:
    """The options and carry of a rematch are stored as JSON, and must then be playable."""
    assert game.result
    game.rules.ends_match(game.state)
    options = game.rules.rematch_options(game.result)
    if case.rematch(game).set_up().options != options:
        raise FaultError(f"rematch_options() gives {options!r}, which a table cannot ask for.")


def _check_holder(name: str, seat: int | None, cards: tuple[object, ...], seats: int) -> None:
    if seat is not None and seat not in range(seats):
        raise FaultError(f"{name} has the seat {seat!r}, and the seats are 0 to {seats - 1}.")
    for card in cards:
        if not isinstance(card, Card):
            raise FaultError(f"{name} holds {card!r}, which is not a Card.")
