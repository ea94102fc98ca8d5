"""A webhook's endpoint on loopback, which verifies with the standard's library."""

import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from google.protobuf import json_format
from standardwebhooks import Webhook

from kozyr.v1.table_pb2 import Change
from tests.support.party import call, eventually
from tests.support.server import run_kozyr

HANG, CUT = "hang", "cut"


class Endpoint(ThreadingHTTPServer):
    """Gives each of `answers` in turn, and then `usual`."""

    def __init__(self, authority=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"{'https' if authority else 'http'}://127.0.0.1:{self.server_port}/hook"
        if authority:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert("127.0.0.1").configure_cert(tls)
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answers, self.usual, self.requests = [], 200, []
        self.closing = threading.Event()

    def add_to(self, server, application, **env):
        added = run_kozyr("webhooks", "add", application, self.url, "--db", server.db, **env)
        assert added.returncode == 0, added.stderr
        self.verifier = Webhook(added.stdout.strip())

    def accepted(self):
        return [
            json_format.ParseDict(self.verifier.verify(request.body, request.headers), Change())
            for request in list(self.requests)
            if request.answer == 200
        ]

    def catch_up(self, server, key, cursor=""):
        """The feed, once its last change has been accepted."""
        feed = list(call(server, "ListChanges", key, cursor=cursor).changes)
        eventually(lambda: feed[-1] in self.accepted())
        return feed


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        endpoint = self.server
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        answer = endpoint.answers.pop(0) if endpoint.answers else endpoint.usual
        request = {"path": self.path, "headers": dict(self.headers), "body": body}
        endpoint.requests.append(SimpleNamespace(**request, answer=answer, at=time.monotonic()))
        if answer == HANG:
            endpoint.closing.wait()
        if answer in (HANG, CUT):
            self.close_connection = True
            return
        self.send_response_only(answer)
        if answer == 429:
            self.send_header("retry-after", "2")
        self.send_header("location", "/elsewhere")
        self.send_header("content-length", "0")
        self.end_headers()

    do_GET = do_POST


@pytest.fixture
def new_endpoint():
    endpoints = []

    def start(authority=None):
        endpoints.append(endpoint := Endpoint(authority))
        threading.Thread(target=endpoint.serve_forever, args=[0.05], daemon=True).start()
        return endpoint

    yield start
    for endpoint in endpoints:
        endpoint.closing.set()
        endpoint.shutdown()
        endpoint.server_close()
