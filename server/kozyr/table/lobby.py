"""Commands that seat people and bots, and that start or abort a table."""

from kozyr.bots.roster import bot_names, default_bot
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.game.options import renumber_seats
from kozyr.plugins.gateway import PluginCall
from kozyr.storage.interface import Status
from kozyr.table import actions, seating
from kozyr.table.actions import StoredAction
from kozyr.table.commands import Command, Decision, Who
from kozyr.table.dealing import check_bot, set_up
from kozyr.table.match_outcomes import is_between_games
from kozyr.table.model import Player, Table
from kozyr.table.names import bot_name, default_name

MAX_LOBBY_ENTRIES = 1000
"""Coming and going could otherwise make a log of any length."""


class JoinTable(Command, frozen=True):
    name: str = ""
    user_id: str = ""
    entropy: str = ""
    seat: int | None = None
    bots_after: int | None = None
    default_entropy: str = ""  # a library's own, which must not disturb a rig
    person: str = ""
    avoids: tuple[str, ...] = ()

    def decide(self, table: Table, now: int) -> Decision:
        user_id = self.user_id
        if user_id and (seated := table.player_for(user_id)):
            raise already_seated(seated)
        entropy = self.entropy or (self.default_entropy if table.header.rig is None else "")
        if earlier := next((p for p in table.left if user_id and p.user_id == user_id), None):
            return come_back(table, earlier, entropy, self.seat)
        seat = _free_seat(table, self.seat)
        return actions.Join(
            seat,
            self.name or default_name(seat),
            table.last_player_id + 1,
            user_id,
            entropy=entropy,
            bots_at=None if self.bots_after is None else now + self.bots_after,
            person=self.person,
            avoids=self.avoids,
            searched_at=now if table.header.pool else None,
        )


class AddBot(Command, frozen=True):
    bot: str = ""
    name: str = ""
    seat: int | None = None

    def decide(self, table: Table, now: int) -> Decision:
        seat, variant, bot = _free_seat(table, self.seat), table.open_variant(), self.bot
        check_bot(variant, bot)
        return actions.Join(seat, self.name or bot_name(seat), bot=bot or default_bot(variant))


class ChangeSeat(Command, frozen=True):
    who: Who
    seat: int

    def decide(self, table: Table, now: int) -> Decision:
        old = self.who.at(table).seat
        check_waiting(table)
        check_entry_limit(table)
        return actions.ChangeSeat(old, old if self.seat == old else _free_seat(table, self.seat))


class RenamePlayer(Command, frozen=True):
    who: Who
    name: str

    def decide(self, table: Table, now: int) -> Decision:
        seat = self.who.at(table).seat
        check_waiting(table)
        check_entry_limit(table)
        return actions.Rename(seat, self.name or default_name(seat))


class LeaveTable(Command, frozen=True):
    who: Who

    def decide(self, table: Table, now: int) -> Decision:
        player = self.who.at(table)
        if is_between_games(table):
            return quit_match(player)
        check_waiting(table, advice=" Resign instead.")
        return actions.Leave(player.seat)


class RemovePlayer(Command, frozen=True):
    seat: int
    seen_seq: int | None = None
    who: Who | None = None  # in place of `seat`

    def decide(self, table: Table, now: int) -> Decision:
        if not (between_games := is_between_games(table)):
            table.check_open()
        seat = users_seat(self.who.at(table), self.seat) if self.who else self.seat
        if not (player := table.player_at(seat)):
            raise KozyrError(Reason.SEAT_EMPTY, f"Nobody has seat {seat}.", seat=seat)
        if self.seen_seq is not None and player.seated_at > self.seen_seq:
            message = f"Seat {seat} has changed hands since you looked."
            raise KozyrError(Reason.STALE_MOVE, message, seq=table.seq)
        if between_games:
            return quit_match(player, "removed")
        return actions.Remove(seat, default_bot(table.open_variant()) if table.game else "")


class StartTable(Command, frozen=True):
    """Start with the seats that are taken. An option that names a seat follows its player."""

    def decide(self, table: Table, now: int) -> Decision:
        check_waiting(table)
        # Whoever has declined a rematch must not find himself on its clock.
        leaving = [actions.Leave(player.seat) for player in table.players if player.declined]
        for action in leaving:
            table, _ = action.apply(table)
        header, variant = table.header, table.open_variant()
        if not table.free_seats:
            return actions.Start()
        if header.fork or header.first_moves or header.position or header.carry:
            message = f"This game goes on from a set position, so it needs all {table.seats} seats."
            raise KozyrError(Reason.INVALID_SEATS, message, options="seats")
        new_seats = seating.closed_up(table)
        with PluginCall(variant.id, header.id):
            options = renumber_seats(variant.options, table.options, new_seats)
            house_rules = {
                rule.id: renumber_seats(rule.options, table.house_rules[rule.id], new_seats)
                for rule in variant.house_rules
            }
        set_up(variant, len(table.players), options, house_rules, header.id)
        return [*leaving, actions.Start(options, house_rules)]


class AbortTable(Command, frozen=True):
    reason: str = "host"

    def decide(self, table: Table, now: int) -> Decision:
        if not table.suspension:
            table.check_open()
        return actions.Abort(self.reason)


def quit_match(player: Player, cause: str = "left") -> actions.QuitMatch | None:
    is_in_match = not (player.quit_match or player.substitute or player.removed)
    return actions.QuitMatch(player.seat, cause) if is_in_match else None


def come_back(table: Table, player: Player, entropy: str, seat: int | None = None) -> actions.Join:
    """Seat a player who left a rematch's lobby, with his standing, in his old seat if free."""
    if seat is None and player.seat in table.free_seats:
        seat = player.seat
    return actions.Join(
        _free_seat(table, seat),
        player.name,
        table.last_player_id + 1,  # a new id, since the tokens that he left with are dead
        player.user_id,
        entropy=entropy,
        previous_id=player.previous_id,
        standing=player.standing,
        carry=player.carry,
        person=player.person,
        was_revoked=player.was_revoked or player.generation > 0,
    )


def start_with_bots(table: Table) -> list[StoredAction]:
    """What a waiting table does when its `start_time` comes."""
    if not any(player.id for player in table.players) and table.free_seats:
        return [actions.Abort(actions.ABANDONED)]
    variant, bot = table.open_variant(), table.header.settings.bot
    if bot not in bot_names(variant):
        bot = default_bot(variant)
    steps: list[StoredAction] = []
    for seat in table.free_seats:
        steps.append(actions.Join(seat, bot_name(seat), bot=bot))
        table, _ = steps[-1].apply(table)
    return [*steps, actions.Start()] if table.status is Status.WAITING else steps


def users_seat(player: Player, also_named: int) -> int:
    """For a call that names a user in place of a seat. Seat 0 is the same as none on the wire."""
    if also_named not in (0, player.seat):
        raise invalid("seat", f"This user's seat is {player.seat}, and not {also_named}.")
    return player.seat


def already_seated(player: Player) -> KozyrError:
    message = f"This user already has seat {player.seat}."
    return KozyrError(Reason.ALREADY_SEATED, message, seat=player.seat)


def no_such_seat(table: Table, seat: int) -> KozyrError:
    return invalid("seat", f"There is no seat {seat}: the seats are 0 to {table.seats - 1}.")


def check_waiting(table: Table, advice: str = "") -> None:
    table.check_open()
    if table.status is not Status.WAITING:
        raise KozyrError(Reason.ALREADY_STARTED, f"The game has already started.{advice}")


def check_entry_limit(table: Table) -> None:
    if table.seq >= MAX_LOBBY_ENTRIES:
        message = "The seats at this table have changed too often. Start it, or make a new one."
        raise KozyrError(Reason.TOO_MANY_CHANGES, message, limit=MAX_LOBBY_ENTRIES)


def _free_seat(table: Table, wanted: int | None) -> int:
    table.check_open()
    if not (free := table.free_seats):
        raise KozyrError(Reason.TABLE_FULL, "Every seat at this table is taken.")
    check_entry_limit(table)
    if wanted is None:
        return free[0]
    if wanted >= table.seats:
        raise no_such_seat(table, wanted)
    if wanted not in free:
        raise KozyrError(Reason.SEAT_TAKEN, f"Seat {wanted} is taken.", seat=wanted)
    return wanted
