import asyncio
from contextlib import closing
from random import Random

import pytest
from structlog.testing import capture_logs

from kozyr.bots import Bots, best_bot, bot_names, default_bot, workers
from kozyr.game.views import view_event
from kozyr.plugins import watchdog
from kozyr.plugins.gateway import PluginFailedError
from tests.bots.tables import CATALOGUE, PLUGINS, Table

TWO_CARDS = {"schedule": [[{"cards": 2}, {"cards": 1}]]}


def choice(bots, name, table):
    return asyncio.run(
        bots.choose(name, table.game, table.seat, table.moves, table.events, table_id="t1")
    )


def test_every_variant_has_random_and_strong():
    durak, bury = CATALOGUE.newest("durak"), CATALOGUE.newest("bury")
    assert bot_names(durak) == ["random", "easy", "basic", "strong"]
    assert bot_names(bury) == ["random", "strong"]
    assert [default_bot(durak), default_bot(bury), best_bot(bury)] == ["basic", "random", "strong"]


@pytest.mark.parametrize(
    ("name", "error"), [("raising", "LookupError"), ("illegal", "ValueError"), ("gone", "KeyError")]
)
def test_a_failing_bot_is_logged_by_type_and_the_fallback_is_played(name, error):
    table = Table("odd-bots", 2)
    with capture_logs() as logs:
        move = choice(Bots([], 0), name, table)
    assert move == table.game.rules.fallback(table.game.state, table.seat)
    assert [(entry["bot"], entry["error"]) for entry in logs] == [(name, error)]
    assert "secret" not in str(logs)


def test_a_bot_that_hangs_is_stopped_and_named(monkeypatch):
    table = Table("odd-bots", 2)
    monkeypatch.setattr(watchdog._watchdog, "seconds", 0.2)
    with capture_logs() as logs, pytest.raises(PluginFailedError) as failure:
        choice(Bots([], 0), "hanging", table)
    assert failure.value.timed_out
    assert [(entry["table"], entry["variant"]) for entry in logs] == [("t1", "odd-bots")]


def test_a_playout_that_hangs_in_a_worker_is_stopped_and_named(monkeypatch):
    monkeypatch.setattr(workers, "_GRACE_SECONDS", 100)
    with closing(Bots(PLUGINS, 1, think_ms=50)) as bots, capture_logs() as logs:
        assert choice(bots, "strong", Table("hanging-playout", 3, TWO_CARDS)).text == "bid 2"
    (entry,) = logs
    assert [entry[key] for key in ("table", "variant")] == ["t1", "hanging-playout"]
    assert entry["error"] == "RuleTimeout"
    assert any(frame.endswith("in hanging") for frame in entry["frames"])


def test_a_worker_plays_by_the_tables_house_rules_carry_and_position():
    def aiming(option, carried):
        return Table(
            "raspisnoy",
            3,
            {"first_dealer": 2, "schedule": [[{"cards": 1}, {"cards": 3}]]},
            rules=["aimed"],
            house_rules={"aimed": {"bid": option}},
            carry=[{"aimed": {"bid": carried}}] * 3,
            position={"deal": 2},
        )

    with closing(Bots(PLUGINS, 1, think_ms=10_000)) as bots, capture_logs() as logs:
        tables = aiming(1, 2), aiming(1, 0), aiming(0, 2)
        assert [choice(bots, "strong", table).text for table in tables] == [
            "bid 3",
            "bid 1",
            "bid 2",
        ]
    assert not logs


@pytest.mark.parametrize("name", ["easy", "basic", "strong"])
def test_a_side_move_comes_first(name):
    hands = ["7S 8S 9S TS JS 6H", "7C 8C 9C TC JC QC"]
    table = Table.rigged("durak", hands, "AH", rules=["trump-swap"], first_attacker=0)
    assert choice(Bots([], 0), name, table).text == "swap"


def test_a_variants_own_strong_bot_replaces_the_engines():
    table = Table("odd-bots", 2)
    assert choice(Bots([], 0), "strong", table) == table.game.legal_moves(table.seat)[-1]


def test_with_no_workers_the_default_bot_plays_for_strong():
    assert choice(Bots([], 0), "strong", Table("perverse", 3, TWO_CARDS)).text == "bid 2"


def test_a_bot_reads_the_history_as_its_seat_saw_it(monkeypatch):
    table, sights = Table("durak", 3), []
    spy = lambda sight: sights.append(sight) or sight.legal_moves[0]  # noqa: E731
    monkeypatch.setitem(table.game.setup.variant.bots, "spy", spy)
    table.quick("spy")
    history, seen = sights[0].history, [view_event(event, table.seat) for event in table.events]
    table.play_by("random", Random(0))
    assert list(history) == seen
    assert (history[-1], history[1::2], [*reversed(history)]) == (seen[-1], seen[1::2], seen[::-1])
    assert [event.seat for event in history if event.kind == "dealt" and event.cards] == [
        sights[0].seat
    ]


def test_a_worker_that_raises_or_hangs_costs_one_move(tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_GATE", str(tmp_path))
    gated, raising = Table("gated", 3, TWO_CARDS), Table("raising-playout", 3, TWO_CARDS)
    with closing(Bots(PLUGINS, 1, think_ms=10_000)) as bots, capture_logs() as logs:
        assert choice(bots, "strong", raising).text == "bid 2"
        assert choice(bots, "strong", gated).text == "bid 0"

        (tmp_path / "shut").touch()
        with monkeypatch.context() as patch:
            patch.setattr(workers, "_GRACE_SECONDS", -49.9)  # of the 50 that it may think for
            assert choice(bots, "strong", gated).text == "bid 2"
        (tmp_path / "shut").unlink()
        assert choice(bots, "strong", gated).text == "bid 0"

    assert [entry["error"] for entry in logs] == ["LookupError", "TimeoutError"]
    assert len(list(tmp_path.glob("*.pid"))) == 2
