"""If two cards that a viewer has not seen change places, nothing that he is sent may change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from kozyr.game import Card, Game
from kozyr.game.views import view_event
from kozyr.testing.conformance.exchanges import Exchange, Shuffle, Twin, shuffles_of
from kozyr.testing.conformance.exposure import Onlooker
from kozyr.testing.conformance.faults import FaultError, who
from kozyr.testing.conformance.moves import probes
from kozyr.testing.conformance.playouts import Playout, able_seats
from kozyr.testing.conformance.received import difference

COMPARED, ILLEGAL, DISCLOSED = "compared", "illegal", "disclosed"

_EXCHANGES_A_GAME = 20
_ENDINGS_SHARE = 0.15  # of the exchanges; only the last position has a result
_PROBED_SHARE = 0.1  # of a replay's positions, beside its last; refusals are slow


def check_secrecy(playout: Playout, onlookers: Sequence[Onlooker]) -> Counter[str]:
    """Tries some exchanges, and counts their outcomes. `onlookers` is by seat, spectator last."""
    random = playout.case.random("secrecy")
    shuffles = shuffles_of(playout)
    outcomes: Counter[str] = Counter()
    for _ in range(_EXCHANGES_A_GAME if shuffles else 0):
        end = len(playout.turns)
        until = end if random.random() < _ENDINGS_SHARE else random.randint(shuffles[0].at, end)
        # Mostly a seat that is about to move, since only that one has moves and refusals to see.
        movers = [onlookers[seat] for seat in able_seats(playout.positions[until])]
        onlooker = random.choice([*onlookers, *movers * len(onlookers)])
        made = [shuffle for shuffle in shuffles if shuffle.at <= until]
        shuffle = random.choice(made[-3:]) if random.random() < 0.25 else made[-1]
        unseen = _unseen(playout, onlooker, shuffle, until)
        if pair := _pick_pair(unseen, shuffle, playout.positions[until], random):
            twin = Twin(playout, shuffles, Exchange(shuffle, pair))
            with twin.named_in_faults():
                outcomes[_compare(twin, onlooker.viewer, until, random)] += 1
    return outcomes


def _unseen(playout: Playout, onlooker: Onlooker, shuffle: Shuffle, until: int) -> set[Card]:
    unseen = set(shuffle.order)
    for at in range(shuffle.at, until + 1):
        unseen.difference_update(onlooker.in_scene[at])
        for event in playout.positions[at].events:
            unseen.difference_update(view_event(event, onlooker.viewer).cards)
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
    one = first[0] if random.random() < 0.25 else random.choice(first)
    copies = shuffle.order.count
    others = [card for card in second if card != one and copies(card) == copies(one)]
    return (one, random.choice(others)) if others else None


def _compare(twin: Twin, viewer: int | None, until: int, random: Random) -> str:
    wrong_moves = probes(twin.playout, twin.exchange.pair, random)
    for at, other in twin.positions():
        game = twin.playout.positions[at]
        if other.step.disclosures != game.step.disclosures:
            return DISCLOSED
        is_probed = at == until or random.random() < _PROBED_SHARE
        if leak := difference(game, other, viewer, wrong_moves if is_probed else ()):
            raise FaultError(
                f"A leak through {leak}, though {who(viewer)} has seen neither of the cards that "
                "make the two games differ. Judge it by what that viewer can see, or if the rules "
                "mean to tell it, declare that with step.disclose()."
            )
        if at == until:
            return COMPARED
    return ILLEGAL
