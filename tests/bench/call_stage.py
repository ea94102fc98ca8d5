"""For each call, a request that is ready to send, at a small table or a large and old one."""

from functools import cached_property
from itertools import count

from tests.api.games import Club
from tests.support.party import call

SETTINGS = {
    "move_time": {"seconds": 3600},
    "max_timeouts": 1,
    "bot_delay": {"seconds": 3600},
    "hints": True,
    "chat": True,
}
STORED = 1000  # rated games and open tables, beside a large table


class Stage:
    """Each method with a call's name gives a credential and that call's fields."""

    def __init__(self, server, large):
        self.server, self.key = server, server.key
        self.variant, self.seats = ("georgian-poker", 4) if large else ("durak", 2)
        self.game = {"variant": self.variant, "seats": self.seats}
        self.moves = 640 if large else 2
        self._numbers = count()
        for _ in range(STORED if large else 1):
            rated = Club(server, ["regular", self.user()], settings={"rated": True})
            rated.ask("Resign", 1)
            self.lobby(1, public=True)

    def user(self):
        return f"user{next(self._numbers)}"

    def lobby(self, joined, **settings):
        users = [self.user() for _ in range(joined)]
        return Club(self.server, users, **self.game, settings=SETTINGS | settings)

    @cached_property
    def finished(self):
        users = [self.user() for _ in range(self.seats)]
        club = Club(self.server, users, **self.game, settings=SETTINGS, rig={"frozen_clock": True})
        self.fork_seq = club.state().seq + self.moves
        club.play_out()
        return club

    def playing(self):
        """A new table on which `moves` have been made. `seat` is waited for."""
        club = object.__new__(Club)
        club.server, club.made = self.server, self.ask(*self.ForkTable(), "ForkTable")
        club.id, club.host = club.made.table_id, club.made.host_token
        club.spectator, club.users = club.made.watch_token, [self.user() for _ in range(self.seats)]
        club.tokens = [club.ask("JoinTable", self.key, user_id=u).seat_token for u in club.users]
        club.seat = club.state().waiting_for[0]
        club.own = club.tokens[club.seat]
        return club

    def ended(self):
        club = self.playing()
        for seat in range(self.seats - 1):
            club.ask("Resign", seat)
        return club

    def ask(self, token, fields, method):
        return call(self.server, method, token, **fields)

    @cached_property
    def shared(self):
        return self.playing()

    def by_key(self, club, **fields):
        return self.key, {"table_id": club.id, **fields}

    def _view(self):
        return self.shared.own, {}

    GetState = GetScoreSheet = ListEvents = WatchTable = GetTable = GetHint = _view

    def _key_alone(self):
        return self.key, {}

    ListVariants = ListOpenTables = ListChanges = WatchChanges = GetKey = _key_alone

    def _game(self):
        return self.key, self.game

    CreateTable = CheckOptions = _game

    def AbortTable(self):
        return self.by_key(self.playing())

    def _seat_in_play(self):
        return self.by_key(self.shared, user_id=self.shared.users[self.shared.seat - 1])

    MintSeatToken = RevokeSeatTokens = _seat_in_play

    def JoinTable(self):
        return self.by_key(self.lobby(self.seats - 1), user_id=self.user())

    def FindTable(self):
        for _ in range(self.seats - 1):
            self.ask(self.key, {**self.game, "user_id": self.user()}, "FindTable")
        return self.key, {**self.game, "user_id": self.user()}

    def GetInvite(self):
        return None, {"invite_code": self.lobby(1).made.invite_code}

    def ChangeSeat(self):
        return self.lobby(1).tokens[0], {"seat": 1}

    def LeaveTable(self):
        return self.lobby(1).tokens[0], {}

    def AddBot(self):
        return self.by_key(self.lobby(1))

    def StartTable(self):
        return self.by_key(self.lobby(self.seats, manual_start=True))

    def MakeMove(self, club=None):
        club = club or self.playing()
        return club.own, {"move": club.state(club.seat).legal_moves[0].text}

    def CheckMove(self):
        return self.MakeMove(self.shared)

    def Resign(self):
        return self.playing().own, {}

    def RemovePlayer(self):
        return self.by_key(self.playing(), seat=0)

    def RenamePlayer(self):
        return self.lobby(1).tokens[0], {"name": "Анна"}

    def SendMessage(self):
        return self.playing().own, {"text": "Удачи!"}

    def AdvanceClock(self):
        return self.by_key(self.playing(), duration=SETTINGS["move_time"])

    def ReclaimSeat(self):
        club = self.playing()
        club.ask("AdvanceClock", self.key, duration=SETTINGS["move_time"])
        return club.own, {}

    def HandOverSeat(self):
        club = self.lobby(self.seats - 1)
        seat = club.ask("AddBot", self.key).seat
        return self.by_key(club, seat=seat, user_id=self.user())

    def UpdateMetadata(self):
        return self.by_key(self.shared, metadata={"room": self.user()})

    def Rematch(self):
        return self.ended().tokens[-1], {}

    def DeleteTable(self):
        return self.by_key(self.ended())

    def EraseUser(self):
        return self.key, {"user_id": self.ended().users[0]}

    def ExportGame(self):
        return self.by_key(self.finished)

    def ForkTable(self):
        return self.by_key(self.finished, seq=self.fork_seq)

    def ListTables(self):
        return self.key, {"user_id": "regular"}

    def ListRatings(self):
        return self.key, {"variant": "durak"}

    def GetRating(self):
        return self.key, {"variant": "durak", "user_id": "regular"}

    def LoseNextAnswer(self):
        return self.by_key(self.lobby(1))

    CutStreams = LoseNextAnswer
