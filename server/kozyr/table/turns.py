"""What happens with nobody calling: a bot's move, a timeout, or a game that starts by itself."""

from collections.abc import Hashable

from kozyr.bots.roster import default_bot
from kozyr.game import Game
from kozyr.plugins.gateway import PluginCall
from kozyr.table import actions, clock, lobby
from kozyr.table.commands import AskBot, Command, Decision, OpenNextGame, WakeAt
from kozyr.table.model import Player, Table


class Tick(Command, frozen=True):
    """Time has passed: do the one thing that is due."""

    in_service: bool = True  # False during an outage, when a player may have had no way to move

    def decide(self, table: Table, now: int) -> Decision:
        if table.suspension:
            return None
        due = clock.next_due(table)
        if due is None or (due > now and table.frozen_time is None):
            return WakeAt(due)
        if table.ending:
            return OpenNextGame()
        if not (turn := clock.next_turn(table)):
            return lobby.start_with_bots(table)
        _, player = turn
        if table.bot_side_move and table.bot_side_move[0] == player.seat:
            return actions.BotMove(player.seat, table.bot_side_move[1].text)
        if player.bot:
            return AskBot(player.seat)
        return _timeout(table, player) if self.in_service or table.frozen_time else None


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
        if table.start_time is None and table.next_game_time is None:
            table.game_in_play()
        return actions.AdvanceClock(self.by)


def _timeout(table: Table, player: Player) -> actions.Timeout:
    game, header = table.game_in_play(), table.header
    with PluginCall(header.variant, header.id):
        move = game.rules.fallback(game.state, player.seat)
    absent = not header.settings.move_time  # with no clock, only an absent player is timed
    too_many = 0 < header.settings.max_timeouts <= player.timeouts + 1
    stand_in = default_bot(game.setup.variant) if absent or too_many else ""
    return actions.Timeout(player.seat, move.text, stand_in)
