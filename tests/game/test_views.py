import pytest

from kozyr.game import (
    EVERYONE,
    NOBODY,
    Audience,
    Card,
    Event,
    Game,
    IllegalMoveError,
    Refusal,
    Scene,
    Seed,
    Variant,
    Zone,
    only,
    read_cards,
    read_deal,
    read_move,
)
from kozyr.game.views import view_event, view_scene, view_zone
from kozyr_variants.durak import DURAK

CARDS = SEVEN, EIGHT, NINE = read_cards("7S 8S 9S")


@pytest.mark.parametrize(("kind", "view"), [(Zone, view_zone), (Event, view_event)])
def test_a_card_is_hidden_unless_declared_visible(kind, view):
    def seen(**audience):
        views = [view(kind("hand", cards=CARDS, seat=0, **audience), who) for who in (0, 1, None)]
        assert [each.count for each in views] == [3, 3, 3]
        return [each.cards for each in views]

    assert seen() == [(), (), ()]
    assert seen(seen_by=only(1)) == [(), CARDS, ()]
    assert seen(seen_by=only(0), shown={NINE: EVERYONE}) == [CARDS, (NINE,), (NINE,)]
    assert seen(seen_by=EVERYONE, shown={SEVEN: NOBODY}) == [(EIGHT, NINE)] * 3


@pytest.mark.parametrize("fact", [SEVEN, CARDS, [SEVEN], {"top": SEVEN}])
def test_a_card_cannot_be_a_fact(fact):
    with pytest.raises(TypeError, match="'top'"):
        view_scene(Scene((), {"top": fact}), None)


@pytest.mark.parametrize(("named", "rule"), [("7S", "tattle"), ("AH", "not_listed")])
def test_a_refusal_that_names_an_unseen_card_is_withheld(named, rule):
    class Tattling(DURAK.rules):
        def explain(self, state, seat, move):
            return Refusal("tattle", "Think of {card}.", card=Card(named))

    variant = DURAK.derive(id="tattling", title="Tattling", rules=Tattling)
    game = Game.start(variant, 2, {"first_attacker": 0}, Seed("a"), [read_deal(["7S", "AH"], "")])

    with pytest.raises(IllegalMoveError) as caught:
        game.play(0, read_move("take"))
    assert caught.value.values["rule"] == rule


def test_no_seat_is_not_the_spectators():
    with pytest.raises(TypeError):
        only(None)
    assert not Audience((None,)).includes(None)


@pytest.mark.parametrize(
    "slip", [{"labels": {"verb.go": "Go"}}, {"title": None}, {"version": "2"}, {"min_seats": 0}]
)
def test_a_variant_that_could_not_be_listed_is_refused_as_it_is_made(slip):
    fields = {"id": "x", "title": "X", "rules": DURAK.rules, "min_seats": 2, "max_seats": 2}
    with pytest.raises(TypeError, match=next(iter(slip))):
        Variant(**fields | slip)
