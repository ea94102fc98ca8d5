"""What must hold in every position. These are cheap enough for very long runs."""

from collections import Counter
from collections.abc import Sequence

from kozyr.game import Card, Game, Result, write_cards
from kozyr.game.scene import write_facts
from kozyr.testing.conformance.faults import FaultError


def check_cards(game: Game, sorted_deck: list[Card]) -> None:
    """Each card of the deck lies in exactly one zone, mirrors aside."""
    zones = [zone for zone in game.scene.zones if not zone.mirror]
    cards = [card for zone in zones for card in zone.cards]
    if sorted(cards) == sorted_deck:
        return
    found, deck = Counter(cards), Counter(sorted_deck)
    if lost := deck - found:
        raise FaultError(f"Cards are lost: no zone holds {write_cards(lost)}.")
    card = min(found - deck)
    holders = [
        zone.name if zone.seat is None else f"{zone.name} of seat {zone.seat}"
        for zone in zones
        for held in zone.cards
        if held == card
    ]
    wrong = "duplicated" if card in deck else "not in deck()"
    raise FaultError(f"The card {card} is {wrong}: it lies in {' and in '.join(holders)}.")


def check_turn(game: Game) -> None:
    """The table waits for someone, and whoever it waits for can move."""
    if not game.waiting_for:
        raise FaultError("A dead end: result() is None, yet waiting_for() names no seat.")
    acting = (*game.waiting_for, *game.may_act)
    if len(set(acting)) < len(acting):
        raise FaultError(
            f"waiting_for() gives {game.waiting_for} and may_act() gives {game.may_act}: "
            "they must not overlap or repeat a seat."
        )
    if min(acting) < 0 or max(acting) >= game.rules.seats:
        raise FaultError(f"waiting_for() and may_act() give {acting}, and not all are seats.")
    for seat in game.waiting_for:
        if all(map(game.is_side_move, game.legal_moves(seat))):
            raise FaultError(f"A dead end: the table waits for seat {seat}, who has no legal move.")


def check_result(result: Result, seats: int) -> None:
    if problem := _wrong_with(result, seats):
        raise FaultError(f"The result is malformed: {problem}. It is {result!r}.")
    write_facts(result.facts)


def _wrong_with(result: Result, seats: int) -> str | None:
    by_seat = {"places": result.places, "scores": result.scores, "settlement": result.settlement}
    for name, numbers in by_seat.items():
        if (numbers or name == "places") and not has_number_for_each_seat(numbers, seats):
            return f"{name} must hold one whole number for each of {seats} seats"
    # Teams are placed 1, 1, 2, 2, so a place may count the teams ahead rather than the seats.
    for place in result.places:
        if not 1 <= place <= 1 + sum(other < place for other in result.places):
            return "places must count from 1, and skip a number only after a tie"
    if sum(result.settlement):
        return "the settlement must sum to zero"
    if len(set(result.losers) & set(range(seats))) < len(result.losers):
        return "losers must be seats, each named once"
    if not result.reason:
        return "it must give a reason"
    return None


def has_number_for_each_seat(numbers: Sequence[object], seats: int) -> bool:
    return len(numbers) == seats and all(map(fits_the_wire, numbers))


def fits_the_wire(number: object) -> bool:
    return isinstance(number, int) and -(2**31) <= number < 2**31
