"""No bot or hint may depend on a sealed word, a hidden lot or a card's unseen twin."""

import asyncio
from collections import Counter
from math import inf
from random import Random

import pytest

from kozyr.bots import Bots
from kozyr.bots.memory import Observer, SecretMove
from kozyr.bots.redeal import Redealer
from kozyr.bots.roster import bot_names
from kozyr.bots.strong import Budget, strong_move
from kozyr.game import Card, Game, Move, Seed, read_move
from kozyr.testing import CheckError, check_variant
from kozyr_variants.durak.recall import recall
from tests.bots import secret_games
from tests.bots.secret_games import SIDES, variant
from tests.bots.tables import CATALOGUE, Table

HANDS = ["AS KS 7C 8D", "AC KC 8S 9D", "AD KD 9S TC"]


def sealed(*bids):
    options = {"schedule": [[{"cards": 4}]], "jokers": []}
    return Table.rigged("raspisnoy", HANDS, "9H", *bids, rules=["sealed-bids"], **options)


def test_a_hint_is_the_same_whatever_the_sealed_bids_are():
    low, high = sealed("bid 0", "bid 0"), sealed("bid 4", "bid 3")
    assert low.memory(2).turns == high.memory(2).turns
    assert [low.strong(30, seed) for seed in range(3)] == [high.strong(30, s) for s in range(3)]


def test_sealed_bids_are_remembered_once_they_are_opened():
    moves = [turn.move for turn in sealed("bid 4", "bid 3", "bid 0").memory(2).turns[1:]]
    assert moves == [read_move(f"bid {bid}") for bid in (4, 3, 0)]


def hints(game, moves):
    budget = Budget(20, inf)
    return [strong_move(Observer(game.setup, 1), moves, budget, Random(n)) for n in range(8)]


@pytest.mark.parametrize("rules", [secret_games.Pennies, secret_games.Declared])
def test_a_hint_does_not_follow_a_hidden_word_whether_or_not_it_is_declared(rules):
    game = Game.start(variant(rules), 2, {}, Seed(""))
    heads, tails = (hints(game, [(0, side)]) for side in SIDES)
    assert heads == tails
    assert set(heads) == set(SIDES)


def test_a_hint_does_not_follow_a_hidden_lot():
    games = [Game.start(variant(secret_games.Tossed), 2, {}, Seed(str(n))) for n in range(8)]
    heads, tails = ({game.state.coin: game for game in games}[coin] for coin in (0, 1))
    assert hints(heads, []) == hints(tails, [])


@pytest.mark.parametrize("rules", ["Pennies", "Declared", "Tossed"])
def test_the_check_passes_a_secret_that_is_kept(rules):
    assert check_variant(variant(getattr(secret_games, rules)), games=2).games == 2


@pytest.mark.parametrize(
    ("rules", "leak"),
    [("Steers", "sensible_moves"), ("Boasts", "a fact: heads"), ("BoastsOfLot", "lot 'coin'")],
)
def test_the_check_finds_what_depends_on_a_secret(rules, leak):
    with pytest.raises(CheckError, match=leak):
        check_variant(variant(getattr(secret_games, rules)), games=2)


def test_the_check_finds_a_hint_that_depends_on_a_word_left_out_of_the_events(monkeypatch):
    monkeypatch.setattr("kozyr.bots.doubts.Doubts.follow", lambda self, played: None)
    with pytest.raises(CheckError, match="a hint"):
        check_variant(variant(secret_games.Pennies), games=2)


def known(memory):
    return Counter(card for card in memory.turns[0].draws[-1] if card)


def test_a_card_that_was_seen_is_taken_to_be_the_twin_that_is_played():
    position = {"hands": ["9C 7S 8S JS", "9C 6D"], "trump": "H", "attacker": 0}
    table = Table("durak", 2, rules=["two-decks"], position=position)
    table.play("attack 9C", "take", "pass", "attack 7S", "take", "pass", "attack 8S")
    assert known(table.memory(0))[Card("9C")] == 1

    position = {"hands": ["9C 7S 8S JS", "9C 9S 6D"], "trump": "H", "attacker": 0}
    table = Table("durak", 2, rules=["two-decks"], position=position)
    table.play("attack 9C", "take", "pass", "attack 7S", "defend 9S on 7S", "pass", "attack 9C")
    assert known(table.memory(0))[Card("9C")] == 1
    assert not any(isinstance(turn.move, SecretMove) for turn in table.memory(0).turns)


@pytest.mark.parametrize("seed", "abc")
def test_with_two_decks_strong_knows_just_the_cards_that_counting_gives(seed):
    table, random = Table("durak", 3, seed=seed, rules=["two-decks"]), Random(seed)
    observer = Observer(table.game.setup, 0)
    while len(table.game.state.stock) > 1:
        state, _ = recall(table.game.sight(0, table.events, random))
        counted = Counter([*state.discard, *state.bout.cards, *sum(state.hands, ()), state.turned])
        assert known(observer.remember(table.moves)) == counted
        table.play_by("easy", random)
    assert any(Redealer(observer.remember(table.moves), random).attempt() for _ in range(50))


def test_a_server_makes_basic_and_easy_from_a_playout():
    assert bot_names(CATALOGUE.newest("hearts")) == ["random", "easy", "basic", "strong"]
    hand = "QS KS AS 2C 3C 4C 5C 6C 2D 3D 4D 5D 6D"
    table = Table.rigged("hearts", [hand, "", "", ""])
    choice = Bots((), workers=0).choose("basic", table.game, 0, table.moves, table.events)
    assert asyncio.run(choice) == read_move("give QS KS AS")


def test_a_bot_gives_its_weakest_cards_and_keeps_its_trumps():
    options = {"schedule": [[{"cards": 4}]], "jokers": []}
    table = Table.rigged("raspisnoy", ["6H AS 8D 9C", ""], "9H", rules=["pass-two"], **options)
    gift = Move("give", (Card("8D"), Card("9C")))
    assert table.quick("basic") == table.game.rules.fallback(table.game.state, 0) == gift
