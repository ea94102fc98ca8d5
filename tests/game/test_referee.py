from random import Random

import pytest

from kozyr.errors import KozyrError, Reason
from kozyr.game import (
    Card,
    Game,
    IllegalMoveError,
    Refusal,
    RigError,
    Seed,
    read_deal,
    read_move,
)
from kozyr.game.mentions import cards_named
from kozyr.game.views import view_event
from kozyr.plugins import load_catalogue
from kozyr_variants.durak import DURAK, DurakRules

# Seat 0 attacks. Of the cards in these tests it sees only its hand and the turned 6D.
RIG = [read_deal(["6S 7S 8S 9S JS KS", "7H TD QH AS AD 8C"], "6D")]


def start(rig=RIG, **overrides):
    variant = DURAK.derive(id="test", title="Test", rules=type("Test", (DurakRules,), overrides))
    return Game.start(variant, 2, {"first_attacker": 0}, Seed("seed"), rig)


def answer(refusal):
    return start(explain=lambda *_: refusal).refusal(0, read_move("take"))


def test_refusal_returns_what_play_raises():
    game = start()
    assert game.refusal(0, read_move("attack 6S")) is None
    for seat, text, reason in [
        (0, "take", Reason.ILLEGAL_MOVE),
        (1, "take", Reason.NOT_YOUR_TURN),
        (0, "dance", Reason.UNREADABLE_MOVE),
    ]:
        assert game.refusal(seat, read_move(text)).reason is reason
        with pytest.raises(KozyrError) as raised:
            game.play(seat, read_move(text))
        assert raised.value.reason is reason


@pytest.mark.parametrize("kind", [IllegalMoveError, RigError])
@pytest.mark.parametrize("method", ["apply", "explain", "legal_moves", "start"])
def test_what_a_plugin_raises_is_no_refusal(method, kind):
    def leak(*_):
        raise kind("He holds AS.")

    def play():
        game = start(rig=(), **{method: leak})
        game.play(0, game.legal_moves(0)[0] if method == "apply" else read_move("take"))

    with pytest.raises(RuntimeError, match=f"the rules raised {kind.__name__}"):
        play()


def test_a_bad_rig_is_still_a_refusal():
    with pytest.raises(RigError, match="2S, which is not in this deck"):
        start([read_deal(["2S"], "")])


@pytest.mark.parametrize(
    "spelling",
    [
        *["7H", "7h", "7♥", "7 ♥\N{VARIATION SELECTOR-16}", "♥7", "10D", "TD", "10♦", "Д♥", "as"],
        *["AS 6S", "6S7H", "Card('7H')", "seven of hearts", "Queen of Hearts", "12 of hearts"],
        *["7 червей", "дама червей", "бубновый туз", "\N{PLAYING CARD ACE OF SPADES}"],
    ],
)
def test_a_refusal_that_spells_a_hidden_card_is_withheld(spelling):
    for refusal in [
        Refusal("wait", f"Wait for {spelling}."),
        Refusal("wait", "Wait.", next=spelling),
        Refusal(f"wait_for_{spelling}", "Wait."),
    ]:
        assert answer(refusal).values["rule"] == "not_listed"


def test_a_hidden_card_is_withheld_however_it_is_passed():
    card = Card("7H")
    for refusal in [
        Refusal("wait", "Wait.", next=card),
        Refusal("wait", "Wait.", next=[card]),
        Refusal("wait", "Wait for the {rank} of {suit}.", rank=card.rank, suit=card.suit),
    ]:
        assert answer(refusal).values["rule"] == "not_listed"


@pytest.mark.parametrize(
    "text", ["Lead 6S or 6♦.", "As ever, write it as: attack", "You need 7 hearts.", "Wait 5s."]
)
def test_visible_cards_and_plain_words_are_sent(text):
    assert answer(Refusal("same_as_before", text)).message == text


def test_no_shipped_refusal_is_mistaken_for_a_card():
    for variant in load_catalogue().offered().values():
        deck = variant.set_up(variant.min_seats, {}).deck()
        for key, label in variant.labels["en"].items():
            if key.startswith("rule."):
                assert cards_named(f"{key}\n{label}", deck) == set()


def test_a_bots_history_is_the_seats_own_copy():
    game = start()
    history = game.sight(1, iter(game.events), Random()).history
    assert history == [view_event(event, 1) for event in game.events]
    assert {event.seat for event in history[:2] if event.cards} == {1}
