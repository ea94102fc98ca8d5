"""Whatever people do at a table and in its match, the log gives the same table again."""

from contextlib import suppress

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.storage.interface import Status
from kozyr.table import clock, history, lobby, log, midgame, outcomes, users
from kozyr.table.commands import User
from kozyr.table.header import NO_MATCH, MatchSettings
from kozyr.table.matches import AcceptSeat
from kozyr.table.moves import MakeMove
from tests.table.room import HOUR, SECOND, USERS, Room, catalogue

GAMES = [
    {"variant": "durak", "seats": 2, "options": {"deck": 24}},
    {"variant": "durak", "seats": 3, "options": {"deck": 24}, "house_rules": {"epaulettes": {}}},
    {"variant": "transfer-durak", "seats": 4, "options": {"deck": 24, "teams": True}},
    {"variant": "raspisnoy", "seats": 3, "options": {"schedule": [[{"cards": 2}]]}},
]
MATCHES = [NO_MATCH, MatchSettings(3, wins=2), MatchSettings(2, auto_advance=10 * SECOND)]
SETTINGS = st.fixed_dictionaries(
    {
        "move_time": st.sampled_from([0, 30 * SECOND]),
        "max_timeouts": st.sampled_from([0, 1, 3]),
        "bot_delay": st.sampled_from([0, SECOND]),
        "end_on_forfeit": st.booleans(),
        "rated": st.booleans(),
    }
)
user, seat = st.sampled_from(USERS), st.integers(0, 3)


def comparable(table):
    """A `Game` is equal only to itself, so its state stands for it."""
    return replace(table, game=table.game and table.game.state)


class Replayed(Room):
    """Keeps a second table, which is given nothing but the log, as it is stored."""

    copy = None

    def do(self, command):
        self.copy = self.copy or history.beginning(self.table.header, catalogue())
        super().do(command)
        stored = [log.write(entry) for entry in self.log[self.copy.seq :]]
        self.copy = history.replay(self.copy, log.read_entries(stored))
        assert comparable(self.copy) == comparable(self.table)
        return self.table


class CardRoom(RuleBasedStateMachine):
    @initialize(
        game=st.sampled_from(GAMES),
        match=st.sampled_from(MATCHES),
        settings=SETTINGS,
        free=st.integers(0, 1),
    )
    def open(self, game, match, settings, free):
        self.rooms = [
            Replayed.open(**game, users=game["seats"] - free, settings=settings, match=match)
        ]

    @property
    def room(self):
        return self.rooms[-1]

    def attempt(self, command, room=None):
        try:
            (room or self.room).do(command)
        except KozyrError as refusal:
            assert refusal.reason is not Reason.PLUGIN_FAILED

    def in_status(*statuses):
        return precondition(lambda self: self.room.table.status in statuses)

    @in_status(Status.WAITING)
    @rule(user=user)
    def join(self, user):
        self.attempt(lobby.JoinTable(user.title(), user))

    @in_status(Status.WAITING)
    @rule(command=st.sampled_from([lobby.AddBot(), lobby.StartTable()]))
    def host(self, command):
        self.attempt(command)

    @in_status(Status.WAITING)
    @rule(user=user, seat=seat)
    def change_seat(self, user, seat):
        self.attempt(lobby.ChangeSeat(User(user), seat))

    @in_status(Status.WAITING)
    @rule(user=user)
    def leave(self, user):
        self.attempt(lobby.LeaveTable(User(user)))

    @in_status(Status.PLAYING)
    @rule(user=user, command=st.sampled_from([midgame.Resign, midgame.ReclaimSeat]))
    def resign_or_come_back(self, user, command):
        self.attempt(command(User(user)))

    @in_status(Status.WAITING, Status.PLAYING)
    @rule(seat=seat, successor=st.none() | user)
    def remove(self, seat, successor):
        self.attempt(lobby.RemovePlayer(seat))
        if successor:
            self.attempt(midgame.HandOverSeat(seat, successor.title(), successor))

    @rule(user=user, really=st.integers(0, 3))
    def erase(self, user, really):
        for room in self.rooms if really == 3 else ():
            self.attempt(users.EraseUser(user), room)
            assert user not in repr(outcomes.standings(room.table)).lower()

    @rule(time=st.sampled_from([SECOND, 31 * SECOND, HOUR]))
    def wait(self, time):
        self.room.wait(time)
        while self.room.next:
            self.rooms.append(self.room.next)
            self.room.wait()

    @in_status(Status.PLAYING)
    @rule(count=st.sampled_from([1, 5, 200]), random=st.randoms(use_true_random=True))
    def move(self, count, random):
        for _ in range(count):
            game = self.room.wait().game
            if not game or self.room.table.players[seat := random.choice(game.waiting_for)].bot:
                return
            self.room.do(MakeMove(self.room.who(seat), random.choice(game.legal_moves(seat)).text))

    @in_status(Status.FINISHED, Status.ABORTED)
    @rule()
    def rematch(self):
        with suppress(KozyrError):
            self.rooms.append(self.room.rematch())

    @precondition(lambda self: any(player.expected for player in self.room.table.players))
    @rule(seats=st.sets(seat, min_size=1))
    def accept(self, seats):
        for player in self.room.table.players:
            if player.seat in seats and player.previous_id:
                self.attempt(AcceptSeat(player.previous_id))

    @invariant()
    def the_timer_is_set_for_what_is_due(self):
        assert self.room.wake_at == clock.next_due(self.room.table)

    @invariant()
    def nobody_has_two_seats(self):
        players = self.room.table.players
        seated = [player.user_id for player in players if player.user_id]
        assert len(set(seated)) == len(seated)
        assert len({player.seat for player in players}) == len(players)

    @invariant()
    def a_forfeit_ranks_below_all_who_played_on(self):
        everyone = outcomes.participants(self.room.table)
        played_on = [each.place for each in everyone if not each.forfeited]
        for each in everyone:
            assert not each.forfeited or (each.place > max(played_on, default=1) and each.lost)


TestCardRoom = CardRoom.TestCase
TestCardRoom.settings = settings(
    max_examples=60,
    stateful_step_count=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
