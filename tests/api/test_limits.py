import resource
import sys
from functools import reduce
from ipaddress import ip_network

import grpc
import pytest

from kozyr.api.access.addresses import origin_of
from tests.support.party import Party, at_once, call, eventually, reasons, refused, succeeds


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"options": {"deck": "x" * 40_000}}, "options"),
        ({"options": {"deck": reduce(lambda inner, _: [inner], range(9), 1)}}, "options"),
        ({"variant": "raspisnoy", "options": {"schedule": [[{"cards": 1}] * 201]}}, "options"),
        ({"request_id": "я" * 65}, "request_id"),
        ({"rig": {"seed": "x" * 257}}, "rig.seed"),
        ({"settings": {"move_time": {"seconds": 10**10}}}, "settings.move_time"),
    ],
)
def test_a_table_past_a_limit_is_refused(server, request_, field):
    with refused("TOO_LARGE") as refusal:
        call(server, "CreateTable", **{"variant": "durak", **request_})
    assert refusal.values["field"] == field
    assert refusal.values["limit"] in refusal.says


def test_a_name_is_measured_in_characters(server):
    party = Party(server, join=0)
    assert party.join(name="🃏" * 100).seat == 0
    with refused("TOO_LARGE"):
        party.join(name="x" * 101)


def test_an_oversized_message_is_refused(server):
    with pytest.raises(grpc.RpcError) as caught:
        call(server, "CreateTable", variant="x" * 300_000)
    assert caught.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert "262144" in caught.value.details()


def test_spectators_cannot_crowd_out_players(start_server):
    party = Party(start_server("--max-streams", "2"))
    crowd = [party.watch(), party.watch()]
    assert [next(stream).state.seq for stream in crowd] == [2, 2]

    with refused("TOO_MANY_STREAMS"):
        next(party.watch())
    assert next(party.watch(0)).state.seat == 0
    assert next(party.watch(party.host)).state.seq == 2


def test_calls_are_limited_for_each_caller_even_under_testing_if_set(start_server):
    server = start_server("--testing")
    party = Party(server)
    server.restart("--testing", "--calls-per-second", "2")

    with refused("RATE_LIMITED") as refusal:
        for _ in range(200):
            party.state(0)

    assert refusal.code == "RESOURCE_EXHAUSTED"
    assert 0 < int(refusal.values["retry_after_ms"]) <= 500
    assert party.state(1).seat == 1
    eventually(lambda: succeeds(server, "GetState", party.tokens[0]))


def test_reading_history_and_late_retries_count_as_many_calls(start_server):
    server = start_server("--testing")
    party = Party.rigged(server)
    party.move(0, "attack 7S", request_id="early")
    party.play_out()
    entries = party.state().seq
    server.restart("--calls-per-second", "0.001")

    party.ask("ExportGame", 1)
    party.move(0, "attack 7S", request_id="early")

    for seat, read in (1, entries), (0, 3):
        with refused("RATE_LIMITED") as refusal:
            party.state(seat)
        calls_owed = int(refusal.values["retry_after_ms"]) / 1_000_000
        assert calls_owed == pytest.approx(1 + read / 10, abs=0.1)


def test_new_tables_are_limited(start_server):
    server = start_server("--tables-per-second", "0.01")
    party = Party(server, join=0)
    with refused("RATE_LIMITED"):
        Party(server)
    assert party.join().seat == 0


def test_guessing_invite_codes_is_limited_and_then_tells_nothing(start_server):
    server = start_server("--wrong-invites-per-minute", "2")
    party = Party(server, join=1)

    guesses = at_once(*[lambda: call(server, "JoinTable", invite_code="AAAAAAAA")] * 10)

    assert reasons(guesses) == ["INVITE_NOT_FOUND"] * 2 + ["RATE_LIMITED"] * 8
    with refused("RATE_LIMITED"):
        party.join()


def test_testing_lifts_the_rate_limits(server):
    for _ in range(60):
        with refused("INVITE_NOT_FOUND"):
            call(server, "JoinTable", invite_code="AAAAAAAA")


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "origin"),
    [
        ("192.0.2.1:5", "198.51.100.7", "192.0.2.1"),
        ("127.0.0.1:5", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        ("127.0.0.1:5", "198.51.100.7, 127.0.0.2", "198.51.100.7"),
        ("[::ffff:127.0.0.1]:5", "", "127.0.0.1"),
        ("[2001:db8::1]:5", "", "2001:db8::/64"),
    ],
)
def test_only_a_trusted_proxy_can_name_the_caller(peer, forwarded_for, origin):
    assert origin_of(peer, forwarded_for, [ip_network("127.0.0.0/8")]) == origin


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_low_limit_on_open_files_is_raised(start_server):
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most - 1, most))
    try:
        server = start_server()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (usual, most))
    assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (most, most)
