"""A plugin file of Durak variants that each give a hidden card away by accident."""

from msgspec.structs import replace

from kozyr.game import EVERYONE, IllegalMoveError, Place, Refusal, hookimpl, write_cards
from kozyr_variants.durak import DURAK, DurakRules

TRUMP = Place("trump")


class RefusesFromApply(DurakRules):
    def take(self, state, step):
        raise IllegalMoveError(f"Not against {write_cards(state.hands[state.bout.attacker])}")


class HintsAtTheStock(DurakRules):
    def explain_defence(self, state, move):
        refusal = super().explain_defence(state, move)
        if refusal and refusal.rule == "does_not_beat" and state.stock:
            return self.with_hint(refusal, state.stock[0])
        return refusal

    def with_hint(self, refusal, card):
        return Refusal(refusal.rule, f"{refusal.template} Wait for {card}.", **refusal.values)


class HintsInAValue(HintsAtTheStock):
    def with_hint(self, refusal, card):
        return Refusal(refusal.rule, refusal.template, **refusal.values, next=card.text)


class HintsAtASuit(HintsAtTheStock):
    def with_hint(self, refusal, card):
        return Refusal(refusal.rule, refusal.template, **refusal.values, next=card.suit)


class DrawsFromTheTrump(DurakRules):
    ends = {"source": TRUMP}

    def refill(self, state, step):
        state = super().refill(state, step)
        step.events[:] = [
            replace(event, seen_by=EVERYONE, **self.ends) if event.kind == "drew" else event
            for event in step.events
        ]
        return state


class DrawsToTheTrump(DrawsFromTheTrump):
    ends = {"destination": TRUMP}


class PassesTheStockByTheTrump(DurakRules):
    """The events claim a move there and back, and the cards never leave the stock."""

    def take(self, state, step):
        for ends in {"destination": TRUMP}, {"source": TRUMP}:
            step.announce("took", state.bout.defender, state.stock[:2], seen_by=EVERYONE, **ends)
        return super().take(state, step)


VARIANTS = {
    id: DURAK.derive(id=id, title=id, rules=rules)
    for id, rules in {
        "refuses-from-apply": RefusesFromApply,
        "hints-at-the-stock": HintsAtTheStock,
        "hints-in-a-value": HintsInAValue,
        "hints-at-a-suit": HintsAtASuit,
        "draws-from-the-trump": DrawsFromTheTrump,
        "draws-to-the-trump": DrawsToTheTrump,
        "passes-the-stock-by-the-trump": PassesTheStockByTheTrump,
    }.items()
}


@hookimpl
def register_variants():
    return list(VARIANTS.values())
