"""What a finished game means for the people who played it: places, forfeits and standings."""

from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from kozyr.tables.table import Player, Standing, Table


class Outcome(Struct, frozen=True):
    """How the game ended for one who played it."""

    player: Player
    place: int
    won: bool
    lost: bool

    @property
    def bot(self) -> str:
        """Which bot this is. Empty for a person, even if a bot played on for him."""
        return "" if self.player.id else self.player.bot


def participants(table: Table) -> list[Outcome]:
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

    return [
        Outcome(player, place, won=place == 1 < last, lost=lost(player, place))
        for player, place in zip(everyone, places, strict=True)
    ]


def standings(table: Table) -> list[tuple[Player, Standing]]:
    """Each player's record in the match, with this game once it has finished."""
    if not (result := table.result):
        return [(player, player.standing) for player in table.players]
    latest = {participant.player.seat: participant for participant in participants(table)}
    return [
        (each.player, _add(each, result.scores[seat] if result.scores else 0))
        for seat, each in latest.items()
    ]


def ends_match(table: Table) -> bool:
    match = table.header.match
    if not (match.games and table.ending and table.result):
        return False
    return (
        table.header.game_number >= match.games
        or table.ending.ends_match
        or any(
            0 < match.wins <= standing.wins or 0 < match.losses <= standing.losses
            for _, standing in standings(table)
        )
    )


def _add(participant: Outcome, score: int) -> Standing:
    before = participant.player.standing
    return Standing(
        before.wins + participant.won, before.losses + participant.lost, before.score + score
    )
