"""A table at one entry of its log."""

from typing import Any

from msgspec import Struct

from kozyr.errors import KozyrError, Reason
from kozyr.game import Deal, Game, Result, Row, Scene
from kozyr.storage.interface import Status

STAND_IN_DELAY = 2000
"""The least that a stand-in waits, so that its player has time to move and take the seat back."""

EMPTY_SCENE = Scene(())


class Settings(Struct, frozen=True):
    """How a table is run. Times here and throughout are in milliseconds."""

    move_time: int = 0
    max_timeouts: int = 3
    bot_delay: int = 0
    hints: bool = False


class Header(Struct, frozen=True, kw_only=True):
    """What a table is made with. It is stored, so its fields can only be added to."""

    id: str
    created: int
    application: str | None
    invite_code: str
    variant: str
    version: int
    seats: int
    options: dict[str, Any]
    settings: Settings
    seed: str
    rematch_seed: str  # drawn now, so that it is committed to before anyone adds entropy
    rig: tuple[Deal, ...] | None = None
    content: bytes = b""  # a digest of the request that made it, to tell a retry from a reuse


class Player(Struct, frozen=True, kw_only=True):
    seat: int
    name: str
    id: int | None = None  # names one person's occupancy; a bot has none
    seated_at: int = 0  # the entry that gave him this seat
    user_id: str = ""
    bot: str = ""
    entropy: str = ""
    generation: int = 0  # of his tokens; revoking them starts the next
    timeouts: int = 0  # in a row
    expected: bool = False
    resigned: bool = False
    removed: bool = False
    away: bool = False


class Ending(Struct, frozen=True):
    """Stored with the last move, so that an ended table can be read without its plugin."""

    scene: Scene = EMPTY_SCENE
    sheet: tuple[Row, ...] = ()
    result: Result | None = None


class Table(Struct, frozen=True):
    header: Header
    seats: int
    at: int  # when the last entry was made
    seq: int = 0
    status: Status = Status.WAITING
    players: tuple[Player, ...] = ()  # in seat order
    last_player_id: int = 0
    game: Game | None = None  # only while it is being played
    ending: Ending | None = None
    suspension: str = ""
    turn_seq: int = 0  # the entry that last changed the game
    turn_at: int = 0
    deadline: int | None = None
    rematch_id: str = ""

    @property
    def scene(self) -> Scene:
        if self.game:
            return self.game.scene
        return self.ending.scene if self.ending else EMPTY_SCENE

    def player_at(self, seat: int) -> Player | None:
        return next((player for player in self.players if player.seat == seat), None)

    def player_with(self, id: int) -> Player | None:
        for player in self.players:
            if player.id == id:
                return player
        return None

    def player_for(self, user_id: str) -> Player | None:
        return next((player for player in self.players if player.user_id == user_id), None)

    def game_in_play(self) -> Game:
        """The game, or the reason why nobody can move."""
        if self.game:
            return self.game
        self.check_open()
        free = self.seats - sum(not player.expected for player in self.players)
        message = f"The game has not started: it is waiting for {free} more to sit down."
        raise KozyrError(Reason.NOT_STARTED, message)

    def check_open(self) -> None:
        if self.ending:
            raise KozyrError(Reason.GAME_OVER, "The game is over.")
        if self.suspension:
            raise KozyrError(Reason.TABLE_SUSPENDED, f"The table is suspended. {self.suspension}")

    def deadline_given(self, serving_since: int) -> int | None:
        """The deadline, with a whole move's time granted anew after the server was down."""
        if self.deadline is None or self.at >= serving_since:
            return self.deadline
        return max(self.deadline, serving_since + self.header.settings.move_time)

    def next_turn(self, serving_since: int) -> tuple[int, Player] | None:
        """When a bot or the clock next moves for a seat, and whose seat it is."""
        if not self.game:
            return None
        deadline = self.deadline_given(serving_since)
        turns = [
            (due, player.seat)
            for player in [self.players[seat] for seat in self.game.waiting_for]
            if (due := self._bot_due(player) if player.bot else deadline) is not None
        ]
        if not turns:
            return None
        due, seat = min(turns)
        return due, self.players[seat]

    def _bot_due(self, player: Player) -> int:
        settings = self.header.settings
        grace = min(STAND_IN_DELAY, settings.move_time) if player.away else 0
        return self.turn_at + max(settings.bot_delay, grace)
