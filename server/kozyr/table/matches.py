"""The table that follows one that has ended: the next game of a match, or a plain rematch."""

from collections.abc import Sequence

from msgspec.structs import replace

from kozyr.bots.roster import default_bot
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.game import Variant
from kozyr.game.options import still_offered, write_options
from kozyr.plugins import Catalogue
from kozyr.plugins.gateway import PluginCall
from kozyr.storage.interface import Status
from kozyr.table import lobby
from kozyr.table.actions import (
    ABANDONED,
    LAPSED,
    Abort,
    Arrive,
    CutMatchShort,
    Decline,
    Join,
    QuitMatch,
    Rematch,
    StoredAction,
)
from kozyr.table.commands import Command, Decision, Successor, Who
from kozyr.table.creation import Identity, new_header
from kozyr.table.dealing import set_up
from kozyr.table.header import Header, Json
from kozyr.table.match_outcomes import contenders, is_between_games, is_over
from kozyr.table.model import Player, Table
from kozyr.table.names import bot_name
from kozyr.table.outcomes import game_outcomes, records
from kozyr.table.scoring import FORFEIT


class NameNextTable(Command, frozen=True):
    table_id: str

    def decide(self, table: Table, now: int) -> Decision:
        return None if table.rematch_id else Rematch(self.table_id)


class AcceptSeat(Command, frozen=True):
    """Also for a player who left the lobby of a plain rematch, while it has a free seat."""

    who: Who
    entropy: str = ""

    def decide(self, table: Table, now: int) -> Decision:
        if table.ending:
            return None
        # The libraries send random entropy, which would make each run of a test differ.
        entropy = "" if table.header.is_rigged_match else self.entropy
        if isinstance(self.who, Successor) and (player := self.who.among(table.left)):
            return lobby.come_back(table, player, entropy)
        if not (player := self.who.at(table)).expected or player.resigned:
            return None
        table.check_open()
        return Arrive(player.seat, entropy)


class DeclineSeat(Command, frozen=True):
    """Also withdraws an offer. The player stays at the table, to talk or to think again."""

    who: Who

    def decide(self, table: Table, now: int) -> Decision:
        player = self.who.at(table)
        if table.ending or player.declined:
            return None
        lobby.check_waiting(table, advice=" Resign instead.")
        if is_between_games(table):
            raise invalid("decline", "This is a match's next game. LeaveTable gives the match up.")
        lobby.check_entry_limit(table)
        return Decline(player.seat)


class SeatPlayers(Command, frozen=True):
    """The next table's first command. If the pause is over, the game starts with it."""

    joins: list[StoredAction]

    def decide(self, table: Table, now: int) -> Decision:
        if table.start_time is None or table.start_time > (table.frozen_time or now):
            return self.joins
        for action in self.joins:
            table, _ = action.apply(table)
        return self.joins + (lobby.start_with_bots(table) if table.status is Status.WAITING else [])


def next_table(old: Table, catalogue: Catalogue, identity: Identity) -> tuple[Header, Command]:
    """Its header, and the command that seats its players."""
    variant = _next_variant(catalogue, old)
    return _next_header(old, variant, identity), SeatPlayers(_seats(old, variant))


def without_the_absent(table: Table) -> list[StoredAction]:
    """What happens when the time for calling Rematch has run out."""
    if not is_between_games(table):
        return [Abort(LAPSED)]
    playing = [player for player in contenders(table) if not player.quit_match]
    absent = [player for player in playing if player.id and (table.ending or player.expected)]
    if 0 < len(absent) < len(playing):
        return [QuitMatch(player.seat, "away") for player in absent]
    return [CutMatchShort()] if table.ending else [Abort(ABANDONED)]


def consequences(table: Table) -> list[StoredAction]:
    """What a match does at once, after a player has given it up or a game was aborted."""
    header = table.header
    if not header.match.games or table.status is Status.PLAYING:
        return []
    if quitters := _forfeiters_of_the_stake(table):
        return [QuitMatch(player.seat) for player in quitters]
    if not is_between_games(table):
        # Nobody is bound to replay a first game, and its stakes would be held for ever.
        is_void = header.stake and table.was_dealt and table.abort_reason
        return [CutMatchShort()] if is_void and not (table.rematch_id or is_over(table)) else []
    if table.abort_reason and (header.stake or table.abort_reason != "host"):
        return [CutMatchShort()]
    if _is_decided_by_forfeits(table):
        return [CutMatchShort()] if table.ending else [Abort(FORFEIT)]
    if table.suspension or not table.free_seats:
        return []
    return [_substitute(table.open_variant(), seat) for seat in table.free_seats]


def _forfeiters_of_the_stake(table: Table) -> list[Player]:
    """Those who would gain by the way that they left this game, if it did not cost the match."""
    if not (stake := table.header.stake):
        return []
    people = [player for player in table.players if player.id and not player.quit_match]
    if table.abort_reason == ABANDONED and is_between_games(table):
        # A leader could stop while he is ahead of a bot, which is always there to play on.
        return people if any(not (p.id or p.quit_match) for p in contenders(table)) else []
    # By the point, a game that is given up costs only the points so far.
    forfeited = {player.id for player, outcome in game_outcomes(table) if outcome.forfeited}
    return [player for player in people if player.id in forfeited] if stake.per_point else []


def _is_decided_by_forfeits(table: Table) -> bool:
    """Whether they have left one side, or no person."""
    everyone = contenders(table)
    left = [player for player in everyone if not player.quit_match]
    if len(left) == len(everyone):
        return False
    teams: Sequence[Sequence[int]] = table.ending.teams if table.ending else ()
    if table.variant and not table.ending:
        rules = set_up(table.variant, table.seats, table.options, table.house_rules)
        with PluginCall(table.header.variant, table.header.id):
            teams = rules.seats_by_team()
    side_of = {seat: team[0] for team in teams for seat in team}
    sides = {side_of.get(player.seat, player.seat) for player in left}
    return len(sides) <= 1 or not any(player.id for player in left)


def _substitute(variant: Variant, seat: int) -> Join:
    return Join(seat, bot_name(seat), bot=default_bot(variant), substitute=True)


def _next_header(old: Table, variant: Variant, identity: Identity) -> Header:
    header, goes_on = old.header, not is_over(old)
    with PluginCall(variant.id, header.id):
        options = still_offered(variant.options, old.options)
        house_rules = {
            rule.id: still_offered(rule.options, old.house_rules[rule.id])
            for rule in variant.house_rules
        }
    if old.result:
        rules = set_up(variant, old.seats, options, house_rules, header.id)
        with PluginCall(variant.id, header.id):
            options = write_options(rules.rematch_options(old.result))
    frozen_at = old.frozen_time if header.is_rigged_match else None
    return new_header(
        identity,
        variant,
        old.seats,
        options,
        header.settings,
        application=header.application,
        house_rules=house_rules,
        seed=header.rematch_seed,
        metadata=old.metadata,
        start_time=old.next_game_time,
        first_pool=header.pool or header.first_pool,
        stake=header.stake,
        match=header.match,
        match_id=(header.match_id or header.id) if goes_on else "",
        game_number=header.game_number + bool(old.result) if goes_on else 1,
        previous_id=header.id,
        rig=() if header.is_rigged_match else None,
        frozen_clock=frozen_at is not None,
        frozen_at=frozen_at,
    )


def _next_variant(catalogue: Catalogue, old: Table) -> Variant:
    """A match keeps the versions that it began with. Anything else gets the newest."""
    header = old.header
    if not header.match.games or is_over(old):
        return catalogue.newest(header.variant, header.house_rules)
    if old.variant:
        return old.variant
    lacking = catalogue.lacks(*header.rules)
    raise KozyrError(Reason.TABLE_SUSPENDED, f"The match cannot go on. {lacking}")


def _seats(old: Table, variant: Variant) -> list[StoredAction]:
    """Everyone in his old seat, with what he has earned, unless the match is over."""
    goes_on, in_match = not is_over(old), is_between_games(old)
    actions: list[StoredAction] = []
    # A dropout sits down and quits again, so that the last table knows whom the match is to charge.
    for player in contenders(old) if in_match else ():
        if player.quit_match:
            actions += replace(_join(player), standing=player.standing), QuitMatch(player.seat)
    earned = {player.seat: player.standing for player in records(old)}
    changed_hands = {player.seat for player in old.former}
    for player in old.players:
        seat = player.seat
        if in_match and (player.removed or player.quit_match or player.erased):
            actions.append(_substitute(variant, seat))
        elif player.removed:
            actions.append(Join(seat, bot_name(seat), bot=player.bot))
        elif not player.erased:
            join = _join(player)
            if goes_on:
                carry = {} if seat in changed_hands else _carry(old, variant, seat)
                substitute = player.substitute
                join = replace(join, standing=earned[seat], carry=carry, substitute=substitute)
            actions.append(join)
    return actions


def _join(player: Player) -> Join:
    bot, expected = ("", True) if player.id else (player.bot, False)
    return Join(
        player.seat,
        player.name,
        player.id,
        player.user_id,
        bot,
        expected=expected,
        person=player.person,
    )


def _carry(old: Table, variant: Variant, seat: int) -> Json:
    """What the house rules keep for this seat's player, less what `variant` no longer reads."""
    kept = (old.ending and old.ending.carry) or old.carry
    own = kept[seat] if seat < len(kept) else {}
    with PluginCall(variant.id, old.header.id):
        rules = [rule for rule in variant.house_rules if rule.id in own]
        return {rule.id: still_offered(rule.carry, own[rule.id]) for rule in rules}
