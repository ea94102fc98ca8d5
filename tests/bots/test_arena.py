import json

import pytest
from msgspec.structs import replace

from kozyr.bots.arena import Match, Outcome, _Table, play_game
from kozyr.bots.standings import standings
from kozyr.bots.strong import Budget
from kozyr.game import Card, Result, places_by
from tests.bots.tables import PLUGINS, Table
from tests.support.server import run_kozyr


def outcome(deal, bots, scores, moves=10):
    result = Result(places=places_by(scores), scores=scores, reason="test")
    return Outcome(
        deal=deal, bots=tuple(bots), result=result, moves=moves, searches=0, capped=0, cpu_seconds=0
    )


def test_each_deal_is_played_from_every_seat():
    match = Match(variant="durak", bots=("basic", "random", "random"), seed="1")
    seats = [play_game(match, number).bots.index("basic") for number in range(4)]
    assert seats == [0, 1, 2, 0]
    # The same cards and the same bot in every seat must give the same game.
    alike = replace(match, bots=("basic",) * 3)
    games = [play_game(alike, number) for number in range(6)]
    assert games[0] == games[1] == games[2]
    assert games[3] == games[5]
    assert games[0].moves != games[3].moves


def test_only_outright_first_places_are_wins():
    report = standings(
        [
            outcome(0, "abb", (9, 3, 0), moves=10),
            outcome(0, "bab", (5, 5, 0), moves=20),
            outcome(0, "bba", (0, 8, 1), moves=30),
            outcome(1, "abb", (1, 0, 0), moves=30),
        ]
    )
    assert (report.win_rate, report.ties) == ({"a": 0.5, "b": 0.25}, 1)
    assert [seat.wins for seat in report.by_seat] == [2, 1, 0]
    assert (report.by_bot["a"].mean_score, report.by_bot["b"].mean_score) == (4, 2)
    bands = [(band.moves, band.games, band.win_rate["a"]) for band in report.by_length]
    assert bands == [((10, 20), 2, 0.5), ((30, 30), 2, 0.5)]


def test_a_team_wins_together():
    game = outcome(0, "abab", (1, 0, 1, 0))
    assert standings([game]).ties == 1
    report = standings([replace(game, teams=((0, 2), (1, 3)))])
    assert (report.win_rate, report.ties) == ({"a": 1, "b": 0}, 0)


@pytest.mark.parametrize(("stronger", "weaker"), [("easy", "random"), ("basic", "easy")])
def test_the_levels_are_in_order(stronger, weaker):
    match = Match(variant="durak", bots=(stronger, weaker), seed="levels")
    assert standings([play_game(match, number) for number in range(40)]).win_rate[stronger] > 0.6


def test_a_game_with_only_a_playout_has_a_basic_bot_that_beats_random_play():
    bots, options = ("basic", "random", "easy", "random"), {"target": 1}
    match = Match(variant="hearts", bots=bots, options=options, seed="1", plugin_files=PLUGINS)
    by_bot = standings([play_game(match, number) for number in range(16)]).by_bot
    assert by_bot["basic"].mean_score < by_bot["random"].mean_score / 2


class WithGuest(_Table):
    """The guest cheats whenever he can."""

    def _turn(self):
        game = self._game
        if self._bots[seat := game.waiting_for[0]] != "guest":
            return super()._turn()
        honest = game.sight(seat, (), None).legal_moves
        cheats = [m for m in game.legal_moves(seat) if m not in honest and m.verb != "call"]
        return seat, (cheats or honest)[0]


def played(match):
    table = WithGuest(match, 0)
    table.play()
    return table._moves


@pytest.mark.parametrize("bot", ["basic", "strong"])
def test_bots_swap_the_trump_and_call_a_cheat_out_of_turn(bot):
    rules = {"cheating": {}, "trump-swap": {}}
    match = Match(
        variant="durak",
        bots=(bot, "guest"),
        seed="0",
        options={"deck": 24},
        house_rules=rules,
        budget=Budget(8),
    )
    start = Table("durak", 2, match.options, "0:0").game.state
    lowest = Card(f"9{start.trump}")
    assert lowest in start.hands[0] + start.hands[1]
    verbs = [(seat, move.verb) for seat, move in played(match)]
    # Once caught, the guest must play honestly. Nobody ever has cause to call the bot.
    assert [made for made in verbs if made[1] == "call"] == [(0, "call")]
    assert [verb for _, verb in verbs].count("swap") == 1


def test_intervals_are_wilsons_and_students_over_whole_deals():
    # Each deal has a win for each bot, and the same seat wins both of its games.
    games = [
        outcome(deal, bots, (10, 0) if deal % 2 else (0, 10))
        for deal in range(50)
        for bots in ("ab", "ba")
    ]
    report = standings(games)
    assert report.by_bot["a"].win_rate_interval == pytest.approx((0.404, 0.596), abs=0.001)
    # A seat's 100 games tell no more than 50 would.
    assert report.by_seat[0].win_rate_interval == pytest.approx((0.366, 0.634), abs=0.002)
    assert report.by_seat[0].mean_score_interval == pytest.approx((3.56, 6.44), abs=0.03)


def test_a_run_repeats_from_its_seed_on_any_number_of_cores():
    flags = "--bots", "strong,random", "--games", 4, "--option", "deck=24", "--json"
    flags += "--rule", "jokers"
    budget = "--playouts", 8, "--think-ms", 0
    runs = [run_kozyr("arena", "durak", *flags, *budget, "--seed", 5, "--jobs", n) for n in (1, 2)]
    assert [(run.returncode, run.stdout.count("\n")) for run in runs] == [(0, 1), (0, 1)]
    one, two = (json.loads(run.stdout) for run in runs)
    assert one.pop("thinking")["moves"] == two.pop("thinking")["moves"] > 0
    assert one == two
    assert one["win_rate"] == {name: row["wins"] / 4 for name, row in one["by_bot"].items()}


def test_it_reports_on_a_plugins_variant():
    run = run_kozyr(
        *("arena", "crazy-eights", "--plugin", PLUGINS[1], "--bots", "random,random"),
        *("--games", 6, "--jobs", 1),
    )
    assert run.returncode == 0, run.stderr
    assert all(word in run.stdout for word in ("6 games", "Mean score", "Seat", "Moves"))


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (
            ["durak", "--bots", "strong,clever"],
            "no bot 'clever'. Choose from random, easy, basic, strong",
        ),
        (["georgian-poker", "--bots", "basic,basic"], "seats, not 2"),
        (["durak", "--bots", "basic,basic", "--rule", "forehead"], "forehead"),
        (
            [
                *("odd-bots", "--plugin", PLUGINS[0], "--bots", "hanging,random"),
                *("--games", 4, "--jobs", 2, "--rule-timeout", 0.5),
            ],
            "odd-bots gave no answer in 0.5 s",
        ),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(flags, says):
    run = run_kozyr("arena", *flags)
    assert (run.returncode, run.stdout) == (1, "")
    assert says in run.stderr
