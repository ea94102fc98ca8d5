"""Each bids on the others' cards. An example of a rule that adds a kind of deal."""

from kozyr.game import Audience, HouseRule, only
from kozyr_variants.poker import Phase, PokerState, RaspisnoyRules

KIND = "forehead"


class Forehead(RaspisnoyRules):
    def hand_seen_by(self, state: PokerState, seat: int) -> Audience:
        if state.kind == KIND and state.phase is Phase.BIDDING:
            return only(*[other for other in range(self.seats) if other != seat])
        return super().hand_seen_by(state, seat)

    def trump_is_called(self, state: PokerState) -> bool:
        # To name the trump, a player would have to look at his own cards.
        return state.kind != KIND and super().trump_is_called(state)


FOREHEAD = HouseRule(
    id="forehead",
    title="Forehead deals",
    family=RaspisnoyRules,
    rules=Forehead,
    choices={"deal_kind": (KIND,)},
    rules_text="Adds the forehead deal: one round of them, unless the table lists its own special "
    "deals or schedule. While it is bid, you see every hand but your own. Then you pick up your "
    "cards, the others hide theirs, and the deal is played and scored like a normal one.",
    labels={
        "en": {
            "fact.kind.forehead": "Forehead",
            "option.specials.forehead": "Forehead",
            "notice.kind if kind=forehead phase=bidding": "Forehead: you bid seeing every hand "
            "but your own",
        },
        "ru": {
            "title": "Лобовая",
            "rules_text": "Добавляет круг лобовых раздач, если у стола нет своего списка особых "
            "игр или порядка раздач. Во время заказа вы видите все карты, кроме собственных. Потом "
            "каждый смотрит свои карты, чужие закрываются, и раздача играется и считается как "
            "обычная.",
            "fact.kind.forehead": "Лобовая",
            "option.specials.forehead": "Лобовая",
            "notice.kind if kind=forehead phase=bidding": "Лобовая: при заказе видны все "
            "карты, кроме ваших",
        },
    },
)
