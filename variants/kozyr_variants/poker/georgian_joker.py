"""Georgian poker as it is usually played today. Only the defaults differ."""

from kozyr.game import Card, Variant, hookimpl
from kozyr_variants.poker.georgian import GEORGIAN_POKER, GeorgianOptions, Khisht, Premium
from kozyr_variants.poker.options import FullDealTrump, Jokers, TrumpBeatsLedJoker


class GeorgianJokerOptions(GeorgianOptions, frozen=True):
    jokers: Jokers = (Card("6S"), Card("6C"))
    full_deal_trump: FullDealTrump = "called"
    trump_beats_led_joker: TrumpBeatsLedJoker = True
    khisht: Khisht = (200, 500, 200, 500)
    premium: Premium = "erase"


_CHANGES = """\
In this game the jokers are the two black sixes, and a trump beats a joker led high in a plain \
suit. In a full deal the player left of the dealer names the trump from his first three cards. \
Bidding and taking nothing is a khisht: it costs 200, or 500 in the sets of full deals. When \
anyone earns a premium, those who did not lose their best deal of the set."""

GEORGIAN_JOKER = GEORGIAN_POKER.derive(
    id="georgian-joker",
    title="Georgian joker",
    options=GeorgianJokerOptions,
    rules_text=f"{GEORGIAN_POKER.rules_text}\n\n{_CHANGES}",
    labels={"ru": {"title": "Грузинский джокер"}},
)


@hookimpl
def register_variants() -> list[Variant]:
    return [GEORGIAN_JOKER]
