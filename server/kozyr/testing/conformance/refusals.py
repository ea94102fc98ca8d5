"""Wrong moves must be refused without an exception, and without naming a hidden card."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from kozyr.errors import KozyrError
from kozyr.game import Card, Game, Move, Refusal
from kozyr.game.refusals import NOT_LISTED
from kozyr.game.side_moves import has_turn
from kozyr.game.views import view_event, visible_cards
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance.faults import FaultError
from kozyr.testing.conformance.playouts import Playout

T = TypeVar("T")

_MOST_CARDS = 6
_MOST_TARGETS = 3
_MOST_WORDS = 10


class WrongMoves:
    """Makes moves that resemble those of one game, most of which the rules must refuse."""

    def __init__(self, playout: Playout, random: Random) -> None:
        self._random = random
        played = [move for _, move in playout.turns]
        by_shape = {(move.verb, bool(move.target), len(move.words)): move for move in played}
        self._examples = list(by_shape.values())
        self._words: dict[str, dict[tuple[str, ...], None]] = defaultdict(dict)  # ordered sets
        for move in played:
            self._words[move.verb][move.words] = None
        labels = playout.positions[0].setup.variant.labels.get("en", {})
        verbs = [key.removeprefix("verb.") for key in labels if key.startswith("verb.")]
        verbs += playout.positions[0].rules.house_setup.side_moves
        self._unplayed = [Move(verb) for verb in verbs if verb not in self._words]

    def for_seat(self, game: Game, seat: int, hidden: Sequence[Card]) -> list[Move]:
        """Near misses made of the cards that the seat sees, and moves with `hidden` cards."""
        held, on_table = list[Card](), list[Card]()
        for zone in game.scene.zones:
            (held if zone.seat == seat else on_table).extend(visible_cards(zone, seat))
        held, on_table = self._some(held, _MOST_CARDS), self._some(on_table, _MOST_TARGETS)
        examples = [*self._examples, *[replace(m, cards=tuple(held[:1])) for m in self._unplayed]]
        moves = [*self._unplayed]
        if _has_turn(game, seat):
            moves += game.rules.barred_moves(game.state, seat)
        else:
            examples = [example for example in examples if game.is_side_move(example)]
        for example in examples:
            moves += self._near_misses(example, held, on_table)
            moves += self._malformed(example, [*held[:1], *hidden])
        legal = set(game.legal_moves(seat))
        return [move for move in dict.fromkeys(moves) if move not in legal]

    def _near_misses(self, move: Move, held: list[Card], on_table: list[Card]) -> Iterator[Move]:
        """The right verb and form, with other cards, another target or other words."""
        if not move.cards:
            words = self._some(self._words[move.verb], _MOST_WORDS)
            yield from (replace(move, words=some) for some in words)
        for target in on_table if move.target else [None]:
            for card in (*held, *on_table[:1]) if move.cards else ():
                yield replace(move, cards=(card,), target=target)
        if move.cards and not move.target:
            yield from (replace(move, cards=pair) for pair in pairwise(sorted(set(held))))

    def _malformed(self, move: Move, cards: Sequence[Card]) -> Iterator[Move]:
        """With each of `cards` in place of its own, and with a part missing or added."""
        yield from (move, Move(move.verb))
        for card in cards if move.cards else ():
            yield replace(move, cards=(card,))
        for card in cards if move.target else ():
            yield replace(move, target=card)
        card, word = self._random.choice(cards), self._random.choice(["H", "99"])
        yield self._random.choice(
            [
                replace(move, cards=tuple(sorted({*move.cards, card}))),
                replace(move, target=None if move.target else card),
                replace(move, words=move.words[1:]),
                replace(move, words=(*move.words[1:], word)),
                replace(move, words=(*move.words, word)),
            ]
        )

    def _some(self, items: Iterable[T], most: int) -> list[T]:
        listed = list(items)
        return self._random.sample(listed, min(most, len(listed)))


def check_refusals(game: Game, wrong_moves: WrongMoves, random: Random) -> set[str]:
    """Sends wrong and late moves from each seat, and gives the refusal rules that they broke."""
    reached = set()
    for seat in seats_answered(game):
        missed = [view_event(event, seat) for event in game.events]
        with TimeLimit():
            moves = wrong_moves.for_seat(game, seat, [random.choice(game.rules.deck())])
            for move in game.legal_moves(seat):
                game.rules.still_stands(move, missed)
            explain = explainer(game, seat)
        checked: set[str] = set()
        for move in moves:
            with TimeLimit():
                game.rules.still_stands(move, missed)
                if error := _explained(explain, seat, move, checked):
                    _check_sent(game, seat, move, error)
                    reached.add(error.values["rule"])
    return reached


def _explained(
    explain: Callable[[Move], Refusal | None], seat: int, move: Move, checked: set[str]
) -> KozyrError | None:
    """None also for an answer that is already among those `checked`."""
    try:
        refusal = explain(move)
        if (
            not refusal
            or (told := f"{refusal.rule} {refusal.template} {refusal.values}") in checked
        ):
            return None
        checked.add(told)
        return refusal.as_error()
    except Exception as error:
        problem = f"Refusing '{move}' from seat {seat}, explain() or its Refusal raised"
        raise FaultError(f"{problem} {type(error).__name__}: {error}") from error


def _check_sent(game: Game, seat: int, move: Move, meant: KozyrError) -> None:
    sent = game.refusal(seat, move)
    if sent and sent.values.get("rule") == NOT_LISTED.rule and sent.values != meant.values:
        raise FaultError(
            f"A leak through a refusal: the answer to '{move}' names a card that seat {seat} "
            f"cannot see, so a server would withhold it. It is {meant.message!r} {meant.values}. "
            "Name only cards that the seat sees or has just named, even as an example."
        )


def seats_answered(game: Game) -> Sequence[int]:
    """The seats whose wrong moves reach the rules. Any seat may try a side move."""
    if game.rules.house_setup.side_moves and not game.result:
        return range(game.rules.seats)
    return (*game.waiting_for, *game.may_act)


def explainer(game: Game, seat: int) -> Callable[[Move], Refusal | None]:
    """What the rules say of the seat's unlisted moves, before the referee withholds anything."""
    sides, is_turn = game.rules.house_setup.side_moves, _has_turn(game, seat)

    def explain(move: Move) -> Refusal | None:
        if side := sides.get(move.verb):
            return side.explain(game.state, seat, move)
        return game.rules.explain(game.state, seat, move) if is_turn else None

    return explain


def _has_turn(game: Game, seat: int) -> bool:
    return seat in game.waiting_for or has_turn(game.rules, game.state, seat)
