from random import Random

import pytest

from kozyr.game import Game, Seed, random_bot
from kozyr_variants.durak import DURAK, TRANSFER_DURAK, DurakRules
from tests.variants.durak.games import play, play_out, random_table, rigged

basic = DURAK.bots["basic"]


def choice(game):
    return basic(game.sight(game.waiting_for[0], (), Random(0))).text


@pytest.mark.parametrize("variant", [DURAK, TRANSFER_DURAK], ids=lambda variant: variant.id)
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
