"""Several nodes on one PostgreSQL database."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kozyr.v1.table_pb2 import TABLE_STATUS_FINISHED
from kozyr_client import CallError, Client
from tests.faults.cable import DeafCable
from tests.faults.playing import Table, outcome, wait_for
from tests.support.server import Server


@pytest.fixture(scope="module")
def nodes(postgres, tmp_path_factory):
    """Two that started at the same moment, on an empty database."""
    url = postgres.new_database()
    folders = [tmp_path_factory.mktemp("node") for _ in range(2)]
    with ThreadPoolExecutor() as threads:
        nodes = list(threads.map(lambda folder: Server(folder, "--testing", db=url), folders))
    yield nodes
    for node in nodes:
        node.kill()


@pytest.fixture
def mortal(nodes, start_server):
    """A third node, which the test may kill."""
    return start_server("--testing", db=nodes[0].db)


def test_any_node_serves_any_move(nodes):
    table = Table(nodes[0])
    streams = [table.watch(node) for node in nodes]
    turn = 0
    while (state := table.state(nodes[turn % 2])).status != TABLE_STATUS_FINISHED and turn < 40:
        seat = state.waiting_for[0]
        move = table.state(nodes[turn % 2], seat).legal_moves[0].text
        turn += 1
        assert table.move(nodes[turn % 2], seat, move).state.seq == state.seq + 1

    for stream in streams:
        stream.until_seq(state.seq)
        assert stream.events == table.events(nodes[0]) == table.events(nodes[1])


def test_a_node_that_is_behind_reads_on_before_it_answers(nodes):
    here, there = nodes
    table = Table(here)
    table.state(there)
    seq = table.move(here, 0, "attack 6S").state.seq
    assert table.move(there, 1, "take").state.seq == seq + 1
    assert table.state(here).seq == seq + 1


def test_conflicting_moves_make_one_history(nodes):
    for _ in range(15):
        table = Table(nodes[0])
        seq = table.state(nodes[1]).seq
        cards = "6S", "7S"
        calls = [
            table.start_move(node, 0, f"attack {card}", seen_seq=seq)
            for node, card in zip(nodes, cards, strict=True)
        ]
        answers = [outcome(call) for call in calls]

        [loser] = [n for n, answer in enumerate(answers) if isinstance(answer, CallError)]
        assert answers[loser].reason == "STALE_MOVE"
        for node in nodes:
            added = [event for event in table.events(node) if event.seq > seq]
            assert [list(event.cards) for event in added] == [[cards[1 - loser]]]


def test_one_request_sent_to_both_nodes_acts_once(nodes):
    for _ in range(15):
        table = Table(nodes[0])
        seq = table.state(nodes[1]).seq
        first, second = [table.start_move(node, 0, "attack 6S", "same") for node in nodes]
        assert first.result() == second.result()
        assert table.state(nodes[1]).seq == seq + 1


def test_racing_creates_and_joins_on_both_nodes_make_one_full_table(nodes, cleanup):
    clients = [cleanup.enter_context(Client(node.address)) for node in nodes]
    threads = cleanup.enter_context(ThreadPoolExecutor(12))
    creates = threads.map(lambda c: c.create_table("durak", 4, request_id="x" * 16), clients * 3)
    [code] = {table.invite_code for table in creates}

    joins = [threads.submit(client.join_table, code) for client in clients * 6]
    assert sorted(join.result().seat for join in joins if not join.exception()) == [0, 1, 2, 3]


def test_a_stream_sees_a_move_even_if_its_notification_is_lost(
    nodes, postgres, start_server, cleanup
):
    cable = cleanup.enter_context(DeafCable(postgres.port))
    deaf = start_server(db=cable.carry(nodes[0].db))
    table = Table(nodes[0])
    stream = table.watch(deaf)
    lost_before = cable.lost

    stream.until_seq(table.move(nodes[0], 0, "attack 6S").state.seq)
    assert stream.events == table.events(nodes[0])
    wait_for(lambda: cable.lost > lost_before)

    with Client(nodes[0].address) as client:
        client.delete_table(table.host)
    assert stream.failure().reason == "TABLE_NOT_FOUND"


def test_removing_a_player_on_one_node_ends_his_stream_on_another(nodes):
    table = Table(nodes[0])
    stream = table.watch(nodes[1], 1)
    with Client(nodes[0].address) as client:
        client.remove_player(table.host, 1)
    assert stream.failure().reason == "TOKEN_REVOKED"


def test_presence_crosses_nodes_and_dies_with_its_node(nodes, mortal):
    table = Table(nodes[0])
    spectator = table.watch(nodes[0])

    def until_connected(*expected):
        spectator.until(lambda state: tuple(p.connected for p in state.players) == expected)

    first, _ = table.watch(nodes[1], 0), table.watch(mortal, 1)
    until_connected(True, True)
    first.cancel()
    until_connected(False, True)
    mortal.kill()
    until_connected(False, False)


def test_a_node_without_a_stream_knows_who_is_connected(nodes):
    table = Table(nodes[0])
    stream = table.watch(nodes[1], 0)
    wait_for(lambda: table.state(nodes[0]).players[0].connected)
    stream.cancel()
    wait_for(lambda: not table.state(nodes[0]).players[0].connected)


def test_deadlines_and_bots_go_on_once_when_their_node_dies(nodes, mortal):
    timed = Table(mortal, move_time=1, max_timeouts=0)
    bots = Table(mortal, bots=2, bot_delay=0.05)
    mortal.kill()

    streams = [timed.watch(node) for node in nodes]
    start = streams[0].state.seq
    for stream in streams:
        stream.until_seq(start + 3)
    events = timed.events(nodes[0])
    timeouts = [event.seq for event in events if event.kind == "table_timeout"]
    assert timeouts == list(range(3, events[-1].seq + 1))  # one to an entry, after the two joins
    for stream in streams:
        assert stream.events == events[: len(stream.events)]

    finals = [bots.watch(node) for node in nodes]
    for stream in finals:
        stream.until(lambda state: state.status == TABLE_STATUS_FINISHED)
        assert stream.events == bots.events(nodes[0])
