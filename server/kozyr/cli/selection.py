"""What `--plugin FILE` selects when no variant or house rule is named."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kozyr.cli.common import fail
from kozyr.cli.variants import require_files
from kozyr.game.combining import misfit
from kozyr.plugins import Catalogue, load_catalogue

ByRule = dict[str, dict[str, Any]]


def registered_by(catalogue: Catalogue, files: Sequence[Path]) -> tuple[list[str], list[str]]:
    """The ids of the files' variants, and of their house rules."""
    named = set(map(str, files))
    variants = [key[0] for key, one in catalogue.listings.items() if one.origin in named]
    rules = [key[0] for key, one in catalogue.rule_listings.items() if one.origin in named]
    return list(dict.fromkeys(variants)), list(dict.fromkeys(rules))


def choose_game(
    asked: str | None, rules: ByRule, files: Sequence[Path] | None, usual: str = "durak"
) -> tuple[str, ByRule]:
    """The variant and house rules asked for, or else the files' first variant, or their rules."""
    if not files:
        return asked or usual, rules
    catalogue = load_catalogue(files)
    require_files(catalogue, files)  # a private server would only log the failure
    own_variants, own_rules = registered_by(catalogue, files)
    if asked or own_variants:
        return asked or own_variants[0], rules
    if rules.keys().isdisjoint(own_rules):
        rules = {id: {} for id in own_rules} | rules
    added = [rule for id, rule in catalogue.house_rules().items() if id in rules]
    fitting = [v for v in catalogue.offered().values() if not any(misfit(v, r) for r in added)]
    if not fitting:
        fail(f"No variant takes {' and '.join(rules)}. Choose with --rule.")
    # Failing the usual one, the plainest of the family.
    return min(fitting, key=lambda v: (v.id != usual, len(v.rules.__mro__), len(v.id))).id, rules
