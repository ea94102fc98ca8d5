"""If two cards that a viewer has not seen change places, nothing that he is sent may change."""

from bisect import bisect
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from msgspec import Struct

from kozyr.game import Card, Game, Move
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance.exchanges import Exchange, Shuffle, Twin, shuffles_of
from kozyr.testing.conformance.exposure import SeenCards
from kozyr.testing.conformance.faults import FaultError, who
from kozyr.testing.conformance.playouts import Playout, able_seats
from kozyr.testing.conformance.received import difference, patch_difference
from kozyr.testing.conformance.refusals import WrongMoves, seats_answered

COMPARED, ILLEGAL, DISCLOSED = "compared", "illegal", "disclosed"

_EXCHANGES_A_GAME = 20
_ENDINGS_SHARE = 0.15  # of the exchanges; only the last position has a result
_RARE_SHARE = 0.05  # of a game's positions
_TRIALS_AN_ADDED_VERB = 6
_TRIALS_A_HIDDEN_VERB = 8  # one that plays cards face down
_TRIALS_A_RECEIVER = 24
_SOON = 40  # positions after a shuffle, when much is unseen and a replay is short
_PROBED_SHARE = 0.1  # of a replay's positions, beside its last; refusals are slow


class _Trial(Struct, frozen=True):
    """An exchange, who must not notice it, and up to which position."""

    exchange: Exchange
    viewer: int | None
    until: int
    since: int = 0  # earlier positions are only replayed


def check_secrecy(playout: Playout, viewers: Sequence[SeenCards]) -> Counter[str]:
    """Tries some exchanges, and counts their outcomes. `viewers` is by seat, spectator last."""
    random = playout.case.random("secrecy")
    shuffles, wrong_moves = shuffles_of(playout), WrongMoves(playout, random)
    outcomes: Counter[str] = Counter()
    kinds = (_random_trials, _side_move_trials, _verb_trials, _hidden_card_trials)
    for trials in kinds if shuffles else ():
        for trial in trials(playout, shuffles, viewers, random):
            twin = Twin(playout, shuffles, trial.exchange)
            with twin.named_in_faults():
                outcomes[_compare(twin, trial, wrong_moves, random)] += 1
    return outcomes


def _random_trials(
    playout: Playout, shuffles: list[Shuffle], viewers: Sequence[SeenCards], random: Random
) -> Iterator[_Trial]:
    for _ in range(_EXCHANGES_A_GAME):
        end = len(playout.turns)
        until = end if random.random() < _ENDINGS_SHARE else random.randint(shuffles[0].at, end)
        # Mostly a seat that is about to move, since only that one has moves and refusals to see.
        movers = [viewers[seat] for seat in able_seats(playout.positions[until])]
        seen = random.choice([*viewers, *movers * len(viewers)])
        made = [shuffle for shuffle in shuffles if shuffle.at <= until]
        shuffle = random.choice(made[-3:]) if random.random() < 0.25 else made[-1]
        unseen = _unseen(seen, shuffle, until)
        if pair := _pick_pair(unseen, shuffle, playout.positions[until], random):
            yield _Trial(Exchange(shuffle, pair), seen.viewer, until)


def _verb_trials(
    playout: Playout, shuffles: list[Shuffle], viewers: Sequence[SeenCards], random: Random
) -> Iterator[_Trial]:
    """Aims at a house rule's verbs, and at any verb in a phase or kind of deal where it is rare."""
    variant = playout.case.variant
    usual = (variant.base or variant).labels.get("en", {})
    chances: dict[tuple[object, object, str], list[tuple[int, int]]] = defaultdict(list)
    for at, game in enumerate(playout.positions[shuffles[0].at :], shuffles[0].at):
        kind, phase = map(game.scene.facts.get, ("kind", "phase"))
        for seat in able_seats(game):
            for verb in dict.fromkeys([move.verb for move in game.legal_moves(seat)]):
                chances[kind, phase, verb].append((at, seat))
    for (_, _, verb), found in chances.items():
        soon = [one for one in found if one[0] - _last(shuffles, one[0]).at < _SOON] or found[:3]
        trials = int(len(found) < len(playout.turns) * _RARE_SHARE)
        if f"verb.{verb}" not in usual:
            trials = max(_TRIALS_AN_ADDED_VERB // sum(key[2] == verb for key in chances), 1)
        for _ in range(trials):
            until, seat = random.choice(soon)
            shuffle = _last(shuffles, until)
            unseen = _unseen(viewers[seat], shuffle, until)
            if pair := _pick_pair(unseen, shuffle, playout.positions[until], random):
                yield _Trial(Exchange(shuffle, pair), seat, until, until - 1)


def _hidden_card_trials(
    playout: Playout, shuffles: list[Shuffle], viewers: Sequence[SeenCards], random: Random
) -> Iterator[_Trial]:
    """Exchanges a card that was played face down, as in passing, for a round or until it is seen.

    It aims at a seat that is about to get the card and still has a move, which could tell of it.
    """
    chances: dict[str, list[tuple[int, int, Card, SeenCards]]] = defaultdict(list)
    aimed: dict[str, list[tuple[int, int, Card, SeenCards]]] = defaultdict(list)
    for at, (_, move) in enumerate(playout.turns[shuffles[0].at :], shuffles[0].at + 1):
        last = min(at + playout.case.seats, len(playout.turns))
        for card, seen in product(move.cards, viewers):
            shown = next((n for n in range(at, last + 1) if card in seen.anywhere[n]), None)
            if shown != at:
                chances[move.verb].append(chance := (at, shown - 1 if shown else last, card, seen))
                between = playout.positions[at:shown] if shown else ()
                if any(seen.viewer in able_seats(game) for game in between):
                    aimed[move.verb].append(chance)
    for verb, found in chances.items():
        picked = random.choices(found, k=_TRIALS_A_HIDDEN_VERB)
        picked += random.choices(aimed[verb], k=_TRIALS_A_RECEIVER) if aimed[verb] else ()
        for at, until, card, seen in picked:
            shuffle = _last(shuffles, at - 1)
            unseen, copies = _unseen(seen, shuffle, until), shuffle.order.count
            others = [other for other in sorted(unseen - {card}) if copies(other) == copies(card)]
            if card in unseen and others:
                pair = card, random.choice(others)
                yield _Trial(Exchange(shuffle, pair), seen.viewer, until, at)


def _last(shuffles: list[Shuffle], at: int) -> Shuffle:
    return shuffles[bisect(shuffles, at, key=lambda shuffle: shuffle.at) - 1]


def _side_move_trials(
    playout: Playout, shuffles: list[Shuffle], viewers: Sequence[SeenCards], random: Random
) -> Iterator[_Trial]:
    """Takes each card in turn from the first seat to have each side move, unseen by another seat.

    A side move often hangs on one card, which a random exchange would seldom pick.
    """
    for until, holder in _first_side_moves(playout, shuffles[0].at):
        seen = random.choice([one for one in viewers[:-1] if one.viewer != holder] or viewers[-1:])
        zones = [zone for zone in playout.positions[until].scene.zones if not zone.mirror]
        held = {card for zone in zones if zone.seat == holder for card in zone.cards}
        for shuffle in [shuffle for shuffle in shuffles if shuffle.at <= until][-2:]:
            unseen, copies = _unseen(seen, shuffle, until), shuffle.order.count
            for card in sorted(unseen & held):
                if others := [c for c in sorted(unseen - held) if copies(c) == copies(card)]:
                    pair = card, random.choice(others)
                    yield _Trial(Exchange(shuffle, pair), seen.viewer, until)


def _first_side_moves(playout: Playout, since: int) -> set[tuple[int, int]]:
    """For each side move, the first position in which a seat has it, and that seat."""
    first: dict[str, tuple[int, int]] = {}
    for at, game in enumerate(playout.positions[since:], since):
        for seat in able_seats(game):
            for move in filter(game.is_side_move, game.legal_moves(seat)):
                first.setdefault(move.verb, (at, seat))
    return set(first.values())


def _unseen(seen: SeenCards, shuffle: Shuffle, until: int) -> set[Card]:
    return set(shuffle.order).difference(*seen.anywhere[shuffle.at : until + 1])


def _pick_pair(
    unseen: set[Card], shuffle: Shuffle, game: Game, random: Random
) -> tuple[Card, Card] | None:
    """Zones are picked before cards, or most pairs would lie deep in the stock and tell nothing."""
    by_zone = defaultdict(list)
    for number, zone in enumerate(game.scene.zones):
        for card in () if zone.mirror else zone.cards:
            if card in unseen:
                by_zone[number].append(card)
    if not by_zone:
        return None
    zones = list(by_zone.values())
    apart = len(zones) > 1 and random.random() < 0.8
    first, second = random.sample(zones, 2) if apart else [random.choice(zones)] * 2
    # Rules look at the top or the bottom of a pile more often than at its middle.
    one = random.choice([first[0], first[-1]] if random.random() < 0.4 else first)
    copies = shuffle.order.count
    others = [card for card in second if card != one and copies(card) == copies(one)]
    return (one, random.choice(others)) if others else None


def _compare(twin: Twin, trial: _Trial, wrong_moves: WrongMoves, random: Random) -> str:
    viewer, until = trial.viewer, trial.until
    last_two: deque[tuple[Game, Game]] = deque(maxlen=2)
    for at, other in twin.positions():
        game = twin.playout.positions[at]
        last_two.append((game, other))
        if other.step.disclosures != game.step.disclosures:
            return DISCLOSED
        if at < trial.since:
            continue
        is_probed = at == until or random.random() < _PROBED_SHARE
        with TimeLimit():
            tried: list[Move] | None = [] if is_probed else None
            if is_probed and viewer is not None and viewer in seats_answered(game):
                tried = wrong_moves.for_seat(game, viewer, twin.exchange.pair)
            leak = difference(game, other, viewer, tried, with_texts=at == until)
            if at == until and not leak:
                leak = patch_difference(last_two[0], last_two[-1], viewer)
        if leak:
            raise FaultError(
                f"A leak through {leak}, though {who(viewer)} has seen neither of the cards that "
                "make the two games differ. Judge it by what that viewer can see, or if the rules "
                "mean to tell it, declare that with step.disclose()."
            )
        if at == until:
            return COMPARED
    return ILLEGAL
