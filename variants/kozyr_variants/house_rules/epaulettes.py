"""The fool is given epaulettes. An example of a rule that carries a value from game to game."""

from typing import Annotated

from msgspec import Meta, Struct

from kozyr.game import Cards, Fact, Facts, HouseRule, Rank, side_of
from kozyr_variants.durak import DurakRules, DurakState


class Worn(Struct, frozen=True):
    times: Annotated[int, Meta(ge=0)] = 0  # how often the player has been given epaulettes


def times_worn(rules: DurakRules, seat: int) -> int:
    """Partners share the count of whichever has more."""
    return max([EPAULETTES.carry_of(rules, partner).times for partner in side_of(rules, seat)])


def rank_due(rules: DurakRules, seat: int) -> Rank:
    """From the deck's lowest up to the ace, and then round again."""
    ranks = range(min(rules.deck()).rank, Rank.ACE + 1)
    return Rank(ranks[times_worn(rules, seat) % len(ranks)])


def given(rules: DurakRules, state: DurakState) -> Cards:
    """The cards that are the fool's epaulettes in a finished game, if he has any."""
    fool, cards = state.bout.defender, state.bout.last_attack
    took = state.bout.taken and fool in rules.losers(state)
    return cards if took and all(card.rank is rank_due(rules, fool) for card in cards) else ()


def next_carry(rules: DurakRules, state: DurakState, seat: int) -> Worn:
    if given(rules, state) and seat in rules.losers(state):
        return Worn(times_worn(rules, seat) + 1)
    return EPAULETTES.carry_of(rules, seat)


class Epaulettes(DurakRules):
    def player_facts(self, state: DurakState, seat: int) -> dict[str, Fact]:
        return {**super().player_facts(state, seat), "epaulette_rank": rank_due(self, seat).letter}

    def result_facts(self, state: DurakState) -> Facts:
        return {**super().result_facts(state), "epaulettes": len(given(self, state)) or None}

    def ends_match(self, state: DurakState) -> bool:
        aces = any(card.rank is Rank.ACE for card in given(self, state))
        return aces or super().ends_match(state)


EPAULETTES = HouseRule(
    id="epaulettes",
    title="Epaulettes",
    family=DurakRules,
    rules=Epaulettes,
    carry=Worn,
    next_carry=next_carry,
    rules_text="Everyone has an epaulette rank, which starts at the lowest in the deck. A fool who "
    "takes the last bout is given epaulettes if its last attack was of his rank, and in later "
    "games his rank is one higher. Epaulettes of aces end the match. Partners share a rank.",
    labels={
        "en": {
            "fact.epaulettes": "Epaulettes",
            "fact.epaulette_rank": "Epaulette rank",
            "fact.epaulette_rank.T": "10",
            "fact.epaulette_rank.J": "Jack",
            "fact.epaulette_rank.Q": "Queen",
            "fact.epaulette_rank.K": "King",
            "fact.epaulette_rank.A": "Ace",
            "outcome.epaulettes if epaulettes": "{losers:# is|# are} given epaulettes",
        },
        "ru": {
            "title": "Погоны",
            "rules_text": "У каждого игрока своё достоинство погон, сначала — самое младшее в "
            "колоде. Если дурак забирает последний заход и последними под него пошли картами этого "
            "достоинства, ему вешают погоны, и в следующих партиях достоинство на одно старше. "
            "Погоны из тузов заканчивают матч. У партнёров достоинство общее.",
            "fact.epaulettes": "Погоны",
            "fact.epaulette_rank": "На погоны",
            "fact.epaulette_rank.T": "10",
            "fact.epaulette_rank.J": "Валет",
            "fact.epaulette_rank.Q": "Дама",
            "fact.epaulette_rank.K": "Король",
            "fact.epaulette_rank.A": "Туз",
            "outcome.epaulettes if epaulettes": "{losers:# получает|# получают} погоны",
        },
    },
)
