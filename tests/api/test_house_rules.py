"""House rules as a host and a frontend meet them."""

import pytest

from tests.api.games import NO_BOT_MOVES, follow
from tests.support.party import FINISHED, Party, call, eventually, hand, refused

SWAP = {"trump-swap": {}}
AN_HOUR = {"move_time": {"seconds": 3600}}


def with_the_six_in_seat_1(server, **request):
    """Hearts are trump, with the ace turned."""
    rig = {"deals": [{"hands": ["7S 7C 8D 9D TD 7H", "6H 9C TS TC JS JC"], "stock": "AH"}]}
    options = {"first_attacker": 0}
    return Party(server, house_rules=SWAP, rig={"seed": "swap", **rig}, options=options, **request)


def test_each_variant_lists_the_rules_that_fit_it(server):
    variants = {variant.id: variant for variant in call(server, "ListVariants").variants}
    durak = {rule.id: rule for rule in variants["durak"].house_rules}

    assert durak.keys() > {"trump-swap", "epaulettes", "spades-by-spades", "jokers", "cheating"}
    assert list(durak["hidden-trump"].conflicts) == ["no-trumps"]
    assert durak["trump-swap"].labels["ru"].texts["verb.swap"]
    assert all(rule.title and rule.rules_text and rule.options_schema for rule in durak.values())
    assert "forehead" in [rule.id for rule in variants["raspisnoy"].house_rules]
    assert "forehead" not in [rule.id for rule in variants["georgian-poker"].house_rules]
    assert "dealer" in variants["durak"].seat_facts


@pytest.mark.parametrize(
    ("variant", "rules", "reason", "named"),
    [
        ("durak", {"trump-swop": {}}, "UNKNOWN_HOUSE_RULE", ["trump-swap"]),
        ("raspisnoy", SWAP, "HOUSE_RULE_CONFLICT", ["trump-swap", "raspisnoy"]),
        ("durak", {"jokers": True}, "INVALID_OPTION", ["jokers"]),
        ("durak", {"jokers": {"count": 3}}, "UNKNOWN_OPTION", ["count"]),
    ],
)
@pytest.mark.parametrize("method", ["CreateTable", "CheckOptions"])
def test_a_rule_that_cannot_be_played_is_named(server, method, variant, rules, reason, named):
    with refused(reason) as refusal:
        call(server, method, variant=variant, house_rules=rules)
    assert all(name in refusal.says for name in named)


def test_a_form_can_ask_which_numbers_of_seats_go_with_its_options(server):
    def counts(**request):
        return call(server, "CheckOptions", variant="durak", **request).seat_counts

    assert counts(options={"teams": True}) == [4, 6]
    assert counts(options={"deck": 24}) == [2, 3, 4]
    with refused("INVALID_OPTION"):
        counts(options={"teams": True}, seats=3)


def test_a_rematch_keeps_the_rules_and_the_choices_that_they_add(club):
    rules, options = {"forehead": {}}, {"schedule": [[{"cards": 1, "kind": "forehead"}]]}
    party = Party(club, "raspisnoy", house_rules=rules, options=options)
    party.play_out()
    following = follow(party)

    table = following.ask("GetTable", 0).table
    assert (dict(table.house_rule_versions), list(table.house_rules)) == ({"forehead": 1}, [*rules])
    state = following.state(0)
    assert (len(hand(state, 0).cards), len(hand(state, 1).cards)) == (0, 1)


def test_a_side_move_makes_no_move_stale_and_touches_no_clock(club):
    party = with_the_six_in_seat_1(club, settings=AN_HOUR)
    before = party.state(0)
    swapped = party.move(1, "swap", seen_seq=before.seq).state

    assert "AH" in hand(swapped, 1).cards
    assert swapped.clock.deadline == before.clock.deadline
    assert party.move(0, "attack 7S", seen_seq=before.seq).state.waiting_for == [1]


def test_a_side_move_is_not_stale_itself(club):
    party = with_the_six_in_seat_1(club)
    seen = party.state().seq
    party.move(0, "attack 7S")
    assert "AH" in hand(party.move(1, "swap", seen_seq=seen).state, 1).cards


def test_a_bot_makes_a_side_move_out_of_turn(club):
    party = with_the_six_in_seat_1(club, join=1)
    party.ask("AddBot", party.host)
    eventually(lambda: "swapped" in party.kinds())
    assert party.state().waiting_for == [0]


def test_all_of_durak_rules_together_survive_a_restart(start_server):
    server = start_server("--bot-workers", "1", "--think-ms", "5")
    rules = ["cheating", "jokers", "epaulettes", "trump-swap", "spades-by-spades"]
    party = Party(server, seats=3, join=1, house_rules={id: {} for id in rules})
    for bot in "basic", "strong":
        party.ask("AddBot", party.host, bot=bot)
    eventually(lambda: 0 in party.state().waiting_for)
    server.restart()

    assert not party.state().suspension
    party.ask("Resign", 0)
    assert list(party.watch())[-1].state.status == FINISHED


def test_a_host_cannot_set_a_carry_outside_testing(start_server):
    rig = {"carry": [{"epaulettes": {"times": 3}}]}
    with refused("TESTING_ONLY"):
        Party(start_server(), house_rules={"epaulettes": {}}, rig=rig, settings=NO_BOT_MOVES)


def test_a_sheet_says_what_its_columns_are(server):
    party = Party(server, "raspisnoy", options={"schedule": [[{"cards": 1}]]})
    playing = party.ask("GetScoreSheet", 0)
    party.play_out()
    for sheet in playing, party.ask("GetScoreSheet", 0):
        assert [column.name for column in sheet.columns] == ["bid", "tricks", "points", "total"]
        assert not sheet.low_scores_win


def test_a_cheat_is_marked_as_risky_and_a_call_as_a_side_move(server):
    rig = {"deals": [{"hands": ["7S 7C 8D 9D TD 7H", "6H 8S TC JC QC KC"], "stock": "AH"}]}
    options = {"first_attacker": 0}
    party = Party(server, house_rules={"cheating": {}}, rig={"seed": "x", **rig}, options=options)
    party.move(0, "attack 7S")

    moves = party.state(1).legal_moves
    assert [move.text for move in moves if move.side] == ["call 7S"]
    assert {move.cards[0] for move in moves if move.risky} == {"TC", "JC", "QC", "KC"}


@pytest.mark.parametrize(
    ("options", "specials"),
    [({}, ["forehead"]), ({"specials": ["dark"]}, ["dark"]), ({"schedule": [[{"cards": 2}]]}, [])],
)
def test_a_kind_of_deal_that_a_rule_adds_is_played_by_default(server, options, specials):
    game = {"variant": "raspisnoy", "options": options, "house_rules": {"forehead": {}}}
    assert list(call(server, "CheckOptions", **game).options["specials"]) == specials
