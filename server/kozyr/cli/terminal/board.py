"""Draws a table from its zones, facts and legal moves."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from kozyr.cli.terminal.display import SUIT_SYMBOLS, Display, is_red
from kozyr.v1.table_pb2 import LAYOUT_OVERLAP, LAYOUT_PILE, Move, Player, State, Zone

_FELT = "grey93 on color(22)"
_RIM = "color(180)"


def draw_table(display: Display, state: State) -> Panel:
    """The felt: the facts, a line for each seat, and the cards that lie between them."""
    parts: list[RenderableType] = (
        [Columns(_facts(display, state), padding=(0, 3))] if state.facts else []
    )
    parts.append(_seats(display, state))
    if shared := _shared(display, [zone for zone in state.zones if not zone.HasField("seat")]):
        parts += ["", Columns(shared, padding=(0, 3))]
    title = [display.title(), *([display.say("rigged")] if state.rigged else [])]
    if state.notice:
        parts.append(Text.assemble(display.sentence(state.notice), style="bold yellow"))
    panel = Panel(Group(*parts), box.ROUNDED, title=display.listed(title), title_align="left")
    if display.coloured:
        panel.style, panel.border_style = _FELT, f"bold {_RIM}"
    return panel


def draw_hand(display: Display, state: State, width: int) -> Columns:
    """The viewer's own cards, large if they fit a row. Those that no move plays are greyed."""
    seat = state.seat if state.HasField("seat") else None
    zones = [zone for zone in state.zones if zone.name == "hand" and zone.seat == seat]
    large = display.coloured and sum(zone.count for zone in zones) * 6 <= width
    playable = {card for move in state.legal_moves for card in move.cards}
    cards = []
    for zone in zones:
        for card in zone.cards:
            dull = bool(playable) and card not in playable
            cards.append(_large(display, card, dull) if large else _chip(display, card, dull))
        cards += [_backs(display, 3 if large else 1) for _ in range(zone.count - len(zone.cards))]
    return Columns(cards, padding=(0, 1))


def numbered(state: State) -> dict[str, Move]:
    """The legal moves by the number to type. Bids go by their own, or `1` would bid 0."""
    moves = state.legal_moves
    own = {m.words[0]: m for m in moves if len(m.words) == 1 and m.words[0].isdecimal()}
    if len(own) == len(moves):
        return own
    return {str(number): move for number, move in enumerate(moves, 1)}


def draw_moves(display: Display, state: State) -> Group:
    """The legal moves, and why others are barred. A card's reason is told when it is tried."""
    moves = [
        Text.assemble((f"{number:>2} ", "bold cyan"), display.move(move))
        for number, move in numbered(state).items()
    ]
    reasons = dict.fromkeys(barred.reason for barred in state.barred_moves if not barred.move.cards)
    notes = [Text.assemble("   ", display.sentence(reason), style="dim") for reason in reasons]
    return Group(Columns(moves, padding=(0, 2)), *notes)


def _facts(display: Display, state: State) -> Iterator[Text]:
    """Red ink is lost on green, so a suit is given its name instead."""
    for name in display.in_order(state.facts.keys() - set(display.variant.seat_facts)):
        for fact in display.facts({name: state.facts[name]}):
            key = f"fact.{name}.{state.facts[name]}"
            named = key in display.labels and state.facts[name] in SUIT_SYMBOLS
            yield Text(f"{fact} {display.label(key)}", "bold") if named else Text(fact.plain)


def _seats(display: Display, state: State) -> Table:
    zones = [zone for zone in state.zones if zone.HasField("seat")]
    # Hands come first. A zone of face-up cards gets a heading; one that is never seen is a count.
    open_names = list(dict.fromkeys(z.name for z in zones if z.cards and z.name != "hand"))
    players = {player.seat: player for player in state.players}
    facts = display.in_order({name for player in state.players for name in player.facts})
    numbers = [n for n in facts if all(p.facts.get(n) != "true" for p in state.players)]

    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="italic not bold")
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    heads = [f"zone.{name}" for name in ("hand", *open_names)] if zones else []
    heads += [f"fact.{name}" for name in numbers] + (["score"] if state.scores else [])
    for head in heads:
        table.add_column(Text(display.label(head)), overflow="fold")
    table.add_column(overflow="fold")
    table.show_header = bool(heads)

    for seat in range(state.seats):
        if (player := players.get(seat)) is None:
            table.add_row("", Text(display.label("free"), "italic"))
            continue
        own = [zone for zone in zones if zone.seat == seat]
        cells = [_hand(display, state, own)] if zones else []
        cells += [_zones(display, [z for z in own if z.name == name]) for name in open_names]
        cells += [display.value(name, player.facts.get(name, "")) for name in numbers]
        cells += [Text(str(state.scores[seat]), "bold")] if state.scores else []
        flags = {name: fact for name, fact in player.facts.items() if name not in numbers}
        piles = [z for z in own if z.name not in ("hand", *open_names) and z.count]
        notes = [
            Text(display.label(key)) for key in _notes(display, state, player)
        ] + display.facts(flags)
        if "tricks" not in player.facts:  # or else the pile only repeats that number
            notes += [Text(f"{display.label(f'zone.{z.name}')}: {z.count}") for z in piles]
        turn = ("►" if display.fancy else ">") if seat in state.waiting_for else " "
        table.add_row(Text(turn, "bold yellow"), display.name(seat), *cells, display.listed(notes))
    return table


def _hand(display: Display, state: State, own: Sequence[Zone]) -> Text:
    hands = [zone for zone in own if zone.name == "hand"]
    count = sum(zone.count for zone in hands)
    mine = state.HasField("seat") and all(zone.seat == state.seat for zone in hands)
    shown = [] if mine else [_chip(display, card) for zone in hands for card in zone.cards]
    return Text(" ").join([_backs(display, 1), Text(str(count)), *shown]) if count else Text()


def _notes(display: Display, state: State, player: Player) -> Iterator[str]:
    if state.HasField("seat") and player.seat == state.seat:
        yield "you"
    elif player.expected:
        yield "expected"
    elif not (player.connected or player.bot or state.HasField("result")):
        yield "offline"
    if player.resigned or player.away:
        yield "resigned" if player.resigned else "away"
    if state.HasField("seat") and state.seat != player.seat:
        yield from ("partner" for team in state.teams if {state.seat, player.seat} <= {*team.seats})
    roles = display.variant.seat_facts
    yield from (f"fact.{role}" for role in roles if state.facts.get(role) == str(player.seat))


def _shared(display: Display, zones: Sequence[Zone]) -> list[Text]:
    names = dict.fromkeys(zone.name for zone in zones if zone.count)
    piles = {zone.name for zone in zones if zone.layout == LAYOUT_PILE or zone.mirror}
    return [
        Text.assemble(
            (display.label(f"zone.{name}"), "italic"),
            " ",
            _zones(display, [zone for zone in zones if zone.name == name]),
        )
        for name in sorted(names, key=lambda name: name not in piles)
    ]


def _zones(display: Display, zones: Sequence[Zone]) -> Text:
    return Text("  ").join(_zone(display, zone) for zone in zones if zone.count)


def _zone(display: Display, zone: Zone) -> Text:
    seen = zone.cards[-1:] if zone.layout == LAYOUT_PILE else zone.cards
    parts = [
        Text("" if zone.layout == LAYOUT_OVERLAP else " ").join(_chip(display, c) for c in seen)
    ]
    if len(seen) < zone.count:
        parts += [Text(f"({zone.count})")] if seen else [_backs(display, 1), Text(str(zone.count))]
    for name, fact in sorted(zone.facts.items()):
        parts += display.facts({name: fact}) if fact.isdecimal() else [display.value(name, fact)]
    return Text(" ").join(filter(None, parts))


def _chip(display: Display, card: str, dull: bool = False) -> Text:
    face = "".join(display.face(card))
    return Text.assemble((f"{face:>3} ", _paper(card, dull)) if display.coloured else f"[{face}]")


def _large(display: Display, card: str, dull: bool) -> Text:
    rank, suit = display.face(card)
    return Text(f"{rank:<5}\n{suit:^5}\n{rank:>5}", _paper(card, dull))


def _backs(display: Display, height: int) -> Text:
    if not display.coloured:
        return display.backs(2)
    rows = [display.backs(2 if height == 1 else 5).plain] * height
    return Text.assemble(("\n".join(rows), "color(153) on color(25)"))


def _paper(card: str, dull: bool) -> str:
    ink = "color(160)" if is_red(card) else "color(16)"
    return f"bold {ink} on color({246 if dull else 231})"
