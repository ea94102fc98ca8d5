"""Georgian poker as it is usually played today. Only the defaults differ."""

from kozyr.game import Card, Variant, hookimpl
from kozyr_variants.poker.georgian import GEORGIAN_POKER, GeorgianOptions, Khisht, Premium
from kozyr_variants.poker.options import FullDealTrump, Jokers, TrumpBeatsLedJoker
from kozyr_variants.poker.variant_labels import GEORGIAN_JOKER_WORDS


class GeorgianJokerOptions(GeorgianOptions, frozen=True):
    jokers: Jokers = (Card("6S"), Card("6C"))
    full_deal_trump: FullDealTrump = "called"
    trump_beats_led_joker: TrumpBeatsLedJoker = True
    khisht: Khisht = (200, 500, 200, 500)
    premium: Premium = "erase"


GEORGIAN_JOKER = GEORGIAN_POKER.derive(
    id="georgian-joker",
    options=GeorgianJokerOptions,
    **GEORGIAN_JOKER_WORDS,
)


@hookimpl
def register_variants() -> list[Variant]:
    return [GEORGIAN_JOKER]
