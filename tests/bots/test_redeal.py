"""Redeals fit all that a seat has seen, and nothing more."""

from collections import Counter
from random import Random

import pytest

from kozyr.bots.memory import remember
from kozyr.bots.redeal import Redealer
from kozyr.bots.shuffling import shuffled_avoiding
from kozyr.game import Card, Suit, read_cards
from kozyr.game.views import view_scene
from tests.bots.tables import CATALOGUE, Table

THREE_CARDS = {"schedule": [[{"cards": 3}]]}


def redeals(table, seat, tries=150):
    redealer = Redealer(remember(table.game.setup, table.moves, seat), Random(0))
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


@pytest.mark.parametrize("variant", CATALOGUE.offered().values(), ids=lambda variant: variant.id)
def test_every_variant_can_be_redealt_throughout(variant):
    random = Random(variant.id)
    seats = min(max(variant.min_seats, 3), variant.max_seats)
    table = Table(variant.id, seats)
    rules = table.game.rules
    while not table.game.result and len(table.moves) < 130:
        if len(table.moves) % 17 == 0:
            for state in redeals(table, table.seat, 25)[-2:]:
                scene = rules.scene(state)
                placed = [card for zone in scene.zones if not zone.mirror for card in zone.cards]
                assert sorted(placed) == sorted(rules.deck())
                assert view_scene(scene, table.seat) == table.game.view(table.seat)
        table.play_by("random", random)


def test_a_shuffle_that_avoids_cards_is_even_and_knows_when_there_is_none():
    ace, king, queen = three = read_cards("AS KS QS")
    random = Random(0)
    orders = Counter(
        tuple(shuffled_avoiding(three, [{ace}, {king}, ()], random)) for _ in range(900)
    )
    assert set(orders) == {(king, ace, queen), (king, queen, ace), (queen, ace, king)}
    assert all(240 < times < 360 for times in orders.values())
    assert shuffled_avoiding(three, [{ace, king}, {ace, king}, ()], random) is None
