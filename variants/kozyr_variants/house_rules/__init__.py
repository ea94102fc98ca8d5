"""The plugin for the house rules that come with Kozyr. See docs/playing/house-rules.md."""

from kozyr.game import AnyHouseRule, hookimpl
from kozyr_variants.house_rules.cheating import CHEATING
from kozyr_variants.house_rules.epaulettes import EPAULETTES
from kozyr_variants.house_rules.forehead import FOREHEAD
from kozyr_variants.house_rules.hidden_trump import HIDDEN_TRUMP
from kozyr_variants.house_rules.jokers import JOKERS
from kozyr_variants.house_rules.no_trumps import NO_TRUMPS
from kozyr_variants.house_rules.pass_two import PASS_TWO
from kozyr_variants.house_rules.sealed_bids import SEALED_BIDS
from kozyr_variants.house_rules.spades_by_spades import SPADES_BY_SPADES
from kozyr_variants.house_rules.trump_swap import TRUMP_SWAP
from kozyr_variants.house_rules.two_decks import TWO_DECKS


@hookimpl
def register_house_rules() -> list[AnyHouseRule]:
    return [
        CHEATING,
        EPAULETTES,
        FOREHEAD,
        HIDDEN_TRUMP,
        JOKERS,
        NO_TRUMPS,
        PASS_TWO,
        SEALED_BIDS,
        SPADES_BY_SPADES,
        TRUMP_SWAP,
        TWO_DECKS,
    ]
