"""The players that the server supplies."""

from kozyr.bots.chooser import Bots
from kozyr.bots.roster import best_bot, bot_names, default_bot

__all__ = ["Bots", "best_bot", "bot_names", "default_bot"]
