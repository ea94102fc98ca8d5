"""From the rules' result to one outcome for each person. Everything else reads that outcome."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from kozyr.game import Result
from kozyr.table.model import Outcome, Player
from kozyr.table.stakes import split

FORFEIT = "forfeit"

Sides = Sequence[Sequence[int]]
"""The seats of each team, or each seat alone."""


def judged(
    result: Result, everyone: Sequence[Player], sides: Sides
) -> tuple[Result, list[Outcome]]:
    """`result` is how the seats' cards were played. In what is returned, forfeits come last."""
    if not any(player.forfeited for player in everyone):
        return result, outcomes_of(result, everyone)
    holders = {player.seat: player for player in everyone}
    forfeited = {seat for seat, player in holders.items() if player.forfeited}
    places = _places(result, everyone)
    by_seat = dict(zip([player.seat for player in everyone], places, strict=True))
    # A whole side that forfeits takes the loss off the fool. One partner's forfeit does not.
    let_off = any(map(forfeited.issuperset, sides))
    losers = forfeited | {seat for seat in result.losers if by_seat[seat] > 1 and not let_off}
    drawn = len(set(result.places)) == 1
    if forfeited and (drawn or (result.losers and losers != set(result.losers))):
        result = replace(result, reason=FORFEIT, facts={})

    result = replace(result, places=tuple(by_seat.values()), losers=tuple(sorted(losers)))
    outcomes = outcomes_of(result, everyone)
    if not result.settlement:
        return result, outcomes
    outcomes = with_forfeits_settled(outcomes, [has_a_share(p, holders) for p in everyone])
    owed = list(zip(everyone, outcomes, strict=True))
    totals = [sum(each.settlement for p, each in owed if p.seat == seat) for seat in holders]
    return replace(result, settlement=tuple(totals)), outcomes


def outcomes_of(result: Result, everyone: Sequence[Player]) -> list[Outcome]:
    """1.0 and 1.1 stored no outcomes, so this must go on giving theirs from their results."""
    places, holders = _places(result, everyone), {player.seat: player for player in everyone}
    last = max(places)

    def outcome(player: Player, place: int) -> Outcome:
        seat, scores, settlement = player.seat, result.scores, result.settlement
        last_on_points = bool(scores) and place == last
        return Outcome(
            place,
            player.forfeited,
            won=place == 1 < last,
            lost=place > 1 and (player.forfeited or seat in result.losers or last_on_points),
            score=scores[seat] if scores else 0,
            settlement=settlement[seat] if settlement and holders[seat] is player else 0,
        )

    return list(map(outcome, everyone, places))


def with_forfeits_settled(outcomes: Sequence[Outcome], has_share: Sequence[bool]) -> list[Outcome]:
    """Each forfeiter pays what the worst player does, and the rest share what that leaves over."""
    pairs = list(zip(outcomes, has_share, strict=True))
    stayed = [shares and not each.forfeited for each, shares in pairs]
    if not any(stayed):
        return [replace(each, settlement=0) for each in outcomes]
    worst = min(0, *(each.settlement for each in outcomes))
    owed = [shares * (worst if each.forfeited else each.settlement) for each, shares in pairs]
    extra = split(-sum(owed), stayed, [each.place for each in outcomes])
    return [
        replace(each, settlement=a + b) for each, a, b in zip(outcomes, owed, extra, strict=True)
    ]


def has_a_share(player: Player, holders: Mapping[int, Player]) -> bool:
    """A bot that handed its seat over neither pays nor is paid."""
    return bool(player.id) or holders[player.seat] is player


def _places(result: Result, everyone: Sequence[Player]) -> list[int]:
    earned = {p.seat: result.places[p.seat] for p in everyone if not p.forfeited}

    def place(player: Player) -> int:
        if player.forfeited:
            return max(len(earned), 1) + 1  # never first, even if all forfeited
        if len(earned) == len(result.places):
            return earned[player.seat]
        return 1 + sum(other < earned[player.seat] for other in earned.values())

    return list(map(place, everyone))
