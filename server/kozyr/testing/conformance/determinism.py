"""A table is rebuilt by replay, so the same seed and moves must always give the same game."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from zlib import crc32

from kozyr.game import Game
from kozyr.game.scene import write_facts
from kozyr.game.views import revealed
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance.cases import Case
from kozyr.testing.conformance.faults import FaultError, Turn, after
from kozyr.testing.conformance.playouts import Playout, able_seats

Fingerprint = dict[str, int]

_ADVICE = "Take all chance from step.chance, and keep all that changes in the state."


@contextmanager
def without_random() -> Iterator[None]:
    before = random.getstate()
    yield
    if random.getstate() != before:
        raise FaultError(f"The rules use the `random` module, so no game replays. {_ADVICE}")


def check_unchanged(playout: Playout, snapshots: Sequence[int]) -> None:
    for at, game in enumerate(playout.positions):
        if snapshot(game) != snapshots[at]:
            with after(playout.turns[: at + 1]):
                raise FaultError("The rules mutated a state. Return a changed copy instead.")


def snapshot(game: Game) -> int:
    return hash(repr(game.state))


def check_replay(playout: Playout) -> None:
    positions, turns = playout.positions, playout.turns
    done: list[Turn] = []
    with after(done):
        _check_same(positions[0], again := playout.case.start())
        for turn, game in zip(turns, positions[1:], strict=True):
            with TimeLimit():
                if turn[1] not in again.legal_moves(turn[0]):
                    raise FaultError(f"A replay gave other legal moves. {_ADVICE}")
                done.append(turn)
                _check_same(game, again := again.play(*turn))


def check_repeat(playout: Playout, at: int) -> None:
    """An earlier position must still play as it did, as it is kept when a later move fails."""
    with after(playout.turns[: at + 1]), TimeLimit():
        old = playout.positions[at]
        _check_same(old, fresh := Game(old.setup, old.state, old.step))
        if fresh.scene != old.scene:
            raise FaultError(f"One state gave two different scenes. {_ADVICE}")
        _check_same(playout.positions[at + 1], old.play(*playout.turns[at]))


def _check_same(game: Game, again: Game) -> None:
    for part in ("state", "events", "waiting_for", "may_act", "result"):
        if getattr(game, part) != getattr(again, part):
            raise FaultError(
                f"The rules are not deterministic: the same seed and moves gave another {part}. "
                f"{_ADVICE}"
            )


def fingerprints(case: Case, turns: Sequence[Turn]) -> Iterator[Fingerprint]:
    """One for each position of a replay, which stops if a move has become illegal."""
    yield fingerprint(game := case.start())
    for seat, move in turns:
        if move not in game.legal_moves(seat):
            return
        with TimeLimit():
            game = game.play(seat, move)
        yield fingerprint(game)


def fingerprint(game: Game) -> Fingerprint:
    """A position in a few numbers, to compare between processes. Facts have no order."""
    with TimeLimit():
        scene, result = revealed(game.scene), game.result
        moves = [game.legal_moves(seat) for seat in able_seats(game)]
    zone_facts = [zone.facts for zone in scene.zones]
    facts = [scene.facts, *scene.players, *zone_facts, result.facts if result else None]
    parts = {
        "events": [
            (event.kind, event.seat, list(map(int, event.cards)), sorted(event.values.items()))
            for event in map(revealed, game.events)
        ],
        "zones": [(zone.name, zone.seat, list(map(int, zone.cards))) for zone in scene.zones],
        "facts": [sorted(write_facts(some).items()) for some in facts if some],
        "seats waited for": (game.waiting_for, game.may_act),
        "legal moves": [[move.text for move in some] for some in moves],
        "scores": (scene.scores, result and (result.places, result.scores, result.reason)),
    }
    return {name: crc32(repr(part).encode()) for name, part in parts.items()}
