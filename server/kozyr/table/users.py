"""Commands with which an application manages its users."""

from kozyr.bots.roster import RANDOM, default_bot
from kozyr.table import actions
from kozyr.table.commands import Command, Decision, Who
from kozyr.table.match_outcomes import is_between_games
from kozyr.table.model import Table


class RevokeSeatTokens(Command, frozen=True):
    who: Who

    def decide(self, table: Table, now: int) -> Decision:
        player = self.who.at(table)
        return actions.RevokeTokens(player.seat, player.generation + 1)


class EraseUser(Command, frozen=True):
    user_id: str
    replacement_id: str

    def decide(self, table: Table, now: int) -> Decision:
        # A user has one player id for each time that he sat down.
        ever_seated = [player for _, players in table.rosters for player in players]
        ids = {each.id for each in ever_seated if each.id and each.user_id == self.user_id}
        bot = default_bot(table.variant) if table.variant else RANDOM
        if not ids:
            return None
        erase = actions.Erase(tuple(sorted(ids)), bot, self.replacement_id)
        seated = table.player_for(self.user_id)
        quits = seated and not seated.quit_match and is_between_games(table)
        return [actions.QuitMatch(seated.seat), erase] if seated and quits else erase
