"""PostgreSQL loses commits that it had acknowledged, as in an asynchronous failover."""

import signal

import grpc
import pytest

from kozyr_client import CallError
from tests.faults.cable import Cable
from tests.faults.playing import Table, health, wait_for
from tests.support.postgres import throwaway_postgres, with_hosts
from tests.support.server import Server


@pytest.fixture(scope="module")
def nodes(postgres, tmp_path_factory):
    url = postgres.new_database()
    nodes = [Server(tmp_path_factory.mktemp("node"), "--testing", db=url) for _ in range(2)]
    yield nodes
    for node in nodes:
        node.kill()


@pytest.fixture
def lose(postgres, nodes):
    def lose(table, after):
        erase = f"DELETE FROM entries WHERE table_id = '{table.id}' AND seq > {after}"
        rewind = f"UPDATE tables SET seq = {after} WHERE id = '{table.id}'"
        postgres.sql(nodes[0].db, f"{erase}; {rewind}")

    return lose


def play_two(table, node, attack="6S"):
    """Returns the seq before them."""
    seq = table.move(node, 0, f"attack {attack}").state.seq - 1
    assert table.move(node, 1, "take").state.seq == seq + 2
    return seq


def kinds_after(seq, events):
    return [(event.seq, event.kind) for event in events if event.seq > seq]


def check_ended(stream):
    ending = stream.failure()
    assert (ending.code, ending.reason) == (grpc.StatusCode.UNAVAILABLE, "HISTORY_LOST")


def check_rewound(table, node, kept):
    """The two entries after `kept` were lost, and nothing else has been played."""
    resumed = table.watch(node, after_seq=kept + 2)
    assert resumed.events[0].kind == "table_rewound"
    after = kinds_after(kept, table.events(node))
    assert {kind for _, kind in after} == {"table_rewound"}
    assert [seq for seq, _ in after[:3]] == [kept + 1, kept + 2, kept + 3]

    assert table.move(node, 0, "attack 7S", seen_seq=kept + 2).reason == "STALE_MOVE"
    seq = table.state(node).seq
    assert table.move(node, 0, "attack 6S", seen_seq=seq).state.seq == seq + 1
    assert any(table.id in line and "lost entries" in line for line in node.log().splitlines())


@pytest.mark.parametrize("count", [1, 2])
def test_watched_tables_are_reloaded_with_nobody_calling(nodes, lose, count):
    table = Table(nodes[0])
    streams = [table.watch(node) for node in nodes[:count]]
    kept = play_two(table, nodes[0])
    for stream in streams:
        stream.until_seq(kept + 2)
    lose(table, kept)

    for stream in streams:
        check_ended(stream)
    check_rewound(table, nodes[0], kept)
    assert table.events(nodes[0]) == table.events(nodes[1])


@pytest.mark.parametrize("first_call", ["read", "move", "watch"])
def test_a_table_that_nobody_watches_is_reloaded_by_the_next_call(nodes, lose, first_call):
    node = nodes[0]
    table = Table(node)
    kept = play_two(table, node)
    lose(table, kept)
    if first_call == "read":
        assert table.state(node).waiting_for == [0]
    elif first_call == "move":  # it would be legal in what was lost
        assert table.move(node, 0, "pass", seen_seq=kept + 2).reason == "STALE_MOVE"
    check_rewound(table, node, kept)


def test_the_retry_of_a_lost_move_plays_it_again(nodes, lose):
    table = Table(nodes[0])
    seq = table.move(nodes[0], 0, "attack 6S", "once").state.seq
    lose(table, seq - 1)
    again = table.move(nodes[0], 0, "attack 6S", "once").state
    assert again.seq > seq
    assert again.waiting_for == table.state(nodes[1]).waiting_for == [1]


@pytest.mark.parametrize("moves", [1, 2, 3])
def test_another_node_may_have_reused_the_lost_seqs_already(nodes, lose, moves):
    here, there = nodes
    table = Table(here)
    stream = table.watch(here)
    kept = play_two(table, here)
    stream.until_seq(kept + 2)

    here.process.send_signal(signal.SIGSTOP)
    try:
        lose(table, kept)
        for seat, move in [(0, "attack 7S"), (1, "take"), (0, "pass")][:moves]:
            if isinstance(answer := table.move(there, seat, move), CallError):
                raise answer
    finally:
        here.process.send_signal(signal.SIGCONT)

    check_ended(stream)
    assert stream.state.seq == kept + 2  # nothing of the other history was joined on
    for node in nodes:
        resumed = table.watch(node, after_seq=kept + 2)
        resumed.until(lambda _, resumed=resumed: kinds_after(kept, resumed.events))
        wait_for(lambda node=node: table.events(node)[-1].kind == "table_rewound")
        state = table.state(node)
        seat = state.waiting_for[0]
        move = table.state(node, seat).legal_moves[0].text
        assert table.move(node, seat, move, seen_seq=kept + 2).reason == "STALE_MOVE"
    events = table.events(here)
    assert events == table.events(there)
    assert [c for e in events if e.seq == kept + 1 for c in e.cards] == ["7S"]


@pytest.mark.postgres
def test_the_promotion_of_a_standby_that_was_behind(start_server, cleanup):
    primary = cleanup.enter_context(throwaway_postgres(fsync=False))
    link = cleanup.enter_context(Cable(primary.port))
    standby = cleanup.enter_context(
        throwaway_postgres(fsync=False, standby_of=primary, by_way_of=link.port)
    )
    url = with_hosts(primary.new_database(), primary.port, standby.port)
    node = start_server("--testing", db=url)
    table = Table(node)
    stream = table.watch(node)
    written = primary.sql(url, "SELECT pg_current_wal_lsn()")
    standby.wait_until(f"pg_last_wal_replay_lsn() >= '{written}'")

    with link.silent():
        kept = play_two(table, node)
        never_copied = Table(node)
        orphan = never_copied.watch(node)
        primary.stop()
        standby.promote()

    check_ended(stream)
    assert orphan.failure().reason == "TABLE_NOT_FOUND"
    wait_for(lambda: health(node)[0] == "SERVING")
    check_rewound(table, node, kept)
