"""The rules of a shoot-out: the draw, the ranking at a table, places and prizes. No I/O."""

import hmac
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from kozyr.v1.table_pb2 import Result

MAX_ENTRANTS = 4096


class ShootoutError(Exception):
    """The shoot-out cannot be run as asked. The message says why."""


class Entrant(Struct, frozen=True, omit_defaults=True):
    name: str
    bot: str | None = None  # None is a person, and "" the variant's usual bot


class Format(Struct, frozen=True, kw_only=True):
    """How a shoot-out is played."""

    variant: str
    table_size: int = 4
    advance: int = 1  # from each table
    options: dict[str, Any] = {}
    house_rules: dict[str, dict[str, Any]] = {}  # each rule's options, by its id
    move_time: float = 120  # seconds; 0 is no clock, and a no-show then holds up the round
    bot_delay: float = 0
    filler: str = ""  # the bot for odd seats; the variant's usual one if empty
    prize: int = 100
    second_share: int = 0  # percent of the prize; the winner has the rest

    def check(self, entrants: Sequence[Entrant]) -> None:
        """Refuse what could not be played to an end."""
        if not 2 <= len(entrants) <= MAX_ENTRANTS:
            problem = f"A shoot-out takes 2 to {MAX_ENTRANTS} entrants, not {len(entrants)}."
        elif self.table_size < 2:
            problem = f"A table needs at least 2 seats, not {self.table_size}."
        elif not 1 <= self.advance < self.table_size:
            problem = (
                f"{self.advance} cannot advance from a table of {self.table_size}: "
                "at least one must go on, and at least one go out."
            )
        elif not (0 <= self.move_time < 1e9 and 0 <= self.bot_delay < 1e9):
            problem = "The move time and the bots' delay are seconds, 0 or more."
        elif self.prize < 0 or not 0 <= self.second_share <= 50:
            problem = "The prize cannot be negative, and second place takes 0 to 50 percent of it."
        else:
            return
        raise ShootoutError(problem)


class Heat(Struct, omit_defaults=True):
    """One table of a round. Entrants are named by their index in `Bracket.entrants`."""

    seats: list[int | None]  # None is a filler bot; a bye has one seat and no table
    advance: int
    replays: int = 0
    table_id: str = ""  # empty until everyone is seated
    host_token: str = ""
    watch_token: str = ""
    seat_tokens: dict[int, str] = {}  # by person
    suspension: str = ""
    ranking: list[int] = []  # its entrants, best first, once it is decided
    forfeits: list[int] = []
    scores: list[int] = []  # by seat, if the game keeps any

    @property
    def is_bye(self) -> bool:
        return len(self.seats) == 1


class Place(Struct, frozen=True):
    place: int  # those who went out equally share one: 5, 5, 7
    entrant: Entrant
    prize: int


class Bracket(Struct):
    """A shoot-out so far. It holds every seat's token, so it is for the organiser alone."""

    format: Format
    entrants: list[Entrant]
    secret: str  # the source of lots and request ids, so that a rerun repeats them
    rounds: list[list[Heat]] = []
    version: int = 1

    @property
    def finished(self) -> bool:
        return bool(self.rounds) and len(self.rounds[-1]) == 1 and bool(self.rounds[-1][0].ranking)

    def places(self) -> list[Place]:
        """Best first: by the round reached, then by rank at that table. Empty until the end."""
        if not self.finished:
            return []
        reached = {
            entrant: (-number, rank)
            for number, heats in enumerate(self.rounds)
            for heat in heats
            for rank, entrant in enumerate(heat.ranking)
        }
        second = self.format.prize * self.format.second_share // 100
        prizes = {1: self.format.prize - second, 2: second}
        shared: dict[tuple[int, int], int] = {}
        places = []
        for position, entrant in enumerate(sorted(sorted(reached), key=reached.__getitem__), 1):
            place = shared.setdefault(reached[entrant], position)
            places.append(Place(place, self.entrants[entrant], prizes.get(place, 0)))
        return places


def derive(bracket: Bracket, *purpose: object) -> str:
    """Random to everyone but the holder of the secret, and the same on every run."""
    return hmac.new(bracket.secret.encode(), repr(purpose).encode(), "sha256").hexdigest()


def draw_round(bracket: Bracket) -> list[Heat]:
    """The next round: as few tables as will seat everyone, filled as evenly as can be."""
    number, size = len(bracket.rounds), bracket.format.table_size
    left = list(range(len(bracket.entrants)))
    if bracket.rounds:
        left = [entrant for heat in bracket.rounds[-1] for entrant in heat.ranking[: heat.advance]]
    left.sort(key=lambda entrant: derive(bracket, "draw", number, entrant))

    byes = []
    if size == 2 and len(left) % 2:  # larger tables never leave anyone alone
        had = Counter(heat.seats[0] for heats in bracket.rounds for heat in heats if heat.is_bye)
        lucky = min(left, key=lambda entrant: had[entrant])
        left.remove(lucky)
        byes.append(Heat([lucky], advance=1, ranking=[lucky]))

    heats = []
    tables = math.ceil(len(left) / size)
    for table in range(tables):
        group = left[table::tables]
        chairs = sorted(range(size), key=lambda seat: derive(bracket, "seat", number, table, seat))
        seated = dict(zip(chairs, group, strict=False))
        # Every table puts someone out, or five entrants could go round for ever.
        advance = min(bracket.format.advance, len(group) - 1) if byes or tables > 1 else 1
        heats.append(Heat([seated.get(seat) for seat in range(size)], advance))
    return heats + byes


def decide(heat: Heat, result: Result) -> None:
    """Rank a finished table: by place, by score, and by the seat drawn."""
    seats = {entrant: seat for seat, entrant in enumerate(heat.seats) if entrant is not None}
    forfeited = {each.seat for each in result.participants if each.forfeited}
    heat.forfeits = [entrant for entrant, seat in seats.items() if seat in forfeited]
    heat.scores = list(result.scores)
    # A bot that took a seat over has a place too, and its entrant's is the lower.
    places = {each.seat: each.place for each in sorted(result.participants, key=lambda p: p.place)}

    def merit(entrant: int) -> tuple[int, int, int]:
        seat = seats[entrant]
        score = result.scores[seat] if result.scores else 0
        return places[seat], -score, seat

    heat.ranking = sorted(seats, key=merit)
