"""Google's gRPC-Web client in a browser, in its default text mode and from another origin."""

import base64
from pathlib import Path

import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from kozyr.v1 import game_service_pb2 as pb
from tests.support.needs import need
from tests.support.party import PATIENCE, Party
from tests.web.conftest import browser  # noqa: F401

LIBRARY = Path(__file__).parent / "grpc-web/node_modules/grpc-web/index.js"

# What generated code would do, with messages left as bytes for Python to read.
CLIENT = """site => {
  const client = new exports.GrpcWebClientBase({});
  const describe = (name, type) => new exports.MethodDescriptor(
    name, type, Object, Object, ({ bytes }) => Uint8Array.from(bytes), bytes => [...bytes]);
  const start = (how, type, name, token, bytes, done) => client[how](
    `${site}/kozyr.v1.GameService/${name}`, { bytes }, { authorization: `Bearer ${token}` },
    describe(name, type), done);
  const plain = ({ code, message, metadata }) => ({ code, message, metadata });

  window.unary = (name, token, bytes) => new Promise(resolve =>
    start("rpcCall", "unary", name, token, bytes,
      (error, answer) => resolve(error ? plain(error) : answer)));
  window.watch = token => {
    window.heard = [];
    start("serverStreaming", "server_streaming", "WatchTable", token, [])
      .on("data", bytes => heard.push(bytes))
      .on("error", error => { window.ending = plain(error); });
  };
}"""


def reason(error):
    status = Status.FromString(
        base64.b64decode(error["metadata"]["grpc-status-details-bin"] + "==")
    )
    return error["code"], ErrorInfo.FromString(status.details[0].value).reason


@pytest.mark.toolchain
def test_calls_refusals_and_a_stream_in_text_mode(browser, server, start_server):  # noqa: F811
    need(LIBRARY.exists(), "`npm ci` in tests/api/grpc-web")
    api = start_server("--testing", "--cors-origin", server.http_url)
    party = Party.rigged(api)
    with browser.new_page(locale="en") as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{server.http_url}/livez")
        page.add_script_tag(content="var exports = {};" + LIBRARY.read_text())
        page.evaluate(CLIENT, api.http_url)

        def move(seat, text):
            request = list(pb.MakeMoveRequest(move=text).SerializeToString())
            return page.evaluate(
                "args => unary(...args)", ["MakeMove", party.tokens[seat], request]
            )

        page.evaluate("token => watch(token)", party.tokens[1])
        page.wait_for_function("heard.length")
        assert reason(move(1, "take")) == (9, "NOT_YOUR_TURN")
        for seq, seat, text in (3, 0, "attack 7S"), (4, 1, "defend 9S on 7S"):
            assert pb.MakeMoveResponse.FromString(bytes(move(seat, text))).state.seq == seq
        page.wait_for_function("heard.length >= 3")
        events = party.events(1)

        api.stop()
        page.wait_for_function("window.ending")
        heard = [pb.WatchTableResponse.FromString(bytes(each)) for each in page.evaluate("heard")]
        told = [event for each in heard for event in each.events]
        # A browser always names its language.
        assert told[0].text == "Player 1 attacks with 7♠"
        for event in told:
            event.ClearField("text")
        assert told == [event for event in events if event.seq > 2]
        assert reason(page.evaluate("ending")) == (14, "SHUTTING_DOWN")
