"""The table that follows one that has ended: the next game of a match, or a plain rematch."""

from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.game import Variant
from kozyr.game.options import still_offered, write_options
from kozyr.plugins import Catalogue
from kozyr.plugins.gateway import PluginCall
from kozyr.table import lobby
from kozyr.table.actions import Arrive, Join, Rematch
from kozyr.table.commands import Command, Decision, Record
from kozyr.table.creation import Identity, new_header
from kozyr.table.dealing import set_up
from kozyr.table.header import Header, Json
from kozyr.table.model import Player, Table
from kozyr.table.names import bot_name
from kozyr.table.outcomes import ends_match, standings


class NameNextTable(Command, frozen=True):
    table_id: str

    def decide(self, table: Table, now: int) -> Decision:
        return None if table.rematch_id else Rematch(self.table_id)


class AcceptSeat(Command, frozen=True):
    """For the player who had `previous_id` at the table before."""

    previous_id: int
    entropy: str = ""
    by_key: bool = False

    def decide(self, table: Table, now: int) -> Decision:
        if table.ending:
            return None
        if player := self.among(table.players):
            if not player.expected:
                return None
            table.check_open()
            return Arrive(player.seat, self.entropy)
        player = self.among(table.left)
        return lobby.come_back(table, player, self.entropy) if player else None

    def among(self, players: tuple[Player, ...]) -> Player | None:
        """A revocation at this table also ends the tokens of the table before."""
        for player in players:
            if player.id and player.previous_id == self.previous_id:
                return player if self.by_key or not player.generation else None
        return None


def next_table(old: Table, catalogue: Catalogue, identity: Identity) -> tuple[Header, Command]:
    """Its header, and the command that seats its players."""
    variant = _next_variant(catalogue, old)
    return _next_header(old, variant, identity), Record([*_seats(old, variant)])


def _next_header(old: Table, variant: Variant, identity: Identity) -> Header:
    header, goes_on = old.header, not ends_match(old)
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
    start_time = old.next_game_time
    if start_time is not None and old.frozen_time is not None:
        start_time += identity.created - old.frozen_time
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
        start_time=start_time,
        match=header.match,
        match_id=(header.match_id or header.id) if goes_on else "",
        game_number=header.game_number + bool(old.result) if goes_on else 1,
        previous_id=header.id,
    )


def _next_variant(catalogue: Catalogue, old: Table) -> Variant:
    """A match keeps the versions that it began with. Anything else gets the newest."""
    header = old.header
    if not header.match.games or ends_match(old):
        return catalogue.newest(header.variant, header.house_rules)
    if old.variant:
        return old.variant
    lacking = catalogue.lacks(*header.rules)
    raise KozyrError(Reason.TABLE_SUSPENDED, f"The match cannot go on. {lacking}")


def _seats(old: Table, variant: Variant) -> list[Join]:
    """Everyone in his old seat, with what he has earned, unless the match is over."""
    earned = {} if ends_match(old) else {each.seat: each.standing for each in standings(old)}
    changed_hands = {player.seat for player in old.former}
    joins = []
    for player in old.players:
        seat = player.seat
        if player.removed:
            joins.append(Join(seat, bot_name(seat), bot=player.bot))
        elif not player.erased:
            bot, expected = ("", True) if player.id else (player.bot, False)
            join = Join(seat, player.name, player.id, player.user_id, bot, expected=expected)
            if seat in earned:
                carry = {} if seat in changed_hands else _carry(old, variant, seat)
                join = replace(join, standing=earned[seat], carry=carry)
            joins.append(join)
    return joins


def _carry(old: Table, variant: Variant, seat: int) -> Json:
    """What the house rules keep for this seat's player, less what `variant` no longer reads."""
    kept = (old.ending and old.ending.carry) or old.carry
    own = kept[seat] if seat < len(kept) else {}
    with PluginCall(variant.id, old.header.id):
        rules = [rule for rule in variant.house_rules if rule.id in own]
        return {rule.id: still_offered(rule.carry, own[rule.id]) for rule in rules}
