"""The lowest trump may be exchanged for the turned card. An example of a side move."""

from msgspec.structs import replace

from kozyr.game import EVERYONE, Card, HouseRule, Move, Place, Refusal, SideMove, Step
from kozyr_variants.durak import DurakRules, DurakState, turned_index

SWAP = Move("swap")


class Swap(SideMove[DurakRules, DurakState]):
    verb = "swap"

    def lowest_trump(self, state: DurakState) -> Card | None:
        is_trump, deck = self.rules.is_trump, sorted(self.rules.deck())
        return next((card for card in deck if is_trump(card, state.trump)), None)

    def seats(self, state: DurakState) -> range:
        is_open = turned_index(state) is not None and state.turned != self.lowest_trump(state)
        return range(self.rules.seats if is_open else 0)

    def moves(self, state: DurakState, seat: int) -> list[Move]:
        return [SWAP] if self.lowest_trump(state) in state.hands[seat] else []

    def apply(self, state: DurakState, seat: int, move: Move, step: Step) -> DurakState:
        at = turned_index(state)
        assert at is not None
        turned, due = state.stock[at], self.lowest_trump(state)
        lowest = next(card for card in state.hands[seat] if card == due)
        hand, trump = Place("hand", seat), Place("trump")
        step.announce("swapped", seat, [lowest], seen_by=EVERYONE, source=hand, destination=trump)
        step.announce(
            "took_turned", seat, [turned], seen_by=EVERYONE, source=trump, destination=hand
        )
        state = replace(state, hands=state.hands_without(seat, (lowest,)), turned=lowest)
        hands = state.hands_with(seat, (turned,))
        return replace(
            state, hands=hands, stock=(*state.stock[:at], lowest, *state.stock[at + 1 :])
        )

    def explain(self, state: DurakState, seat: int, move: Move) -> Refusal:
        if move != SWAP:
            return TRUMP_SWAP.refusal("swap_alone")
        return TRUMP_SWAP.refusal("not_lowest_trump" if self.seats(state) else "nothing_to_swap")


TRUMP_SWAP = HouseRule(
    id="trump-swap",
    title="Trump swap",
    family=DurakRules,
    side_moves=(Swap,),
    rules_text="While the turned card lies under the stock, whoever holds the deck's lowest trump "
    "may swap the two, in or out of turn. The trump suit stays, and play goes on as it was.",
    labels={
        "en": {
            "verb.swap": "Swap the trump",
            "prompt if can.swap !waited": "You may swap your lowest trump for the turned card",
            "event.swapped": "{seat} puts {cards} under the stock",
            "event.took_turned": "{seat} takes the turned {cards}",
            "rule.swap_alone": "Say only swap, with no cards.",
            "rule.not_lowest_trump": "Only the holder of the deck's lowest trump may swap.",
            "rule.nothing_to_swap": "There is no turned card left to swap for.",
        },
        "ru": {
            "title": "Обмен козыря",
            "rules_text": "Пока открытая карта лежит под колодой, её можно обменять на самый "
            "младший козырь колоды — в свой ход или вне очереди. Козырная масть остаётся прежней, "
            "а игра продолжается с того же места.",
            "verb.swap": "Обменять козырь",
            "typed.swap": "меняю, обмен, обменять",
            "prompt if can.swap !waited": "Можно обменять младший козырь на открытую карту",
            "event.swapped": "{seat} кладёт под колоду {cards}",
            "event.took_turned": "{seat} забирает открытую карту {cards}",
            "rule.swap_alone": "При обмене карты называть не нужно.",
            "rule.not_lowest_trump": "Для обмена нужен самый младший козырь колоды.",
            "rule.nothing_to_swap": "Под колодой нет карты, которую можно выменять.",
        },
    },
)
