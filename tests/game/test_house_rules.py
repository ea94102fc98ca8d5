"""How house rules are declared, combined and given their own options, state and carry."""

from itertools import permutations
from random import Random
from typing import Annotated

import jsonschema
import pytest
from msgspec import Meta, Struct
from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.game import (
    EVERYONE,
    Game,
    HouseRule,
    Move,
    Options,
    RigError,
    Seat,
    Seed,
    SideMove,
    deck_of,
    only,
    open_choice,
    read_move,
)
from kozyr.game.options import write_rule_options
from kozyr.plugins import Catalogue
from kozyr_variants.durak import DURAK, TRANSFER_DURAK, DurakRules, TransferRules
from kozyr_variants.house_rules import FOREHEAD
from kozyr_variants.poker import RASPISNOY
from tests.variants.durak.games import play

ENDGAME = {"hands": ["6S 7S", "8C 9C TC", "JD QD"], "trump": "H", "attacker": 0}


class Step(Struct, frozen=True):
    by: Annotated[int, Meta(ge=1)] = 1
    judge: Seat | None = None


class Tally(Struct, frozen=True):
    count: int = 0


def counter(id, verb, **fields):
    """Counts the moves of one verb. Every such rule names its options, state and carry alike."""

    class Counting(DurakRules):
        def make_move(self, state, seat, move, step):
            if move.verb == verb:
                count = rule.state_of(state).count + rule.options_of(self).by
                state = rule.with_state(state, count=count)
            return super().make_move(state, seat, move, step)

        def table_facts(self, state):
            facts = super().table_facts(state)
            return {**facts, id: rule.state_of(state).count, "order": facts.get("order", "") + id}

    def next_carry(rules, state, seat):
        return Tally(rule.carry_of(rules, seat).count + rule.state_of(state).count)

    parts = {"options": Step, "state": Tally, "carry": Tally, "next_carry": next_carry}
    rule = HouseRule(id=id, title=id, family=DurakRules, rules=Counting, **parts, **fields)
    return rule


def plain(id, **fields):
    return HouseRule(**{"id": id, "title": id, "family": DurakRules, **fields})


def start(rules, variant=DURAK, options=None, **keywords):
    combined = variant.with_house_rules(rules)
    return Game.start(combined, 3, options or {}, Seed("seed"), position=ENDGAME, **keywords)


def refused(call, *arguments, **keywords):
    with pytest.raises(KozyrError) as raised:
        call(*arguments, **keywords)
    return raised.value


ATTACKS, TAKES = counter("a", "attack"), counter("b", "take")


@pytest.mark.parametrize("variant", [DURAK, TRANSFER_DURAK], ids=lambda variant: variant.id)
def test_each_rule_has_its_own_options_and_state(variant):
    game = start([ATTACKS, TAKES], variant, house_rules={"b": {"by": 10.0}})
    game = play(game, "attack 6S", "take", "pass", "pass", "attack JD")
    facts = game.view(None).facts
    assert (facts["a"], facts["b"]) == ("2", "10")
    assert write_rule_options(game.rules) == {
        "a": {"by": 1, "judge": None},
        "b": {"by": 10, "judge": None},
    }


def test_rules_apply_by_order_and_then_id_however_they_are_asked_for():
    for rules in permutations([ATTACKS, TAKES, counter("c", "pass", order=-1)]):
        assert start(rules).view(None).facts["order"] == "cab"


def test_a_rule_stands_over_a_derived_variant():
    class Derived(TransferRules):
        def table_facts(self, state):
            return {**super().table_facts(state), "order": "derived "}

    variant = TRANSFER_DURAK.derive(id="derived", title="Derived", rules=Derived)
    assert start([ATTACKS], variant).view(None).facts["order"] == "derived a"


def test_a_rules_options_are_there_when_the_variant_is_made():
    class Short(RASPISNOY.rules):
        def deck(self):
            return deck_of(4 * rule.options_of(self).by)

    rule = plain("short", family=RASPISNOY.rules, rules=Short, options=Step)
    rules = RASPISNOY.with_house_rules([rule]).set_up(2, {"jokers": []}, {"short": {"by": 2}})
    assert max(plan.cards for _, plan in rules.deals) == 4


def test_the_carry_goes_in_and_comes_out_by_seat():
    game = start([ATTACKS, TAKES], carry=[{}, {"a": {"count": 5.0}}])
    game = play(game, "attack 6S", "take", "pass", "pass", "attack JD", "take")
    assert [own["a"]["count"] for own in game.next_carry()] == [2, 7, 2]


@pytest.mark.parametrize(
    ("carry", "cause"),
    [
        ([{}] * 4, "for 4 seats, but the table has 3"),
        ([{"b": {}}], "'b', which is not a rule of this table"),
        ([{}, {"a": 3}], "Seat 1's carry for a must be an object"),
        ([{"a": {"count": "x"}}], "Seat 0's carry for a cannot be read.*a.count"),
    ],
)
def test_a_bad_carry_is_a_bad_rig(carry, cause):
    with pytest.raises(RigError, match=cause):
        start([ATTACKS], carry=carry)


@pytest.mark.parametrize(
    ("given", "reason", "values"),
    [
        ({"a": {"buy": 2}}, Reason.UNKNOWN_OPTION, {"option": "a.buy"}),
        ({"a": {"by": 0}}, Reason.INVALID_OPTION, {"options": "a.by", "problem": "invalid_value"}),
        ({"a": {"judge": 3}}, Reason.INVALID_OPTION, {"options": "a.judge,seats", "seat": "3"}),
        ({"a": True}, Reason.INVALID_OPTION, {"options": "a"}),
        ({"b": {}}, Reason.UNKNOWN_HOUSE_RULE, {"rule": "b"}),
    ],
)
def test_bad_options_name_the_rule(given, reason, values):
    error = refused(start, [ATTACKS], house_rules=given)
    assert error.reason is reason
    assert values.items() <= error.values.items()


def test_a_rules_open_choice_takes_its_own_values_and_those_that_rules_add():
    class Stake(Struct, frozen=True):
        kind: Annotated[str, open_choice("stake", ["low"])] = "low"

    stakes, high = plain("stakes", options=Stake), plain("high", choices={"stake": ("high",)})
    chosen = {"stakes": {"kind": "high"}}
    assert stakes.options_of(start([stakes, high], house_rules=chosen).rules).kind == "high"
    error = refused(start, [stakes], house_rules=chosen)
    assert (error.reason, error.values["options"]) == (Reason.INVALID_OPTION, "stakes.kind")


def with_helper(id):
    return plain(id, rules=type("Helped", (DurakRules,), {"_worth": lambda self: id}))


SHRUG = {"en": {"verb.shrug": "Shrug"}}


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        (plain("a", conflicts=("b",)), plain("b"), "contradict"),
        (plain("a"), plain("b", conflicts=("a",)), "contradict"),
        (plain("a", labels=SHRUG), plain("b", labels=SHRUG), "the verb shrug"),
        (plain("a", choices={"k": ("v",)}), plain("b", choices={"k": ("v",)}), "the choice v"),
        (with_helper("a"), with_helper("b"), "defines _worth"),
    ],
)
def test_a_conflict_names_both_rules(one, other, cause):
    error = refused(DURAK.with_house_rules, [other, one])
    assert (error.reason, error.values) == (Reason.HOUSE_RULE_CONFLICT, {"rules": "a,b"})
    assert "a and b" in error.message
    assert cause in error.message


def test_a_rule_may_extend_another_rules_class():
    first = with_helper("b")
    second = plain("a", rules=type("Further", (first.rules,), {}))
    assert DURAK.with_house_rules([first, second]).set_up(2, {})._worth() == "b"


class Knock(SideMove):
    verb = "knock"

    def moves(self, state, seat):
        return [Move("knock")] if seat == 2 else []

    def apply(self, state, seat, move, step):
        step.announce("knocked", seat)
        return state


class Show(Knock):
    verb = "show"


@pytest.mark.parametrize(
    ("variant", "rule"),
    [
        (RASPISNOY, plain("a")),
        (DURAK, plain("a", family=TransferRules)),
        (DURAK, plain("a", conflicts=("durak",))),
        (TRANSFER_DURAK, plain("a", side_moves=(Show,))),
        (TRANSFER_DURAK, plain("a", rules=TransferRules)),
    ],
)
def test_a_misfit_names_the_rule_and_the_variant(variant, rule):
    error = refused(variant.with_house_rules, [rule])
    assert error.reason is Reason.HOUSE_RULE_CONFLICT
    assert error.values == {"rules": "a", "variant": variant.id}


class Thawed(Struct):
    count: int = 0


class NoDefault(Struct, frozen=True):
    count: int


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"family": DURAK}, "must be a class of rules"),
        ({"rules": RASPISNOY.rules}, "must subclass DurakRules"),
        ({"options": Options}, "not of Options"),
        ({"state": Thawed}, "frozen=True"),
        ({"carry": NoDefault}, "every field a default"),
        ({"next_carry": lambda *_: Tally()}, "must name its Struct as carry"),
        ({"conflicts": "jokers"}, "conflicts is not valid"),
        ({"side_moves": (SideMove,)}, "with a verb"),
    ],
)
def test_a_slip_in_a_declaration_is_named(fields, cause):
    with pytest.raises(TypeError, match=cause):
        plain("a", **fields)


def test_a_rules_labels_join_the_variants_but_not_its_title_or_options():
    words = {"title": "Mine", "option.by": "By", "option.deck.36": "Usual", "fact.a": "Count"}
    labels = DURAK.with_house_rules([counter("a", "take", labels={"en": words})]).labels["en"]
    assert [labels.get(key) for key in words] == ["Durak", None, "Usual", "Count"]


def test_a_rule_adds_choices_to_the_schema_of_its_own_tables_only():
    options = {"specials": ["forehead"], "schedule": [[{"cards": 1, "kind": "forehead"}]]}
    jsonschema.validate(options, RASPISNOY.with_house_rules([FOREHEAD]).options_schema())
    errors = jsonschema.Draft202012Validator(RASPISNOY.options_schema()).iter_errors(options)
    assert len(list(errors)) == 2
    assert FOREHEAD.options_schema()["x-adds-choices"] == {"deal_kind": ["forehead"]}


# Side moves

KNOCK = plain("knock", side_moves=(Knock,))


def test_a_side_move_takes_no_turn_and_nothing_public_says_who_has_it():
    game = start([KNOCK])
    assert (game.waiting_for, game.may_act) == ((0,), (1, 2))
    assert [list(game.legal_moves(seat)) for seat in (1, 2)] == [[], [Move("knock")]]
    assert game.refusal(1, Move("knock")).reason is Reason.ILLEGAL_MOVE
    assert game.refusal(2, read_move("attack JD")).reason is Reason.NOT_YOUR_TURN
    after = game.play(2, Move("knock"))
    assert after.same_turn
    assert after.waiting_for == (0,)
    assert not play(after, "attack 6S").same_turn


def test_a_side_move_that_hands_the_turn_on_counts_as_a_turn():
    class Seize(Knock):
        def apply(self, state, seat, move, step):
            return self.rules.open_bout(state, seat, step)

    assert not start([plain("seize", side_moves=(Seize,))]).play(2, Move("knock")).same_turn


def test_a_bot_makes_a_side_move_once_a_turn_and_a_timeout_never():
    game = play(start([KNOCK]), "attack 6S", "take", "pass")
    assert game.waiting_for == (2,)
    assert game.sight(2, (), Random()).legal_moves == (Move("pass"),)
    assert game.rules.fallback(game.state, 2) == Move("pass")
    assert [game.bot_side_move(seat) for seat in range(3)] == [None, None, Move("knock")]
    game = game.play(2, Move("knock"))
    assert game.bot_side_move(2) is None
    assert play(game, "pass").bot_side_move(2) == Move("knock")


# What a rule can say


def test_a_rule_says_who_sees_a_hand():
    class Open(DurakRules):
        def hand_seen_by(self, state, seat):
            return EVERYONE if seat == 0 else only(0, seat)

    game = start([plain("open", rules=Open)])
    assert [len(game.view(viewer).cards_in("hand")) for viewer in (0, 1, None)] == [7, 5, 2]
    dealt = {event.seat: event.seen_by for event in game.events if event.kind == "dealt"}
    assert dealt == {0: EVERYONE, 1: only(0, 1), 2: only(0, 2)}


def test_a_rule_says_who_picks_up():
    class Boomerang(DurakRules):
        def picks_up(self, state):
            return 2

    game = play(start([plain("boomerang", rules=Boomerang)]), "attack 6S", "take", "pass", "pass")
    assert [len(hand) for hand in game.state.hands] == [1, 3, 3]


# The catalogue


@pytest.fixture
def catalogue():
    catalogue = Catalogue()
    for added in (DURAK, RASPISNOY, ATTACKS, replace(ATTACKS, version=2), FOREHEAD):
        catalogue.add(added, "first")
    catalogue.add(plain("loner", conflicts=("a",), order=-1), "first")
    return catalogue


def test_new_tables_get_the_newest_rules_and_stored_ones_their_own(catalogue):
    newest = catalogue.newest("durak", ["a"])
    assert [rule.version for rule in newest.house_rules] == [2]
    assert catalogue.find("durak", 1, {"a": 2}) is newest
    assert catalogue.find("durak", 1, {"a": 1}).house_rules == (ATTACKS,)
    assert catalogue.find("durak", 1, {}) is DURAK


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"a": 3}, "Version 3 of the house rule a is not installed"),
        ({"a": 1, "loner": 1}, "loner and a cannot be combined"),
    ],
)
def test_a_stored_table_is_told_what_it_lacks(catalogue, rules, cause):
    assert catalogue.find("durak", 1, rules) is None
    assert cause in catalogue.lacks("durak", 1, rules)


def test_the_catalogue_lists_what_fits_and_what_conflicts(catalogue):
    rules = catalogue.house_rules(DURAK)
    assert list(rules) == ["loner", "a"]
    assert [catalogue.conflicts(DURAK, rule) for rule in rules.values()] == [["a"], ["loner"]]
    assert list(catalogue.house_rules(RASPISNOY)) == ["forehead"]


def test_an_unknown_rule_is_refused_with_advice(catalogue):
    error = refused(catalogue.newest, "durak", ["Lonner"])
    assert (error.reason, error.values) == (Reason.UNKNOWN_HOUSE_RULE, {"rule": "Lonner"})
    assert "Did you mean loner?" in error.message


def test_the_first_to_give_a_rule_keeps_it(catalogue):
    catalogue.add(plain("a"), "second")
    assert catalogue.find("durak", 1, {"a": 1}).house_rules == (ATTACKS,)
    assert [failure.origin for failure in catalogue.failures] == ["second"]
