"""A table at one entry of its log."""

from bisect import bisect_right
from operator import attrgetter, itemgetter

from msgspec import Struct
from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.game import Column, Game, Move, Result, Row, Scene, Variant
from kozyr.storage.interface import Status
from kozyr.table.header import Header, Json

EMPTY_SCENE = Scene(())


class Standing(Struct, frozen=True, array_like=True):
    wins: int = 0
    losses: int = 0
    score: int = 0
    settlement: int = 0


NO_GAMES = Standing()


class Outcome(Struct, frozen=True, array_like=True):
    """How a game or a match ended for one who played it."""

    place: int
    forfeited: bool = False
    won: bool = False
    lost: bool = False
    score: int = 0
    settlement: int = 0


class Player(Struct, frozen=True, kw_only=True):
    seat: int
    name: str
    display_name: str
    id: int | None = None  # a new one each time a person sits down; a bot has none
    previous_id: int | None = None  # the same person's id at the table before this one
    removed_id: int | None = None  # id of the removed player whose seat this bot plays
    seated_at: int = 0  # seq of the entry that gave the player this seat
    user_id: str = ""
    person: str = ""  # a digest of an anonymous player's key
    avoids: tuple[str, ...] = ()  # digests of the users whom FindTable must keep away
    bot: str = ""
    entropy: str = ""
    generation: int = 0  # of the player's tokens; revoking them starts the next
    was_revoked: bool = False  # here, before he left and came back with a new id
    timeouts: int = 0  # in a row, or at a competitive table in total
    messages: int = 0
    standing: Standing = NO_GAMES  # before this game
    carry: Json = {}  # what house rules keep for the player from earlier games
    bots_at: int | None = None  # when the player wants bots to take the free seats
    searched_at: int | None = None  # when the player began to wait at tables that FindTable made
    expected: bool = False  # the seat is held for a player who has not accepted it
    declined: bool = False
    resigned: bool = False
    removed: bool = False
    away: bool = False
    reinstated: bool = False  # gave the seat up, and was handed it back
    erased: bool = False
    finished_by_forfeit: bool | None = None  # None until the rules say that the seat's game is over
    substitute: bool = False  # a bot in the seat of a player who gave up the match
    quit_match: bool = False

    @property
    def has_finished(self) -> bool:
        return self.finished_by_forfeit is not None

    @property
    def forfeited(self) -> bool:
        if self.finished_by_forfeit is not None:
            return self.finished_by_forfeit
        return self.resigned or self.removed or self.away or self.reinstated


class Departure(Struct, frozen=True):
    """Why a person no longer has his seat."""

    player: Player
    cause: str
    moved_to: tuple[str, int] | None = None  # the table that he was regrouped to, and his id there


class Ending(Struct, frozen=True, omit_defaults=True):
    """Stored with the last entry, so that an ended table can be read without its plugin."""

    scene: Scene = EMPTY_SCENE
    sheet: tuple[Row, ...] = ()
    result: Result | None = None
    teams: tuple[tuple[int, ...], ...] = ()
    columns: tuple[Column, ...] = ()
    low_scores_win: bool = False
    carry: tuple[Json, ...] = ()  # by seat, for the next game
    ends_match: bool = False
    outcomes: tuple[Outcome, ...] = ()  # for `Table.everyone`; 1.0 and 1.1 stored none


class Table(Struct, frozen=True, kw_only=True):
    header: Header
    variant: Variant | None = None  # None if its plugin is missing
    at: int  # when the last entry was made
    seq: int = 0
    status: Status = Status.WAITING
    suspension: str = ""
    abort_reason: str = ""
    rematch_id: str = ""
    was_dealt: bool = False
    match_cut_short: bool = False
    metadata: dict[str, str]

    # The header's, until StartTable renumbers the seats.
    seats: int
    options: Json
    house_rules: dict[str, Json]

    players: tuple[Player, ...] = ()  # in seat order
    former: tuple[Player, ...] = ()  # players who lost their seats in mid-game
    left: tuple[Player, ...] = ()  # players who left a rematch's lobby, and may come back
    dropouts: tuple[Player, ...] = ()  # players who gave up the match before this game began
    rosters: tuple[tuple[int, tuple[Player, ...]], ...] = ()  # after each entry that changed a name
    last_player_id: int = 0
    departures: tuple[Departure, ...] = ()
    host_id: int | None = None  # of a player who sat down as the table was made
    absent: frozenset[int] = frozenset()  # ids of those who have stopped watching a public lobby

    game: Game | None = None  # only while it is being played
    bot_side_move: tuple[int, Move] | None = None  # a bot's seat, and the side move it wants
    ending: Ending | None = None
    moves_to_repeat: int = 0  # of a fork's first moves, those that are not recorded yet
    move_seq: int = 0  # the entry that last changed the game
    turn_seq: int = 0  # the entry that last changed what is to be decided
    turn_at: int = 0
    deadline: int | None = None  # for a move or, between games, for calling Rematch
    start_time: int | None = None  # when a waiting table fills up with bots and starts
    next_game_time: int | None = None  # when the match of an ended table goes on by itself
    frozen_time: int | None = None  # the table's own time, if only AdvanceClock moves it

    @classmethod
    def new(cls, header: Header, variant: Variant | None = None) -> "Table":
        return cls(
            header=header,
            variant=variant,
            at=header.created,
            metadata=header.metadata,
            seats=header.seats,
            options=header.options,
            house_rules=header.house_rules,
            start_time=header.start_time,
            frozen_time=(header.frozen_at or header.created) if header.frozen_clock else None,
        )

    @property
    def scene(self) -> Scene:
        if self.game:
            return self.game.scene
        return self.ending.scene if self.ending else EMPTY_SCENE

    @property
    def result(self) -> Result | None:
        return self.ending.result if self.ending else None

    @property
    def everyone(self) -> list[Player]:
        """All who have played this game, in seat order, each seat's last holder last."""
        # A bot that handed its seat over earned no place of its own: it fares as the last holder.
        former = [
            player if player.id else replace(player, resigned=self.players[player.seat].forfeited)
            for player in self.former
        ]
        seated = [player for player in self.players if not player.removed]
        return sorted([*former, *seated], key=attrgetter("seat"))

    @property
    def entropy(self) -> tuple[str, ...]:
        """By seat, what was mixed into the shuffle."""
        fork = self.header.fork
        return fork.entropy if fork else tuple(player.entropy for player in self.players)

    @property
    def carry(self) -> tuple[Json, ...]:
        """By seat, what the game starts with from earlier ones."""
        return self.header.carry or tuple(player.carry for player in self.players)

    @property
    def free_seats(self) -> list[int]:
        if self.status is not Status.WAITING:
            return []
        return [seat for seat in range(self.seats) if not self.player_at(seat)]

    def names_at(self, seq: int) -> dict[int, str]:
        """The display names by seat after an entry, with that of one who left by it."""
        index = bisect_right(self.rosters, seq, key=itemgetter(0))
        rosters = self.rosters[max(index - 2, 0) : index]
        return {player.seat: player.display_name for _, players in rosters for player in players}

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
        """The game. Raises the reason why nobody can move, if there is none."""
        if self.game:
            return self.game
        self.check_open()
        missing = self.seats - sum(not player.expected for player in self.players)
        awaited = f"{missing} more to sit down" if missing else "its host"
        message = f"The game has not started: it is waiting for {awaited}."
        raise KozyrError(Reason.NOT_STARTED, message)

    def open_variant(self) -> Variant:
        """Raises if the table has ended or is suspended."""
        self.check_open()
        assert self.variant
        return self.variant

    def check_open(self) -> None:
        if self.ending:
            raise KozyrError(Reason.GAME_OVER, "The game is over.")
        if self.suspension:
            raise KozyrError(Reason.TABLE_SUSPENDED, f"The table is suspended. {self.suspension}")
