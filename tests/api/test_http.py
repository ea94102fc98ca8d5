"""Connect and gRPC-Web, by their specifications and with no client library."""

import base64
import json
import struct
from http.client import HTTPConnection

import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import PATIENCE, Party, eventually, refused


def send(server, method, body=b"", kind="application/json", token=None, verb="POST", **headers):
    connection = HTTPConnection("127.0.0.1", server.http_port, timeout=PATIENCE)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers |= {"content-type": kind, "connection": "close"}
    if token:
        headers["authorization"] = f"Bearer {token}"
    connection.request(verb, f"/kozyr.v1.GameService/{method}", body, headers)
    return connection.getresponse()


def envelope(message):
    return struct.pack(">BI", 0, len(message)) + message


def envelopes(response):
    while head := response.read(5):
        flags, size = struct.unpack(">BI", head)
        yield flags, response.read(size)


def unpadded(text):
    return base64.b64decode(text + "==")


def test_json_and_binary_give_the_state_that_grpc_does(server):
    party = Party.rigged(server)
    as_json = json.load(send(server, "GetState", b"{}", token=party.tokens[0]))
    binary = send(server, "GetState", b"", "application/proto", party.tokens[0]).read()

    assert pb.GetStateResponse.FromString(binary).state == party.state(0)
    assert as_json["state"]["status"] == "TABLE_STATUS_PLAYING"
    assert {"text": "attack 7S", "verb": "attack", "cards": ["7S"]} in as_json["state"][
        "legalMoves"
    ]


def test_every_protocol_gives_the_same_error(server):
    party = Party.rigged(server)
    with refused("ILLEGAL_MOVE") as over_grpc:
        party.move(0, "attack AS")
    info = ErrorInfo(reason="ILLEGAL_MOVE", domain="kozyr", metadata=over_grpc.values)

    error = json.load(send(server, "MakeMove", b'{"move": "attack AS"}', token=party.tokens[0]))
    assert (error["code"], error["message"]) == ("failed_precondition", over_grpc.says)
    assert ErrorInfo.FromString(unpadded(error["details"][0]["value"])) == info
    assert error["details"][0]["debug"]["reason"] == "ILLEGAL_MOVE"

    request = envelope(pb.MakeMoveRequest(move="attack AS").SerializeToString())
    response = send(server, "MakeMove", request, "application/grpc-web+proto", party.tokens[0])
    lines = [line for _, frame in envelopes(response) for line in frame.decode().splitlines()]
    trailers = dict(response.getheaders()) | dict(line.split(": ", 1) for line in lines)
    status = Status.FromString(unpadded(trailers["grpc-status-details-bin"]))
    assert (trailers["grpc-status"], ErrorInfo.FromString(status.details[0].value)) == ("9", info)


def test_a_stream_over_http_follows_the_table_and_notices_a_hang_up(server):
    party = Party.rigged(server)
    response = send(
        server, "WatchTable", envelope(b"{}"), "application/connect+json", party.tokens[1]
    )
    messages = (json.loads(frame) for _, frame in envelopes(response))
    assert next(messages)["state"]["players"][1]["connected"]

    party.move(0, "attack 7S")
    assert next(m for m in messages if "events" in m)["events"][0]["cards"] == ["7S"]
    response.close()
    eventually(lambda: not party.state().players[1].connected)


@pytest.mark.parametrize(
    ("body", "names"),
    [
        (b'{"varient": "durak"}', "varient"),
        (b'{"variant": "durak",\n}', "line 2"),
        (b'{"variant": "\\ud800"}', "surrogate"),
        (b"\xff", "utf-8"),
        (b"[" * 100_000, "CreateTableRequest"),
    ],
    ids=["misspelt", "syntax", "surrogate", "bytes", "deep"],
)
def test_bad_json_is_refused_by_cause(server, body, names):
    response = send(server, "CreateTable", body)
    error = json.load(response)
    assert (response.status, error["details"][0]["debug"]["reason"]) == (400, "INVALID_REQUEST")
    assert names in error["message"]


def test_an_oversized_message_is_refused(server):
    body = json.dumps({"variant": "x" * 300_000}).encode()
    assert json.load(send(server, "CreateTable", body))["code"] == "resource_exhausted"


def test_play_is_for_grpc_only(server):
    assert send(server, "Play", envelope(b"{}"), "application/connect+json").status == 404


def test_cors_allows_only_the_listed_sites(server, start_server):
    def allowed(server, origin):
        response = send(
            server,
            "MakeMove",
            verb="OPTIONS",
            origin=origin,
            access_control_request_method="POST",
            access_control_request_headers="authorization,connect-protocol-version",
        )
        return response.getheader("access-control-allow-origin") == origin

    listing = start_server("--cors-origin", "https://Cards.example/")
    assert allowed(listing, "https://cards.example")
    assert not allowed(listing, "https://other.example")
    assert not allowed(server, "https://cards.example")
