"""The one place where a game ends: by its result, by forfeit, or by being aborted."""

from contextlib import suppress

from msgspec.structs import replace

from kozyr.game import Game, Result
from kozyr.plugins.gateway import PluginCall, PluginFailedError
from kozyr.storage.interface import Status
from kozyr.table.model import Ending, Table
from kozyr.table.outcomes import ends_match
from kozyr.table.sheets import sheet_of

FORFEIT = "forfeit"


def ending_of(table: Table, game: Game | None) -> Ending | None:
    """How the game ends, if the action that led to `table` and `game` has ended it."""
    if table.ending:
        return None
    header = table.header
    if table.status is Status.ABORTED:
        # A table whose rules fail must still be able to end.
        with suppress(PluginFailedError), PluginCall(header.variant, header.id):
            return _ending(game, None) if game else Ending()
        return Ending()
    if not game or not (game.result or header.settings.end_on_forfeit):
        return None
    with PluginCall(header.variant, header.id):
        result = game.result or _result_by_forfeit(table, game)
        return _ending(game, result) if result else None


def end(table: Table, ending: Ending, at: int) -> Table:
    status = Status.FINISHED if ending.result else Status.ABORTED
    table = replace(table, status=status, ending=ending, game=None, suspension="", start_time=None)
    pause = table.header.match.auto_advance
    if pause is not None and ending.result and not ends_match(table):
        return replace(table, next_game_time=at + pause)
    return table


def _ending(game: Game, result: Result | None) -> Ending:
    rules, sheet, played_out = game.rules, sheet_of(game), game.result is not None
    return Ending(
        game.scene,
        sheet.rows,
        result,
        tuple(rules.seats_by_team()),
        sheet.columns,
        sheet.low_scores_win,
        carry=tuple(game.next_carry()) if played_out and game.setup.variant.house_rules else (),
        ends_match=played_out and rules.ends_match(game.state),
    )


def _result_by_forfeit(table: Table, game: Game) -> Result | None:
    forfeited = {player.seat for player in table.players if player.forfeited}
    if not forfeited:
        return None
    seats = range(table.seats)
    teams = game.rules.seats_by_team() or [(seat,) for seat in seats]
    sides = [side for side in teams if not forfeited.issuperset(side)]
    if len(sides) > 1:
        return None
    winners = sides[0] if sides else ()
    return Result(
        places=tuple(1 if seat in winners else max(len(winners), 1) + 1 for seat in seats),
        reason=FORFEIT,
        scores=game.scene.scores,
        losers=tuple(seat for seat in seats if seat not in winners),
    )
