"""What the ports do about proxies, silent peers and gRPC's standard services."""

import ctypes
import queue
import socket
import struct
import sys
import time
from http.client import HTTPConnection

import grpc
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2

from tests.api.test_http import envelope, send
from tests.support.party import PATIENCE, Party, eventually
from tests.support.websocket import PlaySocket


def test_a_port_in_x_forwarded_for_is_no_part_of_the_caller(start_server):
    server = start_server("--trusted-proxy", "127.0.0.1", "--wrong-invites-per-minute", 1)

    def guess(caller):
        return send(server, "JoinTable", b'{"inviteCode": "A"}', x_forwarded_for=caller).status

    assert [guess(f"192.0.2.1:{port}") for port in (1, 2, 3)][-1] == 429
    assert guess("192.0.2.1") == 429
    assert guess("192.0.2.2:1") == 404
    assert [guess(f"[2001:db8::1]:{port}") for port in (1, 2, 3)][-1] == 429
    assert guess("2001:db8::2") == 429
    assert guess("[2001:db8:1::1]:1") == 404


def drop_off_the_network(connection):
    """A filter that drops every packet for this socket, so that nothing is acknowledged."""
    so_attach_filter, return_nothing = 26, struct.pack("HBBI", 0x06, 0, 0, 0)
    program = ctypes.create_string_buffer(return_nothing)
    filter = struct.pack("HP", 1, ctypes.addressof(program))
    connection.setsockopt(socket.SOL_SOCKET, so_attach_filter, filter)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs socket filters")
def test_players_who_drop_off_the_network_stop_being_connected(server):
    party = Party(server, seats=3)
    streams = [HTTPConnection("127.0.0.1", server.http_port, timeout=PATIENCE) for _ in range(2)]
    for stream, token in zip(streams, party.tokens[1:], strict=True):
        headers = {"content-type": "application/connect+json", "authorization": f"Bearer {token}"}
        stream.request("POST", "/kozyr.v1.GameService/WatchTable", envelope(b"{}"), headers)
        stream.response = stream.getresponse()

    def connected():
        return [player.connected for player in party.state().players]

    with PlaySocket(server.http_url, party.tokens[0], close_timeout=0) as websocket:
        websocket.ask({"id": 0, "watch": {}})
        assert connected() == [True] * 3
        drop_off_the_network(websocket.socket.socket)
        drop_off_the_network(streams[0].sock)
        # Linux's own limit is a quarter of an hour, which is past the test's patience.
        eventually(lambda: time.sleep(0.5) or connected() == [False, False, True])
    for stream in streams:
        stream.close()


def reflect(server, version, requests):
    return server.channel.stream_stream(
        f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo",
        lambda fields: reflection_pb2.ServerReflectionRequest(**fields).SerializeToString(),
        reflection_pb2.ServerReflectionResponse.FromString,
    )(iter(requests), timeout=PATIENCE)


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_describes_every_service_that_it_lists(server, version):
    (listed,) = reflect(server, version, [{"list_services": ""}])
    names = [service.name for service in listed.list_services_response.service]
    assert {"kozyr.v1.GameService", "grpc.reflection.v1.ServerReflection"} < set(names)

    answers = reflect(server, version, [{"file_containing_symbol": name} for name in names])
    files = [answer.file_descriptor_response.file_descriptor_proto[0] for answer in answers]
    described = map(FileDescriptorProto.FromString, files)
    assert [f"{file.package}.{file.service[0].name}" for file in described] == names

    (reasons,) = reflect(server, version, [{"file_containing_symbol": "kozyr.v1.ErrorReason"}])
    assert b"NOT_YOUR_TURN" in reasons.file_descriptor_response.file_descriptor_proto[0]


def test_a_stopping_server_ends_health_and_reflection_streams_itself(start_server):
    server, requests = start_server(), queue.SimpleQueue()
    statuses = health_pb2.HealthCheckResponse
    health = health_pb2_grpc.HealthStub(server.channel).Watch(
        health_pb2.HealthCheckRequest(), timeout=PATIENCE
    )
    reflection = reflect(server, "v1", iter(requests.get, None))
    requests.put({"list_services": ""})
    assert next(health).status == statuses.SERVING
    next(reflection)

    server.process.terminate()
    assert next(health).status == statuses.NOT_SERVING
    for stream in health, reflection:
        with pytest.raises(grpc.RpcError, match="The server is stopping"):
            next(stream)
    requests.put(None)
    assert server.process.wait(PATIENCE) == 0
