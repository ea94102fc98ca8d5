"""The `basic` bot: it sheds its worst cards, and hoards trumps while the stock lasts."""

from kozyr.game import Move, SceneView, Sight, Suit
from kozyr_variants.durak.bout import PASS, TAKE, BoutRules
from kozyr_variants.durak.tactics import Appraiser

_PRECIOUS = 0.5  # a card that beats more of the deck than this is a trump, or as good as one
_HIGH = 0.15  # about a queen, with 36 cards


def basic(sight: Sight) -> Move:
    moves = sight.legal_moves
    if len(moves) == 1:
        return moves[0]
    assert isinstance(sight.rules, BoutRules)
    appraiser = Appraiser(sight.rules, Suit(sight.view.facts["trump"]))
    return _answer(sight, appraiser) if TAKE in moves else _attack(sight, appraiser)


def _attack(sight: Sight, appraiser: Appraiser) -> Move:
    plays = [move for move in sight.legal_moves if move.cards]
    if not plays:
        return sight.legal_moves[0]
    play = min(plays, key=lambda move: (appraiser.cost(move), -len(move.cards)))
    if PASS not in sight.legal_moves or _empties_hand(sight, play):
        return play
    too_good = _HIGH if _stock_size(sight.view) else _PRECIOUS
    return PASS if appraiser.cost(play) > too_good else play


def _answer(sight: Sight, appraiser: Appraiser) -> Move:
    """Beat the whole attack if that is possible, unless another verb gets rid of it for less."""
    pairs = [zone.cards for zone in sight.view.zones if zone.name == "bout"]
    unbeaten = [pair[0] for pair in pairs if len(pair) == 1]
    plan = appraiser.plan_defence(sight.legal_moves, unbeaten)
    escapes = [move for move in sight.legal_moves if move.cards and not move.target]
    if escapes:
        escape = min(escapes, key=lambda move: (appraiser.cost(move), -len(move.cards)))
        if not plan or appraiser.cost(escape) <= max(map(appraiser.cost, plan)):
            return escape
    return plan[0] if plan else TAKE


def _empties_hand(sight: Sight, move: Move) -> bool:
    hand = sight.view.cards_in("hand", sight.seat)
    return len(move.cards) == len(hand) and not _stock_size(sight.view)


def _stock_size(view: SceneView) -> int:
    return sum([zone.count for zone in view.zones if zone.name == "stock"])
