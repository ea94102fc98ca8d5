"""When a match is over, and how it ends for each player."""

from msgspec.structs import replace

from kozyr.storage.interface import Status
from kozyr.table import scoring
from kozyr.table.model import Outcome, Player, Table
from kozyr.table.outcomes import records


def is_over(table: Table) -> bool:
    """Whether the match ended at this table."""
    match = table.header.match
    if table.match_cut_short or not (match.games and table.ending and table.result):
        return table.match_cut_short
    return (
        table.header.game_number >= match.games
        or table.ending.ends_match
        or any(
            0 < match.wins <= player.standing.wins or 0 < match.losses <= player.standing.losses
            for player in {each.seat: each for each in records(table)}.values()
            if not player.substitute
        )
    )


def is_between_games(table: Table) -> bool:
    """Whether a match that has begun waits at this table for its next game."""
    header = table.header
    if not header.match.games or table.status is Status.PLAYING or table.rematch_id:
        return False
    return bool(table.result or header.game_number > 1) and not is_over(table)


def contenders(table: Table) -> list[Player]:
    """All who have played the match. Whoever is no longer in it has `quit_match`."""
    played = records(table)
    holders = {player.seat: player for player in played}
    return [
        *table.dropouts,
        *(
            replace(player, quit_match=True)
            if player.removed or holders[player.seat] is not player
            else player
            for player in played
            if scoring.has_a_share(player, holders) and not player.substitute
        ),
    ]


def match_outcomes(table: Table) -> list[tuple[Player, Outcome]]:
    """By place. Empty until the match is over, and if the host ended it by aborting a game."""
    if not is_over(table) or (table.header.stake and table.abort_reason == "host"):
        return []
    players, most_losses = contenders(table), table.header.match.losses

    def merit(player: Player) -> tuple[int, ...]:
        if player.quit_match:
            return ()
        record = player.standing
        return not 0 < most_losses <= record.losses, record.wins, -record.losses, record.settlement

    players.sort(key=lambda player: player.seat)
    players.sort(key=merit, reverse=True)
    places = [max(1 + sum(merit(o) > merit(p) for o in players), 1 + p.quit_match) for p in players]
    outcomes = [
        Outcome(
            place,
            player.quit_match,
            won=place == 1 < max(places),
            lost=place == max(places) > 1,
            score=player.standing.score,
            settlement=player.standing.settlement,
        )
        for player, place in zip(players, places, strict=True)
    ]
    return list(
        zip(players, scoring.with_forfeits_settled(outcomes, [True] * len(players)), strict=True)
    )
