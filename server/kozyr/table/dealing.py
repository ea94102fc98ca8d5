"""Starting a table's game from what its header says, and checking beforehand that it can be."""

from typing import Any

from kozyr.bots.roster import bot_names
from kozyr.errors import KozyrError, Reason, invalid, quoted
from kozyr.game import Game, Move, RigError, Rules, Seed, Variant, read_move
from kozyr.plugins.gateway import PluginCall
from kozyr.table.header import Header, Json
from kozyr.table.model import Table

BAD_CHOICES = (
    Reason.UNKNOWN_OPTION,
    Reason.INVALID_OPTION,
    Reason.INVALID_SEATS,
    Reason.HOUSE_RULE_CONFLICT,
)
_LONGEST_TRIAL = 50_000


def set_up(
    variant: Variant, seats: int, options: Json, house_rules: dict[str, Json], table_id: str = ""
) -> Rules[Any, Any]:
    """The rules for these choices. Raises the reason why they cannot be played together."""
    with PluginCall(variant.id, table_id, BAD_CHOICES):
        return variant.set_up(seats, options, house_rules)


def start_game(table: Table, variant: Variant) -> Game:
    header = table.header
    return Game.start(
        variant,
        table.seats,
        table.options,
        Seed(header.seed, table.entropy),
        header.rig or (),
        house_rules=table.house_rules,
        carry=table.carry,
        position=header.position,
    )


def first_move(header: Header, game: Game | None, number: int) -> tuple[int, Move]:
    """One of the moves that the game starts with, and its seat. Raises if it is not legal."""
    rigged = header.first_moves[number]
    try:
        if not game or game.result:
            raise KozyrError(Reason.GAME_OVER, "The game is over.")
        seat = game.waiting_for[0] if rigged.seat is None else rigged.seat
        move = read_move(rigged.text)
        with PluginCall(header.variant, header.id):
            refusal = game.refusal(seat, move)
        if refusal:
            raise refusal
    except KozyrError as error:
        if error.reason is Reason.PLUGIN_FAILED:
            raise
        message = f"Move {number + 1} of the rig, {quoted(rigged.text)}, cannot be played."
        raise RigError(f"{message} {error.message}", index=number, move=rigged.text[:40]) from None
    return seat, move


def check_bot(variant: Variant, bot: str) -> None:
    if bot and bot not in (known := bot_names(variant)):
        message = f"{variant.title} has no bot {quoted(bot)}. Choose from {', '.join(known)}."
        raise KozyrError(Reason.UNKNOWN_BOT, message, bot=bot[:40])


def check_stake(header: Header, variant: Variant) -> None:
    assert header.stake
    if len(header.stake.shares) > header.seats:
        raise invalid(
            "stake.shares", f"stake.shares has more places than the {header.seats} seats."
        )
    if header.stake.per_point:
        with PluginCall(header.variant, header.id, (Reason.INVALID_RIG,)):
            game = start_game(Table.new(header), variant)
            is_settled = game.rules.settlement_so_far(game.state)
        if not is_settled:
            message = f"{variant.title} has no settlement in points. Use stake.shares."
            raise invalid("stake.per_point", message)


def try_rig(header: Header, variant: Variant) -> None:
    """Play until all of the rig is used, so that a bad one is refused now and not in mid-game."""
    call = PluginCall(header.variant, header.id, (Reason.INVALID_RIG,))
    with call:
        game = start_game(Table.new(header), variant)
    dealt = len(game.step.chance.deals)
    for number in range(_LONGEST_TRIAL):
        if number < len(header.first_moves):
            seat, move = first_move(header, game, number)
        elif dealt >= len(header.rig or ()) or not game.waiting_for:
            return
        else:
            with call:
                seat = game.waiting_for[0]
                move = game.rules.fallback(game.state, seat)
        with call:
            game = game.play(seat, move)
        dealt += len(game.step.chance.deals)
