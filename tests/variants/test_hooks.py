"""Overriding a documented method, and nothing else, must change the game that bots play."""

import inspect
import re
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from kozyr.game import (
    EVERYONE,
    Game,
    Rank,
    Rules,
    Seed,
    Suit,
    deck_of,
    read_deal,
    read_move,
    write_cards,
)
from kozyr.game.views import view_event
from kozyr_variants.durak import DURAK, TRANSFER_DURAK
from kozyr_variants.house_rules import NO_TRUMPS, SPADES_BY_SPADES, TRUMP_SWAP
from kozyr_variants.poker import GEORGIAN_POKER, RASPISNOY

PAGE = (Path(__file__).parents[2] / "docs/rules/guide.md").read_text("utf-8")
POKER = {"schedule": [[{"cards": 3}, {"cards": 5}, {"cards": 5}]]}

COMMON = {
    "deck": lambda self: deck_of(52),
    "hand_seen_by": lambda self, state, seat: EVERYONE,
    "table_facts": lambda self, state: {**super(type(self), self).table_facts(state), "odd": 1},
    "player_facts": lambda self, *given: {**super(type(self), self).player_facts(*given), "odd": 1},
    "result_facts": lambda self, state: {"odd": 1},
    "sensible_moves": lambda self, state, seat, moves: moves[-1:],
}
IN_DURAK = {
    "beats": lambda self, card, attack, trump: card.rank < attack.rank,
    "is_trump": lambda self, card, trump: card.suit is trump or card.rank is Rank.JACK,
    "may_be_turned": lambda self, card: card.rank is Rank.SIX,
    "trump_suit": lambda self, turned: None,
    "may_beat": lambda self, state, card, attack: True,
    "may_throw": lambda self, state, seat: set(),
    "limit": lambda self, state, defender: 1,
    "picks_up": lambda self, state: state.bout.attacker,
    "owed_a_turn": lambda self, state: {state.bout.attacker}.difference(state.bout.passed),
    "next_turn": lambda self, state: state.bout.turn,
}
IN_POKER = {
    "beats": lambda self, play, best, lead, trump: play.card < best.card,
    "suit_of": lambda self, card: None if card in self.jokers else Suit.CLUBS,
    "trump_card": lambda self, state: None,
    "next_trump": lambda self, state: state.last_trick[0].suit,
    "allowed_bids": lambda self, state, seat: [3],
    "playable_cards": lambda self, state, seat: state.hands[seat][:1],
    "cards_seen": lambda self, state, seat: state.hands[seat][:1],
    "points": lambda self, state, seat: -state.bids[seat],
    "next_dealer": lambda self, state: state.dealer,
}
# These leave the bots' choices as they are.
ONLY_TOLD = {"next_dealer", "hand_seen_by", "table_facts", "player_facts", "result_facts"}


def overriding(variant, **methods):
    return variant.derive(id="odd", title="Odd", rules=type("Odd", (variant.rules,), methods))


def positions(variant, seats, options, seed=""):
    """A game between basic bots."""
    game = Game.start(variant, seats, options, Seed(seed))
    events = list(game.events)
    while not game.result:
        seat = game.waiting_for[0]
        move = variant.bots["basic"](game.sight(seat, events, Random(0)))
        yield game, move
        game = game.play(seat, move)
        events += game.events
    yield game, None


def played(variant, options):
    steps = list(positions(variant, 3, options))
    shown = [(game.view(None), [view_event(e, None) for e in game.events]) for game, _ in steps]
    return [move for _, move in steps], shown, steps[-1][0].result


@pytest.mark.parametrize(
    ("variant", "options", "own"),
    [(DURAK, {}, IN_DURAK), (RASPISNOY, POKER, IN_POKER)],
    ids=["durak", "poker"],
)
def test_each_hook_of_the_guide_changes_the_game_and_the_bots_moves(variant, options, own):
    usual = played(variant, options)
    for name, method in {**COMMON, **own}.items():
        changed = played(overriding(variant, **{name: method}), options)
        assert changed != usual, name
        assert name in ONLY_TOLD or changed[0] != usual[0], name


def test_every_hook_of_the_guide_is_tried():
    table = PAGE.split("| To change | In Durak | In poker |")[1].split("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", table)) <= {*COMMON, *IN_DURAK, *IN_POKER}


@pytest.mark.parametrize(
    ("variant", "options"),
    [
        (TRANSFER_DURAK, {"show_trump": True}),
        (RASPISNOY, {"specials": ["dark", "golden", "called"], "max_hand": 2}),
        (GEORGIAN_POKER, {"max_hand": 2, "teams": True}),
    ],
    ids=["durak", "raspisnoy", "georgian"],
)
def test_every_method_in_the_reference_is_asked(variant, options):
    asked = set()

    def spy(name, method):
        return lambda *given, **named: asked.add(name) or method(*given, **named)

    methods = dict(inspect.getmembers(variant.rules, inspect.isfunction))
    own = {name for name in methods if not name.startswith("_") and not hasattr(Rules, name)}
    spied = overriding(variant, **{name: spy(name, methods[name]) for name in own})
    for seed in "abc":
        for game, _ in positions(spied, 4, options, seed):
            game.view(None)
            for seat in game.waiting_for:
                game.barred_moves(seat)
                for card in game.state.hands[seat]:
                    game.refusal(seat, read_move(f"transfer {card}"))
    # These serve a house rule, or a table with other options, and have scenarios.
    assert own - asked <= {"rewind_bout", "trump_without_card", "call_trump", "partner"}


def endgame(variant, *hands, **position):
    return Game.start(
        variant, 2, {}, Seed(""), position={"hands": hands, "attacker": 0, **position}
    )


def test_is_trump_decides_what_beats_what():
    variant = overriding(DURAK, is_trump=IN_DURAK["is_trump"])
    for attack, answers in [("AS", "6H JC JH QH"), ("JS", "JH QH"), ("TC", "6H JC JH QH AC")]:
        game = endgame(variant, f"{attack} 6D", "6H JC JH QH AC", trump="H")
        moves = game.play(0, read_move(f"attack {attack}")).legal_moves(1)
        assert [str(*move.cards) for move in moves[:-1]] == answers.split()


def test_trump_suit_is_asked_when_no_card_is_turned():
    clubs = overriding(DURAK, trump_suit=lambda self, turned: Suit.CLUBS)
    game = Game.start(clubs.with_house_rules([SPADES_BY_SPADES]), 6, {}, Seed(""))
    assert (game.state.turned, game.state.trump) == (None, Suit.CLUBS)
    assert Game.start(DURAK.with_house_rules([NO_TRUMPS]), 6, {}, Seed("")).state.trump is None


def test_a_swap_finds_the_turned_card_above_the_bottom_of_the_stock():
    def deal(self, step):
        state = super(type(self), self).deal(step)
        return replace(state, stock=(*state.stock[1:], state.stock[0]))

    variant = overriding(DURAK, deal=deal).with_house_rules([TRUMP_SWAP])
    game = Game.start(variant, 2, {}, Seed(""), [read_deal(["6H"], "AH KD")])
    assert write_cards(game.play(0, read_move("swap")).state.stock[-2:]) == "6H KD"
