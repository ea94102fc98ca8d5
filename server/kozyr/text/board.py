"""A whole table in words, for a frontend that has only text: a chat, a shell, a screen reader."""

from collections.abc import Iterator, Mapping, Sequence

from kozyr.game import Layout, SceneView, write_cards
from kozyr.game.views import ZoneView
from kozyr.text.wording import Names, Verbatim, Wording


def board_text(
    wording: Wording, names: Names, view: SceneView, teams: Sequence[Sequence[int]] = ()
) -> str:
    """The title and facts, a line for each player, and then the zones that belong to nobody."""
    board = _Board(wording, names, view)
    partners = [wording.say("board.team", {"team": tuple(team)}, names) for team in teams]
    paragraphs = [
        [wording.label("title"), " · ".join(board.facts(view.facts))],
        [*[" · ".join(board.player(seat)) for seat in sorted(names)], *partners],
        [*board.zones(None)],
    ]
    return "\n\n".join(filter(None, ["\n".join(filter(None, lines)) for lines in paragraphs]))


def card_faces(wording: Wording, view: SceneView) -> dict[str, str]:
    return {card.text: wording.cards(card.text) for zone in view.zones for card in zone.cards}


class _Board:
    def __init__(self, wording: Wording, names: Names, view: SceneView) -> None:
        self._wording, self._names, self._view = wording, names, view

    def player(self, seat: int) -> Iterator[str]:
        yield self._wording.name(seat, self._names)
        if self._view.scores:
            yield self._wording.say("board.score", {"score": str(self._view.scores[seat])})
        if self._view.players:
            yield from self.facts(self._view.players[seat])
        yield from self.zones(seat)

    def facts(self, facts: Mapping[str, str]) -> Iterator[str]:
        for name, value in facts.items():
            label = self._wording.label(f"fact.{name}")
            if value == "true":
                yield label
            elif value != "false":
                yield f"{label}: {self._wording.write(name, value, None, self._names)}"

    def zones(self, seat: int | None) -> Iterator[str]:
        zones = [zone for zone in self._view.zones if zone.seat == seat and zone.count]
        for name in dict.fromkeys(zone.name for zone in zones):
            contents = ", ".join([self._zone(zone) for zone in zones if zone.name == name])
            yield f"{self._wording.label(f'zone.{name}')}: {contents}"

    def _zone(self, zone: ZoneView) -> str:
        seen = zone.cards[-1:] if zone.layout is Layout.PILE else zone.cards
        if zone.layout is Layout.OVERLAP:
            text = "/".join([self._wording.cards(card.text) for card in seen])
        else:
            text = self._wording.cards(write_cards(seen))
        if hidden := zone.count - len(seen):
            shown = {"cards": Verbatim(text)} if seen else {}
            text = self._wording.say("board.hidden", {**shown, "count": str(hidden)})
        facts = ", ".join(self.facts(zone.facts))
        return f"{text} ({facts})" if facts else text
