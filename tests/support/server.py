"""A real `kozyr serve` process."""

import os
import re
import select
import subprocess
import sys
from pathlib import Path

import grpc

from kozyr.v1.game_service_pb2_grpc import GameServiceStub

KOZYR = [sys.executable, "-m", "kozyr"]
READY = re.compile(r"kozyr listening grpc=(\S+:(\d+)) http=(\S+:(\d+))\n")


def clean_environment(**extra):
    """Without the developer's own KOZYR_* settings, and with bytecode kept for quick starts."""
    unwanted = ("KOZYR_", "PYTHONDONTWRITEBYTECODE")
    return {**{k: v for k, v in os.environ.items() if not k.startswith(unwanted)}, **extra}


def run_kozyr(*args, cwd=None, **env):
    command = [*KOZYR, *map(str, args)]
    env = clean_environment(**env)
    return subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=cwd, env=env)


class Server:
    """Runs with exactly the flags given: pass "--testing" if it is wanted."""

    def __init__(self, folder, *flags, db=None, env=None):
        self.folder = Path(folder)
        self.db = str(db or self.folder / "kozyr.db")
        self.flags = flags
        self.env = env or {}
        self.port = self.http_port = 0
        self.channel = None
        self._log = self.folder / "stderr.log"
        self.start()

    def start(self):
        ports = ["--port", self.port, "--http-port", self.http_port]
        command = [*KOZYR, "serve", *map(str, ["--db", self.db, *ports, *self.flags])]
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, env=clean_environment(**self.env)
            )
        answered, _, _ = select.select([self.process.stdout], [], [], 120)
        ready = READY.fullmatch(self.process.stdout.readline().decode() if answered else "")
        if not ready:
            self.kill()
            raise RuntimeError(f"the server did not start:\n{self.log()[-3000:]}")
        self.address, self.port = ready[1], int(ready[2])
        self.http_url, self.http_port = f"http://{ready[3]}", int(ready[4])
        # A pool of its own, so that it inherits no backoff from the process before.
        self.channel = grpc.insecure_channel(self.address, [("grpc.use_local_subchannel_pool", 1)])
        self.stub = GameServiceStub(self.channel)

    def kill(self):
        self.process.kill()
        self._reap()

    def stop(self):
        """SIGTERM. Returns the exit code."""
        self.process.terminate()
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def restart(self, *flags):
        """kill -9 if it is running, and start again on the same ports, with new flags if given."""
        self.kill()
        self.flags = flags or self.flags
        self.start()

    def log(self):
        return self._log.read_text(errors="replace")

    def _reap(self):
        self.process.wait()
        self.process.stdout.close()
        if self.channel:
            self.channel.close()
