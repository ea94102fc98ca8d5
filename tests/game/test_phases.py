"""Phases and the worth of moves, beyond what pass-two and sealed-bids show."""

from random import Random

import pytest
from msgspec.structs import replace

from kozyr.errors import KozyrError
from kozyr.game import ExtraPhase, Game, HouseRule, Move, Seed, SideMove, read_move
from kozyr.testing import check_house_rule
from kozyr_variants.durak import DURAK, DurakRules
from kozyr_variants.house_rules import TRUMP_SWAP


def numbered(verb):
    return [Move(verb, words=(str(number),)) for number in range(3)]


class Vote(ExtraPhase):
    """Before each of the first two bouts, each seat in turn may name its limit."""

    verb, name, in_turn = "vote", "voting", True

    def occasion(self, state):
        return state.bouts if state.bouts < 2 and not state.ending else None

    def moves(self, state, seat):
        return numbered("vote")

    def apply(self, state, seat, move, step):
        step.announce("voted", seat, limit=move.words[0])
        return replace(state, bout=replace(state.bout, limit=int(move.words[0]) or 1))


class Knock(SideMove):
    verb = "knock"

    def moves(self, state, seat):
        return numbered("knock")

    def apply(self, state, seat, move, step):
        return state


def number(rules, state, seat, move):
    return int(move.words[0])


LABELS = {"en": {"verb.vote": "Vote", "event.voted": "{seat} votes"}}
VOTE = HouseRule(id="vote", title="Vote", family=DurakRules, phases=(Vote,), labels=LABELS)


def start(*rules):
    position = {"hands": ["6H 7S 8S", "9S TS JS"], "stock": "QS KS AH", "attacker": 1}
    position["bouts"] = 0
    return Game.start(DURAK.with_house_rules(rules), 2, {}, Seed(""), position=position)


def test_a_phase_in_turn_applies_each_move_at_once_and_holds_up_all_else():
    game = start(VOTE, TRUMP_SWAP)
    assert (game.waiting_for, game.may_act, game.legal_moves(0)) == ((0,), (), numbered("vote"))
    game = game.play(0, read_move("vote 2"))
    assert (game.waiting_for, game.view(None).facts["phase"]) == ((1,), "voting")
    assert game.view(None).facts["limit"] == "2"
    game = game.play(1, read_move("vote 1"))
    assert (game.view(None).facts["phase"], game.legal_moves(0)) == ("opening", [Move("swap")])
    game = game.play(1, read_move("attack 9S")).play(0, Move("take"))
    assert game.view(None).facts["phase"] == "voting"


def test_a_rule_with_a_phase_passes_the_check():
    check_house_rule(VOTE, games=2, variants=[DURAK], others=[])


def test_two_phases_of_one_verb_conflict():
    with pytest.raises(KozyrError, match="verb vote"):
        start(replace(VOTE, labels={}), replace(VOTE, id="poll", labels={}))


def test_bots_and_timeouts_make_the_move_of_most_worth():
    game = start(replace(VOTE, worth={"vote": number}))
    assert game.sight(0, (), Random()).legal_moves == (read_move("vote 2"),)
    assert game.rules.fallback(game.state, 0) == read_move("vote 2")


@pytest.mark.parametrize(("shift", "made"), [(0, read_move("knock 2")), (-2, None)])
def test_a_side_move_is_made_only_if_it_is_worth_something(shift, made):
    worth = {"knock": lambda *arguments: number(*arguments) + shift}
    rule = HouseRule(id="knock", title="Knock", family=DurakRules, side_moves=(Knock,), worth=worth)
    assert start(rule).bot_side_move(0) == made
