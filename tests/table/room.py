"""A table with no server: commands are stepped, and their effects are done on the spot."""

from contextlib import contextmanager
from functools import cache

import pytest

from kozyr.errors import KozyrError
from kozyr.game import read_deal
from kozyr.plugins import load_catalogue
from kozyr.table import history, listing, lobby, matches, midgame, outcomes
from kozyr.table.commands import AskBot, OpenNextGame, Record, Successor, User, WakeAt
from kozyr.table.creation import Identity, new_header
from kozyr.table.header import Settings
from kozyr.table.moves import MakeMove
from kozyr.table.step import step
from kozyr.table.summary import match_of, read_summary
from kozyr.table.turns import BotChoice, Tick
from tests.support.party import HANDS

SECOND, HOUR = 1000, 3_600_000
USERS = "anna", "boris", "clara", "denis"
catalogue = cache(load_catalogue)


@contextmanager
def refused(reason):
    with pytest.raises(KozyrError) as caught:
        yield caught
    assert caught.value.reason.name == reason


def endgame(*hands):
    """Durak with no stock, where spades are trump and seat 0 attacks."""
    return {"rig": (), "position": {"hands": list(hands), "stock": "", "trump": "S", "attacker": 0}}


def identity(id, now):
    return Identity(id, now, "INVITE", f"seed of {id}", f"seed after {id}")


class Room:
    """An application's table, at which `USERS` take the first seats."""

    def __init__(self, header, first):
        self.table = history.beginning(header, catalogue())
        self.now, self.wake_at = header.created, None
        self.log, self.effects, self.changes, self.next = [], [], [], None
        self.do(first)

    @classmethod
    def open(cls, seats=2, variant="durak", *, users=None, options=None, settings=None, **header):
        rules = catalogue().newest(variant, header.get("house_rules", {}))
        settings, header = Settings(**settings or {}), {"application": "app", **header}
        made = new_header(identity("t", HOUR), rules, seats, options or {}, settings, **header)
        room = cls(made, Record())
        for user in USERS[: seats if users is None else users]:
            room.join(user)
        return room

    @classmethod
    def rigged(cls, seats=2, options=None, **more):
        """Durak with HANDS."""
        options = {"first_attacker": 0, "first_dealer": 1, **(options or {})}
        return cls.open(seats, options=options, rig=(read_deal(HANDS[:seats], "AH"),), **more)

    def do(self, command):
        before = self.table
        self.table, entries, effects = step(before, command, self.now)
        if entries and (told := listing.write_for(before, self.table, entries, False).listing):
            summary = read_summary(told.summary)
            self.changes += [(kind.value, user_id, summary) for kind, user_id in told.changes]
        self.log += entries
        self.effects += effects
        for effect in effects:
            match effect:
                case WakeAt(time):
                    self.wake_at = time
                case AskBot(seat):
                    game, bot = self.table.game, self.table.players[seat].bot
                    self.do(BotChoice(game, seat, bot, game.rules.fallback(game.state, seat).text))
                case OpenNextGame():
                    self.rematch()
        return self.table

    def wait(self, time=0):
        until = self.now + time
        while self.wake_at is not None and self.wake_at <= until:
            self.now, self.wake_at = max(self.now, self.wake_at), None
            self.do(Tick())
        self.now = until
        return self.table

    def rematch(self, *accepting):
        """The next table, which the players in these seats accept."""
        if not self.next:
            id = self.table.header.id + "+"
            self.next = type(self)(
                *matches.next_table(self.table, catalogue(), identity(id, self.now))
            )
            self.do(matches.NameNextTable(id))
        for seat in accepting:
            self.next.do(matches.AcceptSeat(Successor(self.table.players[seat].id)))
        return self.next

    def join(self, user, seat=None):
        return self.do(lobby.JoinTable(user.title(), user, seat=seat))

    def who(self, seat):
        return User(self.table.player_at(seat).user_id)

    def move(self, seat, text=None, seen_seq=None):
        """With no text, the seat's first legal move."""
        text = text or self.table.game.legal_moves(seat)[0].text
        missed = () if seen_seq is None else self.log[seen_seq:]
        return self.do(MakeMove(self.who(seat), text, seen_seq, missed=missed))

    def resign(self, seat):
        return self.do(midgame.Resign(self.who(seat)))

    def play_out(self):
        """People make the fallback move, and bots are given their time."""
        while game := self.table.game:
            if self.table.players[seat := game.waiting_for[0]].bot:
                self.wait(max(self.wake_at - self.now, 0))
            else:
                self.move(seat, game.rules.fallback(game.state, seat).text)
        return self.table

    @property
    def time_left(self):
        return self.table.deadline - self.now

    def seats_of(self, kind):
        return [event.seat for entry in self.log for event in entry.events if event.kind == kind]

    def ranking(self):
        return [(p.name, p.place, p.forfeited) for p in outcomes.participants(self.table)]

    def match_ranking(self):
        return [(p.name, p.place, p.forfeited) for p in match_of(self.table).participants]

    def settlements(self):
        """The amounts of each `settled` change, by user id or else by seat."""
        told = [summary.payouts for kind, _, summary in self.changes if kind == "settled"]
        return [{each.user_id or each.seat: each.amount for each in paid} for paid in told]

    def standings(self):
        found = outcomes.standings(self.table)
        return [(each.name, each.standing.wins, each.standing.losses) for each in found]
