import pytest

from kozyr.game import (
    EVERYONE,
    NOBODY,
    Audience,
    Card,
    Chance,
    Event,
    Game,
    IllegalMoveError,
    Refusal,
    Scene,
    Secret,
    Seed,
    Step,
    Variant,
    Zone,
    only,
    read_cards,
    read_deal,
    read_move,
)
from kozyr.game.views import insiders, revealed, view_event, view_scene, view_zone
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


def test_a_secret_fact_or_value_reaches_only_its_audience_until_it_is_revealed():
    facts = {"open": 1, "role": Secret("spy", only(1)), "none": Secret(None, EVERYONE)}
    scene = Scene((Zone("pot", facts=facts),), facts, (facts, {}))
    step = Step(Chance(Seed(""), (), {}))
    step.announce("chose", 1, **facts)
    (event,) = step.events

    def copies(scene, event, viewer):
        view = view_scene(scene, viewer)
        return [view.facts, view.players[0], view.zones[0].facts, view_event(event, viewer).values]

    told = [{"open": "1", "role": "spy"}] * 4
    assert copies(scene, event, 0) == copies(scene, event, None) == [{"open": "1"}] * 4
    assert copies(scene, event, 1) == copies(revealed(scene), revealed(event), None) == told
    assert insiders(event) == insiders(scene.zones[0]) == (1,)


def test_showing_a_card_does_not_show_its_twin():
    nine = Card("9C")
    zone = Zone("hand", (nine, nine), 0, seen_by=only(0), shown={nine: EVERYONE})
    assert [view_scene(Scene((zone,)), seat).zones[0].cards for seat in (0, 1)] == [
        (nine, nine),
        (nine,),
    ]
