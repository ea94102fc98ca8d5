"""Draws a table from its zones, facts and legal moves."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from kozyr.cli.terminal.choices import numbered
from kozyr.cli.terminal.words import SEAT_FACTS, SUIT_SYMBOLS, Words, is_red
from kozyr.v1.table_pb2 import LAYOUT_OVERLAP, LAYOUT_PILE, Player, State, Zone

_FELT = "grey93 on color(22)"
_RIM = "color(180)"


def draw_table(words: Words, state: State) -> Panel:
    """The felt: the facts, a line for each seat, and the cards that lie between them."""
    parts: list[RenderableType] = (
        [Columns(_facts(words, state), padding=(0, 3))] if state.facts else []
    )
    parts.append(_seats(words, state))
    if shared := _shared(words, [zone for zone in state.zones if not zone.HasField("seat")]):
        parts += ["", Columns(shared, padding=(0, 3))]
    title = [words.say("title"), *([words.say("rigged")] if state.rigged else [])]
    panel = Panel(Group(*parts), box.ROUNDED, title=words.listed(title), title_align="left")
    if words.coloured:
        panel.style, panel.border_style = _FELT, f"bold {_RIM}"
    return panel


def draw_hand(words: Words, state: State, width: int) -> Columns:
    """The viewer's own cards, large if they fit a row. Those that no move plays are greyed."""
    seat = state.seat if state.HasField("seat") else None
    zones = [zone for zone in state.zones if zone.name == "hand" and zone.seat == seat]
    large = words.coloured and sum(zone.count for zone in zones) * 6 <= width
    playable = {card for move in state.legal_moves for card in move.cards}
    cards = []
    for zone in zones:
        for card in zone.cards:
            dull = bool(playable) and card not in playable
            cards.append(_large(words, card, dull) if large else _chip(words, card, dull))
        cards += [_backs(words, 3 if large else 1) for _ in range(zone.count - len(zone.cards))]
    return Columns(cards, padding=(0, 1))


def draw_moves(words: Words, state: State) -> Columns:
    moves = [
        Text.assemble((f"{number:>2} ", "bold cyan"), words.move(move))
        for number, move in numbered(state).items()
    ]
    return Columns(moves, padding=(0, 2))


def _facts(words: Words, state: State) -> Iterator[Text]:
    """Red ink is lost on green, so a suit is given its name instead."""
    for name in words.in_order(state.facts.keys() - SEAT_FACTS):
        for fact in words.facts({name: state.facts[name]}):
            key = f"fact.{name}.{state.facts[name]}"
            named = key in words.labels and state.facts[name] in SUIT_SYMBOLS
            yield Text(f"{fact} {words.label(key)}", "bold") if named else Text(fact.plain)


def _seats(words: Words, state: State) -> Table:
    zones = [zone for zone in state.zones if zone.HasField("seat")]
    # Hands come first. A zone of face-up cards gets a heading; one that is never seen is a count.
    open_names = list(dict.fromkeys(z.name for z in zones if z.cards and z.name != "hand"))
    players = {player.seat: player for player in state.players}
    facts = words.in_order({name for player in state.players for name in player.facts})
    numbers = [n for n in facts if all(p.facts.get(n) != "true" for p in state.players)]

    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="italic not bold")
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    heads = [f"zone.{name}" for name in ("hand", *open_names)] if zones else []
    heads += [f"fact.{name}" for name in numbers] + (["score"] if state.scores else [])
    for head in heads:
        table.add_column(Text(words.label(head)), overflow="fold")
    table.add_column(overflow="fold")
    table.show_header = bool(heads)

    for seat in range(state.seats):
        if (player := players.get(seat)) is None:
            table.add_row("", Text(words.label("free"), "italic"))
            continue
        own = [zone for zone in zones if zone.seat == seat]
        cells = [_hand(words, state, own)] if zones else []
        cells += [_zones(words, [z for z in own if z.name == name]) for name in open_names]
        cells += [words.value(name, player.facts.get(name, "")) for name in numbers]
        cells += [Text(str(state.scores[seat]), "bold")] if state.scores else []
        flags = {name: fact for name, fact in player.facts.items() if name not in numbers}
        piles = [z for z in own if z.name not in ("hand", *open_names) and z.count]
        notes = [Text(words.label(key)) for key in _notes(state, player)] + words.facts(flags)
        if "tricks" not in player.facts:  # or else the pile only repeats that number
            notes += [Text(f"{words.label(f'zone.{z.name}')}: {z.count}") for z in piles]
        turn = ("►" if words.fancy else ">") if seat in state.waiting_for else " "
        table.add_row(Text(turn, "bold yellow"), words.name(seat), *cells, words.listed(notes))
    return table


def _hand(words: Words, state: State, own: Sequence[Zone]) -> Text:
    hands = [zone for zone in own if zone.name == "hand"]
    count = sum(zone.count for zone in hands)
    mine = state.HasField("seat") and all(zone.seat == state.seat for zone in hands)
    shown = [] if mine else [_chip(words, card) for zone in hands for card in zone.cards]
    return Text(" ").join([_backs(words, 1), Text(str(count)), *shown]) if count else Text()


def _notes(state: State, player: Player) -> Iterator[str]:
    if state.HasField("seat") and player.seat == state.seat:
        yield "you"
    elif player.expected:
        yield "expected"
    elif not (player.connected or player.bot or state.HasField("result")):
        yield "offline"
    if player.resigned or player.away:
        yield "resigned" if player.resigned else "away"
    yield from (f"fact.{role}" for role in SEAT_FACTS if state.facts.get(role) == str(player.seat))


def _shared(words: Words, zones: Sequence[Zone]) -> list[Text]:
    names = dict.fromkeys(zone.name for zone in zones if zone.count)
    piles = {zone.name for zone in zones if zone.layout == LAYOUT_PILE or zone.mirror}
    return [
        Text.assemble(
            (words.label(f"zone.{name}"), "italic"),
            " ",
            _zones(words, [zone for zone in zones if zone.name == name]),
        )
        for name in sorted(names, key=lambda name: name not in piles)
    ]


def _zones(words: Words, zones: Sequence[Zone]) -> Text:
    return Text("  ").join(_zone(words, zone) for zone in zones if zone.count)


def _zone(words: Words, zone: Zone) -> Text:
    seen = zone.cards[-1:] if zone.layout == LAYOUT_PILE else zone.cards
    parts = [Text("" if zone.layout == LAYOUT_OVERLAP else " ").join(_chip(words, c) for c in seen)]
    if len(seen) < zone.count:
        parts += [Text(f"({zone.count})")] if seen else [_backs(words, 1), Text(str(zone.count))]
    for name, fact in sorted(zone.facts.items()):
        parts += words.facts({name: fact}) if fact.isdecimal() else [words.value(name, fact)]
    return Text(" ").join(filter(None, parts))


def _chip(words: Words, card: str, dull: bool = False) -> Text:
    face = "".join(words.face(card))
    return Text.assemble((f"{face:>3} ", _paper(card, dull)) if words.coloured else f"[{face}]")


def _large(words: Words, card: str, dull: bool) -> Text:
    rank, suit = words.face(card)
    return Text(f"{rank:<5}\n{suit:^5}\n{rank:>5}", _paper(card, dull))


def _backs(words: Words, height: int) -> Text:
    if not words.coloured:
        return words.backs(2)
    rows = [words.backs(2 if height == 1 else 5).plain] * height
    return Text.assemble(("\n".join(rows), "color(153) on color(25)"))


def _paper(card: str, dull: bool) -> str:
    ink = "color(160)" if is_red(card) else "color(16)"
    return f"bold {ink} on color({246 if dull else 231})"
