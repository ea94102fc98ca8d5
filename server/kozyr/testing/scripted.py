"""A scenario file as one line of a plugin's tests."""

from pathlib import Path

from kozyr.game import Variant
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.testing.scenarios import read_scenario, run_scenario


def check_scenario(file: Path | str, *variants: Variant) -> None:
    """Play a scenario file with these variants, or else the installed ones.

    Raises a `ScenarioError` that says at which step what differed.
    """
    __tracebackhide__ = True
    catalogue = Catalogue() if variants else load_catalogue()
    for variant in variants:
        catalogue.add(variant, "check_scenario")
    run_scenario(read_scenario(file), catalogue)
