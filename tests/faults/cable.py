"""A TCP relay on loopback that can be cut, or go silent."""

import random
import socket
import threading
from contextlib import contextmanager, suppress


class Cable:
    """Given several ports, it sends each connection to one of them by lot."""

    def __init__(self, *to_ports):
        self._to_ports = to_ports
        self._door = socket.create_server(("127.0.0.1", 0))
        self.port = self._door.getsockname()[1]
        self._sockets = set()
        self._dead = set()
        self._silent = False
        self._mute = False
        threading.Thread(target=self._accept, daemon=True).start()

    def carry(self, url):
        """The same URL, by way of this cable."""
        return url.replace(f":{self._to_ports[0]}/", f":{self.port}/")

    def cut(self):
        """Close every connection. New ones work."""
        for end in list(self._sockets):
            _hang_up(end)

    @contextmanager
    def silent(self):
        """Swallow everything. The connections caught in it stay open, and silent for good."""
        self._silent = True
        self._dead |= self._sockets
        try:
            yield
        finally:
            self._silent = False

    @contextmanager
    def answers_lost(self):
        """Requests get through, and their answers do not. Afterwards everything is cut."""
        self._mute = True
        try:
            yield
        finally:
            self.cut()
            self._mute = False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _hang_up(self._door)
        self._door.close()
        self.cut()

    def answers(self, server):
        """What the server says, in the pieces that are to be passed on."""
        return iter(lambda: server.recv(65536), b"")

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._door.accept()
                threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    def _relay(self, client):
        address = "127.0.0.1", random.choice(self._to_ports)
        with suppress(OSError), client, socket.create_connection(address) as server:
            ends = {client, server}
            for end in ends:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._sockets |= ends
            if self._silent:
                self._dead |= ends
            answers = (piece for piece in self.answers(server) if not self._mute)
            back = threading.Thread(target=self._pass, args=(answers, client), daemon=True)
            back.start()
            self._pass(iter(lambda: client.recv(65536), b""), server)
            _hang_up(server)
            back.join()
            self._sockets -= ends

    def _pass(self, pieces, to):
        with suppress(OSError):
            for piece in pieces:
                if to not in self._dead:
                    to.sendall(piece)
        if to not in self._dead:
            _hang_up(to)


class DeafCable(Cable):
    """To PostgreSQL, without TLS. It loses every notification, and nothing else."""

    lost = 0

    def answers(self, server):
        with server.makefile("rb") as messages:
            while len(head := messages.read(5)) == 5:
                body = messages.read(int.from_bytes(head[1:]) - 4)
                if head[:1] == b"A":
                    self.lost += 1
                else:
                    yield head + body


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
