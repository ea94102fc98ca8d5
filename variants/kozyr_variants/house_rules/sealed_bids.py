"""Everyone bids at once, unseen. An example of a phase whose moves are secret words."""

from msgspec.structs import replace

from kozyr.game import ExtraPhase, HouseRule, Move, Refusal, Step
from kozyr_variants.poker import Phase, PokerRules, PokerState


def not_dealing(rules: PokerRules, state: PokerState, seat: int) -> PokerState:
    """Only the dealer's bid can be forbidden for its sum, so each bids as if another had dealt."""
    return replace(state, dealer=rules.left_of(seat))


class AnySum(PokerRules):
    def allowed_bids(self, state: PokerState, seat: int) -> list[int]:
        return list(super().allowed_bids(not_dealing(self, state, seat), seat))

    def explain(self, state: PokerState, seat: int, move: Move) -> Refusal | None:
        return super().explain(not_dealing(self, state, seat), seat, move)


class SealedBid(ExtraPhase[PokerRules, PokerState]):
    verb = "bid"
    name = Phase.BIDDING

    def occasion(self, state: PokerState) -> int | None:
        return state.deal if state.phase is Phase.BIDDING else None

    def seats(self, state: PokerState) -> tuple[int, ...]:
        return self.rules.clockwise_from(state.dealer + 1)

    def moves(self, state: PokerState, seat: int) -> list[Move]:
        return [Move("bid", words=(str(bid),)) for bid in self.rules.allowed_bids(state, seat)]

    def apply(self, state: PokerState, seat: int, move: Move, step: Step) -> PokerState:
        return self.rules.make_bid(state, seat, int(move.words[0]), step)


SEALED_BIDS = HouseRule(
    id="sealed-bids",
    title="Sealed bids",
    family=PokerRules,
    rules=AnySum,
    phases=(SealedBid,),
    order=5,  # so that other rules' phases come before the bids
    rules_text="Everyone bids at once, and a bid is known only to its maker until all are made. "
    "The bids may add up to any number.",
    labels={
        "en": {
            "event.bid_chosen": "{seat} makes a sealed bid",
            "event.bid_chosen if bid": "{seat} makes a sealed bid of {bid}",
            "passage.bids": "Bids go clockwise from the dealer's left, and a pass is a bid of 0. "
            "The dealer bids last, and may not make the bids add up to the number of tricks.",
            "passage.bids if deck": "Everyone bids at once, and a pass is a bid of 0.",
        },
        "ru": {
            "title": "Закрытые заказы",
            "rules_text": "Все заказывают одновременно, и заказ знает только сам игрок, пока не "
            "закажут все. Сумма заказов может быть любой.",
            "event.bid_chosen": "{seat} делает закрытый заказ",
            "event.bid_chosen if bid": "{seat} делает закрытый заказ: {bid}",
            "passage.bids": "Заказывают по часовой стрелке, начиная слева от сдающего; пас — это "
            "заказ 0. Сдающий заказывает последним, и сумма заказов не должна совпасть с числом "
            "взяток.",
            "passage.bids if deck": "Заказывают все одновременно; пас — это заказ 0.",
        },
    },
)
