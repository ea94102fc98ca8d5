from collections import Counter
from itertools import islice, permutations
from random import Random

import pytest

from kozyr.game import (
    Card,
    Game,
    IllegalMoveError,
    Move,
    OptionError,
    Rank,
    Seed,
    Suit,
    read_cards,
    read_deal,
    read_move,
)
from kozyr.game.options import write_options
from kozyr_variants import poker
from kozyr_variants.poker import Play
from tests.variants.poker.games import SPECIALS, VARIANTS, by_id, positions, some_game

every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=by_id)


@every_variant
@pytest.mark.parametrize("seed", range(5))
def test_a_random_game_keeps_its_cards_and_its_books(variant, seed):
    start = some_game(variant, seed)
    rules, deck = start.rules, sorted(start.rules.deck())
    longest = sum(1 + rules.seats * (plan.cards + 1) for _, plan in rules.deals)
    for game in islice(positions(start, seed), longest + 1):
        lying = [card for zone in game.scene.zones if not zone.mirror for card in zone.cards]
        assert sorted(lying) == deck
        for seat in game.waiting_for:
            assert rules.fallback(game.state, seat) in game.legal_moves(seat)

    assert game.result
    assert sum(game.result.settlement) == 0
    totals = [0] * rules.seats
    for row in rules.score_sheet(game.state):
        totals = [total + cell.points for total, cell in zip(totals, row.cells, strict=True)]
        assert [cell.total for cell in row.cells] == totals
        if row.facts["kind"] != "premium":
            assert sum(cell.tricks for cell in row.cells) == row.facts["cards"]
        if row.facts["kind"] not in ("premium", "golden", "misere"):
            assert sum(cell.bid for cell in row.cells) != row.facts["cards"]
    assert list(game.result.scores) == totals


@every_variant
def test_events_alone_say_where_every_card_is(variant):
    for game in islice(positions(some_game(variant, "events"), 0), 600):
        for event in game.events:
            if event.kind == "deal_started":
                counts = Counter({("stock", None): len(game.rules.deck())})
            elif event.source and event.destination.name != "trump":
                counts[_pile(event.source)] -= len(event.cards)
                counts[_pile(event.destination)] += len(event.cards)
        lying = Counter(_pile(z) for z in game.scene.zones if not z.mirror for _ in z.cards)
        assert counts == lying


def _pile(place):
    return place.name, None if place.name == "trick" else place.seat


@every_variant
def test_every_refusal_names_its_rule(variant):
    random = Random(variant.id)
    endings = ["", "high", "low", "high H", "low S", "H", "3", "on AS", "high H 1"]
    others = ["pass", "pass 1", "bid", "bid H", "bid 1 2", "bid AS", "trump", "trump 3", "play"]
    for seed in range(3):
        for game in islice(positions(some_game(variant, seed), seed), 0, 400, 7):
            for seat in game.waiting_for:
                cards = [*game.state.hands[seat], *random.sample(game.rules.deck(), 2)]
                plays = [
                    f"play {card} {end}" for card in cards for end in ("", random.choice(endings))
                ]
                bids = [f"bid {bid}" for bid in range(game.state.hand_size + 2)]
                for move in set(map(read_move, plays + bids + others)) - {*game.legal_moves(seat)}:
                    with pytest.raises(IllegalMoveError) as refusal:
                        game.play(seat, move)
                    assert refusal.value.values["rule"] != "not_listed", move


def test_a_refusal_in_the_dark_is_the_same_for_every_card():
    options = {"schedule": [[{"cards": 9, "kind": "dark"}]]}
    game = Game.start(poker.RASPISNOY, 3, options, Seed("dark"))
    moves = [Move("play", (card,)) for card in game.rules.deck()]
    refusals = [game.rules.explain(game.state, game.waiting_for[0], move) for move in moves]
    assert {refusal.as_error().message for refusal in refusals} == {
        "It is time to bid: bid 0 to 9."
    }


@pytest.mark.parametrize("trump_beats_led_joker", [False, True])
@pytest.mark.parametrize("trump", [None, Suit.HEARTS, Suit.SPADES])
def test_a_trick_goes_to_the_first_of_the_five_claims(trump, trump_beats_led_joker):
    options = {"jokers": ["7S", "X1"], "trump_beats_led_joker": trump_beats_led_joker}
    rules = poker.RASPISNOY.set_up(4, options)
    plain = [(card, card.suit, None) for card in read_cards("6H AH 6S 8S AD")]
    jokers = [(joker, None, call) for joker in rules.jokers for call in ("high", "low")]
    leads = [(Card("X1"), suit, call) for suit in Suit for call in ("high", "low")]
    for lead in plain + leads:
        for rest in permutations([play for play in plain + jokers if play[0] != lead[0]], 3):
            trick = tuple(Play(seat, *play) for seat, play in enumerate([lead, *rest]))
            assert (
                rules.winning_play(trick, trump) == _claims(trick, trump, trump_beats_led_joker)[0]
            )


def _claims(trick, trump, trump_beats_led_joker):
    lead = trick[0]
    by_rank = sorted((play for play in trick if not play.call), key=lambda play: -play.card.rank)
    trumps = [play for play in by_rank if play.suit == trump]
    trumped = trump_beats_led_joker and lead.suit != trump and trumps
    return [
        *[play for play in trick[:0:-1] if play.call == "high"],
        *([lead] if lead.call == "high" and not trumped else []),
        *trumps,
        *[play for play in by_rank if play.suit == lead.suit],
        lead,
    ]


def _sets(variant, seats, **options):
    sets = {}
    for number, plan in variant.set_up(seats, options).deals:
        sets.setdefault(number, []).append(plan.cards)
    return sets


@pytest.mark.parametrize(
    ("seats", "options", "most"),
    [
        (2, {}, 9),
        (3, {"max_hand": None}, 12),
        (4, {"deck": 32}, 8),
        (5, {}, 7),
        (5, {"deck": 32, "jokers": ["X1", "X2", "X3"]}, 7),
        (6, {"deck": 52}, 8),
        (6, {"deck": 52, "jokers": ["X1", "X2"]}, 9),
        (7, {"deck": 52}, 7),
        (8, {"deck": 52, "max_hand": 2}, 2),
    ],
)
def test_raspisnoy_goes_up_to_its_full_deals_and_down(seats, options, most):
    up = list(range(1, most))
    assert _sets(poker.RASPISNOY, seats, **options) == {1: up, 2: [most] * seats, 3: up[::-1]}


@pytest.mark.parametrize(
    ("seats", "options", "top", "most"),
    [
        (4, {}, 8, 9),
        (4, {"deck": 52, "max_hand": None}, 12, 13),
        (6, {}, 6, 6),
        (6, {"deck": 32}, 5, 5),
        (6, {"deck": 52}, 6, 8),
        (6, {"max_hand": 1}, 1, 1),
    ],
)
def test_georgian_poker_has_four_sets(seats, options, top, most):
    up, full = list(range(1, top + 1)), [most] * seats
    assert _sets(poker.GEORGIAN_POKER, seats, **options) == {1: up, 2: full, 3: up[::-1], 4: full}


def test_nines_has_four_sets_of_four():
    assert _sets(poker.GEORGIAN_NINES, 4, deck=52) == {number: [9] * 4 for number in (1, 2, 3, 4)}


def test_the_first_ace_deals_and_an_ace_that_is_a_joker_does_not():
    dealers, firsts = set(), set()
    for seed in range(60):
        game = Game.start(poker.RASPISNOY, 5, {"jokers": ["AS", "AC"]}, Seed(str(seed)))
        draw = game.events[0]
        aces = [card for card in draw.cards if card.rank is Rank.ACE and card.suit in "DH"]
        assert (draw.kind, aces) == ("ace_drawn", [draw.cards[-1]])
        first = int(draw.values["first"])
        assert game.scene.facts["dealer"] == draw.seat == (first + len(draw.cards) - 1) % 5
        assert len(game.step.chance.deals) == 1
        dealers.add(draw.seat)
        firsts.add(first)
    assert dealers == firsts == set(range(5))


def test_a_schedule_has_at_most_200_deals():
    assert len(_sets(poker.RASPISNOY, 4, schedule=[[{"cards": 1}] * 100] * 2)[2]) == 100
    with pytest.raises(OptionError, match="1 to 200 deals, not 201"):
        _sets(poker.RASPISNOY, 4, schedule=[[{"cards": 1}] * 67] * 3)


@pytest.mark.parametrize("seats", range(2, 9))
def test_the_most_specials_fit_in_a_schedule(seats):
    options = {"deck": 52, "jokers": ["X1", "X2", "X3"], "max_hand": None, "specials": SPECIALS * 3}
    assert len(_sets(poker.RASPISNOY, seats, **options)[2]) == 16 * seats


@every_variant
def test_stored_options_read_back_the_same(variant):
    rules = some_game(variant, "stored").rules
    assert variant.set_up(rules.seats, write_options(rules.options)).options == rules.options


@pytest.mark.parametrize(
    ("hand", "lead"), [("7S 6C KH 9D", "9D"), ("7S AC 8C X1", "8C"), ("7S X1", "7S low S")]
)
def test_a_player_out_of_time_calls_nothing_passes_and_spares_his_best_cards(hand, lead):
    schedule = [[{"cards": len(hand.split()), "kind": "called"}]]
    options = {"first_dealer": 1, "jokers": ["7S", "X1"], "schedule": schedule}
    game = Game.start(poker.RASPISNOY, 2, options, Seed("late"), [read_deal([hand], "")])
    assert game.rules.fallback(game.state, 0).text == "trump none"
    game = game.play(0, read_move("trump C"))
    assert game.rules.fallback(game.state, 0).text == "bid 0"
    game = game.play(0, read_move("bid 0")).play(1, read_move("bid 0"))
    assert game.rules.fallback(game.state, 0).text == f"play {lead}"
