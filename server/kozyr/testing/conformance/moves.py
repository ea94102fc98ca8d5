"""Every listed move can be sent and played, and every other is refused in good order."""

from collections.abc import Iterable, Sequence
from random import Random

from msgspec.structs import replace

from kozyr.errors import KozyrError
from kozyr.game import Card, Game, Move, UnreadableError, read_move
from kozyr.game.views import view_event
from kozyr.testing.conformance.faults import FaultError, after
from kozyr.testing.conformance.invariants import check_cards
from kozyr.testing.conformance.playouts import Playout, able_seats


def check_texts(game: Game, readable: set[Move]) -> None:
    """`readable` collects the moves that have passed, to spare reading them again."""
    for seat in able_seats(game):
        moves = game.legal_moves(seat)
        if not isinstance(moves, Sequence):
            raise FaultError(f"legal_moves() gives a {type(moves).__name__}, not a list or tuple.")
        if len(set(moves)) < len(moves):
            twice = next(move for move in moves if moves.count(move) > 1)
            raise FaultError(f"legal_moves() lists '{twice}' twice for seat {seat}.")
        for move in moves:
            if move not in readable:
                _check_text(move)
                readable.add(move)


def _check_text(move: Move) -> None:
    try:
        read = read_move(move.text)
    except UnreadableError as error:
        raise FaultError(f"The listed move '{move}' does not parse back. {error.message}") from None
    if read != move:
        raise FaultError(
            f"The listed move '{move}' does not parse back: {move!r} is read as {read!r}. Give "
            "its cards as a sorted tuple, and its words as lower case, suits or numbers."
        )


def check_every_move(playout: Playout, at: int) -> None:
    """The moves that the random game did not choose here must apply too."""
    game, turns = playout.positions[at], playout.turns[:at]
    deck = sorted(game.rules.deck())
    for seat in able_seats(game):
        for move in game.legal_moves(seat):
            with after([*turns, (seat, move)]):
                check_cards(game.play(seat, move), deck)


def check_stand_ins(playout: Playout, at: int, random: Random) -> None:
    """`fallback` and the variant's bots play for people, so they must choose legal moves."""
    game = playout.positions[at]
    history = [event for position in playout.positions[: at + 1] for event in position.events]
    for seat in able_seats(game):
        legal, choices = game.legal_moves(seat), {}
        if seat in game.waiting_for:
            choices["fallback()"] = game.rules.fallback(game.state, seat)
        for name, bot in playout.case.variant.bots.items():
            choices[f"The bot {name}"] = bot(game.sight(seat, history, random))
        if guide := playout.case.variant.playout:
            choices["The variant's playout"] = guide(game.rules, game.state, seat, legal)
        for chooser, move in choices.items():
            if move not in legal:
                raise FaultError(f"{chooser} gives '{move}', which seat {seat} may not play.")


def check_mistakes(playout: Playout, at: int, random: Random) -> None:
    """Players send wrong and late moves, and the rules must answer them without raising."""
    game = playout.positions[at]
    deck = game.rules.deck()
    for seat in (*game.waiting_for, *game.may_act):
        cards = [*game.view(seat).cards_in("hand", seat)[:2], random.choice(deck)]
        missed = [view_event(event, seat) for event in game.events]
        for move in probes(playout, cards, random):
            game.rules.still_stands(move, missed)
            try:
                answer_to(game, seat, move)
            except Exception as error:
                problem = f"Refusing '{move}' from seat {seat}, explain() or its Refusal raised"
                raise FaultError(f"{problem} {type(error).__name__}: {error}") from error


def probes(playout: Playout, cards: Sequence[Card], random: Random) -> list[Move]:
    """Moves like those of this game, made with `cards`, some with a part missing or added."""
    by_shape = {(move.verb, bool(move.target), len(move.words)): move for _, move in playout.turns}
    return list(
        dict.fromkeys(
            probe for move in by_shape.values() for probe in _variations(move, cards, random)
        )
    )


def _variations(move: Move, cards: Sequence[Card], random: Random) -> Iterable[Move]:
    yield from (move, Move(move.verb))
    for card in cards if move.cards else ():
        yield replace(move, cards=(card,))
    for card in cards if move.target else ():
        yield replace(move, target=card)
    card = random.choice(cards)
    yield random.choice(
        [
            Move(move.verb, tuple(sorted({*move.cards, card})), move.target, move.words),
            Move(move.verb, move.cards, None if move.target else card, move.words),
            Move(move.verb, move.cards, move.target, move.words[1:]),
            Move(move.verb, move.cards, move.target, (*move.words, random.choice(["H", "99"]))),
        ]
    )


def answer_to(game: Game, seat: int, move: Move) -> str:
    """All that a seat learns from being refused this move."""
    if move in game.legal_moves(seat):
        return "no refusal"
    try:
        game.play(seat, move)
    except KozyrError as error:
        return f"{error.reason.name} {error.message!r} {error.values}"
    raise AssertionError("the referee accepted a move that is not listed")
