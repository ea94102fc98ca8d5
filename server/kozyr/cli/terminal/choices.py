"""From what a player types to a move."""

from collections.abc import Iterator

from kozyr.cli.terminal.words import Words
from kozyr.errors import KozyrError
from kozyr.game.moves import read_move
from kozyr.v1.table_pb2 import Move, State


def numbered(state: State) -> dict[str, Move]:
    """The legal moves by the number to type. Bids go by their own, or `1` would bid 0."""
    moves = state.legal_moves
    own = {m.words[0]: m for m in moves if len(m.words) == 1 and m.words[0].isdecimal()}
    if len(own) == len(moves):
        return own
    return {str(number): move for number, move in enumerate(moves, 1)}


def meanings(words: Words, state: State, typed: str) -> list[str]:
    """The moves that `typed` could mean. One that is not legal is for the server to explain."""
    text = " ".join(_unlabelled(words, typed.split()))
    try:
        short = read_move(f"any {text}")
    except KozyrError:
        return [text]
    if not short.cards:
        return [text]
    cards = {card.text for card in short.cards}
    fitting = [
        move.text
        for move in state.legal_moves
        if set(move.cards) == cards
        and (short.target is None or move.target == short.target.text)
        and tuple(move.words[: len(short.words)]) == short.words
    ]
    like = next((move for move in state.legal_moves if move.cards), None)
    if fitting or like is None:
        return fitting or [text]
    target = f" on {like.target}" if like.target and not short.target else ""
    return [f"{like.verb} {text}{target}"]


def _unlabelled(words: Words, typed: list[str]) -> Iterator[str]:
    """A move may be typed as it is shown, in the labels of any language."""
    while typed:
        for name, label in _spellings(words):
            if [word.casefold() for word in typed[: len(label)]] == label:
                yield name
                typed = typed[len(label) :]
                break
        else:
            yield typed.pop(0)


def _spellings(words: Words) -> list[tuple[str, list[str]]]:
    """Longest first, and a word's own name before another's label."""
    labels = {
        key.rpartition(".")[2]: label
        for key, label in words.labels.items()
        if key == "on" or key.startswith(("verb.", "word."))
    }
    spellings = [(name, [name]) for name in labels]
    spellings += [
        (name, label.casefold().split()) for name, label in labels.items() if label.strip()
    ]
    return sorted(spellings, key=lambda spelling: -len(spelling[1]))
