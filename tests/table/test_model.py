"""Whatever people do at a table and in its match, the log gives the same table again."""

from collections import Counter
from contextlib import suppress

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.storage.interface import Status
from kozyr.table import clock, history, listing, lobby, log, midgame, outcomes, users
from kozyr.table.commands import Successor, User
from kozyr.table.export import export_game
from kozyr.table.header import NO_MATCH, MatchSettings, Stake
from kozyr.table.matches import AcceptSeat
from kozyr.table.moves import MakeMove
from kozyr.table.summary import read_summary, summary_of, write_summary
from kozyr.testing.scenarios.reading import parse_scenario
from kozyr.testing.scenarios.verifying import verify_export
from tests.table.room import HOUR, SECOND, USERS, Room, catalogue

GAMES = [
    {"variant": "durak", "seats": 2, "options": {"deck": 24}},
    {"variant": "durak", "seats": 3, "options": {"deck": 24}, "house_rules": {"epaulettes": {}}},
    {"variant": "transfer-durak", "seats": 4, "options": {"deck": 24, "teams": True}},
    {"variant": "raspisnoy", "seats": 3, "options": {"schedule": [[{"cards": 2}]]}},
]
MATCHES = [NO_MATCH, MatchSettings(3, wins=2), MatchSettings(2, auto_advance=10 * SECOND)]
AMOUNT = 71
STAKES = [None, None, None, Stake(AMOUNT), Stake(AMOUNT, (2, 1)), Stake(AMOUNT, per_point=1)]
STAKES += [Stake(AMOUNT, per_point=10)]  # so that some losses reach the cap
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


def person(user_id):
    """What a backend does with the id that stands for an erased user."""
    return USERS[int(user_id[-1])] if user_id.startswith("gone") else user_id


def check_payouts(summary):
    amounts = [each.amount for each in summary.payouts]
    assert sum(amounts) == 0 and min(amounts) >= -AMOUNT
    in_match = summary.match and summary.match.games
    people = summary.match.participants if in_match else summary.participants
    if all(each.forfeited for each in people):  # as when it was aborted or deleted
        assert not any(amounts)
        return
    for each, amount in zip(people, amounts, strict=True):
        assert amount == -AMOUNT or not each.forfeited


class Replayed(Room):
    """Keeps a second table, which is given nothing but the log, as it is stored."""

    copy = None

    def do(self, command):
        self.copy = self.copy or history.beginning(self.table.header, catalogue())
        had_finished = self.table.result
        super().do(command)
        if (result := self.table.result) and not had_finished:
            export = parse_scenario(export_game(self.table, self.log).encode())
            assert verify_export(export, catalogue()).result == result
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
        stake=st.sampled_from(STAKES),
    )
    def open(self, game, match, settings, free, stake):
        if stake and stake.per_point:
            game = GAMES[-1]
        self.rooms = [
            Replayed.open(
                **game, users=game["seats"] - free, settings=settings, match=match, stake=stake
            )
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

    @in_status(Status.WAITING, Status.FINISHED)
    @rule(user=user)
    def leave(self, user):
        self.attempt(lobby.LeaveTable(User(user)))

    @in_status(Status.PLAYING)
    @rule(user=user)
    def resign(self, user):
        self.attempt(midgame.Resign(User(user)))

    @in_status(Status.PLAYING)
    @rule(comes_back=st.booleans())
    def stall(self, comes_back):
        """Until a stand-in arrives."""
        room = self.room
        while room.table.game and room.wake_at and not any(p.away for p in room.table.players):
            room.wait(max(room.wake_at - room.now, 0))
        for player in room.table.players:
            if player.away and comes_back:
                self.attempt(midgame.ReclaimSeat(User(player.user_id)))

    @in_status(Status.WAITING, Status.PLAYING)
    @rule(seat=seat, successor=st.sampled_from([None, "himself", "stranger"]))
    def remove(self, seat, successor):
        if successor == "himself":
            successor = (player := self.room.table.player_at(seat)) and player.user_id
        self.attempt(lobby.RemovePlayer(seat))
        if successor:
            self.attempt(midgame.HandOverSeat(seat, successor.title(), successor, by_key=True))

    @rule(really=st.integers(0, 5))
    def abort(self, really):
        if really == 5:
            self.attempt(lobby.AbortTable())

    @rule(user=user, really=st.integers(0, 3))
    def erase(self, user, really):
        for room in self.rooms if really == 3 else ():
            self.attempt(users.EraseUser(user, f"gone {USERS.index(user)}"), room)
            assert user not in repr(outcomes.standings(room.table)).lower()

    @rule(time=st.sampled_from([SECOND, 31 * SECOND, HOUR, 73 * HOUR]))
    def wait(self, time):
        self.room.wait(time)
        while self.room.next:
            self.rooms.append(self.room.next)
            self.room.wait(self.rooms[-2].now - self.room.now)

    @in_status(Status.PLAYING)
    @rule(count=st.sampled_from([1, 5, 200]), random=st.randoms(use_true_random=True))
    def move(self, count, random):
        for _ in range(count):
            game = self.room.wait().game
            if not game or self.room.table.players[seat := random.choice(game.waiting_for)].bot:
                return
            self.room.do(MakeMove(self.room.who(seat), random.choice(game.legal_moves(seat)).text))

    @in_status(Status.FINISHED, Status.ABORTED)
    @rule(all_accept=st.booleans())
    def rematch(self, all_accept):
        with suppress(KozyrError):
            self.rooms.append(self.room.rematch())
        self.accept(range(4) if all_accept else ())

    @precondition(lambda self: any(player.expected for player in self.room.table.players))
    @rule(seats=st.sets(seat, min_size=1))
    def accept(self, seats):
        for player in self.room.table.players:
            if player.seat in seats and player.previous_id:
                self.attempt(AcceptSeat(Successor(player.previous_id)))

    @invariant()
    def the_timer_is_set_for_what_is_due(self):
        assert self.room.wake_at == clock.next_due(self.room.table)

    @invariant()
    def each_stake_is_held_once_and_would_be_released_by_a_deletion(self):
        if not self.room.table.header.stake:
            return
        held, settled = Counter(), Counter()
        for room in self.rooms:
            stored = write_summary(summary_of(room.table))
            deleting = [(k.value, u, read_summary(stored)) for k, u in listing.on_deletion(stored)]
            for kind, user_id, summary in room.changes + deleting:
                game = summary.match.id if room.table.header.match.games else room.table.header.id
                if kind in ("joined", "left") and user_id:
                    held[game, person(user_id)] += 1 if kind == "joined" else -1
                elif kind == "settled":
                    settled[game] += 1
                    check_payouts(summary)
                    held.subtract((game, person(p.user_id)) for p in summary.payouts if p.user_id)
                assert set(held.values()) <= {0, 1}
        assert not any(held.values())
        assert set(settled.values()) <= {1}

    @invariant()
    def giving_up_any_game_by_the_point_costs_the_whole_stake(self):
        if not (stake := self.room.table.header.stake) or not stake.per_point:
            return
        quitters = set()
        for kind, _, summary in (change for room in self.rooms for change in room.changes):
            if kind == "finished":
                quitters |= {person(p.user_id) for p in summary.participants if p.forfeited}
            elif kind == "settled":
                paid = {p.amount for p in summary.payouts if person(p.user_id) in quitters - {""}}
                assert paid <= {-AMOUNT} or not any(p.amount for p in summary.payouts)
                quitters = set()

    def teardown(self):
        """Left alone, every stake is settled in the end."""
        if hasattr(self, "rooms") and self.room.table.header.stake:
            self.wait(10_000 * HOUR)
            summary = summary_of(self.room.table)
            assert summary.settled or not summary.payouts or clock.only_bots(self.room.table)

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
            owed = min([0, *(other.settlement for other in everyone)])
            assert not each.forfeited or each.settlement == owed
        assert sum(each.settlement for each in everyone) == 0


TestCardRoom = CardRoom.TestCase
TestCardRoom.settings = settings(
    max_examples=250,
    stateful_step_count=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
