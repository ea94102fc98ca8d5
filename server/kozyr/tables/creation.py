"""Making tables: new ones, and rematches."""

import hmac
import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from kozyr.errors import KozyrError, Reason
from kozyr.game import Deal, Game, Seed, Variant
from kozyr.game.options import write_options
from kozyr.game.seed import new_secret
from kozyr.storage.interface import ConflictError, Store
from kozyr.tables.actions import Arrive, Join, Rematch, StoredAction
from kozyr.tables.faults import PluginGuard
from kozyr.tables.live_table import LiveTable, no_such_table, now
from kozyr.tables.lobby import bot_name
from kozyr.tables.registry import TableRegistry
from kozyr.tables.table import Header, Player, Settings, Table

TABLE_ID = re.compile(r"[0-9a-f]{24}")

_INVITE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that is read as another
_INVITE_LENGTH = 8
_INVITE = re.compile(f"[{_INVITE_LETTERS}]{{{_INVITE_LENGTH}}}")
_LONGEST_TRIAL = 50_000


class _NothingToDoError(KozyrError):
    def __init__(self) -> None:
        super().__init__(Reason.INTERNAL, "It has been done already.")


def table_id_for(store: Store, cause: bytes | None) -> str:
    """The same cause always names the same table, so the store's key settles repeats and races."""
    digest = hmac.digest(store.secret, b"table" + (cause or secrets.token_bytes()), "sha256")
    return digest[:12].hex()


def read_invite_code(typed: str) -> str | None:
    code = re.sub(r"[\s-]", "", typed[:100]).upper()
    return code if _INVITE.fullmatch(code) else None


def new_header(
    id: str,
    variant: Variant,
    seats: int,
    options: Mapping[str, object],
    settings: Settings,
    *,
    application: str | None,
    content: bytes = b"",
    seed: str = "",
    rig: tuple[Deal, ...] | None = None,
) -> Header:
    seed = seed or new_secret()
    with PluginGuard(variant.id):
        filled_in = write_options(variant.set_up(seats, options).options)
        if rig:
            _try_rig(Game.start(variant, seats, options, Seed(seed), rig), len(rig))
    return Header(
        id=id,
        created=now(),
        application=application,
        invite_code="".join(secrets.choice(_INVITE_LETTERS) for _ in range(_INVITE_LENGTH)),
        variant=variant.id,
        version=variant.version,
        seats=seats,
        options=filled_in,
        settings=settings,
        seed=seed,
        rematch_seed=new_secret(),
        rig=rig,
        content=content,
    )


async def open_table(
    registry: TableRegistry,
    id: str,
    draft: Callable[[], Header],
    actions: Sequence[StoredAction] = (),
) -> LiveTable:
    """The table with this id, made from `draft` unless it exists."""
    while await registry.store.read(id, 0, 1) is None:
        try:
            await registry.create(draft(), actions)
            break
        except ConflictError:  # by a twin of this request, or by chance on the invite code
            if await registry.store.was_deleted(id):
                raise no_such_table() from None
    return await registry.get(id)


async def rematch(registry: TableRegistry, old: LiveTable) -> LiveTable:
    """The table that follows one that has ended."""
    table = old.table
    if not table.ending:
        raise KozyrError(Reason.NOT_FINISHED, "A rematch must wait until this game is over.")
    id = table_id_for(registry.store, b"rematch" + old.id.encode())
    seats = [_carried_over(player) for player in table.players]
    live = await open_table(registry, id, lambda: _rematch_header(registry, id, table), seats)

    def announce(table: Table) -> Rematch:
        if table.rematch_id:
            raise _NothingToDoError
        return Rematch(id)

    with suppress(_NothingToDoError):
        await registry.act(old, announce)
    return live


async def arrive(registry: TableRegistry, live: LiveTable, player_id: int, entropy: str) -> None:
    """Take the seat that a rematch holds for a player, unless he has already."""

    def decide(table: Table) -> Arrive:
        player = table.player_with(player_id)
        if not player or not player.expected or table.ending:
            raise _NothingToDoError
        table.check_open()
        return Arrive(player.seat, entropy)

    with suppress(_NothingToDoError):
        await registry.act(live, decide)


def _rematch_header(registry: TableRegistry, id: str, old: Table) -> Header:
    header = old.header
    variant, options = registry.catalogue.newest(header.variant), header.options
    if old.ending and old.ending.result:
        with PluginGuard(variant.id):
            rules = variant.set_up(old.seats, options)
            options = write_options(rules.rematch_options(old.ending.result))
    return new_header(
        id,
        variant,
        old.seats,
        options,
        header.settings,
        application=header.application,
        seed=header.rematch_seed,
    )


def _carried_over(player: Player) -> Join:
    if player.id is None:
        name = bot_name(player.seat) if player.removed else player.name
        return Join(player.seat, name, bot=player.bot)
    return Join(player.seat, player.name, player.id, player.user_id, expected=True)


def _try_rig(game: Game, deals: int) -> None:
    """Play until every rigged deal is dealt, so that a bad one is refused now, not in mid-game."""
    dealt = len(game.step.chance.deals)
    for _ in range(_LONGEST_TRIAL):
        if dealt >= deals or not game.waiting_for:
            return
        seat = game.waiting_for[0]
        game = game.play(seat, game.rules.fallback(game.state, seat))
        dealt += len(game.step.chance.deals)
