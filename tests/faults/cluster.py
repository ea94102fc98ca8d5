"""Nodes with a cable on either side, and everything that can be done to them."""

import time

from kozyr.v1.game_service_pb2 import CreateTableRequest
from kozyr_client import CallError
from tests.faults.cable import Cable
from tests.faults.playing import outcome, wait_for
from tests.support.postgres import free_port, throwaway_postgres, with_hosts

FLAGS = "--testing", "--open"
BLACKOUT = 0.5  # seconds: long enough for some moves to be stored and never acknowledged


class Cluster:
    """One node on a SQLite file, or two on PostgreSQL with a synchronous standby.

    Clients dial `address`, and the database is at `location`.
    """

    def __init__(self, start_server, cleanup, sqlite_file, rng):
        self._rng = rng
        self.faults = [
            *(self.kill_a_node, self.kill_a_node_unheard, self.drain_a_node),
            *(self.cut_the_clients, self.lose_answers_to_clients),
        ]
        self.location = sqlite_file or self._start_postgres(cleanup)
        self.nodes = [
            start_server(
                *FLAGS, "--port", free_port(), "--http-port", free_port(), db=self.location
            )
            for _ in range(1 if sqlite_file else 2)
        ]
        self._front = cleanup.enter_context(Cable(*(node.port for node in self.nodes)))
        self.address = f"127.0.0.1:{self._front.port}"

    def _start_postgres(self, cleanup):
        primary = self._postgres = cleanup.enter_context(throwaway_postgres(fsync=False))
        self._standby = cleanup.enter_context(throwaway_postgres(fsync=False, standby_of=primary))
        primary.require_standby()
        self._back = cleanup.enter_context(Cable(primary.port))
        self._back_to_standby = cleanup.enter_context(Cable(self._standby.port))
        self.faults += [
            *(self.kill_every_node, self.crash_postgres, self.restart_postgres),
            *(self.cut_postgres, self.lose_answers_from_postgres, self.silence_postgres),
            *(self.crash_the_standby, self.promote_the_standby),
        ]
        return with_hosts(primary.new_database(), self._back.port, self._back_to_standby.port)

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

    def crash_the_standby(self):
        with self._standby.down():
            time.sleep(BLACKOUT)

    def promote_the_standby(self):
        """The primary's machine vanishes, closing no connection. It comes back as the standby."""
        with self._back.silent():
            self._postgres.stop()
            self._standby.promote()
            self._postgres, self._standby = self._standby, self._postgres
            self._back, self._back_to_standby = self._back_to_standby, self._back
            # The nodes must find the new primary while the old one is still silent.
            for node in self.nodes:
                wait_for(lambda node=node: takes_a_table(node))
        self._standby.follow(self._postgres)
        self._postgres.require_standby()


def takes_a_table(node):
    request = CreateTableRequest(variant="durak")
    return not isinstance(outcome(node.stub.CreateTable.future(request)), CallError)
