"""What holds in every game, whatever the variant, the seats and the options."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from kozyr.game import Game, IllegalMoveError, Move, Seed, deck_of, read_deal
from kozyr.game.views import view_event
from kozyr_variants.durak import DURAK
from tests.variants.durak.games import GAMES, random_positions


@pytest.fixture(scope="module")
def games():
    """Playing them shows that someone can always move, and that every game ends."""
    return [random_positions(number) for number in range(GAMES)]


def zones(game, name):
    return [zone for zone in game.scene.zones if zone.name == name]


def kinds(game):
    return {event.kind for event in game.events}


def test_the_games_reach_every_ending(games):
    assert {game[-1].result.reason for game in games} == {"fool", "draw", "team_out", "stall"}


def test_cards_are_conserved(games):
    for positions in games:
        deck = sorted(deck_of(positions[0].rules.options.deck))
        for game in positions:
            counted = [zone for zone in game.scene.zones if not zone.mirror]
            assert sorted(card for zone in counted for card in zone.cards) == deck


def test_the_limit_is_never_passed(games):
    for positions in games:
        options = positions[0].rules.options
        first_limit, limit, attacks = options.first_bout_limit, 0, 0
        for game in positions:
            for event in game.events:
                if event.kind in ("attacked", "transferred"):
                    attacks += len(event.cards)
                if event.kind == "attacked":
                    assert attacks <= limit
                elif event.kind == "discarded":
                    attacks, first_limit = 0, None
                elif event.kind == "picked_up":
                    attacks = 0
                    if options.first_limit_until == "first_bout":
                        first_limit = None
            if kinds(game) & {"bout_opened", "defender_changed"}:
                held = len(zones(game, "hand")[game.scene.facts["defender"]].cards)
                limit = min(filter(None, (options.bout_limit, first_limit, held)))
                assert attacks <= limit == game.scene.facts["limit"]


def test_only_seats_with_cards_act_and_never_against_their_own_side(games):
    for positions in games:
        teams = positions[0].rules.options.teams
        for game in positions[:-1]:
            acting = game.waiting_for + game.may_act
            attacker, defender = game.scene.facts["attacker"], game.scene.facts["defender"]
            assert len(set(acting)) == len(acting)
            assert all(zones(game, "hand")[seat].cards for seat in acting)
            assert attacker != defender
            if teams:
                assert all((seat - defender) % 2 for seat in {attacker, *acting} - {defender})


def test_each_bout_opens_with_full_hands_while_the_stock_lasts(games):
    for positions in games:
        for game in positions:
            if "bout_opened" in kinds(game) and zones(game, "stock")[0].cards:
                assert min(len(hand.cards) for hand in zones(game, "hand")) >= 6


def test_without_teams_places_follow_the_order_of_going_out(games):
    for positions in games:
        last = positions[-1]
        if last.rules.options.teams:
            continue
        left_at = [len(positions)] * last.rules.seats
        for number, game in enumerate(positions):
            for event in game.events:
                if event.kind == "went_out":
                    left_at[event.seat] = number
        holding = tuple(hand.seat for hand in zones(last, "hand") if hand.cards)
        assert last.result.places == tuple(1 + sum(b < a for b in left_at) for a in left_at)
        assert last.result.losers == (holding if len(holding) == 1 else ())


def test_a_seat_can_follow_the_table_from_its_events_alone(games):
    """So a frontend can animate every card, and a bot can tell what the others picked up."""
    for positions in games[::3]:
        counts = Counter({("stock", None): positions[0].rules.options.deck})
        known = {seat: set() for seat in range(positions[0].rules.seats)}
        pairs = {}
        for game in positions:
            for event in (view_event(event, 0) for event in game.events):
                source, destination = event.source, event.destination
                if destination is None or destination.name == "trump":
                    continue
                counts[source.name, source.seat] -= event.count
                counts[destination.name, destination.seat] += event.count
                if source.name == "hand":
                    known[source.seat] -= set(event.cards)
                if source.name == "bout":
                    pairs = {}
                if destination.name == "hand":
                    known[destination.seat] |= set(event.cards)
                if destination.name == "bout":
                    for index, card in enumerate(event.cards, destination.index):
                        pairs[index] = (*pairs.get(index, ()), card)
            hands = zones(game, "hand")
            assert pairs == {zone.index: zone.cards for zone in zones(game, "bout")}
            assert known[0] == set(hands[0].cards)
            assert all(known[hand.seat] <= set(hand.cards) for hand in hands)
            for zone in (*hands, *zones(game, "stock"), *zones(game, "discard")):
                assert counts[zone.name, zone.seat] == len(zone.cards)


def test_a_spectator_sees_only_the_bout_and_the_turned_card(games):
    for positions in games[::5]:
        for game in positions:
            assert {zone.name for zone in game.view(None).zones if zone.cards} <= {"bout", "trump"}


def test_every_refusal_names_its_rule(games):
    random, named = Random(0), set()
    for positions in games:
        labels = positions[0].setup.variant.labels["en"]
        verbs = [key[5:] for key in labels if key.startswith("verb.") and " if " not in key]
        for game in random.sample(positions[:-1], min(3, len(positions) - 1)):
            seat = random.choice(game.waiting_for + game.may_act)
            for move in near_misses(game, seat, verbs, random):
                with pytest.raises(IllegalMoveError) as caught:
                    game.play(seat, move)
                values = caught.value.values
                rule = values["rule"]
                case = f" if transfer={values['transfer']}" if "transfer" in values else ""
                assert values["template"] == labels.get(f"rule.{rule}{case}"), move
                named.add(rule)
    assert len(named) >= 15, "the near misses are too alike to prove much"


def near_misses(game, seat, verbs, random):
    hand, table = game.view(seat).cards_in("hand", seat), game.view(seat).cards_in("bout")
    stray = random.choice(game.rules.deck())
    rank = random.choice(table or hand).rank
    alike = tuple(card for card in hand if card.rank is rank)
    for verb in verbs:
        for cards in ((), alike, alike[-1:], hand[:2], (random.choice(hand),), (stray,)):
            for target in (None, random.choice((*table, stray))):
                if (move := Move(verb, cards, target)) not in game.legal_moves(seat):
                    yield move


def test_the_fallback_is_always_legal(games):
    for positions in games[::5]:
        for game in positions[:-1]:
            for seat in game.waiting_for:
                assert game.rules.fallback(game.state, seat) in game.legal_moves(seat)


def test_no_move_survives_a_change_of_bout_or_defender(games):
    for positions in games[::5]:
        for before, after in pairwise(positions):
            old, new = before.scene.facts, after.scene.facts
            if any(old[name] != new.get(name) for name in ("bout", "defender")):
                missed = [view_event(event, None) for event in after.events]
                for verb in ("attack", "defend", "take", "pass", "transfer", "show"):
                    assert not after.rules.still_stands(Move(verb), missed)


def test_with_no_trump_dealt_every_seat_is_as_likely_to_attack():
    rig = [read_deal(["6S 7S 8S 9S TS JS", "6C 7C 8C 9C TC JC", "6D 7D 8D 9D TD JD"], "6H")]
    starts = [Game.start(DURAK, 3, {}, Seed(str(number)), rig) for number in range(900)]
    firsts = Counter(game.waiting_for[0] for game in starts)
    # 300 is expected, and the standard deviation is 14.
    assert all(250 < firsts[seat] < 350 for seat in range(3))
