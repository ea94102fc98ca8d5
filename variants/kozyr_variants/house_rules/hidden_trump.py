"""A second trump lies face down under the first. An example of a rule that changes the deal."""

from typing import Any

from msgspec.structs import replace

from kozyr.game import EVERYONE, HouseRule, Step
from kozyr_variants.durak import DurakRules, DurakState, turned_index


def hide(state: DurakState, step: Step) -> DurakState:
    if len(state.stock) < 2 or not state.turned:
        return state
    step.announce("trump_hidden", state.dealer, state.stock[:1])
    return replace(state, stock=(*state.stock[1:], state.stock[0]), under_turned=1)


class HiddenTrump(DurakRules):
    def deal(self, step: Step) -> DurakState:
        return hide(super().deal(step), step)

    def start_at(self, position: Any, step: Step) -> DurakState:
        return hide(super().start_at(position, step), step)

    def refill(self, state: DurakState, step: Step) -> DurakState:
        after = super().refill(state, step)
        if not state.under_turned or turned_index(state) is None or turned_index(after) is not None:
            return after
        card = state.stock[-1]
        trump = self.trump_suit(card) if self.may_be_turned(card) else state.trump
        step.announce(
            "trump_shown", None, [card], seen_by=EVERYONE, fleeting=True, trump=trump or "none"
        )
        return replace(after, turned=card, trump=trump)


HIDDEN_TRUMP = HouseRule(
    id="hidden-trump",
    title="Hidden trump",
    family=DurakRules,
    rules=HiddenTrump,
    rules_text="The stock's next card is put face down under the turned one, and is drawn last. "
    "When the turned card has been drawn, the hidden one is shown, and its suit is trump from the "
    "next bout on. A card that could not have been turned leaves the trump as it was.",
    labels={
        "en": {
            "event.trump_hidden": "{seat} puts a card face down under the turned one",
            "event.trump_shown": "The hidden card is {cards}. Trump: {trump}",
        },
        "ru": {
            "title": "Потайной козырь",
            "rules_text": "Следующую карту колоды кладут рубашкой вверх под открытую, и берут её "
            "последней. Когда открытую карту забрали, потайную показывают, и со следующего захода "
            "козырь — её масть. Если такую карту нельзя было открыть для козыря, он не меняется.",
            "event.trump_hidden": "{seat} кладёт потайную карту под открытую",
            "event.trump_shown": "Потайная карта — {cards}. Козырь — {trump}",
        },
    },
)
