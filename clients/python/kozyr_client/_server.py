"""A server of one's own, for a test or a local game."""

import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kozyr_client._errors import ServerStartError

_READY = re.compile(r"kozyr listening grpc=(\S+) http=(\S+)(?: key=(\S+))?")
_START_TIME = 120
_STOP_TIME = 15


@dataclass(frozen=True)
class PrivateServer:
    address: str  # what a client takes
    http_url: str  # the web table, and the service over HTTP
    _log: Path
    key: str = ""  # of the application `test`; empty without `testing`

    def log(self) -> str:
        """What the server has logged so far."""
        return self._log.read_text("utf-8", errors="replace")


@contextmanager
def private_server(*flags: str | os.PathLike[str], testing: bool = True) -> Iterator[PrivateServer]:
    """Run `kozyr serve` on free loopback ports with a temporary database, and always stop it.

    `flags` are passed on and override those defaults; `KOZYR_*` variables are ignored. `testing`
    allows rigged deals, lifts the rate limits and gives a `key`.
    """
    with tempfile.TemporaryDirectory(prefix="kozyr-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "server.log")
        # In the C locale a path that is not ASCII is undecodable, and the log cannot hold it.
        utf8 = ["-Xutf8"] if sys.getfilesystemencoding() == "ascii" else []
        command = [
            *(sys.executable, *utf8, "-P", "-m", "kozyr_client._child_server", folder),
            *("serve", "--host", "127.0.0.1", "--port", "0", "--http-port", "0"),
            *("--db", Path(folder, "kozyr.db")),
            *(["--testing", "--test-key"] if testing else []),
            *flags,
        ]
        with log.open("wb") as errors:
            process = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env={name: text for name, text in os.environ.items() if name[:6] != "KOZYR_"},
                start_new_session=True,  # Ctrl-C is for the caller, who may still need the server
            )
        with process:
            try:
                yield _wait_until_ready(process, log)
            finally:
                _stop(process)


def _wait_until_ready(process: subprocess.Popen[bytes], log: Path) -> PrivateServer:
    servers: list[PrivateServer] = []
    settled = threading.Event()

    # It reads on to the end, so that a plugin that prints can never fill the pipe.
    def read(pipe: int) -> None:
        with open(pipe, encoding="utf-8", errors="replace") as lines:
            for line in lines:
                if ready := _READY.search(line):
                    address, http, key = ready.groups("")
                    servers.append(PrivateServer(address, f"http://{http}", log, key))
                    settled.set()
        settled.set()

    assert process.stdout is not None
    threading.Thread(target=read, args=[os.dup(process.stdout.fileno())], daemon=True).start()
    if not settled.wait(_START_TIME):
        raise ServerStartError(f"The server was not ready after {_START_TIME} seconds.")
    if not servers:
        _stop(process)
        said = log.read_text("utf-8", errors="replace").strip()[-2000:]
        raise ServerStartError(f"The server did not start. It said:\n{said}")
    return servers[0]


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_STOP_TIME)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
