"""A variant that labels anything in English must label all that a frontend will meet."""

from collections.abc import Iterator
from string import Formatter

from kozyr.game import Event, Game, Variant
from kozyr.game.moves import is_common_word
from kozyr.testing.conformance.faults import FaultError
from kozyr.testing.conformance.playouts import able_seats

_KINDS = ("verb.", "word.", "zone.", "event.")


class LabelCheck:
    def __init__(self, variant: Variant) -> None:
        self._labels = variant.labels
        self._english = self._labels.get("en", {})
        self._wanted = any(key.startswith(_KINDS) for key in self._english)
        self._fitted: set[tuple[str, ...]] = set()

    def check(self, game: Game) -> None:
        if self._wanted and (missing := set(_keys(game)).difference(self._english)):
            raise FaultError(f"There is no English label for {', '.join(sorted(missing))}.")
        for event in game.events:
            if (shape := (event.kind, *event.values)) not in self._fitted:
                self._check_templates(event)
                self._fitted.add(shape)

    def _check_templates(self, event: Event) -> None:
        key = f"event.{event.kind}"
        for language, texts in self._labels.items():
            for _, name, _, _ in Formatter().parse(texts.get(key, "")):
                if name is not None and name not in ("seat", "cards", "count", *event.values):
                    raise FaultError(
                        f"The {language} label {key} uses {{{name}}}, which the event lacks."
                    )


def _keys(game: Game) -> Iterator[str]:
    yield from (f"zone.{zone.name}" for zone in game.scene.zones)
    yield from (f"event.{event.kind}" for event in game.events)
    moves = [move for seat in able_seats(game) for move in game.legal_moves(seat)]
    yield from {f"verb.{move.verb}" for move in moves}
    words = {word for move in moves for word in move.words}
    yield from (f"word.{word}" for word in words if not is_common_word(word))
