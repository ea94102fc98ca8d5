"""Lost answers, dead connections and killed servers."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status
from grpc_status.rpc_status import to_status

from kozyr.v1.game_service_pb2 import WatchTableResponse
from kozyr_client import Access, CallError, Client, UnavailableError
from kozyr_client._cursors import TableCursor
from kozyr_client._retries import Retries
from tests.clients.python.games import durak_for_two, eventually, make_moves, port_of
from tests.faults.cable import Cable


@pytest.fixture
def direct(server):
    with Client(server.address) as client:
        yield client


@pytest.fixture
def cable(server):
    with Cable(port_of(server.address)) as cable:
        yield cable


def with_answer_lost(cable, call, has_acted, then=lambda: None):
    with ThreadPoolExecutor() as pool:
        with cable.answers_lost():
            answer = pool.submit(call)
            eventually(has_acted)
            assert not answer.done()
            then()
        return answer.result()


def through(cable, connect, **settings):
    client = connect(f"127.0.0.1:{cable.port}", **settings)
    client.list_variants()  # the connection is made while the cable still works
    return client


def attacks(client, host):
    return [list(event.cards) for event in client.list_events(host) if event.kind == "attacked"]


def test_a_move_whose_answer_is_lost_acts_once(direct, cable, connect):
    host, (anna, _) = durak_for_two(direct)
    client = through(cable, connect)
    answer = with_answer_lost(
        cable, lambda: client.make_move(anna, "attack 7S"), lambda: attacks(direct, host)
    )
    assert [event.kind for event in answer.events] == ["attacked"]
    assert attacks(direct, host) == [["7S"]]


def test_a_join_and_a_leave_whose_answers_are_lost(direct, cable, connect):
    host = direct.create_table("durak", 3)
    client = through(cable, connect)

    def seated():
        return [player.name for player in direct.get_state(host).players]

    anna = with_answer_lost(cable, lambda: client.join_table(host.invite_code, "Anna"), seated)
    assert (client.get_state(anna).seat, seated()) == (0, ["Anna"])
    assert with_answer_lost(cable, lambda: client.leave_table(anna), lambda: not seated()) is None


def test_a_delete_whose_answer_is_lost_succeeds(direct, cable, connect):
    host = direct.create_table("durak")
    client = through(cable, connect)

    def gone():
        try:
            direct.get_state(host)
        except CallError as error:
            return error.reason == "TABLE_NOT_FOUND"
        return False

    assert with_answer_lost(cable, lambda: client.delete_table(host), gone) is None


def test_a_call_and_a_stream_outlive_kill_9(start_server, connect):
    server = start_server("--testing")
    with Client(server.address) as direct, Cable(port_of(server.address)) as cable:
        host, players = durak_for_two(direct)
        client = through(cable, connect)
        updates = connect(server.address).watch_table(players[1], after_seq=0)
        events = list(next(updates).events)

        def crash():
            server.kill()
            server.restart()

        with_answer_lost(
            cable,
            lambda: client.make_move(players[0], "attack 7S"),
            lambda: attacks(direct, host),
            then=crash,
        )
        assert attacks(direct, host) == [["7S"]]
        make_moves(direct, players)
        events += [event for update in updates for event in update.events]
        assert events == direct.list_events(players[1])


def test_a_stream_that_is_cut_after_every_move_has_no_gap_or_repeat(direct, cable, connect):
    _, players = durak_for_two(direct)
    updates = through(cable, connect).watch_table(players[0])
    start = next(updates).state.seq
    events = []
    for _ in range(8):
        cable.cut()
        seq = make_moves(direct, players, most=1).seq
        while not events or events[-1].seq < seq:
            events += next(updates).events
    assert events == direct.list_events(players[0], after_seq=start)


def test_a_silent_connection_is_replaced(direct, cable, connect):
    host, (anna, boris) = durak_for_two(direct)
    updates = through(cable, connect, silence=0.5).watch_table(host)
    next(updates)
    caller = through(cable, connect, timeout=1)
    with cable.silent():
        direct.make_move(anna, "attack 7S")
    assert [event.kind for event in next(updates).events] == ["attacked"]
    assert caller.make_move(boris, "take").events[0].kind == "took"


def test_giving_up_names_the_request_to_repeat(direct, cable, connect):
    host, (anna, _) = durak_for_two(direct)
    client = through(cable, connect, patience=0)
    with pytest.raises(UnavailableError) as unknown:
        with_answer_lost(
            cable, lambda: client.make_move(anna, "attack 7S"), lambda: attacks(direct, host)
        )
    direct.make_move(anna, "attack 7S", request_id=unknown.value.request_id)
    assert attacks(direct, host) == [["7S"]]


def test_a_rate_limit_is_waited_out(start_server, connect):
    address = start_server("--testing", "--calls-per-second", "2").address
    hasty = connect(address, patience=0)
    with pytest.raises(CallError) as limited:
        for _ in range(1000):
            hasty.list_variants()
    assert (type(limited.value), limited.value.reason) == (CallError, "RATE_LIMITED")
    assert "durak" in connect(address).list_variants()


def test_the_pause_is_at_least_what_the_server_asks():
    limited = CallError(
        "", grpc.StatusCode.RESOURCE_EXHAUSTED, "RATE_LIMITED", {"retry_after_ms": "7000"}
    )
    assert Retries("", patience=600).pause_after(limited) >= 7


def test_a_heartbeat_is_not_news_but_a_player_connecting_is():
    def update(second, connected):
        clock = {"server_time": {"seconds": second}}
        return WatchTableResponse(
            state={"seq": 4, "clock": clock, "players": [{"connected": connected}]}
        )

    cursor = TableCursor(Access("table"), None, Retries)
    updates = [update(1, False), update(16, False), update(17, True)]
    assert [len(cursor.advance(update)) for update in updates] == [1, 0, 1]
    assert cursor.request.after_seq == 4


def test_a_proxys_failures_are_retried_and_the_servers_own_fault_is_not(connect):
    fault = Status(code=13, message="A fault.")
    fault.details.add().Pack(ErrorInfo(domain="kozyr", reason="INTERNAL"))
    broken = [grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL]

    def fail(_, context):
        if broken:
            context.abort(broken.pop(), "Stream removed")
        context.abort_with_status(to_status(fault))

    handlers = {"ListVariants": grpc.unary_unary_rpc_method_handler(fail)}
    service = grpc.method_handlers_generic_handler("kozyr.v1.GameService", handlers)
    proxy = grpc.server(ThreadPoolExecutor(), [service])
    port = proxy.add_insecure_port("127.0.0.1:0")
    proxy.start()
    try:
        with pytest.raises(CallError) as failed:
            connect(f"127.0.0.1:{port}").list_variants()
    finally:
        proxy.stop(None).wait()
    assert (type(failed.value), failed.value.message) == (CallError, "A fault.")
