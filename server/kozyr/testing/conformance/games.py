"""Every check of one game."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from kozyr.game import Move
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance import determinism, moves, secrecy, secret_choices, shapes
from kozyr.testing.conformance.cases import Case
from kozyr.testing.conformance.exposure import SeenCards, check_exposure
from kozyr.testing.conformance.faults import after
from kozyr.testing.conformance.invariants import check_cards
from kozyr.testing.conformance.labels import LabelCheck, texts_for
from kozyr.testing.conformance.playouts import Playout, play_out
from kozyr.testing.conformance.refusals import WrongMoves, check_refusals
from kozyr.testing.conformance.visibility import Visibility

_SAMPLED_POSITIONS = 25


class Findings:
    """What some games have shown. It can be sent from one process to another."""

    def __init__(self) -> None:
        self.games: Counter[str] = Counter()  # by the name of the variant and its house rules
        self.moves: Counter[int] = Counter()  # by the number of seats
        self.exchanges: Counter[str] = Counter()  # by outcome
        self.refusals: set[str] = set()
        self.visibility = Visibility()
        self.labels: dict[str, set[str]] = defaultdict(set)  # the keys met, named as in `games`
        self.lines: set[tuple[str, int]] = set()  # the plugin's that ran

    def add(self, other: "Findings") -> None:
        self.games.update(other.games)
        self.moves.update(other.moves)
        self.exchanges.update(other.exchanges)
        self.refusals |= other.refusals
        self.visibility.add(other.visibility)
        self.lines |= other.lines
        for name, keys in other.labels.items():
            self.labels[name] |= keys


def check_game(
    case: Case,
    max_moves: int,
    findings: Findings,
    untraced: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Playout:
    """Plays one random game, and raises `FaultError` at its first fault.

    The checks that only replay it are made inside `untraced()`.
    """
    playout = Playout(case, [], [])
    with after(playout.turns):
        with determinism.without_random():
            snapshots = _play(playout, max_moves, findings)
        with untraced():
            determinism.check_unchanged(playout, snapshots)
            determinism.check_replay(playout)
        with TimeLimit():
            texts_for(playout.positions[-1], None)
            shapes.check_teams(playout.positions[-1])
            shapes.check_sheet(playout.positions[-1])
            shapes.check_rematch(case, playout.positions[-1])
        _check_sampled_positions(playout, findings)
        with untraced():
            _check_secrets(playout, findings)
    findings.games[case.name] += 1
    findings.moves[case.seats] += len(playout.turns)
    return playout


def _check_secrets(playout: Playout, findings: Findings) -> None:
    viewers = [SeenCards(playout, viewer) for viewer in (*range(playout.case.seats), None)]
    for seen in viewers:
        drawn = check_exposure(playout, seen)
        findings.visibility.declared.update(f"fleeting {kind}" for kind in drawn)
    findings.exchanges += secrecy.check_secrecy(playout, viewers)
    secret_choices.check_secret_choices(playout)


def _play(playout: Playout, max_moves: int, findings: Findings) -> list[int]:
    """Plays the game with the checks that suit every position. Gives a snapshot of each."""
    snapshots = []
    labels = LabelCheck(playout.case.variant)
    readable: set[Move] = set()
    last_state = None
    for game in play_out(playout.case, playout.turns, max_moves):
        playout.positions.append(game)
        snapshots.append(determinism.snapshot(game))
        with TimeLimit():
            shapes.check_immutable(game.state, last_state)
            last_state = game.state
            shapes.check_scene(game)
            shapes.check_events(game)
            check_cards(game, sorted(game.rules.deck()))
            moves.check_texts(game, readable)
            labels.check(game)
        findings.visibility.note(game)
    findings.labels[playout.case.name] |= labels.met
    return snapshots


def _check_sampled_positions(playout: Playout, findings: Findings) -> None:
    """The checks that are too slow for every position."""
    random = playout.case.random("looks")
    length, wrong_moves = len(playout.turns), WrongMoves(playout, random)
    for at in sorted(random.sample(range(length), min(length, _SAMPLED_POSITIONS))):
        with after(playout.turns[:at]):
            determinism.check_repeat(playout, at)
            with TimeLimit():
                shapes.check_sheet(playout.positions[at])
                texts_for(playout.positions[at], playout.turns[at][0])
            moves.check_every_move(playout, at)
            moves.check_automatic_moves(playout, at, random)
            reached = check_refusals(playout.positions[at], wrong_moves, random)
        findings.refusals |= reached
        findings.labels[playout.case.name].update(f"rule.{rule}" for rule in reached)
