"""What happens with nobody calling: a bot's move, a timeout, or a game that starts by itself."""

from collections.abc import Hashable

from kozyr.bots.roster import default_bot
from kozyr.game import Game
from kozyr.plugins.gateway import PluginCall
from kozyr.table import actions, clock, lobby, matches
from kozyr.table.commands import AskBot, Command, Decision, OpenNextGame, WakeAt
from kozyr.table.model import Player, Table


class Tick(Command, frozen=True):
    """Time has passed: do the one thing that is due."""

    in_service: bool = True  # False during an outage, when a player may have had no way to move
    watched: bool = False  # a match of bots alone advances only if it is

    def decide(self, table: Table, now: int) -> Decision:
        if table.suspension:
            return None
        time = now if table.frozen_time is None else table.frozen_time
        if self.watched and table.next_game_time is not None and table.next_game_time <= time:
            return OpenNextGame()
        due = clock.next_due(table)
        if due is None or (due > now and table.frozen_time is None):
            return WakeAt(due)
        may_time_out = self.in_service or table.frozen_time is not None
        if table.next_game_time is not None:
            return OpenNextGame()
        if table.start_time is not None:
            return lobby.start_with_bots(table)
        if not (turn := clock.next_turn(table)):
            return matches.without_the_absent(table) if may_time_out else None
        _, player = turn
        if table.bot_side_move and table.bot_side_move[0] == player.seat:
            return actions.BotMove(player.seat, table.bot_side_move[1].text)
        if player.bot:
            return AskBot(player.seat)
        return _timeout(table, player) if may_time_out else None


class BotChoice(Command, frozen=True):
    """The answer to an `AskBot`. It is dropped if the game or the seat's player has changed."""

    game: Game
    seat: int
    bot: str
    text: str

    def decide(self, table: Table, now: int) -> Decision:
        unchanged = table.game is self.game and table.players[self.seat].bot == self.bot
        return actions.BotMove(self.seat, self.text) if unchanged else None

    @property
    def kind(self) -> Hashable:
        return self.seat, self.text


class AdvanceClock(Command, frozen=True):
    by: int

    def decide(self, table: Table, now: int) -> Decision:
        if (table.start_time, table.next_game_time, table.deadline) == (None, None, None):
            table.game_in_play()
        return actions.AdvanceClock(self.by)


def _timeout(table: Table, player: Player) -> actions.Timeout | actions.Abort:
    game, header = table.game_in_play(), table.header
    with PluginCall(header.variant, header.id):
        move = game.rules.fallback(game.state, player.seat)
    absent = not header.settings.move_time  # with no clock, only an absent player is timed
    too_many = 0 < header.settings.max_timeouts <= player.timeouts + 1
    stand_in = default_bot(game.setup.variant) if absent or too_many else ""
    people = [each for each in table.players if each.id]
    if header.match.auto_advance is not None and header.game_number > 1:
        nobody_came = all(each.expected and not each.resigned for each in people)
        all_were_called = all(each.timeouts or each is player for each in people)
        if nobody_came and (all_were_called or (stand_in and header.settings.end_on_forfeit)):
            return actions.Abort(actions.ABANDONED)
    return actions.Timeout(player.seat, move.text, stand_in)
