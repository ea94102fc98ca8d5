"""Redeals fit all that a seat has seen, and nothing more."""

from collections import Counter
from random import Random
from statistics import fmean

import pytest

from kozyr.bots.memory import Observer
from kozyr.bots.redeal import Redealer
from kozyr.bots.shuffling import shuffled_avoiding
from kozyr.game import Card, Suit, read_cards
from kozyr.game.views import view_scene
from tests.bots.tables import CATALOGUE, Table

THREE_CARDS = {"schedule": [[{"cards": 3}]]}


def redeals(table, seat, tries=150, policy=None):
    redealer = Redealer(table.memory(seat), Random(0), policy)
    states = [state for _ in range(tries) if (state := redealer.attempt())]
    assert states
    return states


def ever_held(states, seat):
    return {card for state in states for card in state.hands[seat]}


def cards(text):
    return set(read_cards(text))


def test_cards_picked_up_stay_in_the_hand_and_the_rest_move():
    hands = ["7S 7C 8D 9D TD 6H", "6S 6C TS TC JS JC"]
    moves = "attack 7S 7C", "take", "pass"
    table = Table.rigged("durak", hands, "AH QS QC", *moves, first_attacker=0)
    states = redeals(table, 0)
    assert all(
        cards("7S 7C") < set(state.hands[1]) and len(state.hands[1]) == 8 for state in states
    )
    assert all(state.stock[-1] == Card("AH") for state in states)
    assert ever_held(states, 1) == set(table.game.rules.deck()) - cards("8D 9D TD 6H QS QC AH")


def test_whoever_attacks_first_has_the_lowest_trump():
    hands = ["9H 7C 8D 9D TD 6S", "8H 6C TS TC JS JC"]
    table = Table.rigged("durak", hands, "AH")
    assert all(cards("6H 7H 8H") & set(state.hands[1]) for state in redeals(table, 0))
    assert not cards("6H 7H") & ever_held(redeals(table, 1), 0)


def test_a_thrower_who_was_skipped_holds_nothing_to_throw():
    hands = ["7S 8C 8D TD JD 6H", "9S 6C TS TC JS JC"]
    moves = "attack 7S", "defend 9S on 7S"
    asked = Table.rigged("durak", hands, "AH", *moves, "pass", first_attacker=0)
    skipped = Table.rigged("durak", hands, "AH", *moves, first_attacker=0, auto_pass=True)

    def kept_to_throw(table):
        # Its first five cards are those that it held during the bout.
        held = {card for state in redeals(table, 1) for card in state.hands[0][:5]}
        return held & cards("7C 7D 7H 9C 9D 9H")

    assert kept_to_throw(asked)
    assert not kept_to_throw(skipped)


def test_a_suit_shown_void_stays_void():
    hands = ["AC 6D 7D", "6H 8S 9S", "TS JS QS", "6C KD AD"]
    moves = ["bid 0"] * 4 + ["play AC", "play 6H", "play TS", "play 6C"]
    table = Table.rigged("raspisnoy", hands, "AH", *moves, **THREE_CARDS)
    states = redeals(table, 0, 300)
    unseen = set(table.game.rules.deck()) - cards("AC 6D 7D 6H TS 6C AH")
    assert ever_held(states, 1) == {card for card in unseen if card.suit is not Suit.CLUBS}
    assert ever_held(states, 2) == {card for card in unseen if card.suit in "SD"}
    assert ever_held(states, 3) == unseen
    assert len(states) > 280  # learnt from the first few, and not found by trial each time


def test_the_answer_to_a_joker_call_was_the_highest_card():
    hands = ["7S 6D 7D", "TC 8S 9S", "AC JS QS", "6C KD AD"]
    moves = ["bid 0"] * 4 + ["play 7S high C", "play TC", "play AC", "play 6C"]
    states = redeals(Table.rigged("raspisnoy", hands, "AH", *moves, **THREE_CARDS), 0, 300)
    clubs = [
        {card for card in ever_held(states, seat) if card.suit is Suit.CLUBS} for seat in (1, 2, 3)
    ]
    assert clubs == [cards("7C 8C 9C"), cards("7C 8C 9C JC QC KC"), set()]


def test_in_a_dark_deal_its_own_hand_is_unseen_too():
    table = Table("raspisnoy", 4, {"schedule": [[{"cards": 3, "kind": "dark"}]]})
    assert ever_held(redeals(table, table.seat), table.seat) == set(table.game.rules.deck())


def test_cards_seen_in_an_earlier_deal_are_unseen_again():
    table, random = Table("raspisnoy", 4), Random(0)
    while table.game.state.deal < 3:
        table.play_by("random", random)
    state = table.game.state
    unseen = set(table.game.rules.deck()) - {*state.hands[0], state.turned}
    assert ever_held(redeals(table, 0), 1) == unseen


def test_a_card_played_face_down_is_redealt():
    hands = ["AS QS QC", "KS KC QD", "QH KD KH"]
    moves = "bury QS", "bury KS", "bury KD", "show AS", "show KC"
    states = redeals(Table.rigged("bury", hands, "", *moves), 0)
    assert {state.buried[1] for state in states} == cards("QD QH KS KD KH")
    assert ever_held(states, 1) == cards("QD QH KS")  # below the KC that it showed as its higher


def test_a_reshuffled_stock_has_the_same_cards_in_any_order():
    table = Table("crazy-eights", 2)
    while not table.game.state.reshuffles:
        legal = table.game.legal_moves(table.seat)
        table.play(legal[0] if table.game.state.has_drawn else legal[-1])
    stock = table.game.state.stock
    states = redeals(table, table.seat, 30)
    assert all(set(state.stock) == set(stock) for state in states)
    assert len({state.stock for state in states}) == len(states)


def share(table, seat, holds, *, reasoning):
    """The share of redeals in which the seat's hand `holds` something, as the next seat sees it."""
    policy = table.game.setup.variant.playout if reasoning else None
    states = redeals(table, table.game.rules.left_of(seat), 500, policy)
    return fmean(holds(set(state.hands[seat])) for state in states)


def test_a_bid_for_the_only_trick_suggests_a_trump_and_a_pass_suggests_none():
    def has_trump(hand):
        return any(card.suit is Suit.HEARTS for card in hand)

    options = {"schedule": [[{"cards": 1}]]}
    bid, passed = (
        Table.rigged("raspisnoy", ["8D", "9D", "TD", "JD"], "6H", move, **options)
        for move in ("bid 1", "bid 0")
    )
    # Eight of the 34 cards that the next seat has not seen are hearts.
    assert share(bid, 0, has_trump, reasoning=False) == pytest.approx(8 / 34, abs=0.06)
    assert share(bid, 0, has_trump, reasoning=True) > 0.35
    assert share(passed, 0, has_trump, reasoning=True) < 0.16


def test_a_take_suggests_that_the_card_could_not_be_beaten():
    def has_answer(hand):
        return bool(hand & cards("QS KS AS"))

    hands = ["JS 7C 8D 9D TD 6H", "6S 6C TS TC 7D JC"]
    table = Table.rigged("durak", hands, "AH", "attack JS", "take", first_attacker=0)
    # Six cards out of 29 include one of three in 52% of deals.
    assert share(table, 1, has_answer, reasoning=False) == pytest.approx(0.52, abs=0.08)
    assert share(table, 1, has_answer, reasoning=True) < 0.35


def long_game(moves):
    """Three players lead one card each and take every lead, so the game goes round and round."""
    table = Table("durak", 3, {"stall_bouts": 1000})
    while len(table.moves) < moves:
        legal = table.game.legal_moves(table.seat)
        table.play(legal[-1] if table.game.state.bout.attacks else legal[0])
    return table


def test_a_move_late_in_a_long_game_takes_no_more_work(monkeypatch):
    table = long_game(600)
    observer = Observer(table.game.setup, table.seat)
    observer.remember(table.moves[:-2])
    applied, apply = [], table.game.rules.apply
    monkeypatch.setattr(table.game.rules, "apply", lambda *a: applied.append(a) or apply(*a))
    memory = observer.remember(table.moves)
    assert len(applied) == 2
    assert Redealer(memory, Random(0)).attempt()
    assert len(applied) < 60
    assert memory == table.memory(table.seat)


def test_a_position_is_redealt_like_a_deal():
    position = {"hands": ["6S 7S", "8S 9S"], "stock": "TS AH", "attacker": 0}
    table = Table("durak", 2, position=position)
    assert ever_held(redeals(table, 0), 1) == set(table.game.rules.deck()) - cards("6S 7S AH")


FOREHEAD = {"schedule": [[{"cards": 4, "kind": "forehead"}] * 9]}
TABLES = [
    *[(variant, (), {}) for variant in CATALOGUE.offered()],
    ("transfer-durak", ("cheating", "jokers", "spades-by-spades", "trump-swap"), {}),
    ("durak", ("trump-swap", "spades-by-spades"), {"auto_pass": True}),
    ("durak", ("two-decks", "hidden-trump", "trump-swap"), {}),
    ("transfer-durak", ("two-decks", "no-trumps", "jokers", "cheating"), {}),
    ("raspisnoy", ("pass-two", "sealed-bids"), {"schedule": [[{"cards": 5}] * 9]}),
    ("raspisnoy", ("forehead", "no-third-pass"), FOREHEAD),
]


@pytest.mark.parametrize(("id", "house_rules", "options"), TABLES)
def test_every_variant_can_be_redealt_throughout(id, house_rules, options):
    random, variant = Random(id), CATALOGUE.newest(id)
    seats = min(max(variant.min_seats, 3), variant.max_seats)
    table = Table(id, seats, options, rules=house_rules)
    rules = table.game.rules
    while not table.game.result and len(table.moves) < 130:
        if len(table.moves) % 17 == 0:
            for state in redeals(table, table.seat, 25)[-2:]:
                scene = rules.scene(state)
                placed = [card for zone in scene.zones if not zone.mirror for card in zone.cards]
                assert sorted(placed) == sorted(rules.deck())
                assert view_scene(scene, table.seat) == table.game.view(table.seat)
        game = table.game
        seat = random.choice([s for s in game.waiting_for + game.may_act if game.legal_moves(s)])
        table.play(random.choice(game.legal_moves(seat)), by=seat)


def test_a_shuffle_that_avoids_cards_is_even_and_knows_when_there_is_none():
    ace, king, queen = three = read_cards("AS KS QS")
    random = Random(0)
    orders = Counter(
        tuple(shuffled_avoiding(three, [{ace}, {king}, ()], random)) for _ in range(900)
    )
    assert set(orders) == {(king, ace, queen), (king, queen, ace), (queen, ace, king)}
    assert all(240 < times < 360 for times in orders.values())
    assert shuffled_avoiding(three, [{ace, king}, {ace, king}, ()], random) is None
