"""Stands between a page and the server, to delay or lose what the page is told."""

from google.protobuf.json_format import MessageToDict

from kozyr.v1.game_service_pb2 import PlayRequest, PlayResponse


class Relay:
    """Make it before the page opens its table."""

    def __init__(self, visitor):
        self.visitor = visitor
        self.moves = []
        self.updates = []
        self.lose_next_answer = False
        self._held = None
        visitor.page.route_web_socket("**/Play", self._connect)

    def _connect(self, page):
        server = page.connect_to_server()

        def upward(message):
            commands = MessageToDict(PlayRequest.FromString(message))["commands"]
            self.moves += [command["move"] for command in commands if "move" in command]
            server.send(message)

        def downward(message):
            self.updates += PlayResponse.FromString(message).updates
            if self.lose_next_answer and self.moves:
                self.lose_next_answer = False
                page.close()
            elif self._held is None:
                page.send(message)
            else:
                self._held.append((page, message))

        page.on_message(upward)
        server.on_message(downward)

    def answer_first(self, method, action):
        """Does `action`, and holds the updates until the page has the answer to `method`."""
        self._held = []
        with self.visitor.page.expect_request_finished(lambda call: call.url.endswith(method)):
            action()
        self.visitor.page.evaluate("new Promise(requestAnimationFrame)")
        held, self._held = self._held, None
        for page, message in held:
            page.send(message)

    def update_first(self, method, action):
        """Does `action`, and holds the answer to `method` until the page has drawn the update."""
        page, calls = self.visitor.page, []
        seq = self.visitor.seq()
        page.route(f"**/{method}", lambda call: calls.append((call, call.fetch())), times=1)
        action()
        page.wait_for_selector(f".room:not([data-seq='{seq}'])")
        while not calls:
            page.wait_for_timeout(10)
        call, answer = calls[0]
        call.fulfill(response=answer)
