"""Nodes with a cable on either side, and everything that can be done to them."""

import time

from tests.faults.cable import Cable
from tests.support.postgres import free_port

BLACKOUT = 0.5  # seconds: long enough for some moves to be stored and never acknowledged


class Cluster:
    """One node on a SQLite file, or two on PostgreSQL. Clients dial `address`."""

    def __init__(self, start_server, cleanup, location, postgres, rng):
        self._postgres, self._rng = postgres, rng
        self.faults = [
            *(self.kill_a_node, self.kill_a_node_unheard, self.drain_a_node),
            *(self.cut_the_clients, self.lose_answers_to_clients),
        ]
        if postgres:
            self._back = cleanup.enter_context(Cable(postgres.port))
            location = self._back.carry(location)
            self.faults += [
                *(self.kill_every_node, self.crash_postgres, self.restart_postgres),
                *(self.cut_postgres, self.lose_answers_from_postgres, self.silence_postgres),
            ]
        self.nodes = [
            start_server(
                "--testing", "--port", free_port(), "--http-port", free_port(), db=location
            )
            for _ in range(2 if postgres else 1)
        ]
        self._front = cleanup.enter_context(Cable(*(node.port for node in self.nodes)))
        self.address = f"127.0.0.1:{self._front.port}"

    def plan(self, count):
        """Every kind of fault once, in a shuffled order, and then again."""
        plan = []
        while len(plan) < count:
            plan += self._rng.sample(self.faults, len(self.faults))
        return plan[:count]

    def kill_a_node(self):
        self._rng.choice(self.nodes).restart()

    def kill_a_node_unheard(self):
        node = self._rng.choice(self.nodes)
        with self._front.answers_lost():
            time.sleep(BLACKOUT)
            node.kill()
        node.start()

    def kill_every_node(self):
        for node in self.nodes:
            node.kill()
        for node in self.nodes:
            node.start()

    def drain_a_node(self):
        node = self._rng.choice(self.nodes)
        assert node.stop() == 0, node.log()[-3000:]
        node.start()

    def cut_the_clients(self):
        self._front.cut()

    def lose_answers_to_clients(self):
        with self._front.answers_lost():
            time.sleep(BLACKOUT)

    def crash_postgres(self):
        with self._postgres.down():
            time.sleep(BLACKOUT)

    def restart_postgres(self):
        with self._postgres.down(crash=False):
            pass

    def cut_postgres(self):
        self._back.cut()

    def lose_answers_from_postgres(self):
        with self._back.answers_lost():
            time.sleep(BLACKOUT)

    def silence_postgres(self):
        with self._back.silent():
            time.sleep(BLACKOUT)
