"""If two cards that a viewer has not seen change places, nothing that he is sent may change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from kozyr.game import Card, Game
from kozyr.game.views import view_event
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance.exchanges import Exchange, Shuffle, Twin, shuffles_of
from kozyr.testing.conformance.exposure import SeenCards
from kozyr.testing.conformance.faults import FaultError, who
from kozyr.testing.conformance.playouts import Playout, able_seats
from kozyr.testing.conformance.received import difference
from kozyr.testing.conformance.refusals import WrongMoves

COMPARED, ILLEGAL, DISCLOSED = "compared", "illegal", "disclosed"

_EXCHANGES_A_GAME = 20
_ENDINGS_SHARE = 0.15  # of the exchanges; only the last position has a result
_PROBED_SHARE = 0.1  # of a replay's positions, beside its last; refusals are slow


def check_secrecy(playout: Playout, viewers: Sequence[SeenCards]) -> Counter[str]:
    """Tries some exchanges, and counts their outcomes. `viewers` is by seat, spectator last."""
    random = playout.case.random("secrecy")
    shuffles, wrong_moves = shuffles_of(playout), WrongMoves(playout, random)
    outcomes: Counter[str] = Counter()
    for _ in range(_EXCHANGES_A_GAME if shuffles else 0):
        end = len(playout.turns)
        until = end if random.random() < _ENDINGS_SHARE else random.randint(shuffles[0].at, end)
        # Mostly a seat that is about to move, since only that one has moves and refusals to see.
        movers = [viewers[seat] for seat in able_seats(playout.positions[until])]
        seen = random.choice([*viewers, *movers * len(viewers)])
        made = [shuffle for shuffle in shuffles if shuffle.at <= until]
        shuffle = random.choice(made[-3:]) if random.random() < 0.25 else made[-1]
        unseen = _unseen(playout, seen, shuffle, until)
        if pair := _pick_pair(unseen, shuffle, playout.positions[until], random):
            twin = Twin(playout, shuffles, Exchange(shuffle, pair))
            with twin.named_in_faults():
                outcomes[_compare(twin, seen.viewer, until, wrong_moves, random)] += 1
    return outcomes


def _unseen(playout: Playout, seen: SeenCards, shuffle: Shuffle, until: int) -> set[Card]:
    unseen = set(shuffle.order)
    for at in range(shuffle.at, until + 1):
        unseen.difference_update(seen.in_scene[at])
        for event in playout.positions[at].events:
            unseen.difference_update(view_event(event, seen.viewer).cards)
    return unseen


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


def _compare(
    twin: Twin, viewer: int | None, until: int, wrong_moves: WrongMoves, random: Random
) -> str:
    for at, other in twin.positions():
        game = twin.playout.positions[at]
        if other.step.disclosures != game.step.disclosures:
            return DISCLOSED
        is_probed = at == until or random.random() < _PROBED_SHARE
        with TimeLimit():
            tried = []
            if is_probed and viewer is not None and viewer in (*game.waiting_for, *game.may_act):
                tried = wrong_moves.for_seat(game, viewer, twin.exchange.pair)
            leak = difference(game, other, viewer, tried)
        if leak:
            raise FaultError(
                f"A leak through {leak}, though {who(viewer)} has seen neither of the cards that "
                "make the two games differ. Judge it by what that viewer can see, or if the rules "
                "mean to tell it, declare that with step.disclose()."
            )
        if at == until:
            return COMPARED
    return ILLEGAL
