"""The one place where a game ends: by its result, by forfeit, or by being aborted."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from kozyr.game import Game, Result
from kozyr.plugins.gateway import PluginCall, PluginFailedError
from kozyr.storage.interface import Status
from kozyr.table import scoring, seating
from kozyr.table.model import Ending, Outcome, Player, Table
from kozyr.table.scoring import FORFEIT
from kozyr.table.sheets import sheet_of


def ending_of(table: Table, game: Game | None) -> Ending | None:
    """How the game ends, if the action that led to `table` and `game` has ended it."""
    if table.ending:
        return None
    header = table.header
    if table.status is Status.ABORTED:
        # A table whose rules fail must still be able to end.
        with suppress(PluginFailedError), PluginCall(header.variant, header.id):
            return _ending(game) if game else Ending()
        return Ending()
    if not game or not (game.result or any(player.forfeited for player in table.players)):
        return None
    with PluginCall(header.variant, header.id):
        return finish(table, game)


def finish(table: Table, game: Game) -> Ending | None:
    """None while the game goes on. This calls the plugin."""
    sides = game.rules.seats_by_team() or [(seat,) for seat in range(table.seats)]
    if game.result:
        result, outcomes = scoring.judged(game.result, table.everyone, sides)
        return _ending(game, result, outcomes)
    gone = {player.seat for player in table.players if _has_gone(table, player)}
    finished = {player.seat for player in table.players if player.has_finished}
    # A bot plays on for a partner who has finished, or going out would lose him the game.
    left = [side for side in sides if not (gone.issuperset(side) or finished.issuperset(side))]
    if not gone or len(left) > 1:
        return None
    # Only a stand-in holds the last side's seats, perhaps. A resignation concedes to it even so,
    # or resigning during an opponent's absence would turn a loss into a double forfeit.
    for seat in {seat for side in left for seat in side} - gone:
        table = seating.change(table, seat, away=False)
    result, outcomes = scoring.judged(_result_so_far(game, left), table.everyone, sides)
    return _ending(game, result, outcomes)


def with_finished_seats(table: Table, game: Game) -> Table:
    """A seat whose game is over keeps its place, or its forfeit, whatever its player does later."""
    for seat in game.settled_places:
        if not (player := table.players[seat]).has_finished:
            table = seating.change(table, seat, finished_by_forfeit=player.forfeited)
    return table


def end(table: Table, ending: Ending) -> Table:
    status = Status.FINISHED if ending.result else Status.ABORTED
    # An ended game is loaded without its rules, so nothing that they gave may remain.
    players = tuple(replace(player, finished_by_forfeit=None) for player in table.players)
    former = tuple(replace(player, finished_by_forfeit=None) for player in table.former)
    return replace(
        table,
        status=status,
        ending=ending,
        players=players,
        former=former,
        game=None,
        suspension="",
        start_time=None,
    )


def _has_gone(table: Table, player: Player) -> bool:
    """A player with a stand-in may yet come back, unless the table is to `end_on_forfeit`."""
    may_come_back = player.away and not (
        player.has_finished or table.header.settings.end_on_forfeit
    )
    return player.forfeited and not may_come_back


def _result_so_far(game: Game, left: scoring.Sides) -> Result:
    """The side that is left takes the best place that nobody has settled on."""
    rules, seats = game.rules, range(game.rules.seats)
    settled = {} if rules.seats_by_team() else game.settled_places
    taken = sorted(settled.values())
    best = next((n for n, place in enumerate(taken, 1) if place > n), len(taken) + 1)
    winners = left[0] if left else ()
    return Result(
        places=tuple(settled.get(s, best if s in winners else len(seats) + 1) for s in seats),
        reason=FORFEIT,
        scores=game.scene.scores,
        settlement=rules.settlement_so_far(game.state),
    )


def _ending(game: Game, result: Result | None = None, outcomes: Sequence[Outcome] = ()) -> Ending:
    rules, sheet = game.rules, sheet_of(game)
    # What the rules award for the cards as they lie is void once a forfeit has changed who won.
    stands = bool(game.result and result and _same_order(game.result, result))
    return Ending(
        game.scene,
        sheet.rows,
        result,
        tuple(rules.seats_by_team()),
        sheet.columns,
        sheet.low_scores_win,
        carry=tuple(game.next_carry()) if stands and game.setup.variant.house_rules else (),
        ends_match=stands and rules.ends_match(game.state),
        outcomes=tuple(outcomes),
    )


def _same_order(played: Result, judged: Result) -> bool:
    ranked = sorted(zip(played.places, judged.places, strict=True))
    now = [place for _, place in ranked]
    return played.reason == judged.reason and now == sorted(now)
