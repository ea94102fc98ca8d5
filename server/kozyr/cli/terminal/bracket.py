"""Shows a shoot-out: links as tables open, results as they close, and the bracket at the end."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kozyr.cli.terminal.text import inert
from kozyr_client import Access
from kozyr_client.shootout import Bracket, Entrant, Heat


class Announcer:
    """Says each thing once, however often it is shown the bracket."""

    def __init__(self, console: Console, web: str) -> None:
        self._console = console
        self._web = web
        self._said: set[object] = set()

    def announce(self, bracket: Bracket) -> None:
        for number, heats in enumerate(bracket.rounds):
            for table, heat in enumerate(heats):
                news = (number, table, heat.table_id, heat.replays, heat.suspension, *heat.ranking)
                if news not in self._said:
                    self._said.add(news)
                    for line in self._lines(bracket, _title(bracket, number, table), heat):
                        self._console.print(line, soft_wrap=True)  # a link must stay in one piece
        if bracket.finished:
            self._console.print("", _draw_bracket(bracket), "", _draw_places(bracket))

    def _lines(self, bracket: Bracket, title: str, heat: Heat) -> Iterator[Text]:
        head = (f"{title}: ", "bold")
        if heat.ranking:
            yield Text.assemble(head, _standing(bracket, heat))
        elif heat.suspension:
            yield Text.assemble(head, "suspended, and waiting. ", inert(heat.suspension))
        elif heat.table_id:
            seats = [_name(bracket, entrant) for entrant in heat.seats]
            yield Text.assemble(head, "playing: ", Text(", ").join(seats))
            links = [(_name(bracket, who), token) for who, token in heat.seat_tokens.items()]
            for name, token in [*links, (Text("Spectators"), heat.watch_token)]:
                link = Access(heat.table_id, token).link(self._web)
                yield Text.assemble("  ", name, "  ", inert(link, "cyan"))
        elif heat.replays:
            yield Text.assemble(head, "aborted or deleted, so it is played again, with new links.")


def draw_entrants(entrants: Sequence[Entrant]) -> Table:
    table = _table("Entrant", "Plays as")
    for entrant in entrants:
        kind = "person" if entrant.bot is None else f"{entrant.bot} bot".strip()
        table.add_row(inert(entrant.name), inert(kind))
    return table


def _draw_bracket(bracket: Bracket) -> Table:
    table = _table("Table", "Went on", "Went out")
    for number, heats in enumerate(bracket.rounds):
        for at, heat in enumerate(heats):
            ranked = [_ranked(bracket, heat, entrant) for entrant in heat.ranking]
            parts = (ranked[: heat.advance], ranked[heat.advance :])
            table.add_row(_title(bracket, number, at), *map(Text(", ").join, parts))
        table.add_section()
    return table


def _draw_places(bracket: Bracket) -> Table:
    table = _table("Place", "Entrant", "Prize")
    for place in bracket.places():
        style = "bold yellow" if place.place == 1 else None
        table.add_row(
            str(place.place), inert(place.entrant.name), str(place.prize or ""), style=style
        )
    return table


def _table(*heads: str) -> Table:
    table = Table(box=box.ROUNDED, border_style="dim")
    for head in heads:
        table.add_column(head, overflow="fold")
    return table


def _title(bracket: Bracket, number: int, table: int) -> str:
    heats = bracket.rounds[number]
    if len(heats) == 1:
        return "Final"
    return f"Round {number + 1}, " + ("bye" if heats[table].is_bye else f"table {table + 1}")


def _standing(bracket: Bracket, heat: Heat) -> Text:
    return Text("  ").join(
        Text.assemble(
            f"{rank}. ", _ranked(bracket, heat, entrant), style="green" * (rank <= heat.advance)
        )
        for rank, entrant in enumerate(heat.ranking, 1)
    )


def _ranked(bracket: Bracket, heat: Heat, entrant: int) -> Text:
    notes = [str(heat.scores[heat.seats.index(entrant)])] if heat.scores else []
    notes += ["forfeit"] if entrant in heat.forfeits else []
    return _name(bracket, entrant) + (f" ({', '.join(notes)})" if notes else "")


def _name(bracket: Bracket, entrant: int | None) -> Text:
    return Text("a filler bot") if entrant is None else inert(bracket.entrants[entrant].name)
