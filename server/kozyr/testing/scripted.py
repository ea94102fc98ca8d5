"""A scenario file as one line of a plugin's tests."""

from pathlib import Path

from kozyr.game import Variant
from kozyr.game.house_rules import AnyHouseRule
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.testing.scenarios import read_scenario, run_scenario


def check_scenario(file: Path | str, *variants: Variant | AnyHouseRule) -> None:
    """Play a scenario file with these variants and house rules.

    Other house rules are the installed ones, and so are the variants if none is given. Raises a
    `ScenarioError` that says at which step what differed.
    """
    __tracebackhide__ = True
    installed, catalogue = load_catalogue(), Catalogue()
    own_rules = {given.id for given in variants if not isinstance(given, Variant)}
    for given in variants:
        catalogue.add(given, "check_scenario")
    if not catalogue.listings:
        catalogue.listings.update(installed.listings)
    for listing in installed.rule_listings.values():
        if listing.rule.id not in own_rules:
            catalogue.add(listing.rule, listing.origin)
    run_scenario(read_scenario(file), catalogue)
