"""Who played a game or a match, and how it ended for each."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from kozyr.table import scoring
from kozyr.table.model import NO_GAMES, Outcome, Player, Standing, Table


class Participant(Struct, frozen=True, omit_defaults=True):
    """A person or a bot, less a `Player`'s secrets. It is stored, so fields can only be added."""

    seat: int
    name: str
    shown_as: str = ""  # the display name, if that is not `name`
    user_id: str = ""
    bot: str = ""
    resigned: bool = False
    away: bool = False
    expected: bool = False
    named_after: str = ""  # the removed user whose name this bot shows, for EraseUser
    erased: bool = False  # `user_id` only stands for the user
    declined: bool = False

    # An `Outcome`, once there is one.
    place: int = 0
    forfeited: bool = False
    won: bool = False
    lost: bool = False
    score: int = 0
    settlement: int = 0

    standing: Standing = NO_GAMES  # in the match

    @property
    def display_name(self) -> str:
        return self.shown_as or self.name


def participant(table: Table, player: Player, outcome: Outcome | None = None) -> Participant:
    named_after = ""
    if player.removed and not player.id:
        named_after = {each.seat: each.user_id for each in table.former}.get(player.seat, "")
    shown = Participant(
        player.seat,
        player.name,
        "" if player.display_name == player.name else player.display_name,
        player.user_id,
        "" if outcome and player.id else player.bot,
        player.resigned,
        player.away,
        player.expected,
        named_after,
        player.erased,
        player.declined,
    )
    return replace(shown, **asdict(outcome)) if outcome else shown


def game_outcomes(table: Table) -> list[tuple[Player, Outcome]]:
    """Empty unless the game has finished."""
    if not (table.ending and table.result):
        return []
    everyone = table.everyone
    outcomes = table.ending.outcomes or scoring.outcomes_of(table.result, everyone)
    return list(zip(everyone, outcomes, strict=True))


def participants(table: Table) -> list[Participant]:
    return [participant(table, *pair) for pair in game_outcomes(table)]


def records(table: Table) -> list[Player]:
    """All who have played this game or wait to, with its outcome added to their `standing`."""
    if not table.result:
        return table.everyone

    def added(player: Player, game: Outcome) -> Player:
        was = player.standing
        wins, losses = was.wins + game.won, was.losses + game.lost
        standing = Standing(wins, losses, was.score + game.score, was.settlement + game.settlement)
        return replace(player, standing=standing)

    return [added(*pair) for pair in game_outcomes(table)]


def standings(table: Table) -> list[Participant]:
    """Each seat's last holder, with his record in the match."""
    holders = {player.seat: player for player in records(table)}.values()
    return [replace(participant(table, each), standing=each.standing) for each in holders]
