"""Recovery that is Python's own. ../test_behaviours.py has what every library does."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status
from grpc_status.rpc_status import to_status

from kozyr.v1.game_service_pb2 import WatchTableResponse
from kozyr_client import Access, CallError, Client, UnavailableError
from kozyr_client._cursors import TableCursor
from kozyr_client._defaults import SeenStates
from kozyr_client._retries import Retries
from tests.clients.python.games import attacks, durak_for_two, eventually, port_of
from tests.faults.cable import Cable


@pytest.fixture
def direct(server):
    with Client(server.address) as client:
        yield client


@pytest.fixture
def cable(server):
    with Cable(port_of(server.address)) as cable:
        yield cable


def with_answer_lost(cable, call, has_acted):
    with ThreadPoolExecutor() as pool:
        with cable.answers_lost():
            answer = pool.submit(call)
            eventually(has_acted)
            assert not answer.done()
        return answer.result()


def through(cable, connect, **settings):
    client = connect(f"127.0.0.1:{cable.port}", **settings)
    client.list_variants()  # the connection is made while the cable still works
    return client


def test_giving_up_names_the_request_to_repeat(direct, cable, connect):
    host, (anna, _) = durak_for_two(direct)
    client = through(cable, connect, patience=0)
    with pytest.raises(UnavailableError) as unknown:
        with_answer_lost(
            cable, lambda: client.make_move(anna, "attack 7S"), lambda: attacks(direct, host)
        )
    direct.make_move(anna, "attack 7S", request_id=unknown.value.request_id)
    assert attacks(direct, host) == [["7S"]]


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

    cursor = TableCursor(Access("table"), None, False, Retries, SeenStates())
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
