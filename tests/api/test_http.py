"""Connect and gRPC-Web, by their specifications and with no client library."""

import base64
import io
import json
import re
import struct
from http.client import HTTPConnection

import grpc
import httpx
import pytest
from google.rpc.error_details_pb2 import ErrorInfo, LocalizedMessage
from google.rpc.status_pb2 import Status
from grpc_status import rpc_status

from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import PATIENCE, Party, bearer, eventually, refused
from tests.support.websocket import PlaySocket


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


def test_every_transport_gives_a_refusal_in_the_language_asked_for(server):
    party, russian = Party.rigged(server), [("accept-language", "ru-RU,ru;q=0.9")]
    token, request = party.tokens[1], pb.MakeMoveRequest(move="take")
    with pytest.raises(grpc.RpcError) as caught:
        server.stub.MakeMove(request, metadata=bearer(token) + russian, timeout=PATIENCE)
    info, text = rpc_status.from_call(caught.value).details
    assert ErrorInfo.FromString(info.value).reason == "NOT_YOUR_TURN"
    text = LocalizedMessage.FromString(text.value)
    assert text.locale == "ru" and "ход" in text.message

    error = json.load(send(server, "MakeMove", b'{"move": "take"}', token=token, **dict(russian)))
    assert error["details"][1]["type"] == "google.rpc.LocalizedMessage"
    assert error["details"][1]["debug"] == {"locale": "ru", "message": text.message}

    with PlaySocket(server.http_url, token, headers=russian) as stream:
        usual, english, _ = stream.ask(
            {"id": 1, "move": request},
            {"id": 2, "move": {"move": "take", "language": "en"}},
            {"id": 3, "watch": {}},
        )
        party.ask("DeleteTable", party.host)
        stream.until(lambda: stream.updates and stream.updates[-1].ended)
    assert usual.error.localized_message == text.message
    assert (english.error.locale, stream.updates[-1].error.locale) == ("en", "ru")
    with PlaySocket(server.http_url, "nonsense", headers=russian) as stream:
        assert stream.ending()[0].locale == "ru"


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
        (b'{"variant": "durak",\nseats}', "line 2"),
        (b'{"variant": "\\ud800"}', "surrogate"),
        (b"\xff", "utf-8"),
        (b"[" * 20_000, "CreateTableRequest"),
        (b"[]", "must be a JSON object"),
        (b'""', "must be a JSON object"),
        (b'{"variant": "durak", "settings": []}', "settings must be a JSON object"),
        (b'{"variant": "durak", "rig": {"deals": [""]}}', "Each of deals must be a JSON object"),
        (b'{"variant": "durak", "options": []}', "options"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_json_is_refused_by_cause(server, body, names):
    response = send(server, "CreateTable", body)
    error = json.load(response)
    assert (response.status, error["details"][0]["debug"]["reason"]) == (400, "INVALID_REQUEST")
    assert names in error["message"]


def test_an_oversized_message_is_refused(server):
    body = json.dumps({"variant": "x" * 300_000}).encode()
    assert json.load(send(server, "CreateTable", body))["code"] == "resource_exhausted"


def test_play_names_the_transports_that_have_it(server):
    response = send(server, "Play", envelope(b"{}"), "application/connect+json")
    assert response.status == 404
    assert "WebSocket" in json.load(response)["message"]


@pytest.mark.parametrize(
    ("method", "kind", "advice"),
    [
        ("WatchTable", "application/json", "application/connect+json"),
        ("GetState", "application/connect+json", "application/json"),
        ("GetState", "application/x-www-form-urlencoded", "application/json"),
        ("GetState", "application/grpc", "other port"),
    ],
)
def test_a_wrong_content_type_is_told_the_right_ones(server, method, kind, advice):
    response = send(server, method, b"{}", kind)
    assert response.status == 415
    assert kind not in response.getheader("accept-post").split(", ")
    assert advice in json.load(response)["message"]


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("user_agent", 200),
        ("host", 200),
        ("origin", 200),
        ("accept_language", 200),
        ("accept_encoding", 200),
        ("x_forwarded_for", 200),
        ("authorization", 401),
        ("connect_timeout_ms", 400),
    ],
)
def test_a_header_that_is_not_utf_8_is_no_fault_of_the_servers(server, header, status):
    body = b'{"variant": "durak"}'
    response = send(server, "CheckOptions", body, **{header: b"Bearer caf\xe9:\xff"})
    assert response.status == status


def test_text_mode_reads_base64_that_is_padded_and_cut_anywhere(server):
    party = Party.rigged(server)
    request = envelope(pb.MakeMoveRequest(move="attack 7S").SerializeToString())
    text = base64.b64encode(request[:4]) + base64.b64encode(request[4:])
    kind = "application/grpc-web-text"
    response = send(server, "MakeMove", [text[:3], text[3:13], text[13:]], kind, party.tokens[0])

    assert response.getheader("content-type") == kind + "+proto"
    pieces = re.findall(rb"[^=]+=*", response.read())
    (_, answer), (_, trailers) = envelopes(io.BytesIO(b"".join(map(base64.b64decode, pieces))))
    assert pb.MakeMoveResponse.FromString(answer).state.seq == 3
    assert trailers == b"grpc-status: 0\r\n"
    assert b"grpc-status: 3" in base64.b64decode(send(server, "MakeMove", request, kind).read())


def test_scripts_keep_their_type_whatever_the_system_calls_them(start_server, tmp_path):
    plugin = tmp_path / "registry.py"
    plugin.write_text("import mimetypes\nmimetypes.add_type('text/plain', '.js')\n")
    server = start_server("--plugin", plugin)
    script = httpx.get(f"{server.http_url}/js/main.js", trust_env=False, timeout=PATIENCE)
    assert script.headers["content-type"].startswith("text/javascript")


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
