"""Works any client library from a test, through a small driver program in its language.

A driver reads orders from standard input, one JSON object a line, and carries them out at once and
side by side. An order has an `id`, what to `do` (a call's name, `Play.watch` or `Play.move`), the
`request` in protobuf's JSON, the server's `address` and `url`, a `token` and a `language`. For each
order it prints a line with the `id` and each `value`, then a line with an `error` or with neither.
After printing a watch's state it spoils it, as a caller may.
It uses TLS if the `url` does, and trusts the authority in the file that $AUTHORITY names.
"""

import itertools
import json
import os
import subprocess
import threading
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from google.protobuf import json_format

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import Change
from tests.clients import toolchains
from tests.clients.python.driver import python_driver
from tests.clients.toolchains import CLIENTS, MAVEN, run

LIBRARIES = ["python-blocking", "python-asyncio", "typescript", "go", "java"]
_VALUES = {"Play.watch": pb.WatchTableResponse, "Play.move": pb.Answer, "WatchChanges": Change}


class RefusedError(Exception):
    """What a library's own error held."""

    def __init__(self, error):
        super().__init__(error)
        self.code, self.reason, self.values = error["code"], error["reason"], error["values"] or {}
        self.message, self.localized_message = error["message"], error["localizedMessage"]


class Order:
    """Iterating over it waits for each value."""

    def __init__(self, name, value_type):
        self.name = name
        self.reports = SimpleQueue()
        self._value_type = value_type

    def __iter__(self):
        return self

    def __next__(self):
        try:
            report = self.reports.get(timeout=150)
        except Empty:
            raise TimeoutError(f"nothing came of {self.name}") from None
        if "error" in report:
            raise RefusedError(report["error"])
        if "value" not in report:
            raise StopIteration
        return json_format.ParseDict(report["value"], self._value_type())

    def result(self):
        [value] = self
        return value


class Driver:
    def __init__(self, library):
        self.library = library
        self.send = None
        self._orders = {}
        self._ids = itertools.count(1)

    def order(self, server, do, token="", language="", **request):
        """`server` is anything with an `address` and an `http_url`."""
        id = next(self._ids)
        value_type = _VALUES.get(do) or getattr(pb, f"{do}Response")
        order = self._orders[id] = Order(f"{do} in {self.library}", value_type)
        where = {"address": server.address, "url": server.http_url}
        self.send(dict(id=id, do=do, token=token, language=language, request=request, **where))
        return order

    def receive(self, report):
        self._orders[report["id"]].reports.put(report)


@contextmanager
def start_driver(library, folder, authority):
    driver = Driver(library)
    if library.startswith("python-"):
        started = python_driver(library.removeprefix("python-"), authority, driver.receive)
    else:
        started = _program(_BUILDERS[library](folder), authority, driver.receive)
    with started as driver.send:
        yield driver


@contextmanager
def _program(command, authority, receive):
    def read():
        for line in process.stdout:
            receive(json.loads(line))

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    env = toolchains.environment(AUTHORITY=authority, NODE_EXTRA_CA_CERTS=authority)
    with subprocess.Popen(command, env=env, **pipes) as process:
        reader = threading.Thread(target=read)
        reader.start()
        try:
            yield lambda order: print(json.dumps(order), file=process.stdin, flush=True)
        finally:
            process.kill()
            reader.join()


def _build_typescript(_):
    toolchains.need_node()
    run(CLIENTS / "typescript", "npm", "run", "pretest")
    return ["node", CLIENTS / "typescript/build/driver.js"]


def _build_go(folder):
    toolchains.need_go()
    run(CLIENTS / "go", "go", "build", "-buildvcs=false", "-o", folder, "./internal/driver")
    return [folder / "driver"]


def _build_java(folder):
    toolchains.need_java()
    listing = ["dependency:build-classpath", f"-Dmdep.outputFile={folder / 'jars'}"]
    run(CLIENTS / "java", *MAVEN, "test-compile", *listing)
    classes = [str(CLIENTS / "java/target" / name) for name in ("classes", "test-classes")]
    path = os.pathsep.join([*classes, (folder / "jars").read_text()])
    return ["java", "-XX:TieredStopAtLevel=1", "-cp", path, "kozyr.tests.Driver"]


_BUILDERS = {"typescript": _build_typescript, "go": _build_go, "java": _build_java}
