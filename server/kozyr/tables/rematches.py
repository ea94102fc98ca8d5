"""The table that follows one that has ended: the next game of a match, or a plain rematch."""

from msgspec.structs import replace

from kozyr.errors import KozyrError, Reason
from kozyr.game import Variant
from kozyr.game.options import still_offered, write_options
from kozyr.plugins import Catalogue
from kozyr.plugins.gateway import PluginCall
from kozyr.storage.interface import Status
from kozyr.tables import lobby
from kozyr.tables.actions import Arrive, Join, Rematch, StoredAction
from kozyr.tables.clock import now
from kozyr.tables.creation import new_header, open_table, table_id_for
from kozyr.tables.dealing import set_up
from kozyr.tables.erasing import erase_from_table
from kozyr.tables.header import Header, Json
from kozyr.tables.live_table import LiveTable
from kozyr.tables.log_cache import no_such_table
from kozyr.tables.names import bot_name
from kozyr.tables.results import ends_match, standings
from kozyr.tables.table import Player, Table
from kozyr.tables.writer import TableWriter


async def rematch(writer: TableWriter, old: LiveTable) -> LiveTable:
    """Make the next table, or find it, and name it in the old one's log."""
    table = await writer.refresh(old)
    if old.deleted:
        raise no_such_table()
    if not table.ending:
        raise KozyrError(Reason.NOT_FINISHED, "A rematch must wait until this game is over.")
    if table.rematch_id:
        return await writer.registry.get(table.rematch_id)
    id = table_id_for(writer.store, b"rematch" + old.id.encode())
    catalogue = writer.registry.catalogue
    seats = _seats(catalogue, table)
    live = await open_table(writer, id, lambda: _next_header(catalogue, id, table), seats)
    if table.starts_at is not None and table.starts_at <= (table.frozen_time or now()):
        await start_if_due(writer, live)  # first, so that those who follow find it playing

    async def name_it(table: Table) -> Rematch | None:
        if table.rematch_id:
            return None
        # An erasure that came before this entry may have looked for his tables too early.
        erased = {player.id for player in table.players if player.erased}
        if erased:
            for entry in await live.log.read(0, table.seats):
                join = entry.action
                if isinstance(join, Join) and join.expected and join.user_id and join.id in erased:
                    await erase_from_table(writer, id, join.user_id)
        return Rematch(id)

    await writer.act(old, name_it)
    return live


async def start_if_due(writer: TableWriter, live: LiveTable) -> None:
    def decide(table: Table) -> list[StoredAction] | None:
        due = table.starts_at is not None and table.starts_at <= (table.frozen_time or now())
        waiting = table.status is Status.WAITING
        return lobby.start_with_bots(table, live.variant) if due and waiting else None

    await writer.act(live, decide)


async def arrive(
    writer: TableWriter, live: LiveTable, old_id: int, entropy: str, *, by_key: bool
) -> Player | None:
    """Seat the player who had this id at the old table, unless he was removed or revoked."""

    def decide(table: Table) -> Arrive | Join | None:
        if table.ending:
            return None
        if player := _successor(table.players, old_id):
            if not player.expected or (player.generation and not by_key):
                return None
            table.check_open()
            return Arrive(player.seat, entropy)
        player = _successor(table.left, old_id)
        if player and (by_key or not player.generation):
            return lobby.come_back(table, player, entropy)
        return None

    player = _successor((await writer.act(live, decide)).table.players, old_id)
    # An old token must not outlive a revocation at the new table.
    return player if player and (by_key or not player.generation) else None


def _successor(players: tuple[Player, ...], old_id: int) -> Player | None:
    return next((player for player in players if player.previous_id == old_id and player.id), None)


def _next_header(catalogue: Catalogue, id: str, old: Table) -> Header:
    header, goes_on = old.header, not ends_match(old)
    variant = _next_variant(catalogue, old)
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
    starts_at = old.starts_at
    if starts_at is not None and old.frozen_time is not None:
        starts_at += now() - old.frozen_time
    return new_header(
        id,
        variant,
        old.seats,
        options,
        header.settings,
        application=header.application,
        house_rules=house_rules,
        seed=header.rematch_seed,
        metadata=old.metadata,
        starts_at=starts_at,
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
    if variant := catalogue.find(*header.rules):
        return variant
    lacking = catalogue.lacks(*header.rules)
    raise KozyrError(Reason.TABLE_SUSPENDED, f"The match cannot go on. {lacking}")


def _seats(catalogue: Catalogue, old: Table) -> list[Join]:
    """Everyone in his old seat, with what he has earned, unless the match is over."""
    assert old.ending
    earned = {} if ends_match(old) else {player.seat: total for player, total in standings(old)}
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
                carry = {} if seat in changed_hands else _carry(catalogue, old, seat)
                join = replace(join, standing=earned[seat], carry=carry)
            joins.append(join)
    return joins


def _carry(catalogue: Catalogue, old: Table, seat: int) -> Json:
    """What the house rules keep for this seat's player, as far as the next game's can read it."""
    kept = (old.ending and old.ending.carry) or old.carry
    if seat >= len(kept) or not kept[seat]:
        return {}
    variant, own = _next_variant(catalogue, old), kept[seat]
    with PluginCall(variant.id, old.header.id):
        rules = [rule for rule in variant.house_rules if rule.id in own]
        return {rule.id: still_offered(rule.carry, own[rule.id]) for rule in rules}
