"""Every listed move can be sent and played, and the moves chosen for a player are listed."""

from collections.abc import Sequence
from random import Random

from kozyr.game import Game, Move, UnreadableError, read_move
from kozyr.plugins.watchdog import TimeLimit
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
        for verb, side in game.rules.house_setup.side_moves.items():
            own = side.moves(game.state, seat) if seat in side.seats(game.state) else ()
            if stray := [move for move in own if move.verb != verb]:
                raise FaultError(f"The side move {verb} lists '{stray[0]}', with another verb.")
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
            with after([*turns, (seat, move)]), TimeLimit():
                check_cards(game.play(seat, move), deck)


def check_automatic_moves(playout: Playout, at: int, random: Random) -> None:
    """`fallback` and the variant's bots play for people, so they must choose legal moves."""
    game = playout.positions[at]
    variant = game.setup.variant
    history = [event for position in playout.positions[: at + 1] for event in position.events]
    for seat in able_seats(game):
        with TimeLimit():
            legal, choices = game.legal_moves(seat), {}
            ordinary = [move for move in legal if not game.is_side_move(move)]
            sensible = game.sight(seat, history, random).legal_moves
            game.bot_side_move(seat)
            if not set(sensible) <= set(ordinary) or (seat in game.waiting_for and not sensible):
                raise FaultError(
                    f"sensible_moves() must keep some of seat {seat}'s moves, and add none."
                )
            if seat in game.waiting_for:
                choices["fallback()"] = game.rules.fallback(game.state, seat)
            if sensible and (guide := variant.playout):
                choices["The variant's playout"] = guide(game.rules, game.state, seat, sensible)
        for name, bot in variant.bots.items() if sensible else ():
            with TimeLimit():
                choices[f"The bot {name}"] = bot(game.sight(seat, history, random))
        for chooser, move in choices.items():
            if move not in ordinary:
                raise FaultError(f"{chooser} gives '{move}', which seat {seat} may not play.")
