"""A subclass can add an option, a verb, a piece of state and a fact of the result."""

from random import Random

import pytest
from msgspec.structs import replace

from kozyr.game import IllegalMoveError, Move
from kozyr_variants.durak import TRANSFER_DURAK, TransferOptions, TransferRules, TransferState
from tests.variants.durak.games import play, play_out, rigged

SHRUG = Move("shrug")


class ShrugOptions(TransferOptions, frozen=True):
    shrugs: int = 1


class ShrugState(TransferState, frozen=True):
    shrugs_used: int = 0


class ShrugRules(TransferRules[ShrugState, ShrugOptions]):
    """A few times a game, a defender may send the attack to the discard unbeaten."""

    state_type = ShrugState

    def answers(self, state):
        allowed = state.shrugs_used < self.options.shrugs
        return super().answers(state) + [SHRUG] * allowed

    def apply(self, state, seat, move, step):
        if move != SHRUG:
            return super().apply(state, seat, move, step)
        return self.end_bout(replace(state, shrugs_used=state.shrugs_used + 1), step)

    def result_facts(self, state):
        return {**super().result_facts(state), "shrugs": state.shrugs_used}


SHRUGGING = TRANSFER_DURAK.derive(
    id="shrugging",
    title="Shrugging Durak",
    rules=ShrugRules,
    options=ShrugOptions,
    labels={"en": {"verb.shrug": "Shrug"}},
)


def test_a_house_rule_extends_options_verbs_state_and_result():
    game = rigged(["AS KS", "AC"], "9H", SHRUGGING, shrugs=2)
    game = play(game, "attack AS", "shrug", "attack AC", "shrug", "attack KS")
    assert [zone.count for zone in game.view(None).zones if zone.name == "discard"] == [2]
    with pytest.raises(IllegalMoveError):
        play(game, "shrug")
    result = play_out(game, [SHRUGGING.bots["basic"]] * 2, Random(0))
    assert result.facts["shrugs"] == 2
