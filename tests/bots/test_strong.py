"""The strong bot's choices. The right move in each position follows from the rules."""

from itertools import count
from random import Random

import pytest

from kozyr.bots.playouts import Playouts
from kozyr.bots.search import search
from kozyr.bots.shuffling import exchanged
from kozyr.errors import KozyrError
from kozyr.game import Move
from tests.bots.tables import Table

GAMES = ["raspisnoy", "georgian-poker"]


def deal_of(cards):
    """Options for a deal of this size that is not the game's last."""
    return {"schedule": [[{"cards": cards}, {"cards": 1}]]}


def choices(table):
    return {table.strong(seed=seed).text for seed in range(4)}


@pytest.mark.parametrize("variant", GAMES)
@pytest.mark.parametrize(
    "hands",
    [
        ["AH 6C 7D", "", "", ""],  # the ace of trumps
        ["AH", "", "", ""],
        ["7S", "", "", ""],  # the joker, to lead
        ["AH KH 6C 7D 6S", "", "", ""],
    ],
)
def test_it_does_not_bid_zero_with_a_sure_trick(variant, hands):
    table = Table.rigged(variant, hands, "6H", **deal_of(len(hands[0].split())))
    assert "bid 0" not in choices(table)


@pytest.mark.parametrize("variant", GAMES)
def test_it_leads_its_winners_when_it_needs_every_trick(variant):
    # The joker is turned, so there is no trump. Two rounds of hearts may leave the nine the last.
    bids = "bid 3", "bid 1", "bid 0", "bid 0"
    table = Table.rigged(variant, ["AH KH 9H", "", "", ""], "7S", *bids, **deal_of(3))
    assert choices(table) <= {"play AH", "play KH"}


@pytest.mark.parametrize("variant", GAMES)
def test_it_leads_the_joker_high_when_it_needs_every_trick(variant):
    bids = "bid 2", "bid 1", "bid 0", "bid 0"
    table = Table.rigged(variant, ["7S AH", "", "", ""], "6H", *bids, **deal_of(2))
    assert all(text == "play AH" or "high" in text for text in choices(table))


@pytest.mark.parametrize("variant", GAMES)
@pytest.mark.parametrize(
    ("hand", "ducks"),
    [("AC 8C", {"play 8C"}), ("7S AC", {"play 7S low"}), ("KC 6C", {"play 6C"})],
)
def test_it_ducks_a_trick_that_would_break_its_bid(variant, hand, ducks):
    hands = ["QC 9D", "9C TD", "TC JD", hand]
    moves = "bid 1", "bid 0", "bid 0", "bid 0", "play QC", "play 9C", "play TC"
    assert choices(Table.rigged(variant, hands, "6H", *moves, **deal_of(2))) == ducks


def test_it_plays_for_a_house_rules_points_against_the_policy():
    position = ["AH KH", "", "", ""], "6H"
    assert choices(Table.rigged("raspisnoy", *position, **deal_of(2))) == {"bid 2"}
    assert choices(Table.rigged("perverse", *position, **deal_of(2))) == {"bid 0"}


def test_it_plays_a_game_that_has_no_policy():
    table = Table.rigged("bury", ["AS QS QC", "", "", ""])
    assert "bury AS" not in choices(table)


@pytest.mark.parametrize(("teams", "card"), [(True, "8C"), (False, "AC")])
def test_it_leaves_a_trick_to_its_partner_and_takes_it_from_a_rival(teams, card):
    # Seat 3 has the ace of trumps, so it takes one trick at least and has lost its bid of 0.
    # Another is worth 10 to it. The seat opposite bid 1, and makes 100 if its king stands.
    hands = ["9C 6D 6S", "KC 7D 8S", "TC 8D 9S", "AC 8C AH"]
    bids = "bid 0", "bid 1", "bid 0", "bid 0"
    moves = *bids, "play 9C", "play KC", "play TC"
    table = Table.rigged("georgian-poker", hands, "6H", *moves, teams=teams, **deal_of(3))
    assert choices(table) == {f"play {card}"}


def test_in_team_durak_it_does_not_throw_in_its_only_trump():
    hands = ["7S 7H 9C JD QC KD", "8S 6C 6D TC TD JC", "", ""]
    moves = "attack 7S", "defend 8S on 7S"
    table = Table.rigged("durak", hands, "AH", *moves, teams=True, first_attacker=0)
    assert choices(table) == {"pass"}


def test_with_a_long_stock_it_beats_a_lone_card_plainly():
    hands = ["7S 7H 9C JD QC KD", "9S 6H 8H TC TD JC"]
    table = Table.rigged("durak", hands, "AH", "attack 7S", first_attacker=0)
    assert choices(table) == {"defend 9S on 7S"}


def test_in_a_forehead_deal_it_works_out_its_own_hand():
    # The deck is all dealt, and the dealer's last card makes hearts trumps.
    hands = [" ".join(rank + suit for rank in "AKQJT987") for suit in "HSCD"]
    hands[0], hands[3] = hands[0].replace("7H", "7D"), hands[3].replace("7D", "7H")
    options = {"deck": 32, "jokers": [], "schedule": [[{"cards": 8, "kind": "forehead"}]]}
    table = Table.rigged("raspisnoy", hands, rules=["forehead"], **options)
    assert table.strong().text == "bid 7"
    assert table.quick("basic").text == "bid 7"


def twin_of(table, variant, options, random):
    """The same moves after a last deal in which the seat's unseen cards lay differently."""
    seats, seat = table.game.rules.seats, table.seat
    *earlier, deal = table.deals
    since = max(at for at, event in enumerate(table.events) if event.kind == "dealt") + 1
    seen = {
        card
        for event in table.events[since:]
        if event.seen_by.includes(seat)
        for card in event.cards
    }
    unseen = sorted(set(table.game.rules.deck()) - seen - set(deal.hands[seat]))
    for _ in range(40):
        some = random.sample(unseen, min(len(unseen), random.choice([2, 4, 52])))
        swaps = dict(zip(some, random.sample(some, len(some)), strict=True))
        twin = Table(variant, seats, options, rig=[*earlier, exchanged(deal, swaps)])
        try:
            for mover, move in table.moves:
                if twin.seat != mover:
                    break
                twin.play(move)
        except KozyrError:
            continue
        hands = [set(hand) for hand in twin.game.state.hands]
        if twin.moves == table.moves and hands != [set(hand) for hand in table.game.state.hands]:
            return twin
    return None


@pytest.mark.parametrize(
    ("variant", "seats", "options", "stops"),
    [
        ("durak", 2, {}, (0, 9, 20)),
        ("durak", 2, {"deck": 52}, (60, 66)),  # past the turns that it replays
        ("durak", 4, {"teams": True}, (5, 25)),
        ("transfer-durak", 3, {}, (3, 14, 22)),
        ("georgian-poker", 4, {}, (8, 45, 84, 90)),
        ("georgian-joker", 4, deal_of(9), (0, 2, 19)),
        ("raspisnoy", 3, {"schedule": [[{"cards": 6, "kind": "dark"}]]}, (4, 7, 10)),
    ],
)
def test_its_choice_does_not_change_when_unseen_cards_are_exchanged(variant, seats, options, stops):
    random = Random(1)
    table = Table(variant, seats, options)
    for stop in stops:
        while len(table.moves) < stop or len(table.game.legal_moves(table.seat)) < 2:
            table.play_by("basic", random)
        twin = twin_of(table, variant, options, random)
        assert twin.game.view(table.seat) == table.game.view(table.seat)
        # A bot that peeked could still choose alike, but not from the same memory.
        ours, theirs = (each.memory(table.seat) for each in (table, twin))
        assert (ours.turns, ours.shuffles) == (theirs.turns, theirs.shuffles)
        assert ours.before == theirs.before or len(table.deals) > 1
        for seed in range(2):
            assert twin.strong(40, seed) == table.strong(40, seed)


def test_its_choice_does_not_depend_on_the_tables_seed():
    rig, options = Table("crazy-eights", 2).deals, {"first_dealer": 0}
    tables = [Table("crazy-eights", 2, options, seed, rig) for seed in "ab"]
    for seed in range(4):
        first, second = (table.strong(12, seed) for table in tables)
        assert first == second
        for table in tables:
            table.play(first)


def test_with_no_time_it_still_has_a_legal_move():
    table = Table("durak", 2, {"first_attacker": 0})
    move = table.strong(10**9, cpu_seconds=0)
    assert move in table.game.legal_moves(0)


class Tally(Playouts):
    """Each move is worth its number, give or take luck that is common to all and a little more."""

    def __init__(self):
        self.played = []

    def value(self, state, move, luck):
        self.played.append((state, move))
        return int(move.words[0]) + luck % 1000 + Random(f"{luck}{move}").random() * 4


def test_the_search_leaves_the_policy_only_on_evidence():
    favourite, better = Move("bid", words=("0",)), Move("bid", words=("10",))

    def choice(playouts):
        first = lambda state, moves: moves[0]  # noqa: E731
        return search(
            [favourite, better], count(), Tally(), first, playouts, lambda: False, Random(0)
        )

    assert (choice(2), choice(20)) == (favourite, better)


def test_the_search_keeps_to_its_count_and_drops_hopeless_moves():
    moves = [Move("bid", words=(word,)) for word in ("0", "100", "10", "101")]
    tally = Tally()
    assert search(moves, count(), tally, None, 60, lambda: False, Random(0)) == moves[3]
    tries = [[state for state, played in tally.played if played == move] for move in moves]
    assert len(tally.played) <= 60
    assert tries[0] == tries[2] == list(range(8))
