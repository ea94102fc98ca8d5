"""`kozyr demo`: a whole game on a private server, played through real calls."""

import random
import secrets
from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from kozyr.cli.common import PluginFiles, fail, new_command
from kozyr.cli.plugin_faults import reporting_faults
from kozyr.cli.selection import choose_game
from kozyr.cli.table_flags import OptionFlags, RuleFlags, read_options, read_rules
from kozyr.cli.terminal import flags
from kozyr.cli.terminal.display import Display
from kozyr.cli.terminal.score_sheet import print_ending
from kozyr.cli.terminal.text import new_console
from kozyr.v1.game_service_pb2 import GetScoreSheetRequest, JoinTableResponse
from kozyr.v1.table_pb2 import Event, Move, State
from kozyr_client import Client, private_server

_MOST_MOVES = 20_000
_LONGEST_LINE = 12  # events

app = new_command()


@app.command()
def demo(
    variant: flags.VariantId = None,
    seats: flags.Seats = 0,
    options: OptionFlags = None,
    rule: RuleFlags = None,
    seed: Annotated[str | None, typer.Option(help="Any text, to repeat a game.")] = None,
    plugins: PluginFiles = None,
    language: flags.LanguageFlag = None,
) -> None:
    """Play a whole game on a private server, and show it."""
    console, chosen = new_console(), read_options(options)
    language, seed = flags.choose_language(language), seed or secrets.token_hex(4)
    variant, rules = choose_game(variant, read_rules(rule), plugins)
    with (
        flags.plain_failures(),
        private_server("--bot-workers=0", *flags.plugin_flags(plugins)) as server,
        reporting_faults(server, plugins or ()),
        Client(server.address, language=language) as client,
    ):
        table = client.create_table(variant, seats, chosen, house_rules=rules, rig={"seed": seed})
        state = client.get_state(table)
        display = Display(client.list_variants()[state.variant], console, language, rules)
        names = [*display.label("demo_names").split(), *[""] * state.seats][: state.seats]
        players = [client.join_table(table.invite_code, name) for name in names]
        console.print(display.say("demo", title=display.title().plain, name=names[0]), style="bold")
        console.print(display.say("seed", seed=seed), style="dim", end="\n\n")
        state = _play(console, display, client, players, random.Random(seed))
        print_ending(console, display, client.send(GetScoreSheetRequest(), table), state)


def _play(
    console: Console,
    display: Display,
    client: Client,
    players: Sequence[JoinTableResponse],
    chance: random.Random,
) -> State:
    """Each seat reads its own state and picks from `legal_moves`. The first also watches."""
    state, line = State(), list[Event]()
    latest = moves = 0
    for update in client.watch_table(players[0], after_seq=0):
        state = update.state
        display.learn_names(state)
        _narrate(console, display, update.events, line)
        if state.seq < latest or not state.waiting_for:
            continue
        if (moves := moves + 1) > _MOST_MOVES:
            fail(f"The game has not ended after {_MOST_MOVES} moves. Try `kozyr check`.")
        player = players[state.waiting_for[0]]
        view = client.get_state(player)
        latest = client.make_move(player, _choose(view.legal_moves, chance), seen=view).state.seq
    return state


def _choose(moves: Sequence[Move], chance: random.Random) -> Move:
    """At random, but a card rather than a pass, and a small number rather than a large one."""
    if cards := [move for move in moves if move.cards]:
        return chance.choice(cards)
    return chance.choices(moves, [0.6**at for at in range(len(moves))])[0]


def _narrate(
    console: Console, display: Display, events: Sequence[Event], line: list[Event]
) -> None:
    """Plain moves run on in `line`, until one has consequences, such as the end of a trick."""
    if len(events) <= 1 and len(line) < _LONGEST_LINE:
        line += events
        return
    paragraphs = [[*line, *events[:2]]] if line else []
    rest = events[2:] if line else events
    paragraphs += [list(alike) for _, alike in groupby(rest, key=lambda event: event.kind)]
    for paragraph in paragraphs:
        sentences = Text(". ").join(map(display.event, paragraph)) + "."
        console.print(sentences, soft_wrap=not console.is_terminal)
    line.clear()
