"""Everyone gives two cards to the left. An example of a phase, and of steering bots."""

from itertools import combinations

from msgspec.structs import replace

from kozyr.game import ExtraPhase, HouseRule, Move, Place, Refusal, Step, only, without
from kozyr.game.tricks import put
from kozyr_variants.poker import Kind, Phase, PokerRules, PokerState


class Give(ExtraPhase[PokerRules, PokerState]):
    verb = "give"
    name = "giving"

    def occasion(self, state: PokerState) -> int | None:
        settled = state.phase in (Phase.BIDDING, Phase.PLAYING)
        is_due = settled and state.hand_size >= 3 and state.kind not in (Kind.DARK, "forehead")
        return state.deal if is_due else None

    def seats(self, state: PokerState) -> tuple[int, ...]:
        return self.rules.clockwise_from(state.dealer + 1)

    def moves(self, state: PokerState, seat: int) -> list[Move]:
        pairs = dict.fromkeys(combinations(sorted(state.hands[seat]), 2))
        return [Move("give", pair) for pair in pairs]

    def apply(self, state: PokerState, seat: int, move: Move, step: Step) -> PokerState:
        left, cards = self.rules.left_of(seat), move.cards
        giver, taker, both = Place("hand", seat), Place("hand", left), only(seat, left)
        step.announce("gave", seat, cards, seen_by=both, source=giver, destination=taker, to=left)
        hands = put(state.hands, seat, without(state.hands[seat], cards))
        return replace(state, hands=put(hands, left, hands[left] + cards))

    def explain(self, state: PokerState, seat: int, move: Move) -> Refusal:
        return PASS_TWO.refusal("give_two")


def worth(rules: PokerRules, state: PokerState, seat: int, move: Move) -> float:
    """Keep jokers and trumps, and give the weakest. In misère, give the strongest but jokers."""
    strength = sum([card.rank + 20 * (rules.suit_of(card) is state.trump) for card in move.cards])
    jokers = len(rules.jokers.intersection(move.cards))
    return (strength if state.kind is Kind.MISERE else -strength) - 100 * jokers


PASS_TWO = HouseRule(
    id="pass-two",
    title="Pass two",
    family=PokerRules,
    phases=(Give,),
    worth={"give": worth},
    seat_facts=("to",),
    rules_text="Once the trump is settled and before the bids, everyone gives two cards to the "
    "left, all at once. You see what you get only when all have given. There is no giving in dark "
    "or forehead deals, or with fewer than three cards.",
    labels={
        "en": {
            "verb.give": "Give",
            "zone.give": "To give",
            "fact.phase.giving": "Giving cards",
            "prompt if can.give": "Give two cards to the left",
            "waiting if phase=giving": "Waiting for {waiting} to give two cards",
            "event.give_chosen": "{seat} sets aside {cards}",
            "event.gave": "{seat} gives {cards} to {to}",
            "rule.give_two": "You must give two cards from your hand.",
        },
        "ru": {
            "title": "Две карты соседу",
            "rules_text": "Когда козырь известен, перед заказом все одновременно отдают по две "
            "карты соседу слева. Полученные карты видны, только когда отдали все. В тёмной, в "
            "лобовой и в раздачах меньше трёх карт ничего не отдают.",
            "verb.give": "Отдать",
            "typed.give": "отдаю, передать, передаю",
            "zone.give": "Отложено",
            "fact.phase.giving": "Передача карт",
            "prompt if can.give": "Отдайте две карты соседу слева",
            "waiting if phase=giving": "Карты ещё не отдали: {waiting}",
            "event.give_chosen": "{seat} откладывает {cards}",
            "event.give_chosen if cards": "{seat} откладывает {cards:object}",
            "event.gave": "{seat} отдаёт {cards}, получает {to}",
            "event.gave if cards": "{seat} отдаёт {cards:object}, получает {to}",
            "rule.give_two": "Нужно отдать две свои карты.",
        },
    },
)
