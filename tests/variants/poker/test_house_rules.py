"""A subclass can add an option, a verb, a piece of state and a fact of the result."""

from typing import Annotated

import pytest
from msgspec import Meta
from msgspec.structs import replace

from kozyr.game import Game, IllegalMoveError, Move, Seed, read_deal, read_move
from kozyr.testing import check_variant
from kozyr_variants.poker import RASPISNOY, Phase, PokerState, RaspisnoyOptions, RaspisnoyRules

DOUBLE = Move("double")


class DoublingOptions(RaspisnoyOptions, frozen=True):
    stake: Annotated[int, Meta(ge=2, le=5, description="What a double multiplies by.")] = 2


class DoublingState(PokerState, frozen=True, kw_only=True):
    doubled: tuple[tuple[int, int], ...] = ()  # seat and deal


class DoublingRules(RaspisnoyRules[DoublingState, DoublingOptions]):
    """Once a game, before he bids, a player may raise his stake for the deal."""

    state_type = DoublingState

    def legal_moves(self, state, seat):
        moves = super().legal_moves(state, seat)
        may_double = state.phase is Phase.BIDDING and seat not in dict(state.doubled)
        return [*moves, DOUBLE] if may_double else moves

    def apply(self, state, seat, move, step):
        if move != DOUBLE:
            return super().apply(state, seat, move, step)
        step.announce("doubled", seat)
        return replace(state, doubled=(*state.doubled, (seat, state.deal)))

    def points(self, state, seat):
        stake = self.options.stake if (seat, state.deal) in state.doubled else 1
        return stake * super().points(state, seat)

    def result_facts(self, state):
        return {"doubles": len(state.doubled)}


DOUBLING = RASPISNOY.derive(
    id="doubling-poker",
    title="Doubling poker",
    rules=DoublingRules,
    options=DoublingOptions,
    labels={"en": {"verb.double": "Double", "event.doubled": "{seat} doubles"}},
)


def play(game, *moves):
    for text in moves:
        game = game.play(game.waiting_for[0], read_move(text))
    return game


def test_all_four_additions_work_together():
    options = {"first_dealer": 1, "max_hand": 1, "stake": 3}
    game = Game.start(DOUBLING, 2, options, Seed("house"), [read_deal(["AH", "6H"], "7C")] * 2)
    game = play(game, "double", "bid 1", "bid 1", "play AH", "play 6H", "bid 0")
    with pytest.raises(IllegalMoveError):
        play(game, "double")
    game = play(game, "bid 0", "play 6H", "play AH")
    assert (game.result.scores, game.result.facts) == ((30 + 1, -10 + 5), {"doubles": 1})


def test_it_passes_the_conformance_check():
    assert check_variant(DOUBLING, games=2, seats=[3], options=[{"max_hand": 3}]).games == 2


def test_a_refusal_does_not_blame_a_rule_that_a_subclass_replaced():
    class Cautious(RaspisnoyRules):
        def allowed_bids(self, state, seat):
            return [0]

    variant = RASPISNOY.derive(id="cautious", title="Cautious", rules=Cautious)
    with pytest.raises(IllegalMoveError, match="not one of your legal moves"):
        play(Game.start(variant, 2, {}, Seed("house")), "bid 1")
