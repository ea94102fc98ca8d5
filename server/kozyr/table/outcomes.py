"""What a finished game means for the people who played it: places, forfeits and standings."""

from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from kozyr.table.model import NO_GAMES, Player, Standing, Table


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

    # Once the game has finished.
    place: int = 0
    forfeited: bool = False
    won: bool = False
    lost: bool = False

    standing: Standing = NO_GAMES  # in the match

    @property
    def display_name(self) -> str:
        return self.shown_as or self.name


def participant(table: Table, player: Player) -> Participant:
    named_after = ""
    if player.removed and not player.id:
        named_after = {each.seat: each.user_id for each in table.former}.get(player.seat, "")
    return Participant(
        player.seat,
        player.name,
        "" if player.display_name == player.name else player.display_name,
        player.user_id,
        player.bot,
        player.resigned,
        player.away,
        player.expected,
        named_after,
    )


def participants(table: Table) -> list[Participant]:
    """All who played a finished game, in seat order. Those who forfeited share the last place."""
    if not (result := table.result):
        return []
    seated = [player for player in table.players if not player.removed]
    # A bot that handed its seat over earned no place of its own: it fares as the last holder does.
    former = [
        player if player.id else replace(player, resigned=table.players[player.seat].forfeited)
        for player in table.former
    ]
    everyone = sorted([*former, *seated], key=attrgetter("seat"))
    earned = {
        player.seat: result.places[player.seat] for player in everyone if not player.forfeited
    }

    def place(player: Player) -> int:
        if player.forfeited:
            return max(len(earned), 1) + 1  # never first, even if all forfeited
        if len(earned) == table.seats:
            return earned[player.seat]
        return 1 + sum(other < earned[player.seat] for other in earned.values())

    places = list(map(place, everyone))
    last = max(places)

    def lost(player: Player, place: int) -> bool:
        last_on_points = bool(result.scores) and place == last
        return place > 1 and (player.forfeited or player.seat in result.losers or last_on_points)

    def placed(player: Player, place: int) -> Participant:
        won, has_lost, before = place == 1 < last, lost(player, place), player.standing
        score = result.scores[player.seat] if result.scores else 0
        return replace(
            participant(table, player),
            bot="" if player.id else player.bot,
            place=place,
            forfeited=player.forfeited,
            won=won,
            lost=has_lost,
            standing=Standing(before.wins + won, before.losses + has_lost, before.score + score),
        )

    return list(map(placed, everyone, places))


def standings(table: Table) -> list[Participant]:
    """Each seat's last holder with his record in the match, this game included once finished."""
    if table.result:
        return list({each.seat: each for each in participants(table)}.values())
    return [replace(participant(table, each), standing=each.standing) for each in table.players]


def ends_match(table: Table) -> bool:
    match = table.header.match
    if not (match.games and table.ending and table.result):
        return False
    return (
        table.header.game_number >= match.games
        or table.ending.ends_match
        or any(
            0 < match.wins <= each.standing.wins or 0 < match.losses <= each.standing.losses
            for each in standings(table)
        )
    )
