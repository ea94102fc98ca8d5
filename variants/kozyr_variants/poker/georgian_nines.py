"""Georgian joker with nothing but nine-card deals."""

from kozyr.game import OptionError, Variant, hookimpl
from kozyr_variants.poker.georgian import GeorgianRules, Khisht, OptionsT
from kozyr_variants.poker.georgian_joker import GEORGIAN_JOKER, GeorgianJokerOptions
from kozyr_variants.poker.options import DealPlan, Schedule
from kozyr_variants.poker.state import StateT
from kozyr_variants.poker.variant_labels import GEORGIAN_NINES_WORDS

NINE = 9


class GeorgianNinesOptions(GeorgianJokerOptions, frozen=True):
    khisht: Khisht = (500,)


class GeorgianNinesRules(GeorgianRules[StateT, OptionsT]):
    def check_options(self) -> None:
        cards, max_hand = len(self.deck()), self.options.max_hand
        if cards < NINE * self.seats:
            message = f"A deck of {cards} cards cannot give {self.seats} seats nine each."
            values = {"cards": cards, "seats": self.seats}
            raise OptionError(message, "deck", "seats", problem="nines_deck", **values)
        if max_hand is not None and max_hand < NINE:
            message = f"max_hand is {max_hand}, but every hand in Georgian nines has nine cards."
            raise OptionError(message, "max_hand", problem="nines_max_hand", max_hand=max_hand)
        super().check_options()

    def schedule(self) -> Schedule:
        return ((DealPlan(NINE),) * 4,) * 4


GEORGIAN_NINES = GEORGIAN_JOKER.derive(
    id="georgian-nines",
    rules=GeorgianNinesRules,
    options=GeorgianNinesOptions,
    max_seats=4,
    **GEORGIAN_NINES_WORDS,
)


@hookimpl
def register_variants() -> list[Variant]:
    return [GEORGIAN_NINES]
