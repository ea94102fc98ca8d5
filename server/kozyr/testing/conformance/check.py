"""`check_variant`: every check, over many games."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from msgspec import Struct

from kozyr.game import Move, Variant
from kozyr.plugins import load_catalogue
from kozyr.plugins.watchdog import DEFAULT_SECONDS, TimeLimit, set_time_limit
from kozyr.testing.conformance import determinism, moves, secrecy, shapes
from kozyr.testing.conformance.cases import Case, cases
from kozyr.testing.conformance.exposure import SeenCards, Visibility, check_exposure
from kozyr.testing.conformance.failures import CheckError, reporting
from kozyr.testing.conformance.faults import Turn, after
from kozyr.testing.conformance.invariants import check_cards
from kozyr.testing.conformance.labels import LabelCheck
from kozyr.testing.conformance.playouts import MAX_MOVES, Playout, play_out
from kozyr.testing.conformance.refusals import WrongMoves, check_refusals
from kozyr.testing.conformance.second_process import check_in_other_processes, refuse_to_recurse

GAMES = 30
SEED = "check"

_SAMPLED_POSITIONS_A_GAME = 25
_MOVES_FOR_OTHER_PROCESSES = 1500
_LEAST_SHARE_COMPARED = 0.2


class Report(Struct, frozen=True, kw_only=True):
    """What a variant has passed."""

    games: int
    moves: int
    seats: tuple[int, ...]  # the seat counts played
    exchanges: int  # of two unseen cards, replayed and compared
    exchanges_skipped: int
    visibility: str  # who sees each zone, and what the rules declare; a line for each
    refusals_unreached: tuple[str, ...] = ()  # labelled as `rule.RULE`, and never given


class _Findings:
    """What the games have shown so far."""

    def __init__(self) -> None:
        self.visibility = Visibility()
        self.exchanges: Counter[str] = Counter()
        self.refusals: set[str] = set()


def check_variant(
    variant: Variant | str,
    *,
    games: int = GAMES,
    seed: str | int = SEED,
    seats: Iterable[int] = (),
    options: Iterable[Mapping[str, object]] = (),
    max_moves: int = MAX_MOVES,
    golden: Path | str | None = None,
    rule_timeout: float = DEFAULT_SECONDS,
) -> Report:
    """Play seeded random games of a variant, or of the installed one with this id.

    Unless they are given, seat counts are all those allowed, and options are sampled from the
    schema. `golden` is a file with every line that `Report.visibility` may have. Raises
    `CheckError` at the first fault.
    """
    __tracebackhide__ = True
    refuse_to_recurse()
    set_time_limit(rule_timeout)
    if games < 1:
        raise ValueError(f"games must be at least 1, not {games}")
    if isinstance(options, Mapping):
        options = [options]
    if isinstance(variant, str):
        variant = load_catalogue().newest(variant)

    findings = _Findings()
    visibility, outcomes = findings.visibility, findings.exchanges
    moves_by_seats: Counter[int] = Counter()
    kept: list[Playout] = []
    for case in islice(cases(variant, str(seed), list(seats), list(options)), games):
        with reporting(case):
            playout = _check_game(case, max_moves, findings)
        if moves_by_seats.total() < _MOVES_FOR_OTHER_PROCESSES:
            kept.append(playout)
        moves_by_seats[case.seats] += len(playout.turns)

    _check_enough_compared(variant, outcomes)
    check_in_other_processes(kept, rule_timeout)
    if golden is not None:
        _check_golden(variant, str(visibility), Path(golden))
    return Report(
        games=games,
        moves=moves_by_seats.total(),
        seats=tuple(sorted(moves_by_seats)),
        exchanges=outcomes[secrecy.COMPARED],
        exchanges_skipped=outcomes.total() - outcomes[secrecy.COMPARED],
        visibility=str(visibility),
        refusals_unreached=tuple(sorted(_labelled_refusals(variant) - findings.refusals)),
    )


def _labelled_refusals(variant: Variant) -> set[str]:
    labels = variant.labels.get("en", {})
    return {key.removeprefix("rule.") for key in labels if key.startswith("rule.")}


def visibility_of(variant: Variant) -> str:
    """What `check_variant(variant)` would report, without the checks."""
    visibility = Visibility()
    for case in islice(cases(variant, SEED), GAMES):
        turns: list[Turn] = []
        with reporting(case), after(turns):
            for game in play_out(case, turns):
                with TimeLimit():
                    visibility.note(game)
    return str(visibility)


def _check_game(case: Case, max_moves: int, findings: _Findings) -> Playout:
    playout = Playout(case, [], [])
    with after(playout.turns):
        with determinism.without_random():
            snapshots = _play(playout, max_moves, findings.visibility)
        determinism.check_unchanged(playout, snapshots)
        determinism.check_replay(playout)
        with TimeLimit():
            shapes.check_sheet(playout.positions[-1])
            shapes.check_rematch(playout.positions[-1])
        _check_sampled_positions(playout, findings)
        viewers = [SeenCards(playout, viewer) for viewer in (*range(case.seats), None)]
        for seen in viewers:
            check_exposure(playout, seen)
        findings.exchanges += secrecy.check_secrecy(playout, viewers)
    return playout


def _play(playout: Playout, max_moves: int, visibility: Visibility) -> list[int]:
    """Plays the game with the checks that suit every position. Gives a snapshot of each."""
    snapshots = []
    labels, readable = LabelCheck(playout.case.variant), set[Move]()
    for game in play_out(playout.case, playout.turns, max_moves):
        playout.positions.append(game)
        snapshots.append(determinism.snapshot(game))
        with TimeLimit():
            shapes.check_immutable(game.state)
            shapes.check_scene(game)
            shapes.check_events(game)
            check_cards(game, sorted(game.rules.deck()))
            moves.check_texts(game, readable)
            labels.check(game)
        visibility.note(game)
    return snapshots


def _check_sampled_positions(playout: Playout, findings: _Findings) -> None:
    """The checks that are too slow for every position."""
    random = playout.case.random("looks")
    length, wrong_moves = len(playout.turns), WrongMoves(playout, random)
    for at in sorted(random.sample(range(length), min(length, _SAMPLED_POSITIONS_A_GAME))):
        with after(playout.turns[:at]):
            determinism.check_repeat(playout, at)
            with TimeLimit():
                shapes.check_sheet(playout.positions[at])
            moves.check_every_move(playout, at)
            moves.check_automatic_moves(playout, at, random)
            findings.refusals |= check_refusals(playout.positions[at], wrong_moves, random)


def _check_enough_compared(variant: Variant, outcomes: Counter[str]) -> None:
    if outcomes[secrecy.COMPARED] < outcomes.total() * _LEAST_SHARE_COMPARED:
        raise CheckError(
            f"{variant.id} failed the check. Too few replays remain to judge its secrecy: of "
            f"{outcomes.total()} with two unseen cards exchanged, {outcomes[secrecy.ILLEGAL]} "
            f"turned illegal and {outcomes[secrecy.DISCLOSED]} disclosed something else. Disclose "
            "no more than the rules tell, and let no seat's moves hang on cards it cannot see."
        )


def _check_golden(variant: Variant, visibility: str, file: Path) -> None:
    if not file.exists():
        file.write_text(visibility, encoding="utf-8")
        raise CheckError(
            f"{file} was missing, and has been written. If this is who should see the cards of "
            f"{variant.id}, keep it and run the check again.\n{visibility}"
        )
    # A pinned line may go unused, since a short run does not meet every option.
    pinned = {line.strip() for line in file.read_text(encoding="utf-8-sig").splitlines()}
    if new := [line for line in visibility.splitlines() if line not in pinned]:
        raise CheckError(
            f"{variant.id} failed the check. It shows its cards in ways that {file} does not "
            "list. If you meant them, add these lines to it:\n" + "\n".join(new)
        )
