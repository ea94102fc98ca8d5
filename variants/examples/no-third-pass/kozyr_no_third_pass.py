"""Nobody passes three deals running. An example of a house rule in a package of its own."""

from collections.abc import Sequence

from kozyr.game import HouseRule, Move, Refusal, hookimpl
from kozyr_variants.poker import Phase, PokerRules, PokerState

PASSES = (Move("bid", words=("0",)), Move("pass"))


def passed_twice(state: PokerState, seat: int) -> bool:
    bids = [entry.bids[seat] for entry in state.sheet if entry.bids[seat] is not None]
    return bids[-2:] == [0, 0]


class NoThirdPass(PokerRules):
    def allowed_bids(self, state: PokerState, seat: int) -> Sequence[int]:
        bids = super().allowed_bids(state, seat)
        if passed_twice(state, seat) and any(bids):
            return [bid for bid in bids if bid]
        return bids

    def explain(self, state: PokerState, seat: int, move: Move) -> Refusal | None:
        refusal = super().explain(state, seat, move)
        passes = state.phase is Phase.BIDDING and move in PASSES
        if not refusal and passes and passed_twice(state, seat):
            return NO_THIRD_PASS.refusal("no_third_pass")
        return refusal


NO_THIRD_PASS = HouseRule(
    id="no-third-pass",
    title="No third pass",
    family=PokerRules,
    rules=NoThirdPass,
    order=10,  # it must know which other bids the other rules leave open
    rules_text="If you bid 0 in the last two deals that had bids, you may not bid 0 again, unless "
    "you have no other bid.",
    labels={
        "en": {"rule.no_third_pass": "You passed in the last two deals, so you must bid."},
        "ru": {
            "title": "Без третьего паса",
            "rules_text": "Если в двух последних раздачах с заказом вы пасовали, в третий раз "
            "пасовать нельзя — разве что другого заказа у вас нет.",
            "rule.no_third_pass": "Вы пасовали две раздачи подряд, поэтому нужен заказ.",
        },
    },
)


@hookimpl
def register_house_rules() -> list[HouseRule]:
    return [NO_THIRD_PASS]
