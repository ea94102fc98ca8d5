from random import Random

import pytest

from kozyr.game import Game, Seed, random_bot, read_cards
from kozyr_variants.durak import DURAK, TRANSFER_DURAK, DurakRules
from kozyr_variants.durak.recall import recall
from kozyr_variants.house_rules import JOKERS
from tests.variants.durak.games import play, play_out, random_table, rigged

basic = DURAK.bots["basic"]


def choice(game):
    return basic(game.sight(game.waiting_for[0], (), Random(0))).text


@pytest.mark.parametrize("variant", [DURAK, TRANSFER_DURAK], ids=lambda variant: variant.id)
@pytest.mark.slow
def test_basic_beats_random_in_85_percent_of_two_seat_games(variant):
    wins = 0
    for number in range(200):
        game = Game.start(variant, 2, {}, Seed(str(number)))
        bots = [basic, random_bot] if number % 2 else [random_bot, basic]
        wins += play_out(game, bots, Random(number)).losers == (bots.index(random_bot),)
    assert wins >= 170


def test_basic_plays_legally_to_the_end_with_any_seats_and_options():
    for number in range(56):
        game = random_table(number)
        result = play_out(game, [basic] * game.rules.seats, Random(number))
        assert result.reason != "stall" or game.rules.options.stall_bouts < 50


def test_basic_leads_its_lowest_plain_cards_and_keeps_its_trump():
    game = rigged(["7S 7D 7H 9S QS AS", "8S 8D"], "9H")
    assert choice(game) == "attack 7S 7D"
    assert choice(play(game, "attack 7S 7D", "take")) == "pass"


def test_basic_remembers_what_was_picked_up():
    hands = ["9D 7S 9S TS KC AC", "6S 6C 7C 8C JC QC"]
    moves = "attack 9D", "take", "pass", "attack KC", "take", "pass"
    game, events = rigged(hands, "AH 8D JD"), []
    for move in moves:
        game = play(game, move)
        events += game.events
    state, certain = recall(game.sight(0, events, Random(0)))
    assert (state.hands[1], certain) == (read_cards("9D KC"), False)


def test_basic_transfers_rather_than_spend_a_trump():
    game = rigged(["AS", "AC 6H 6C 7C 8C 9C"], "9H", TRANSFER_DURAK)
    assert choice(play(game, "attack AS")) == "transfer AC"


def test_basic_asks_the_rules_which_cards_are_weak():
    class LowBeatsHigh(DurakRules):
        def beats(self, card, attack, trump):
            if card.suit is attack.suit:
                return card.rank < attack.rank
            return card.suit is trump

    upside_down = DURAK.derive(id="upside-down", title="Upside down", rules=LowBeatsHigh)
    hands = ["6S 7D 9S QS AS AH", ""]
    assert choice(rigged(hands, "9H")) == "attack 6S"
    assert choice(rigged(hands, "9H", upside_down)) == "attack AS"


def test_basic_keeps_a_joker_like_a_trump():
    variant = DURAK.with_house_rules([JOKERS])
    game = rigged(["7S", "X1 X2 9S 6D 7D 8D"], "9H", variant)
    assert choice(play(game, "attack 7S")) == "defend 9S on 7S"
    assert choice(rigged(["X1 X2 9S JD QC KS", ""], "9H", variant)) == "attack 9S"
