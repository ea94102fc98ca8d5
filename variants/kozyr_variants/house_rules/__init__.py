"""The plugin for the house rules that come with Kozyr. See docs/house-rules.md."""

from kozyr.game import AnyHouseRule, hookimpl
from kozyr_variants.house_rules.cheating import CHEATING
from kozyr_variants.house_rules.epaulettes import EPAULETTES
from kozyr_variants.house_rules.forehead import FOREHEAD
from kozyr_variants.house_rules.jokers import JOKERS
from kozyr_variants.house_rules.spades_by_spades import SPADES_BY_SPADES
from kozyr_variants.house_rules.trump_swap import TRUMP_SWAP


@hookimpl
def register_house_rules() -> list[AnyHouseRule]:
    return [CHEATING, EPAULETTES, FOREHEAD, JOKERS, SPADES_BY_SPADES, TRUMP_SWAP]
