"""Shoot-out tournaments: the best of each table go on, until one table is left."""

from kozyr_client.shootout._bracket import Bracket, Entrant, Format, Heat, Place, ShootoutError
from kozyr_client.shootout._director import check_shootout, run_shootout
from kozyr_client.shootout._entrants import read_entrants

__all__ = [
    "Bracket",
    "Entrant",
    "Format",
    "Heat",
    "Place",
    "ShootoutError",
    "check_shootout",
    "read_entrants",
    "run_shootout",
]
