"""A plugin file of house rules for Durak: some sound, some broken, some broken only together."""

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import Card, HouseRule, Move, Refusal, SideMove, hookimpl
from kozyr_variants.durak import DurakRules

RULES = {}
KNOCK = Move("knock")
ACE = Card("AS")


def rule(id, **fields):
    labels = {"en": {"verb.knock": "Knock", "event.knocked": "{seat} knocks"}}
    labels = labels if "side_moves" in fields else {}
    RULES[id] = HouseRule(id=id, title=id, family=DurakRules, labels=labels, **fields)
    return RULES[id]


def with_facts(scene, **facts):
    return replace(scene, facts={**scene.facts, **facts})


@hookimpl
def register_house_rules():
    return list(RULES.values())


# Each is sound, but a burnt card is hidden, and so the count tells of it.


class CountsDiscardedTrumps(DurakRules):
    def scene(self, state):
        gone = sum(card.suit is state.trump for card in state.discard)
        return with_facts(super().scene(state), trumps_gone=gone)


class BurnsACard(DurakRules):
    def discard(self, state, step):
        state = super().discard(state, step)
        burnt = state.stock[:-1][:2]
        return replace(state, stock=state.stock[len(burnt) :], discard=state.discard + burnt)


class FiveCards(DurakRules):
    hand_size = 5


rule("counts-trumps", rules=CountsDiscardedTrumps)
rule("burns-cards", rules=BurnsACard)
rule("five-cards", rules=FiveCards)
rule("does-nothing")


class Curse(Struct, frozen=True):
    cursed: bool = False


class LosesTheDiscard(DurakRules):
    def discard(self, state, step):
        return state if CURSED.options_of(self).cursed else super().discard(state, step)


CURSED = rule("cursed", rules=LosesTheDiscard, options=Curse)


class Count(Struct, frozen=True):
    times: int = 0


class FailsInTheThirdGame(DurakRules):
    def take(self, state, step):
        assert TIRING.carry_of(self, 0).times < 2, "too tired"
        return super().take(state, step)


TIRING = rule(
    "tiring",
    rules=FailsInTheThirdGame,
    carry=Count,
    next_carry=lambda rules, state, seat: Count(TIRING.carry_of(rules, seat).times + 1),
)


# Whoever holds the ace of spades may knock, once.


class Knock(SideMove):
    verb = "knock"

    def own(self):
        return next(rule for rule in RULES.values() if type(self) in rule.side_moves)

    def moves(self, state, seat):
        return [KNOCK] if ACE in state.hands[seat] and not self.own().state_of(state).times else []

    def apply(self, state, seat, move, step):
        step.announce("knocked", seat)
        return self.own().with_state(state, times=1)


class KnockNamesItsSeat(Knock):
    def seats(self, state):
        return [seat for seat, hand in enumerate(state.hands) if ACE in hand]


class KnockExplainsTooMuch(Knock):
    def explain(self, state, seat, move):
        return Refusal("too_soon", "Nobody has drawn it yet.") if ACE in state.stock else None


class KnockPeeksForBots(Knock):
    def moves(self, state, seat):
        return [] if self.own().state_of(state).times or state.bouts < 3 else [KNOCK]

    def seats(self, state):
        return [state.bout.defender]

    def is_sensible(self, state, seat, move):
        return sum(state.hands[state.bout.attacker]) % 2 == 0


class KnockWithAnotherVerb(Knock):
    def moves(self, state, seat):
        return [Move("attack", (ACE,), words=("1",))]


for id, side in {
    "knock": Knock,
    "knock-names-its-seat": KnockNamesItsSeat,
    "knock-explains-too-much": KnockExplainsTooMuch,
    "knock-peeks-for-bots": KnockPeeksForBots,
    "knock-with-another-verb": KnockWithAnotherVerb,
}.items():
    rule(id, side_moves=(side,), state=Count)


class BarsByTheNextCard(DurakRules):
    def barred_moves(self, state, seat):
        return super().barred_moves(state, seat) if sum(state.stock[:1]) % 2 else []


class AdvisesFromTheOtherHand(DurakRules):
    def sensible_moves(self, state, seat, moves):
        return moves[:1] if sum(state.hands[self.left_of(seat)]) % 2 else moves


rule("bars-by-the-next-card", rules=BarsByTheNextCard)
rule("advises-from-the-other-hand", rules=AdvisesFromTheOtherHand)
