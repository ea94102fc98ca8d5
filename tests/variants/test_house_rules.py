"""The house rules, beyond what their scenarios show."""

import re
from pathlib import Path
from random import Random

import pytest

from kozyr.game import Game, Move, Seed, read_move
from kozyr.plugins import load_catalogue
from kozyr.testing.scenarios import read_scenario, run_scenario
from kozyr_variants.durak import DURAK, TRANSFER_DURAK
from kozyr_variants.house_rules import CHEATING, EPAULETTES, JOKERS, SPADES_BY_SPADES, TRUMP_SWAP
from tests.variants.durak.games import CHOICES, play

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "variants/examples/no-third-pass"
PAGE = (ROOT / "docs/playing/house-rules.md").read_text("utf-8")
CATALOGUE = load_catalogue([PACKAGE / "kozyr_no_third_pass.py"])
DURAK_RULES = [CHEATING, EPAULETTES, JOKERS, SPADES_BY_SPADES, TRUMP_SWAP]
FOR_DURAK = sorted([*[rule.id for rule in DURAK_RULES], "hidden-trump", "no-trumps", "two-decks"])
FOR_POKER = ["forehead", "no-third-pass", "pass-two", "sealed-bids"]
NEED_A_TRUMP = ["hidden-trump", "spades-by-spades", "trump-swap"]


@pytest.mark.parametrize("file", sorted(PACKAGE.glob("scenarios/*.json")), ids=lambda f: f.stem)
def test_the_separate_packages_scenarios(file):
    run_scenario(read_scenario(file), CATALOGUE)


def test_which_variants_each_rule_fits():
    for id, variant in CATALOGUE.offered().items():
        poker = FOR_POKER[1:] if "georgian" in id else FOR_POKER
        expected = FOR_DURAK if "durak" in id else poker
        rules = CATALOGUE.house_rules(variant)
        assert sorted(rules) == expected
        for rule in rules.values():
            others = ["no-trumps"] if rule.id in NEED_A_TRUMP else []
            conflicts = sorted(CATALOGUE.conflicts(variant, rule))
            assert conflicts == (NEED_A_TRUMP if rule.id == "no-trumps" else others)


@pytest.mark.parametrize("id", [*FOR_DURAK, *FOR_POKER])
def test_a_rule_has_both_languages_and_its_names_are_documented(id):
    labels = CATALOGUE.house_rules()[id].labels
    assert {"title", "rules_text", *labels.get("en", ())} <= labels["ru"].keys()
    section = PAGE.split(f"### {id}\n")[1].split("\n##")[0]
    for key in labels.get("en", ()):
        if name := re.fullmatch(r"(?:event|rule|fact|verb)\.(\w+)", key):
            assert f"`{name[1]}" in section


def random_steps(number, rules):
    """Each position of a random game at a random table, with the move made and what it led to."""
    random = Random(number)
    seats = random.randint(2, 6)
    options = {name: random.choice(values) for name, values in CHOICES.items()}
    options["teams"] = seats in (4, 6) and random.random() < 0.5
    others = [rule for rule in DURAK_RULES if random.random() < 0.5]
    variant = random.choice([DURAK, TRANSFER_DURAK]).with_house_rules([*rules, *others])
    game = Game.start(variant, seats, options, Seed(str(number)))
    while not game.result:
        assert all(map(game.legal_moves, game.waiting_for))
        able = [seat for seat in game.waiting_for * 3 + game.may_act if game.legal_moves(seat)]
        seat = random.choice(able)
        move = random.choice(game.legal_moves(seat))
        after = game.play(seat, move)
        yield game, seat, move, after
        game = after


def test_a_swap_changes_nothing_but_two_cards():
    swaps = 0
    for number in range(25):
        for game, *_ in random_steps(number, [TRUMP_SWAP]):
            for seat in range(game.rules.seats):
                if Move("swap") in game.legal_moves(seat):
                    after, swaps = game.play(seat, Move("swap")), swaps + 1
                    assert after.same_turn
                    assert after.waiting_for == game.waiting_for
                    assert after.view(None).facts == game.view(None).facts
                    assert after.view(None).players == game.view(None).players
    assert swaps > 50


def test_no_bout_ends_before_all_who_could_call_have_had_a_turn():
    """Judged from the public events alone."""
    bouts = 0
    for number in range(25):
        owners, wrong, moved = {}, set(), set()
        for game, seat, move, after in random_steps(number, [CHEATING]):
            for event in after.events:
                if event.kind in ("attacked", "defended", "transferred"):
                    owners |= dict.fromkeys(event.cards, seat)
                    moved = {seat}
                elif event.kind in ("passed", "took", "showed"):
                    moved.add(seat)
                elif event.kind == "called_wrongly":
                    wrong.add(seat)
                elif event.kind == "sent_back":
                    owners = {card: at for card, at in owners.items() if card not in event.cards}
                    moved = set(range(game.rules.seats))  # the test does not follow it back
                elif event.kind in ("picked_up", "discarded"):
                    could_call = {at for at in game.state.in_game if set(owners.values()) - {at}}
                    assert could_call - wrong <= moved, (number, move)
                    owners, wrong, moved, bouts = {}, set(), set(), bouts + 1
    assert bouts > 300


def test_bots_and_timeouts_play_as_if_there_were_no_cheating():
    for number in range(10):
        for game, seat, *_ in random_steps(number, [CHEATING]):
            if seat in game.waiting_for:
                moves = game.sight(seat, (), Random()).legal_moves
                assert game.rules.fallback(game.state, seat) in moves
                table = {card.rank for card in game.state.bout.cards}
                for move in moves:
                    if move.verb == "defend":
                        assert game.rules.beats(move.cards[0], move.target, game.state.trump)
                    elif move.verb == "attack" and table:
                        assert move.cards[0].rank in table


def endgame(rule, hands, carry=(), **options):
    position = {"hands": hands, "trump": "H", "attacker": 0}
    variant = DURAK.with_house_rules([rule])
    return Game.start(variant, len(hands), options, Seed(""), position=position, carry=carry)


def test_a_bot_calls_a_cheat_and_nothing_else():
    game = play(endgame(CHEATING, ["7S 9C", "6D 8S", "AC"]), "attack 7S")
    assert play(game, "defend 8S on 7S").bot_side_move(2) is None
    cheated = play(game, "defend 6D on 7S")
    calls = [cheated.bot_side_move(seat) for seat in range(3)]
    assert calls == [read_move("call 6D"), None, read_move("call 6D")]


def worn(*times):
    return [{"epaulettes": {"times": count}} for count in times]


@pytest.mark.parametrize(
    ("card", "before", "after", "ends_match"),
    [
        ("6S", (0, 0), (0, 1), False),
        ("6S", (0, 1), (0, 1), False),
        ("KS", (3, 7), (3, 8), False),
        ("AS", (8, 0), (8, 0), False),
        ("AS", (0, 8), (0, 9), True),
        ("6S", (0, 9), (0, 10), False),
    ],
)
def test_the_fools_rank_rises_and_aces_end_the_match(card, before, after, ends_match):
    game = play(endgame(EPAULETTES, [card, "8D 9D"], worn(*before)), f"attack {card}", "take")
    assert game.next_carry() == worn(*after)
    assert game.rules.ends_match(game.state) == ends_match


def test_a_losing_teams_rank_rises_together():
    game = endgame(EPAULETTES, ["7S", "8D 9D", "", "AD"], worn(2, 0, 0, 1), teams=True)
    assert play(game, "attack 7S", "take").next_carry() == worn(2, 2, 0, 2)


def test_auto_pass_declares_that_a_seat_is_asked_only_to_close_the_bout():
    def disclosed(hand):
        game = endgame(CHEATING, [hand, "8S 9D TD"], auto_pass=True)
        caught = CHEATING.with_state(game.state, caught=(0,))
        return play(Game(game.setup, caught, game.step), "attack 7S", "defend 8S on 7S")

    throwing, closing = disclosed("7S 8C"), disclosed("7S KC")
    assert throwing.waiting_for == closing.waiting_for == (0,)
    assert throwing.step.disclosures != closing.step.disclosures


def test_the_example_in_the_docs_works_beside_the_others(tmp_path):
    file = tmp_path / "peek.py"
    section = (ROOT / "docs/rules/guide.md").read_text("utf-8").split("## More in a house rule")[1]
    file.write_text(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1])
    variant = load_catalogue([file]).newest("durak", ["peek", "trump-swap", "cheating"])
    game = Game.start(variant, 2, {}, Seed(""), house_rules={"peek": {"peeks": 2}})
    game = game.play(1, Move("peek")).play(1, Move("peek"))
    assert game.events[0].cards == game.state.stock[:1]
    assert [Move("peek") in game.legal_moves(seat) for seat in (0, 1)] == [True, False]
