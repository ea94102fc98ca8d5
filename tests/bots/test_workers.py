"""The strong bot's processes, under a real server."""

import os
import signal
from pathlib import Path

import pytest

from kozyr.v1.game_service_pb2 import GetHintRequest
from tests.bots.tables import PLUGINS
from tests.support.needs import need
from tests.support.party import FINISHED, PATIENCE, Party, bearer, eventually

STRONG, BASIC = "bid 0", "bid 2"  # in the variant `gated`
OPTIONS = {"first_dealer": 2, "schedule": [[{"cards": 2}, {"cards": 1}]]}


@pytest.fixture
def gate(tmp_path):
    yield tmp_path
    (tmp_path / "shut").unlink(missing_ok=True)


@pytest.fixture
def node(start_server, gate):
    flags = "--testing", "--plugin", PLUGINS[0], "--bot-workers", 1, "--think-ms", 20_000
    return start_server(*flags, env={"BOT_GATE": str(gate)})


def thinkers(gate):
    return {int(file.stem) for file in gate.glob("*.pid")}


def bot_to_bid(node):
    party = Party(node, "gated", 3, join=0, options=OPTIONS)
    party.ask("AddBot", party.host, bot="strong", seat=0)
    party.join()
    party.join()
    return party


def ask_for_hint(node):
    """Returns at once. Unlike a bot's turn, a hint is never asked for again if it is slow."""
    party = Party(node, "gated", 3, options=OPTIONS, settings={"hints": True})
    request = GetHintRequest(table_id=party.id)
    return node.stub.GetHint.future(request, metadata=bearer(party.tokens[0]), timeout=PATIENCE)


def first_bid(party):
    return "bid " + eventually(lambda: party.state().players[0].facts.get("bid"))


def test_basic_plays_while_the_worker_is_busy_or_dead_and_a_new_one_takes_over(node, gate):
    (gate / "shut").touch()
    hint = ask_for_hint(node)
    (worker,) = eventually(lambda: thinkers(gate))
    assert worker != node.process.pid
    ours = os.getpriority(os.PRIO_PROCESS, node.process.pid)
    assert os.getpriority(os.PRIO_PROCESS, worker) == min(ours + 10, 19)

    assert first_bid(bot_to_bid(node)) == BASIC
    assert Party(node).play_out().status == FINISHED
    assert not hint.done()

    os.kill(worker, signal.SIGKILL)
    assert hint.result().move.text == BASIC
    assert "bot_failed" in node.log()

    (gate / "shut").unlink()
    assert ask_for_hint(node).result().move.text == STRONG
    assert len(thinkers(gate)) == 2


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.parametrize("ending", ["kill", "stop"])
def test_a_worker_ends_with_its_server_even_in_mid_thought(node, gate, ending):
    need(Path("/proc/self/stat").exists(), "/proc")
    (gate / "shut").touch()
    hint = ask_for_hint(node)
    (worker,) = eventually(lambda: thinkers(gate))
    assert not (has_ended(worker) or hint.done())
    assert getattr(node, ending)() in (None, 0)
    eventually(lambda: has_ended(worker))


def test_a_table_of_strong_bots_finishes(server):
    rules = {"cheating": {}, "jokers": {}, "trump-swap": {}}
    party = Party(server, "durak", 2, join=0, options={"deck": 24}, house_rules=rules)
    for _ in range(2):
        party.ask("AddBot", party.host, bot="strong")
    eventually(lambda: party.state().status == FINISHED)
    assert not [
        line for line in server.log().splitlines() if "bot_failed" in line and "strong" in line
    ]
