"""Who holds each seat of a scenario. A table's own actions make it judge as a server does."""

from kozyr.game import Game
from kozyr.game.scenario import Proof, Scenario, ScenarioError, Step
from kozyr.table import actions, endings
from kozyr.table.header import Header, Settings
from kozyr.table.midgame import check_not_resigned
from kozyr.table.model import Ending, Table

_BOT = "bot"


def first_seats(scenario: Scenario) -> Table:
    proof = scenario.proof or Proof("")
    header = Header(
        id="",
        created=0,
        application=None,
        invite_code="",
        variant=scenario.variant,
        version=0,
        seats=scenario.seats,
        options={},
        settings=Settings(end_on_forfeit=proof.end_on_forfeit),
        seed="",
        rematch_seed="",
    )
    table = Table.new(header)
    for seat in range(scenario.seats):
        id, bot = (None, _BOT) if seat in proof.bots else (seat + 1, "")
        table, _ = actions.Join(seat, "", id, bot=bot).apply(table)
    return table


def seats_after(table: Table, seat: int, step: Step) -> Table:
    return _action(table, seat, step).apply(table)[0]


def forfeit_ending(table: Table, game: Game) -> Ending | None:
    """None while the game goes on, and if nobody has forfeited."""
    return endings.finish(table, game) if any(p.forfeited for p in table.everyone) else None


def _action(table: Table, seat: int, step: Step) -> actions.Action:
    player, move, new_id = table.players[seat], step.move or "", table.last_player_id + 1
    if step.by == "bot" or step.event in ("handed_over", "handed_back"):
        if not player.bot:
            raise ScenarioError(f"no bot holds seat {seat}")
    elif step.event != "removed":
        check_not_resigned(player)
    match step.event:
        case "resigned":
            return actions.Resign(seat, _BOT)
        case "removed":
            return actions.Remove(seat, _BOT)
        case "away":
            return actions.Timeout(seat, move, _BOT)
        case "back":
            return actions.Reclaim(seat)
        case "handed_over":
            return actions.HandOver(seat, "", new_id)
        case "handed_back":
            held_as = next((p.id for p in table.everyone if p.seat == seat and p.id), None)
            if not held_as:
                raise ScenarioError(f"nobody has given seat {seat} up")
            return actions.HandOver(seat, "", new_id, held_as=held_as)
    if step.by == "clock":
        return actions.Timeout(seat, move)
    return actions.BotMove(seat, move) if step.by else actions.PlayerMove(seat, move)
